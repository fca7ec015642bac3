// A worker thread: runs an engine's tasks, and waits when the driver is behind with writing.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { asJoinError } from '../../base/errors.js';
import type { Chunk } from '../../operators/outputs.js';
import { Tally } from '../../rules/tally.js';
import { type Engine, startEngine } from './engines.js';
import { type Order, type Reply, type Ring, SLOT_BYTES, SLOT_COUNT } from './messages.js';

const port = parentPort as MessagePort;
const { slots, free } = workerData as Ring;
const reply = (message: Reply): void => port.postMessage(message);

let engine: Engine<unknown, unknown>;
let tally: Tally;
let nextSlot = 0;

function send({ channel, bytes }: Chunk): void {
  for (let from = 0; from < bytes.length; from += SLOT_BYTES) {
    while (Atomics.load(free, 0) === 0) Atomics.wait(free, 0, 0);
    Atomics.sub(free, 0, 1);
    const piece = bytes.subarray(from, from + SLOT_BYTES);
    const start = nextSlot * SLOT_BYTES;
    // `set` copies into shared memory a word at a time; `fill` is a plain memcpy.
    Buffer.from(slots.buffer, start, piece.length).fill(piece);
    nextSlot = (nextSlot + 1) % SLOT_COUNT;
    reply({ channel, start, length: piece.length });
  }
}

function obey(order: Order): void {
  if ('start' in order) {
    tally = new Tally(order.setup.job);
    engine = startEngine(order.start, order.setup, tally);
  } else if ('task' in order) {
    const chunks = engine(order.task);
    let step = chunks.next();
    for (; !step.done; step = chunks.next()) send(step.value);
    reply({ result: step.value });
  } else {
    reply({ tally: tally.toJSON() });
  }
}

port.on('message', (order: Order) => {
  try {
    obey(order);
  } catch (error) {
    reply({ fault: asJoinError(error).toJSON() });
  }
});
