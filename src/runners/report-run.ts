// The report of a run: its steps' tallies, with what was noticed while it was planned.
import type { Settings } from '../options/settings.js';
import type { ChainSpec, JoinSpec, SelfJoinSpec } from '../options/spec.js';
import type { Pass } from '../plan/plan-chain.js';
import type { Prepared } from '../plan/prepared.js';
import { looseName } from '../rules/columns.js';
import { buildReport, chainReport, type Report } from '../rules/report.js';
import type { Outcome } from './run-plan.js';

/** Of the left rows. Fewer partners than this in some table suggest that its key is another column. */
const FEW_MATCHES = 0.05;

export function reportOf(
  spec: ChainSpec | SelfJoinSpec,
  steps: Prepared[],
  passes: Pass[],
  outcomes: Outcome[],
  { strategy: asked }: Settings,
): Report {
  const plans = passes.flatMap((pass) => pass.steps);
  const reports = steps.map(({ job, tables, condition, notes }, step) => {
    const {
      plans: [{ strategy }],
      reason,
    } = plans[step];
    const overruled =
      asked === 'auto' || asked === strategy
        ? []
        : [`The ${strategy} strategy ran in place of ${asked}, because ${reason}.`];
    const all = [...notes, ...overruled, ...outcomes[step].notes];
    return buildReport(job, { ...outcomes[step], notes: all, condition, names: tables.map(({ name }) => name) });
  });
  if (!('steps' in spec)) return reports[0];
  reports[0].notes.push(...chainHint(spec.steps[0], reports[0]));
  return spec.firstWith === undefined ? reports[0] : chainReport(reports);
}

/** Three tables with a key each are often a chain that was meant. */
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
