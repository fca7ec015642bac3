// The threads' part of the partition strategy: dealing blocks into files, and joining what they read back.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { SLACK } from '../../base/bytes.js';
import { Rows } from '../../base/rows.js';
import type { Block } from '../../formats/delimited/blocks.js';
import { RowScanner } from '../../formats/delimited/row-scanner.js';
import { EdgeJoin } from '../../operators/graph/edge-join.js';
import { EdgeNames } from '../../operators/graph/edge-names.js';
import { HeldTables } from '../../operators/hash/build-table.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import { clearHits, noHits } from '../../operators/hash/match-counts.js';
import { Dealer, type Dealt, readRecords } from '../../operators/hash/partitioner.js';
import type { Job, JoinJob, SelfJoinJob } from '../../rules/job.js';
import type { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { Engine, Scanned } from './engines.js';

export interface OpenFile {
  folder: string;
  descriptor: number;
}

/** Where a block's partitions lie in its thread's file. */
export interface DealtBlock {
  file: number;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

export interface Partition {
  /** For each side, triples of file, position and length. */
  pieces: Float64Array[];
  heldRows: number;
}

/** A join's block gives one side, and a self-join's gives both. */
export function deal(
  setup: { job: Job; table: number; partitions: number; file: OpenFile; number: number },
  tally: Tally,
): Engine<Block, Scanned & { sides: DealtBlock[] }> {
  const { job, table, file, number } = setup;
  const scanner = new RowScanner(job.tables[table], job);
  const dealer = new Dealer(setup.partitions);
  const names = new EdgeNames();
  const scratch = new ScratchFile(file.folder, file.descriptor);
  const save = ({ bytes, ...dealt }: Dealt): DealtBlock => ({
    ...dealt,
    file: number,
    position: scratch.append(bytes),
  });
  return function* (block) {
    const rows = scanner.scan(block);
    tally.read(table, rows);
    if (job.kind === 'join') return { lines: scanner.lines, sides: [save(dealer.deal(rows))] };
    names.find(rows);
    return { lines: scanner.lines, sides: [0, 1].map((side) => save(dealer.deal(rows, ...names.middle(side)))) };
  };
}

export interface PartitionSetup {
  files: OpenFile[];
  /** Bounds on what is held of any one partition. */
  mostBytes: number;
  mostRows: number;
}

/** Reads a side's pieces back, in batches of about `batchBytes`. There is at least one, valid until the next. */
function pieceReader({ files }: PartitionSetup, batchBytes: number): (pieces: Float64Array) => Generator<Rows> {
  const opened = files.map(({ folder, descriptor }) => new ScratchFile(folder, descriptor));
  const records = new ByteBuffer();
  const rows = new Rows();
  return function* (pieces) {
    let at = 0;
    do {
      for (records.length = 0; at < pieces.length && records.length < batchBytes; at += 3) {
        records.reserve(pieces[at + 2] + SLACK);
        opened[pieces[at]].read(pieces[at + 1], pieces[at + 2], records.bytes, records.length);
        records.length += pieces[at + 2];
      }
      yield readRecords(records.view, records.length, rows);
    } while (at < pieces.length);
  };
}

export function joinEdges(setup: PartitionSetup & { job: SelfJoinJob }, tally: Tally): Engine<Partition, void> {
  const join = new EdgeJoin(setup.job, setup, tally);
  const readers = [pieceReader(setup, Infinity), pieceReader(setup, Infinity)];
  return ({ pieces }) => join.join(readers.flatMap((read, side) => [...read(pieces[side])]));
}

export function joinPartition(
  setup: PartitionSetup & { job: JoinJob; streamed: number },
  tally: Tally,
): Engine<Partition, void> {
  const { job, streamed, mostBytes, mostRows } = setup;
  const held = HeldTables.create(job, streamed, { bytes: mostBytes, bytesPerKey: 0 }, 0);
  const join = new HashJoin(job, held, tally);
  const hits = noHits(mostRows);
  const batches = pieceReader(setup, job.tuning.chunkBytes / 2);
  return function* ({ pieces, heldRows }) {
    held.clear(heldRows);
    for (const table of held.tables) for (const batch of batches(pieces[table])) held.add(table, batch);
    clearHits(hits, held.index.size);
    for (const batch of batches(pieces[streamed])) yield* join.stream(batch, hits);
    yield* join.finish(hits);
  };
}
