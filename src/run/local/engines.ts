// The work that threads do. An engine is set up once in each thread, and then runs one task after another.
import { AncestorWalk } from '../../hash/ancestor-walk.js';
import type { GraphImage } from '../../hash/graph.js';
import { HashJoin, type Hits } from '../../hash/hash-join.js';
import { type HeldImage, HeldTables } from '../../hash/held-tables.js';
import { Dealer, readRecords } from '../../hash/partitions.js';
import { ByteBuffer } from '../../join/byte-buffer.js';
import type { JoinJob, SelfJoinJob } from '../../join/job.js';
import type { Tally } from '../../join/tally.js';
import type { Block } from '../../table/blocks.js';
import type { Chunk } from '../../table/outputs.js';
import { RowScanner } from '../../table/row-scanner.js';
import { Rows } from '../../table/rows.js';
import { ScratchFile } from '../../table/scratch-file.js';

export type Engine<Task, Result> = (task: Task) => Generator<Chunk, Result>;

export interface Scanned {
  lines: number;
}

export interface OpenFile {
  folder: string;
  descriptor: number;
}

/** Where a block's partitions lie in its thread's file. */
export interface DealtBlock extends Scanned {
  file: number;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** For each table, a partition's pieces as triples of file, position and length. */
export type Pieces = Float64Array[];

function probe(setup: { job: JoinJob; image: HeldImage; hits: Hits }, tally: Tally): Engine<Block, Scanned> {
  const { job, image, hits } = setup;
  const scanner = new RowScanner(job.tables[image.streamed], job);
  const join = new HashJoin(job, HeldTables.from(job, image), tally);
  return function* (block) {
    const rows = scanner.scan(block);
    tally.read(image.streamed, rows);
    yield* join.stream(rows, hits);
    yield* join.flush();
    return { lines: scanner.lines };
  };
}

function deal(
  setup: { job: JoinJob; table: number; partitions: number; file: OpenFile; number: number },
  tally: Tally,
): Engine<Block, DealtBlock> {
  const { job, table, file, number } = setup;
  const scanner = new RowScanner(job.tables[table], job);
  const dealer = new Dealer(setup.partitions);
  const scratch = new ScratchFile(file.folder, file.descriptor);
  // biome-ignore lint/correctness/useYield: dealing writes no rows
  return function* (block) {
    const rows = scanner.scan(block);
    tally.read(table, rows);
    const { bytes, offsets, rowCounts } = dealer.deal(rows);
    return { lines: scanner.lines, file: number, position: scratch.append(bytes), offsets, rowCounts };
  };
}

function joinPartition(
  setup: { job: JoinJob; streamed: number; files: OpenFile[]; mostBytes: number; mostRows: number },
  tally: Tally,
): Engine<Pieces, void> {
  const { job, streamed, mostBytes, mostRows } = setup;
  const files = setup.files.map(({ folder, descriptor }) => new ScratchFile(folder, descriptor));
  const held = HeldTables.create(job, streamed, { bytes: mostBytes, bytesPerKey: 0 }, mostRows);
  const join = new HashJoin(job, held, tally);
  const hits = new Float64Array(mostRows);
  const records = new ByteBuffer();
  const rows = new Rows();

  function* batches(pieces: Float64Array): Generator<Rows> {
    for (let at = 0; at < pieces.length; at += 3) {
      records.reserve(pieces[at + 2]);
      files[pieces[at]].read(pieces[at + 1], pieces[at + 2], records.bytes, records.length);
      records.length += pieces[at + 2];
      if (records.length < job.tuning.chunkBytes / 2 && at + 3 < pieces.length) continue;
      yield readRecords(records.view, records.length, rows);
      records.length = 0;
    }
  }

  return function* (pieces) {
    held.clear();
    for (const table of held.tables) for (const batch of batches(pieces[table])) held.add(table, batch);
    hits.fill(0, 0, held.index.size);
    for (const batch of batches(pieces[streamed])) yield* join.stream(batch, hits);
    yield* join.finish(hits);
  };
}

function walk(setup: { job: SelfJoinJob; graph: GraphImage }, tally: Tally): Engine<[from: number, to: number], void> {
  const walker = new AncestorWalk(setup.job, setup.graph, tally);
  return ([from, to]) => walker.walk(from, to);
}

const ENGINES = { probe, deal, joinPartition, walk };

export type EngineName = keyof typeof ENGINES;
export type Setup<Name extends EngineName> = Parameters<(typeof ENGINES)[Name]>[0];
export type TaskOf<Name extends EngineName> = Parameters<ReturnType<(typeof ENGINES)[Name]>>[0];
export type ResultOf<Name extends EngineName> =
  ReturnType<(typeof ENGINES)[Name]> extends Engine<never, infer Result> ? Result : never;

/** A setup and its tasks cross to the thread untyped; `Lanes.run` is where they are checked against the name. */
export function startEngine(name: EngineName, setup: Setup<EngineName>, tally: Tally): Engine<unknown, unknown> {
  return (ENGINES[name] as (setup: unknown, tally: Tally) => Engine<unknown, unknown>)(setup, tally);
}
