// A mapper of an as-of or a range join. It samples the tables, or sends their rows to partitions, or joins them itself.
import { LineCounter } from '../../formats/blocks.js';
import { Kernel } from '../../kernel/kernel.js';
import { loadArena, packMatchCounts } from '../../operators/hash/serialise.js';
import type { Batch } from '../../operators/ordered/batch.js';
import type { Point } from '../../operators/ordered/cuts.js';
import { Entries } from '../../operators/ordered/entries.js';
import { type HeldImage, HeldSide } from '../../operators/ordered/held-side.js';
import { OrderedJoin } from '../../operators/ordered/ordered-join.js';
import { DRIVER_CHANNEL, LEFT, type OrderedJob, RIGHT } from '../../operators/ordered/ordering.js';
import { Router } from '../../operators/ordered/router.js';
import { Sample } from '../../operators/ordered/sample.js';
import { ValueScanner } from '../../operators/ordered/value-scanner.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { heapFor, kernelFor } from '../../operators/table-scanner.js';
import { Tally } from '../../rules/tally.js';
import { BlockEncoder, blocksIn } from '../blocks/block-format.js';
import type { Work } from '../run-task.js';
import { mayUseKernel, property } from '../task.js';
import type { Survey, TaskSpec } from '../task-spec.js';
import type { MapInput } from './map-input.js';

/** More than any split has. */
const SPLIT_ROWS = 2 ** 35;

interface Emitter {
  /** It wants its batches in this one. */
  kernel?: Kernel;
  emit(table: number, batch: Batch): Iterable<Chunk>;
  finish(): Iterable<Chunk>;
  packMatchCounts?: () => string;
}

export function orderedWork(
  job: OrderedJob,
  { survey, buildFile, cuts = [] }: Omit<TaskSpec, 'files'>,
): Work<MapInput> {
  const tally = new Tally(job);
  const emitter = survey ? sampler(job, survey) : buildFile ? joiner(job, buildFile, tally) : sender(job, cuts, tally);
  const kernel = emitter.kernel ?? kernelFor(!buildFile && mayUseKernel(), tally);
  const scanners = [LEFT, RIGHT].map((table) => new ValueScanner(job, table, tally, kernel));
  const counter = new LineCounter();
  return {
    tally,
    *take({ block, tables: [table], split = 0 }) {
      const scanner = scanners[table];
      // Hadoop numbers its tasks by their size, but splits are numbered in the files' order.
      scanner.ordinal ||= split * SPLIT_ROWS;
      counter.enter(block);
      try {
        for (const batch of scanner.scan(block)) yield* emitter.emit(table, batch);
      } catch (error) {
        throw counter.locate(error);
      }
      counter.leave(scanner.lines);
    },
    finish: emitter.finish,
    packMatchCounts: emitter.packMatchCounts,
  };
}

/** Gives the driver one line of JSON. */
function sampler(job: OrderedJob, { partitions, expectedRows }: Survey): Emitter {
  const tables = [LEFT, RIGHT].map((table) => new Entries(job, table));
  const samples = expectedRows.map((rows) => new Sample(partitions, rows));
  return {
    emit(table, batch) {
      samples[table].offer(batch, tables[table]);
      return [];
    },
    finish: () => [
      { channel: DRIVER_CHANNEL, bytes: Buffer.from(JSON.stringify(samples.map((sample) => sample.take()))) },
    ],
  };
}

function joiner(job: OrderedJob, buildFile: string, tally: Tally): Emitter {
  const side = new HeldSide(
    job,
    loadArena<HeldImage>(buildFile, (bytes) => heapFor(bytes, Number(mayUseKernel()), tally)),
  );
  const kernel = Kernel.of(side.image.heap, 0);
  if (kernel) side.showTo(kernel);
  const join = new OrderedJoin(job, tally, kernel);
  return {
    kernel,
    emit: (_, batch) => join.probe(side, batch),
    finish: () => join.flush(),
    packMatchCounts: () => packMatchCounts([side.marksAsCounts()]),
  };
}

/** Each chunk that it gives is one record of the block shuffle. */
function sender(job: OrderedJob, cuts: Point[], tally: Tally): Emitter {
  const encoder = new BlockEncoder(LEFT, Number(property('mapreduce.task.partition') ?? 0));
  const routers = [LEFT, RIGHT].map((table) => new Router(job, table, cuts, tally));
  function* send(table: number): Generator<Chunk> {
    for (const [partition, block] of blocksIn(routers[table])) {
      yield { channel: RESULT, bytes: encoder.encode(partition, table, block) };
    }
  }
  return {
    emit(table, batch) {
      routers[table].add(batch);
      return routers[table].isFull ? send(table) : [];
    },
    *finish() {
      for (const table of [LEFT, RIGHT]) yield* send(table);
    },
  };
}
