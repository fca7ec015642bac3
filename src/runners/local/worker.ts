// The entry point of a worker thread. It runs a task on each work unit that the driver sends, and blocks when the
// driver falls behind with writing its rows.

import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { asJoinError } from '../../base/errors.js';
import { collectGarbage } from '../../base/garbage.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import type { Chunk } from '../../operators/outputs.js';
import { type Message, type Reply, RING_SLOT_BYTES, RING_SLOTS, type Ring } from './messages.js';
import { RunningTask } from './tasks.js';

const port = parentPort as MessagePort;
const { slots, free } = workerData as Ring;
const reply = (message: Reply): void => port.postMessage(message);

let task: RunningTask | undefined;
let nextSlot = 0;

function send({ channel, bytes }: Chunk): void {
  for (let from = 0; from < bytes.length; from += RING_SLOT_BYTES) {
    while (Atomics.load(free, 0) === 0) Atomics.wait(free, 0, 0);
    Atomics.sub(free, 0, 1);
    const piece = bytes.subarray(from, from + RING_SLOT_BYTES);
    const start = nextSlot * RING_SLOT_BYTES;
    // `Buffer.fill` is used for the copy because it is a plain memcpy, while `set` copies into shared memory a word at
    // a time.
    Buffer.from(slots.buffer, start, piece.length).fill(piece);
    nextSlot = (nextSlot + 1) % RING_SLOTS;
    reply({ channel, start, length: piece.length });
  }
}

function receive(message: Message): void {
  if ('start' in message) {
    task = new RunningTask(message.start, message.setup);
  } else if ('collectGarbage' in message) {
    void collectGarbage().then(() => reply({ collected: true }));
  } else if (task && 'morsel' in message) {
    const chunks = task.run(message.morsel);
    let step = chunks.next();
    for (; !step.done; step = chunks.next()) send(step.value);
    reply(step.value);
  } else if (task) {
    reply({ tally: task.tally.toJSON() });
    task = undefined;
  }
}

port.on('message', (message: Message) => {
  try {
    receive(message);
  } catch (error) {
    reply(error instanceof OutOfRoom ? { outOfRoom: true } : { fault: asJoinError(error).toJSON() });
  }
});
