import { usageError } from '../../base/errors.js';
import { checkEdgeColumns, checkEdgeRules, parseNullMarker, parseSize } from '../../options/values.js';
import { checkKeyLengths } from '../../rules/columns.js';
import { DEFAULT_MAX_ROW_BYTES, type Job, type Table, tuningFrom } from '../../rules/job.js';
import { DEFAULT_NULL } from '../../rules/keys.js';
import { columnNumbers, keyColumns } from '../main.js';
import type { MapOptions } from './options.js';

/** The reducer is told the join type, so the mapper sends all that any type could need. */
export function jobByHand(options: MapOptions): Job {
  const rules = {
    trim: options.trim,
    ignoreCase: options['ignore-case'],
    numeric: options.numeric,
    matchNulls: options['match-nulls'],
  };
  const common = {
    rules,
    maxRowBytes: parseSize(options['max-row-size'] ?? DEFAULT_MAX_ROW_BYTES, '--max-row-size'),
    tuning: tuningFrom(process.env.MRJOIN_TUNING),
    formats: [null],
    diagnose: false,
  };
  const table = (key: number[]): Table => ({
    dialect: { delimiter: '\t', skip: 0 },
    key,
    nullMarker: parseNullMarker(options.null ?? DEFAULT_NULL),
    keepsQuotes: true,
  });

  const [foreign, remedy] = options['self-join']
    ? [['on', 'left-on', 'right-on'] as const, 'A self-join takes --child and --parent.']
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
      kind: 'self-join',
      ancestry: { goal: 'grandparents', via: true },
      tables: [{ ...table(key), keep: key }],
    };
  }
  const keys = keyColumns(options);
  if (options.side === undefined) checkKeyLengths(keys);
  return { ...common, kind: 'join', type: 'full', layout: { marker: '', widths: [] }, tables: keys.map(table) };
}
