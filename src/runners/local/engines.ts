// The work that threads do. An engine is set up once in each thread, and then runs one task after another.

import type { Block } from '../../formats/delimited/blocks.js';
import { RowScanner } from '../../formats/delimited/row-scanner.js';
import { Kernel, type KernelSpace } from '../../kernel/kernel.js';
import { AncestorWalk } from '../../operators/graph/ancestor-walk.js';
import type { GraphImage } from '../../operators/graph/graph.js';
import { type HeldImage, HeldTables } from '../../operators/hash/build-table.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import type { Hits } from '../../operators/hash/match-counts.js';
import type { Chunk } from '../../operators/outputs.js';
import type { JoinJob, SelfJoinJob } from '../../rules/job.js';
import type { Tally } from '../../rules/tally.js';
import { deal, joinEdges, joinPartition } from './partition-engines.js';

export type Engine<Task, Result> = (task: Task) => Generator<Chunk, Result>;

export interface Scanned {
  lines: number;
}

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
