// The options that filter rows and aggregate them.
import { COLUMNS, CONDITIONS } from '../value-types.js';
import type { Definitions } from './definition.js';

const FILTER = { group: 'Filters and sums', value: CONDITIONS, repeats: 'list' } as const;
const SUMS = { group: 'Filters and sums', programs: ['join'], value: COLUMNS, repeats: 'commas' } as const;

export const FILTER_OPTIONS = {
  where: {
    ...FILTER,
    programs: ['join', 'self-join'],
    help: `write only the result rows for which this SQL condition is true, such as "qty > 9"`,
    brief: { join: `keep the result rows that pass, such as "qty > 9"`, 'self-join': 'keep the result rows that pass' },
  },
  'left-where': {
    ...FILTER,
    programs: ['join', 'diff', 'map'],
    help: 'join only the left rows for which this SQL condition is true',
    helpIn: { diff: 'compare only the old rows for which this SQL condition is true' },
  },
  'right-where': {
    ...FILTER,
    programs: ['join', 'diff', 'map'],
    step: 'own',
    help: 'join only the right rows for which this SQL condition is true',
    helpIn: { diff: 'compare only the new rows for which this SQL condition is true' },
  },
  agg: {
    ...SUMS,
    programs: ['join', 'self-join'],
    step: 'own',
    help: "write each left row once, with aggregates of the right rows that match it, such as 'count(*) as n, sum(total) as spent'",
    helpIn: {
      'self-join': "with --tree: add aggregates of each row and all rows below it, such as 'sum(pay) as payroll'",
    },
    brief: {
      join: "sum up each left row's matches: 'count(*) as n'",
      'self-join': "with --tree: totals, such as 'sum(pay) as payroll'",
    },
  },
  'group-by': { ...SUMS, help: 'group the result by these columns, and give the aggregates in --select' },
} as const satisfies Definitions;
