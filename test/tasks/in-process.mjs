// The mapper's and the reducer's work without their processes. Text here has one character for each byte.
import { Readable } from 'node:stream';
import { startRows } from '../../src/formats/delimited/format';
import { lineCutter } from '../../src/formats/inner/format';
import { readStream } from '../../src/storage/byte-reader';
import { mapWork } from '../../src/tasks/map/map-work';
import { ReduceWork } from '../../src/tasks/reduce/reduce-work';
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

async function drive(work, inputs) {
  const channels = ['', '', ''];
  const keep = (chunks) => {
    for (const { channel, bytes } of chunks) channels[channel] += Buffer.from(bytes).toString('latin1');
  };
  for await (const input of inputs) keep(work.take(input));
  keep(work.finish());
  return { channels, tally: work.tally.toJSON() };
}

export function map(spec, table, text, cuts = []) {
  const { tables, maxRowBytes } = spec.job;
  async function* inputs() {
    const reader = readerOf(text, cuts);
    const cutter = await startRows(reader, tables[table].format.dialect, maxRowBytes, {});
    for await (const block of splitBlocks(reader, cutter, maxRowBytes)) yield { block, tables: [table] };
  }
  return drive(mapWork(spec), inputs());
}

export const reduce = (spec, text, cuts = []) =>
  drive(new ReduceWork(spec), splitBlocks(readerOf(text, cuts), lineCutter('input', Infinity), spec.job.maxRowBytes));

export const linesOf = (text) => text.match(/[^\n]*\n/g) ?? [];
