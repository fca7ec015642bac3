// Builds the report of a run from the tallies of its steps and the notes that the planner has made.
import type { Settings } from '../options/settings.js';
import type { ChainSpec, JoinSpec, SelfJoinSpec } from '../options/spec.js';
import type { Pass } from '../plan/plan-chain.js';
import type { Prepared } from '../plan/prepared.js';
import { looseName } from '../rules/columns.js';
import { minMatchOf } from '../rules/min-match.js';
import { buildReport, chainReport, type Report } from '../rules/report.js';
import type { Tally } from '../rules/tally.js';
import type { Outcome } from './run-plan.js';

/** A table with partners for less than this share of the left rows probably has its key in another column. */
const FEW_MATCHES = 0.05;

export function reportOf(
  spec: ChainSpec | SelfJoinSpec,
  steps: Prepared[],
  passes: Pass[],
  outcomes: Outcome[],
  { strategy: asked }: Settings,
): Report {
  const plans = passes.flatMap((pass) => pass.steps);
  const reports = steps.map((prepared, step) => {
    const { job, tables, condition, notes } = prepared;
    const {
      plans: [{ strategy }],
      reason,
    } = plans[step];
    const overruled =
      asked === 'auto' || asked === strategy
        ? []
        : [`The ${strategy} strategy ran in place of ${asked}, because ${reason}.`];
    const all = [...notes, ...earlyFilterNotes(prepared, outcomes[step].tally), ...overruled, ...outcomes[step].notes];
    const report = buildReport(job, {
      ...outcomes[step],
      notes: all,
      condition,
      names: tables.map(({ name }) => name),
    });
    addSampleRows(report, prepared, outcomes[step].tally);
    const share = 'steps' in spec ? spec.steps[step].minMatch : undefined;
    return share === undefined ? report : { ...report, minMatch: minMatchOf(report, share) };
  });
  if (!('steps' in spec)) return reports[0];
  reports[0].notes.push(...chainHint(spec.steps[0], reports[0]));
  return spec.firstWith === undefined ? reports[0] : chainReport(reports);
}

/**
 * Returns a note for each table to which --where was pushed down, if that may have left another table's rows unmatched.
 */
function earlyFilterNotes({ filteredEarly = [], tables }: Prepared, { counts }: Tally): string[] {
  const hasUnmatched = (table: number): boolean =>
    counts.sides.some(({ unmatched, nullKeys }, other) => other !== table && unmatched > nullKeys);
  return filteredEarly
    .filter((table) => hasUnmatched(table) && (counts.findings[table].filtered > 0 || tables[table].skipped))
    .map(
      (table) =>
        `--where was applied to ${tables[table].name} before the join, so a row whose partners it left out counts as having none.`,
    );
}

function addSampleRows({ tables }: Report, { job, headers }: Prepared, { rowSamples }: Tally): void {
  for (const [table, { rows }] of rowSamples.entries()) {
    if (rows.length === 0) continue;
    const { sampleRowsOf } = require('./report/sample-rows.js') as typeof import('./report/sample-rows.js');
    const format = job.outputs[table + 1];
    const names = headers[table + 1] ?? ('columns' in format ? format.columns.map(({ name }) => name) : undefined);
    tables[table].sampleRows = sampleRowsOf(rows, job.tables[table].fields.at(-1)?.spelling ?? job.spelling, names);
  }
}

/**
 * Returns a hint to use a chain, if three or more tables were joined on differently named keys and hardly any row
 * matched.
 */
function chainHint({ tables, keyForEachTable }: JoinSpec, report: Report): string[] {
  const keys = new Set(tables.map(({ key }) => looseName(key.join())));
  const hasFew = report.tables.some(
    ({ leftRowsMatched = Infinity }) => leftRowsMatched < FEW_MATCHES * report.left.rows,
  );
  if (!keyForEachTable || keys.size === 1 || !hasFew) return [];
  return [
    'Hardly any row matched, as all tables were joined on one value. If each has a key of its own in an earlier table, ' +
      'chain them: mrjoin join A --with B --on LEFT=RIGHT --with C --on LEFT=RIGHT',
  ];
}
