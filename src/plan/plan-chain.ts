// Decides which steps of a chain run together as one pass. A join without --with is planned as a chain of one step.
//
// A pass starts at a step that runs as a broadcast, and takes in the following steps for as long as all their right
// tables may fit in memory together. Each row then goes through one hash table after another, and no intermediate
// result is written.
import { JoinError } from '../base/errors.js';
import { sum } from '../base/sum.js';
import { LARGEST_ARENA } from '../kernel/heap.js';
import { groupsByKeys, groupsPairs, isCross, isFuzzy } from '../operators/job.js';
import { asBroadcast, isOrdered } from '../operators/ordered/ordering.js';
import { newTables } from '../options/steps.js';
import { formatSize } from '../options/values.js';
import { productOf } from '../rules/tally.js';
import { likelyBuildSizeOf, mayFit, type PlanSettings } from './choose-strategy.js';
import { expectedSize } from './inputs.js';
import { type Plans, planFused, planJob } from './plan.js';
import { expectedRows, type Prepared } from './prepared.js';
import type { ChainPosition } from './stage-maker.js';
import type { Plan } from './stages.js';

/** Steps that run together, with no temporary file between them. */
export interface Pass {
  /**
   * The one plan for all the steps of the pass, if there are several. If it runs out of memory, the steps run one by
   * one.
   */
  fused?: Plan;
  steps: Plans[];
}

/** Under --fuzzy with --one-to-one, each left row takes at least this much memory. */
const LEAST_BYTES_PER_LEFT_TEXT = 48;

const BYTES_PER_PAIR = 4;
/** A fuzzy join's search for one left row takes about as long as an equal join takes to read this many bytes. */
const BYTES_PER_SEARCH = 2000;

export function planChain(steps: Prepared[], settings: PlanSettings): Pass[] {
  const read = sum(steps.flatMap(({ tables }, step) => newTables(tables, step)).map(expectedSize));
  // A cross join of small tables is still worth threads if it has many pairs, so each pair counts as a few bytes of
  // input.
  const pairs = steps.filter(({ job }) => isCross(job)).map(({ tables }) => productOf(tables.map(expectedRows)) || 0);
  const searches = steps.filter(({ job }) => isFuzzy(job)).map(({ tables }) => expectedRows(tables[0]) || 0);
  const total = read + BYTES_PER_PAIR * sum(pairs) + BYTES_PER_SEARCH * sum(searches);
  const positionOf = (first: number, last: number): ChainPosition => ({
    step: first,
    total,
    input: first === 0 ? undefined : `step ${first}`,
    output: last === steps.length - 1 ? undefined : `step ${last + 1}`,
  });
  const isGrouped = groupsByKeys(steps[steps.length - 1].job) !== undefined;
  // Under --one-to-one any two rows of a fuzzy join may compete for a partner. No map-only task sees all the rows, so
  // such a step runs in the driver.
  const runsInDriver = (step: number): boolean => isFuzzy(steps[step].job) && isOneToOne(steps[step]);
  if (settings.runner === 'hadoop' && runsInDriver(0)) checkLeftTextsMayFit(steps[0], settings.memory);
  // --sorted applies only to the last step, as the user sees no other step's rows.
  const settingsOf = (step: number): PlanSettings => ({
    ...settings,
    isGrouped,
    sorted: settings.sorted && step === steps.length - 1 && !isGrouped,
    orderMatters: steps.slice(step + 1).some(isOneToOne),
    ...(runsInDriver(step) && { runner: 'local', containerBytes: undefined }),
  });
  const alone = steps.map((own, step) => planJob(own, settingsOf(step), positionOf(step, step)));

  const passes: Pass[] = [];
  for (let first = 0, last = 0; first < steps.length; first = ++last) {
    const { plans, need, memory } = alone[first];
    let held = zeroIfUnknown(need);
    while (
      plans[0].strategy === 'broadcast' &&
      !isOrdered(asBroadcast(steps[first].job)) &&
      !isFuzzy(steps[first].job) &&
      last + 1 < steps.length &&
      canFuse(steps[last + 1], settingsOf(last + 1))
    ) {
      held += zeroIfUnknown(likelyBuildSizeOf(steps[last + 1].tables[1]));
      if (!mayFit(held, memory) && settings.strategy !== 'broadcast') break;
      last++;
    }
    const fused =
      last > first ? planFused(steps.slice(first, last + 1), settingsOf(first), positionOf(first, last)) : undefined;
    passes.push({ fused, steps: alone.slice(first, last + 1) });
  }
  return passes;
}

/**
 * Counts a table of unknown size, such as a long pipe, as 0 bytes when deciding which steps of a chain can share one
 * pass. If the table then does not fit in memory, the steps run one by one.
 */
const zeroIfUnknown = (bytes: number): number => (Number.isFinite(bytes) ? bytes : 0);

const isOneToOne = ({ job }: Prepared): boolean => job.kind === 'join' && Boolean(job.oneToOne);

/**
 * Refuses a left table that is far too large for --fuzzy with --one-to-one, before the driver spends time reading it.
 */
function checkLeftTextsMayFit({ job, tables: [left] }: Prepared, memory: number): void {
  const need = LEAST_BYTES_PER_LEFT_TEXT * expectedRows(left);
  const room = Math.min(memory, LARGEST_ARENA);
  // The table is refused only if it needs more than four times the available memory, as its row count is an estimate. A
  // filtered table is never refused, as few of its rows may be left.
  if (!Number.isFinite(need) || need <= 4 * room || job.tables[0].computing?.where) return;
  throw new JoinError(
    'JOB_FAILED',
    `--fuzzy with --one-to-one has to hold this table's texts in the driver, which takes at least about ${formatSize(need)}, but there is room for only ${formatSize(room)}`,
    'Leave out --one-to-one, so that mappers share the work, or leave out rows with --left-where.',
    { file: left.name },
  );
}

/**
 * Tells whether a step can join the rows of the step before it as they come. It can't if it validates them, which reads
 * them twice. Nor can a --one-to-one step on Hadoop, where no mapper sees all the rows of a key.
 */
const canFuse = ({ job }: Prepared, { strategy, sorted, runner }: PlanSettings): boolean =>
  (strategy === 'auto' || strategy === 'broadcast') &&
  !(runner === 'hadoop' && job.kind === 'join' && job.oneToOne) &&
  !sorted &&
  !isOrdered(asBroadcast(job)) &&
  !isFuzzy(job) &&
  !groupsPairs(job) &&
  job.tables[0].unique === undefined;
