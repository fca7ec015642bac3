// The operator for an equi-join under --sorted. It partitions the rows by ranges of keys, and does a sort-merge join of
// each range.

import { sum } from '../../base/sum.js';
import type { ByteText } from '../../base/text.js';
import { OUTPUT_LENGTH, PICKED, WRITE_PROGRAM, WRITTEN } from '../../kernel/area.js';
import { HAND_BACK_KEY, KEY_ACTION_BITS, PAIRS_IN_TURN, SKIP_KEY, WRITE_KEY } from '../../kernel/entries.js';
import type { Kernel } from '../../kernel/kernel.js';
import { EMITS } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import { dropMisses } from '../exchange/drop-misses.js';
import type { ExchangePlan, Method, Operator, Workspace } from '../exchange/exchange.js';
import { keySampling, rankingScanner } from '../exchange/route-rows.js';
import { writeProgram } from '../hash/write-program.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { KeyInTurn } from '../one-to-one/key-in-turn.js';
import { Outputs } from '../outputs.js';
import { scannerOf } from '../table-scanner.js';
import { KeyJoiner } from './key-joiner.js';
import type { RowBuffer } from './row-buffer.js';
import type { SortedWork } from './sorted-partitions.js';
import { rangeRouter, sortedJoiner } from './sorted-partitions.js';

type Plan = ExchangePlan<Method, JoinJob, ByteText>;

export const mergeOperator: Operator<Plan> = {
  sampling: keySampling<Plan>(({ job }, table, tally, kernel) => scannerOf(job, table, tally, kernel)),

  router(plan, routing) {
    const { tally, filter } = routing;
    const probe = 'probe' in plan.method ? plan.method.probe : undefined;
    return rangeRouter(
      plan,
      routing,
      (table, kernel) => rankingScanner(plan.job, table, tally, kernel),
      (table, rows, choices) => {
        tally.read(table, rows);
        if (filter && table === probe) dropMisses(filter, rows, table, choices, tally);
      },
    );
  },

  joiner: (plan, workspace) => mergeJoiner(plan, workspace, 'range'),
};

/**
 * Makes the task that sorts each partition and merges its tables. `by` says whether a partition that is too large is
 * split by hash or by range.
 */
export function mergeJoiner(plan: ExchangePlan<Method, JoinJob>, workspace: Workspace, by: 'hash' | 'range') {
  const { job } = plan;
  const { tally } = workspace;
  return sortedJoiner(plan, workspace, by, (kernel) => {
    const outputs = new Outputs(job, tally, kernel);
    const reducerOf = (buffers: RowBuffer[]) =>
      new (job.oneToOne ? KeyInTurn : KeyJoiner)(job, buffers, outputs, tally);
    return { outputs, reducerOf, ...kernelMerge(job, tally, kernel) };
  });
}

/**
 * Sets the kernel up to merge two tables. With more tables, or with a result of thousands of fields, it returns nothing
 * and every key is joined in TypeScript.
 */
function kernelMerge(job: JoinJob, tally: Tally, kernel: Kernel): Pick<SortedWork, 'inKernel' | 'finish'> {
  const program = job.tables.length === 2 && writeProgram(kernel.address + WRITE_PROGRAM, job, 0);
  if (!program) return {};
  kernel.words(WRITE_PROGRAM, program.length).set(program);
  const { withLeft, withoutLeft, matched } = EMITS[job.type];
  const keyActions = sum(
    [withLeft, withoutLeft, matched].map((emitted, kind) => {
      const action = job.tables[kind]?.saveUnmatched ? HAND_BACK_KEY : emitted === 'nothing' ? SKIP_KEY : WRITE_KEY;
      return action << (KEY_ACTION_BITS * kind);
    }),
  );
  const actions = keyActions | (job.oneToOne ? PAIRS_IN_TURN : 0);
  const checked = sum(job.tables.map(({ unique, keep }, table) => Number(Boolean(unique || keep)) << table));
  const samples = new KernelSamples(kernel, tally, [0, 1]);
  const { wasm, output, results } = kernel;
  const { counts } = tally;
  const counted = kernel.words(PICKED, 5);
  const { chunkBytes } = job.tuning;
  return {
    inKernel(from, end, [leftEnd]) {
      samples.makeRoom();
      const next = wasm.mergeKeys(from, end, leftEnd, actions, checked, tally.leastProduct, output.length, chunkBytes);
      output.length = results[OUTPUT_LENGTH / 4];
      counts.written += results[WRITTEN / 4];
      counts.kernelWritten += results[WRITTEN / 4];
      for (let table = 0; table < 2; table++) {
        counts.sides[table].unmatched += counted[table];
        counts.sides[table].matched += counted[2 + table];
      }
      counts.ordered.partnersTaken += counted[4];
      return next;
    },
    finish: () => samples.close(),
  };
}
