// The work that threads do. An engine is set up once in each thread, and then runs one task after another.
import { AncestorWalk } from '../../hash/ancestor-walk.js';
import { EdgeJoin, EdgeNames } from '../../hash/edge-join.js';
import type { GraphImage } from '../../hash/graph.js';
import { HashJoin } from '../../hash/hash-join.js';
import { type HeldImage, HeldTables } from '../../hash/held-tables.js';
import { clearHits, type Hits, noHits } from '../../hash/hits.js';
import { Kernel, type KernelSpace } from '../../hash/kernel/kernel.js';
import { Dealer, type Dealt, readRecords } from '../../hash/partitions.js';
import { ByteBuffer } from '../../join/byte-buffer.js';
import { SLACK } from '../../join/bytes.js';
import type { Job, JoinJob, SelfJoinJob } from '../../join/job.js';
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
export interface DealtBlock {
  file: number;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** For each side, a partition's pieces as triples of file, position and length. */
export type Pieces = Float64Array[];

function probe(
  setup: { job: JoinJob; image: HeldImage; hits: Hits; space?: KernelSpace; lane: number },
  tally: Tally,
): Engine<Block, Scanned> {
  const { job, image, hits, space, lane } = setup;
  const kernel = space && new Kernel(space, lane);
  const scanner = new RowScanner(job.tables[image.streamed], job, undefined, kernel?.scan);
  const join = new HashJoin(job, HeldTables.from(job, image), tally, kernel);
  return function* (block) {
    const rows = scanner.scan(block);
    tally.read(image.streamed, rows);
    yield* join.stream(rows, hits);
    yield* join.flush();
    return { lines: scanner.lines };
  };
}

/** A join's block gives one side, and a self-join's gives both. */
function deal(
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

function joinEdges(setup: PartitionSetup & { job: SelfJoinJob }, tally: Tally): Engine<Pieces, void> {
  const join = new EdgeJoin(setup.job, setup, tally);
  const readers = [pieceReader(setup, Infinity), pieceReader(setup, Infinity)];
  return (pieces) => join.join(readers.flatMap((read, side) => [...read(pieces[side])]));
}

function joinPartition(setup: PartitionSetup & { job: JoinJob; streamed: number }, tally: Tally): Engine<Pieces, void> {
  const { job, streamed, mostBytes, mostRows } = setup;
  const held = HeldTables.create(job, streamed, { bytes: mostBytes, bytesPerKey: 0 }, mostRows);
  const join = new HashJoin(job, held, tally);
  const hits = noHits(mostRows);
  const batches = pieceReader(setup, job.tuning.chunkBytes / 2);
  return function* (pieces) {
    held.clear();
    for (const table of held.tables) for (const batch of batches(pieces[table])) held.add(table, batch);
    clearHits(hits);
    for (const batch of batches(pieces[streamed])) yield* join.stream(batch, hits);
    yield* join.finish(hits);
  };
}

function walk(setup: { job: SelfJoinJob; graph: GraphImage }, tally: Tally): Engine<[from: number, to: number], void> {
  const walker = new AncestorWalk(setup.job, setup.graph, tally);
  return ([from, to]) => walker.walk(from, to);
}

const ENGINES = { probe, deal, joinPartition, joinEdges, walk };

export type EngineName = keyof typeof ENGINES;
export type Setup<Name extends EngineName> = Parameters<(typeof ENGINES)[Name]>[0];
export type TaskOf<Name extends EngineName> = Parameters<ReturnType<(typeof ENGINES)[Name]>>[0];
export type ResultOf<Name extends EngineName> =
  ReturnType<(typeof ENGINES)[Name]> extends Engine<never, infer Result> ? Result : never;

/** A setup and its tasks cross to the thread untyped; `Lanes.run` is where they are checked against the name. */
export function startEngine(name: EngineName, setup: Setup<EngineName>, tally: Tally): Engine<unknown, unknown> {
  return (ENGINES[name] as (setup: unknown, tally: Tally) => Engine<unknown, unknown>)(setup, tally);
}
