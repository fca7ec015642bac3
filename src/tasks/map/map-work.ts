import { readFileSync } from 'node:fs';
import { bufferOf } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { BloomFilter } from '../../operators/hash/bloom-filter.js';
import type { BuildSide } from '../../operators/hash/build-table.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import { allocateMatchCounts } from '../../operators/hash/match-counts.js';
import { buildFileOf, loadArena, packMatchCounts } from '../../operators/hash/serialise.js';
import { type Job, type JoinJob, stepsOf } from '../../operators/job.js';
import { isOrdered } from '../../operators/ordered/ordering.js';
import { type Chunk, RESULT, resultWriter } from '../../operators/outputs.js';
import { heapFor, inOrder, scannerOf } from '../../operators/table-scanner.js';
import { roundOf } from '../../rules/rounds.js';
import { Tally } from '../../rules/tally.js';
import { BlockWriter } from '../blocks/block-writer.js';
import { EdgeWriter } from '../blocks/edge-writer.js';
import type { Work } from '../run-task.js';
import { mayUseKernel, property } from '../task.js';
import type { TaskSpec } from '../task-spec.js';
import type { MapInput } from './map-input.js';
import { RouteTagger } from './route-tagger.js';
import { Tagger } from './tagger.js';

export type { MapInput };

interface Emitter {
  /** It wants its batches in this one, if it could have it. */
  kernel?: Kernel;
  emit(table: number, rows: Rows): Iterable<Chunk>;
  /** Hands on what has been written so far. */
  flush(): Iterable<Chunk>;
  /** Hands on what it has kept back. */
  finish?(): Iterable<Chunk>;
  packMatchCounts?: () => string;
}

/** A mapper that makes a work for each of its inputs gives them all one `heap`. */
export function mapWork(spec: Omit<TaskSpec, 'files'>, heap?: Heap): Work<MapInput> {
  const { job } = spec;
  const tally = new Tally(job);
  if (spec.finishes) return finishingWork(job, tally);
  if (isOrdered(job))
    return (require('./ordered-work.js') as typeof import('./ordered-work.js')).orderedWork(job, spec);
  const newKernel = () => Kernel.of(heap ?? heapFor(0, Number(mayUseKernel()), tally), 0);
  const emitter = emitterFor(spec, tally, newKernel);
  const kernel = 'kernel' in emitter ? emitter.kernel : newKernel();
  const scanners = job.tables.map((_, table) => inOrder(scannerOf(job, table, tally, kernel)));
  return {
    tally,
    *take({ block, tables }) {
      for (const table of tables) for (const rows of scanners[table](block)) yield* emitter.emit(table, rows);
      yield* emitter.flush();
    },
    finish: () => emitter.finish?.() ?? [],
    packMatchCounts: emitter.packMatchCounts,
  };
}

function emitterFor(
  { job, round, buildFile, filter, spread, blocks }: Omit<TaskSpec, 'files'>,
  tally: Tally,
  newKernel: () => Kernel | undefined,
): Emitter {
  const mapper = Number(property('mapreduce.task.partition') ?? 0);
  if (job.kind === 'self-join' && blocks) return new EdgeWriter(blocks, mapper, mayUseKernel(), tally);
  if (job.kind === 'self-join') return new RouteTagger(round ?? roundOf(job.ancestry, 1), tally);
  if (buildFile) return mapSideJoin(job, buildFile, tally);
  const bloom = filter && { table: filter.table, bloom: BloomFilter.fromBytes(readFileSync(filter.file)) };
  const hints = { filter: bloom, spread };
  if (!blocks) return new Tagger(job, tally, hints, newKernel());
  return new BlockWriter(job, blocks, mapper, tally, hints);
}

function mapSideJoin(job: JoinJob, buildFile: string, tally: Tally): Emitter {
  const held = stepsOf(job).map((_, step) => {
    const side = loadArena<BuildSide>(buildFileOf(buildFile, step), (bytes) =>
      heapFor(bytes, Number(mayUseKernel()), tally),
    );
    return { side, kernel: Kernel.of(side.heap, 0), counts: allocateMatchCounts(new Arena(side.heap)) };
  });
  const joins = new FusedJoins(job, held, tally);
  return {
    kernel: held[0].kernel,
    emit: (_, rows) => joins.probe(rows),
    flush: () => joins.flush(),
    packMatchCounts: () => packMatchCounts(held.map(({ counts }) => counts)),
  };
}

function finishingWork(job: Job, tally: Tally): Work<MapInput> {
  const write = resultWriter(job);
  return {
    tally,
    *take({ block }) {
      if (block.bytes.length > 0) yield { channel: RESULT, bytes: write(bufferOf(block.bytes)) };
    },
    finish: () => [],
  };
}
