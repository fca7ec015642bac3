// The threads' part of the partition stage: putting blocks into partitions on disk, and joining what they read back.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { SLACK } from '../../base/bytes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Block } from '../../formats/blocks.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { PartitionJoin } from '../../operators/hash/partition-join.js';
import { Partitioner, readEntries } from '../../operators/hash/partitioner.js';
import type { JoinJob } from '../../operators/job.js';
import { checkingValues } from '../../operators/keep.js';
import { KeyRanges } from '../../operators/sorted/key-order.js';
import { heapFor, kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { type Handler, type Scanned, withoutRows } from './handler.js';

export interface OpenFile {
  folder: string;
  descriptor: number;
}

/** Where a block's partitions lie in its thread's file. */
export interface PartitionedBlock {
  file: number;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** For each side, triples of file, position and length. */
export type Partition = Float64Array[];

/** With `bounds`, partitions are ranges of keys. */
export function partition(
  setup: {
    job: JoinJob;
    table: number;
    partitions: number;
    kernel: boolean;
    file: OpenFile;
    number: number;
    bounds?: ByteText[];
  },
  tally: Tally,
): Handler<Block, Scanned & { block: PartitionedBlock }> {
  const { job, table, file, number } = setup;
  const scanner = checkingValues(scannerOf(job, table, tally, kernelFor(setup.kernel, tally)), job.tables[table]);
  const partitioner = new Partitioner(setup.partitions);
  const scratch = new ScratchFile(file.folder, file.descriptor);
  const ranges = setup.bounds && new KeyRanges(setup.bounds);
  return withoutRows((block) => {
    for (const rows of scanner.scan(block)) {
      tally.read(table, rows);
      if (ranges) partitioner.addTo(ranges.find(rows, partitioner.listFor(rows)), rows);
      else partitioner.add(rows);
    }
    const { bytes, ...sizes } = partitioner.take();
    return { lines: scanner.lines, block: { ...sizes, file: number, position: scratch.append(bytes) } };
  });
}

export interface PartitionSetup {
  files: OpenFile[];
  /** Bounds on what is held of any one partition. */
  mostBytes: number;
  mostRows: number;
}

/** Appends pieces from `at` on until there are `enough` bytes, and returns the piece to go on from. */
export function pieceReader({ files }: PartitionSetup) {
  const opened = files.map(({ folder, descriptor }) => new ScratchFile(folder, descriptor));
  return (pieces: Float64Array, from: number, enough: number, into: ByteBuffer): number => {
    let at = from;
    for (into.take(); at < pieces.length && into.length < enough; at += 3) {
      into.reserve(pieces[at + 2] + SLACK);
      opened[pieces[at]].read(pieces[at + 1], pieces[at + 2], into.bytes, into.length);
      into.length += pieces[at + 2];
    }
    return at;
  };
}

export function joinPartition(
  setup: PartitionSetup & { job: JoinJob; probe: number; kernel: boolean },
  tally: Tally,
): Handler<Partition> {
  const { job } = setup;
  const heap = heapFor(Arena.sizeFor(setup.mostBytes), Number(setup.kernel), tally);
  const kernel = Kernel.of(heap, 0);
  const join = new PartitionJoin(job, setup.probe, heap, tally, kernel);
  const read = pieceReader(setup);
  const entries = new ByteBuffer(kernel?.region(INPUT, INPUT_BYTES));
  const ownRows = new Rows();

  function* batches(pieces: Float64Array): Generator<Rows> {
    for (let piece = 0; piece < pieces.length; ) {
      piece = read(pieces, piece, job.tuning.windowBytes, entries);
      ownRows.view = entries.view;
      const [rows, start] = kernel && entries.isHome ? [kernel.rows, kernel.address + INPUT] : [ownRows, 0];
      for (let at = start, end = start + entries.length; at < end; ) {
        at = readEntries(rows, at, end, BATCH_ROWS);
        yield rows;
      }
    }
  }
  return (pieces) => join.join((table) => batches(pieces[table]));
}
