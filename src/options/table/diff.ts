// The options that only `mrjoin diff` has.
import { COLUMNS, FLAG, TOLERANCES } from '../value-types.js';
import type { Definitions } from './definition.js';

const DIFF = { group: 'Diff', programs: ['diff'] } as const;

export const DIFF_OPTIONS = {
  rows: {
    ...DIFF,
    value: FLAG,
    help: 'write one result row for each row that differs (default: one for each changed cell)',
    brief: { diff: 'write whole rows instead of changed cells' },
  },
  ignore: {
    ...DIFF,
    value: COLUMNS,
    repeats: 'commas',
    help: 'leave these columns out of the comparison and the result',
    brief: { diff: 'do not compare these columns' },
  },
  tolerance: {
    ...DIFF,
    value: TOLERANCES,
    repeats: 'list',
    help: 'treat numbers this close as equal: 0.01 or 2% for all columns, or price=0.01 for one; may be repeated',
    helpIn: {
      library:
        "treat numbers this close as equal: 0.01 or '2%' for all columns, `{ price: 0.01 }` for some, or a list of those",
    },
    brief: { diff: 'let numbers differ by 0.01, 2% or price=0.01' },
  },
  'exit-code': {
    ...DIFF,
    only: 'command line',
    value: FLAG,
    help: 'exit with status 3 if any rows or columns differ',
    brief: { diff: 'exit with status 3 if the tables differ' },
  },
} as const satisfies Definitions;
