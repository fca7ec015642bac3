// The threads' part of a partition stage that sorts: sampling keys, and joining ranges of them.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Block } from '../../formats/blocks.js';
import { readEntries } from '../../operators/hash/partitioner.js';
import type { JoinJob } from '../../operators/job.js';
import { rankedText } from '../../operators/sorted/key-order.js';
import { RangeJoin } from '../../operators/sorted/range-join.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import { Tally } from '../../rules/tally.js';
import { type Handler, type Scanned, withoutRows } from './handler.js';
import { type Partition, type PartitionSetup, pieceReader } from './partition-handlers.js';

/** The start of a key does as well for a bound. */
const LONGEST_BOUND = 256;

/** Takes a key each time that the rows have filled another `stride` bytes. It counts nothing. */
export function sampleKeys(setup: {
  job: JoinJob;
  table: number;
  kernel: boolean;
  stride: number;
}): Handler<Block, Scanned & { keys: ByteText[] }> {
  const { job, table, stride } = setup;
  const tally = new Tally(job);
  const scanner = scannerOf(job, table, tally, kernelFor(setup.kernel, tally));
  let passed = 0;
  const sample = ({ count, view, starts, ends, keyStarts, keyEnds }: Rows, keys: ByteText[]): void => {
    for (let row = 0; row < count; row++) {
      if (keyStarts[row] === NULL_KEY) continue;
      passed += ends[row] - starts[row] + keyEnds[row] - keyStarts[row] + 1;
      if (passed < stride) continue;
      passed %= stride;
      keys.push(rankedText(view, keyStarts[row], Math.min(keyEnds[row], keyStarts[row] + LONGEST_BOUND)));
    }
  };
  return withoutRows((block) => {
    const keys: ByteText[] = [];
    for (const rows of scanner.scan(block)) sample(rows, keys);
    return { keys, lines: scanner.lines };
  });
}

export function joinRange(setup: PartitionSetup & { job: JoinJob }, tally: Tally): Handler<Partition> {
  const read = pieceReader(setup);
  const [entries, rows] = [new ByteBuffer(), new Rows()];
  const join = new RangeJoin(setup.job, rows, tally);
  return (tables) => {
    read(Float64Array.from(tables.flatMap((pieces) => [...pieces])), 0, Infinity, entries);
    rows.view = entries.view;
    readEntries(rows, 0, entries.length, Infinity);
    let [end, row] = [0, 0];
    const tableEnds = tables.map((pieces) => {
      for (let length = 2; length < pieces.length; length += 3) end += pieces[length];
      // A row starts after its entry's header.
      while (row < rows.count && rows.starts[row] <= end) row++;
      return row;
    });
    return join.join(tableEnds);
  };
}
