// Runs an as-of or a range join beyond memory. The tables are sampled, partitioned by ranges of key and value, and
// joined one partition at a time. router.ts says which rows are replicated to other partitions, and loose-ends.ts how
// those rows are settled.

import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { ExchangePlan, Method, Operator } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import type { BlockScanner } from '../task.js';
import { scanning } from '../task.js';
import type { ValueBatch } from './batch.js';
import { Entries } from './entries.js';
import { settleLooseEnds } from './loose-ends.js';
import type { OrderedJob } from './ordering.js';
import { LEFT, RIGHT } from './ordering.js';
import { OrderedPartitions } from './partition-join.js';
import { Router } from './router.js';
import type { SampleData } from './sample.js';
import { chooseSplitPoints, Sample } from './sample.js';
import type { Point } from './split-points.js';
import { ValueScanner } from './value-scanner.js';

type Plan = ExchangePlan<Method & { operator: 'ordered' }, OrderedJob, Point>;

export const orderedOperator: Operator<Plan, SampleData[], Point> = {
  sampling: {
    // In an overlap join, left ranges are replicated to each partition that they reach, so both tables are sampled.
    tables: ({ job, method }) => (job.ordering.condition.kind === 'overlaps' ? [LEFT, RIGHT] : method.balanced),
    sampler(plan, tally) {
      const kernel = Kernel.withOwnHeap();
      const [samples, tables] = [samplesFor(plan), [LEFT, RIGHT].map((table) => new Entries(plan.job, table))];
      return {
        ...scanning(
          (table) => orderedScanner(plan.job, table, tally, kernel),
          (batch, { table }) => samples[table].offer(batch, tables[table]),
        ),
        result: () => samples.map((sample) => sample.take()),
      };
    },
    chooser(plan) {
      const samples = samplesFor(plan);
      const only = (isBalanced: boolean) =>
        samples.filter((_, table) => plan.method.balanced.includes(table) === isBalanced);
      return {
        add(parts) {
          for (const [table, part] of parts.entries()) samples[table].merge(part);
        },
        splitPoints: () => chooseSplitPoints(plan.partitions, only(true), only(false)),
      };
    },
  },

  router({ job, splitPoints = [] }, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(splitPoints.length + 1, runBytes);
    const routers = [LEFT, RIGHT].map((table) => new Router(job, table, splitPoints, partitioner, tally));
    return routingTask(
      (table) => orderedScanner(job, table, tally, partitioner.kernel),
      (table) => routers[table],
      exchange,
      (batch, { table }) => routers[table].add(batch),
    );
  },

  joiner(plan, workspace) {
    const join = splitting(new OrderedPartitions(plan.job, plan.memory, workspace.tally), plan, workspace);
    return { take: ({ tables }) => join(tables) };
  },

  settle: ({ job, memory }, file, tally) => settleLooseEnds(job, memory, file, tally),
};

const samplesFor = ({ partitions, method }: Plan): Sample[] =>
  method.expectedRows.map((rows) => new Sample(partitions, rows));

/** Returns a scanner that reads a table's compared values, and numbers its rows in the order of its files. */
export function orderedScanner(job: OrderedJob, table: number, tally: Tally, kernel: Kernel): BlockScanner<ValueBatch> {
  const scanner = new ValueScanner(job, table, tally, kernel);
  return {
    get lines() {
      return scanner.lines;
    },
    scan(block) {
      scanner.ordinal = Math.max(scanner.ordinal, block.firstRow);
      return scanner.scan(block);
    },
  };
}
