// The bare mapper's and the reducer's work without their processes. Text here has one character for each byte.
import { Readable } from 'node:stream';
import { startRows } from '../../src/formats/delimited/format';
import { INNER } from '../../src/formats/format';
import { formatOf } from '../../src/formats/formats';
import { lineCutter } from '../../src/formats/inner/format';
import { Kernel } from '../../src/kernel/kernel';
import { Tally } from '../../src/rules/tally';
import { readStream } from '../../src/storage/byte-reader';
import { lineMapper } from '../../src/tasks/map/line-mapper';
import { LineReducer } from '../../src/tasks/reduce/line-reducer';
import { splitBlocks } from '../../src/tasks/split-blocks';

/** A reader gathers its input into large chunks; this one hands it on cut at these places. */
function readerOf(text, cuts) {
  const bytes = Buffer.from(text, 'latin1');
  const reader = readStream('input', Readable.from([bytes]));
  reader.chunks = async function* () {
    const rest = await reader.peek(bytes.length + 1);
    const places = [0, ...cuts.filter((cut) => cut > 0 && cut < rest.length), rest.length];
    for (let at = 1; at < places.length; at++) yield rest.subarray(places[at - 1], places[at]);
  };
  return reader;
}

const KERNEL = Kernel.withOwnHeap();

/** A task that failed may have left rows in the kernel's output. */
function emptyKernel() {
  KERNEL.output.take();
  return KERNEL;
}

async function drive(task, inputs, tally) {
  const channels = ['', '', ''];
  const keep = (chunks) => {
    for (const { channel, bytes } of chunks) channels[channel] += Buffer.from(bytes).toString('latin1');
  };
  for await (const input of inputs) keep(task.take(input));
  keep(task.flush?.() ?? []);
  return { channels, tally: tally.toJSON() };
}

/** With `cuts` it reads as a program run by hand does, through split2; without, in large blocks. */
async function* blocksOf(text, cuts, format, job) {
  const reader = readerOf(text, cuts);
  const { maxRowBytes } = job;
  if (!cuts) return yield* formatOf(format).blocks(reader, job);
  const cutter =
    format === INNER ? lineCutter('input', Infinity) : await startRows(reader, format.dialect, maxRowBytes, {});
  yield* splitBlocks(reader, cutter, maxRowBytes);
}

export function map({ job, hasKernel = true }, table, text, cuts) {
  async function* inputs() {
    for await (const block of blocksOf(text, cuts, job.tables[table].format, job)) yield { block, tables: [table] };
  }
  const tally = new Tally(job);
  return drive(lineMapper(job, tally, hasKernel ? emptyKernel() : undefined), inputs(), tally);
}

export function reduce({ job, hasKernel = true }, text, cuts) {
  const reducer = new LineReducer(job, () => (hasKernel ? emptyKernel() : undefined));
  return drive(reducer, blocksOf(text, cuts, INNER, job), reducer.tally);
}

export const linesOf = (text) => text.match(/[^\n]*\n/g) ?? [];
