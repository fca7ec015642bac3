import { usageError } from '../../base/errors.js';
import type { Job, JobTable } from '../../operators/job.js';
import { inCamelCase } from '../../options/forms.js';
import { plainOptions } from '../../options/plain-options.js';
import { checkEdgeColumns, checkEdgeRules, parseNullMarker } from '../../options/values.js';
import { checkKeyLengths } from '../../rules/columns.js';
import { DEFAULT_NULL } from '../../rules/keys.js';
import { type ColumnRange, ROW_END, rangesOf } from '../../rules/layout.js';
import { columnNumbers, jobInPipe, keyColumns, TSV } from '../main.js';
import type { MapOptions } from './options.js';

/**
 * Makes the job of a mapper that a user runs directly. Only the reducer is told the join type, so the mapper sends all
 * the rows that a full join would need.
 */
export async function jobByHand(options: MapOptions): Promise<Job> {
  const rules = plainOptions('key rules', inCamelCase(options));
  const common = { ...jobInPipe(options), rules };
  const table = (key: number[], ranges: ColumnRange[] = [[0, ROW_END]]): JobTable => ({
    format: TSV,
    key,
    nullMarker: parseNullMarker(options.null ?? DEFAULT_NULL),
    fields: [{ ranges, spelling: common.spelling, filler: '' }],
  });

  const [foreign, remedy] = options['self-join']
    ? [['on', 'left-on', 'right-on', 'left-where', 'right-where'] as const, 'A self-join takes --child and --parent.']
    : [['child', 'parent'] as const, 'Add --self-join.'];
  const misplaced = foreign.find((option) => options[option] !== undefined);
  if (misplaced) throw usageError(`--${misplaced} does not apply here`, remedy);

  if (options['self-join']) {
    const key = [
      ...columnNumbers(options.child ?? '1', '--child'),
      ...columnNumbers(options.parent ?? '2', '--parent'),
    ];
    checkEdgeColumns(key);
    checkEdgeRules(rules);
    return {
      ...common,
      // With `matchNulls`, a null child or parent becomes an empty part of the key, which is how the self-join's code
      // expects a missing name to look.
      rules: { ...rules, matchNulls: true },
      kind: 'self-join',
      ancestry: { goal: 'grandparents', via: true },
      tables: [table(key, rangesOf(key))],
    };
  }
  const layout = { pieces: [], delimiter: '\t', fieldCounts: [] };
  const join = { ...common, kind: 'join', type: 'full', layout } as const;
  if (hasExpressions(options)) {
    const { computedTables } = await import('./computed-tables.js');
    return { ...join, ...(await computedTables(options, table([]), rules)) };
  }
  const keys = keyColumns(options);
  if (options.side === undefined) checkKeyLengths(keys);
  return { ...join, tables: keys.map((key) => table(key)) };
}

const hasExpressions = (options: MapOptions): boolean =>
  (options['left-where'] ?? options['right-where']) !== undefined ||
  [options.on, options['left-on'], options['right-on']].some((key) => /[#=(]/.test(key ?? ''));
