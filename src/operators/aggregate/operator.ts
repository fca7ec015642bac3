// Aggregates by partitioning. Partial aggregates are sent to partitions by the hash of their group's key, and merged in
// each partition.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { INNER } from '../../formats/format.js';
import { innerFormat } from '../../formats/inner/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import { noFindings } from '../../rules/counts.js';
import { appendEntry } from '../exchange/entries.js';
import type { ExchangePlan, Method, Operator, Routing, Workspace } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import { runOf, Spill } from '../exchange/spill.js';
import type { JoinJob } from '../job.js';
import { scannerOf } from '../table-scanner.js';
import type { BlockScanner } from '../task.js';
import { leftRowSink, resultSink, tableSink } from './group-sinks.js';
import type { ResultGrouping, TableGrouping } from './grouping.js';
import { groupMerger } from './merge-groups.js';
import { stateLineScanner } from './state-lines.js';
import { RIGHT } from './unmatched-groups.js';

type Plan = ExchangePlan<Method, JoinJob>;

function routerOf(
  scanner: (plan: Plan, routing: Routing, kernel: Kernel) => BlockScanner<Rows>,
): Operator<Plan>['router'] {
  return (plan, routing) => {
    const partitioner = new Partitioner(plan.partitions, routing.runBytes);
    const route = (rows: Rows): void => {
      if (plan.method.operator === 'group table') routing.tally.read(RIGHT, rows);
      partitioner.chooseByHash(rows, PARTITION_SEED, plan.partitions);
      partitioner.addRows(rows);
    };
    return routingTask(
      () => scanner(plan, routing, partitioner.kernel),
      () => partitioner,
      routing.exchange,
      route,
    );
  };
}

/**
 * Computes the final values of the groups of a join's result. The job's one table has the partial aggregates that the
 * join has written.
 */
export const groupResultOperator: Operator<Plan> = {
  router: routerOf((_plan, _routing, kernel) => stateLineScanner(kernel)),

  joiner(plan, workspace) {
    const { job } = plan;
    const [grouping] = job.groupings as ResultGrouping[];
    const merge = groupMerger(grouping.aggregates, plan, workspace, (kernel) =>
      grouping.by === 'keys'
        ? resultSink(job, grouping, workspace.tally, kernel)
        : leftRowSink(job, grouping, workspace.tally, kernel),
    );
    return { take: ({ tables: [states] }) => merge(states) };
  },
};

function tableMerger(plan: Plan, workspace: Workspace) {
  const grouping = plan.job.tables[RIGHT].grouping as TableGrouping;
  const isRead = plan.method.operator === 'group table';
  return groupMerger(grouping.aggregates, plan, workspace, (kernel) =>
    tableSink(grouping, workspace.tally, kernel, isRead),
  );
}

/** Groups the right table of an --agg by its key, and writes the groups for a later stage to join. */
export const groupTableOperator: Operator<Plan> = {
  router: routerOf(({ job }, { tally }, kernel) => scannerOf(job, RIGHT, tally, kernel)),

  joiner(plan, workspace) {
    const merge = tableMerger(plan, workspace);
    return { take: ({ tables }) => merge(tables[RIGHT]) };
  },
};

/**
 * Makes an equal join group its right table within the same partitioning stage, which on Hadoop saves a job. The right
 * table's partial aggregates are partitioned as its rows would be, so each partition has all the aggregates of its
 * keys.
 */
export function withRightGrouped(join: Operator<Plan>): Operator<Plan> {
  return {
    ...join,
    joiner(plan, workspace) {
      const { job, memory } = plan;
      const [joiner, merge] = [join.joiner(plan, workspace), tableMerger(plan, workspace)];
      const lines = innerFormat.scanner({ ...job.tables[RIGHT], format: INNER }, job, noFindings());
      const groups = new Spill(1, { ...workspace, held: Buffer.allocUnsafeSlow(Math.ceil(memory / 4)) });
      const entries = new ByteBuffer();
      return {
        *take({ number, tables }) {
          for (const chunk of merge(tables[RIGHT])) {
            for (const rows of lines.scan(chunk)) {
              for (let row = 0; row < rows.count; row++) appendEntry(rows, row, entries);
              groups.write(0, runOf({ bytes: entries.take(), rows: rows.count }));
            }
          }
          yield* joiner.take({ number, tables: tables.with(RIGHT, groups.read(0)[0]) }) ?? [];
          groups.close();
        },
      };
    },
  };
}
