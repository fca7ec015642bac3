// The options of a join on equal keys, and of a chain of joins.
import { EMITS, type JoinTypeSpelling } from '../../rules/join-types.js';
import { choice, FLAG, KEYS, STEPS, text } from '../value-types.js';
import { type Definitions, PIPE } from './definition.js';

const JOIN = { group: 'Join', programs: ['join'] } as const;
const CHAIN = { group: 'Chains', programs: ['join'] } as const;

export const JOIN_OPTIONS = {
  on: {
    group: 'Join',
    programs: ['join', 'diff', ...PIPE],
    sides: { programs: ['join', 'diff', ...PIPE] },
    value: KEYS,
    repeats: 'list',
    step: 'own',
    help: 'the key: column names or numbers from 1, with commas between them; write LEFT=RIGHT where the names differ, or give --on once for each table',
    helpIn: {
      library:
        "the key of all tables, such as 'id', 2 or 'year,month', pairs such as `{ customerId: 'id' }`, or a list with a key for each table",
      diff: 'the key: column names or numbers from 1, with commas between them, or OLD=NEW (default: the whole row)',
      map: 'the key: column numbers from 1, such as 2 or 1,3 (default 1)',
      reduce: 'the key that the mapper was given; --coalesce needs it when both widths are given',
    },
    brief: {
      join: 'the key: column names or numbers, or LEFT=RIGHT',
      diff: 'the key, such as id (default: the whole row)',
      map: 'the key, such as 2 or 1,3 (default 1)',
    },
  },
  type: {
    group: 'Join',
    programs: ['join', 'reduce'],
    value: choice('type', [...Object.keys(EMITS), 'cross'] as (JoinTypeSpelling | 'cross')[]),
    step: 'inherited',
    help: 'inner (default), left, right, full, semi, anti or cross',
    helpIn: { reduce: 'inner (default), left, right, full, semi or anti; on Hadoop, -D joinType=TYPE also sets it' },
    brief: {
      join: 'inner (default), left, right, full, semi, anti, cross',
      reduce: 'inner (default), left, right, full, semi or anti',
    },
  },
  'right-keep': {
    ...JOIN,
    value: text('which'),
    step: 'inherited',
    help: 'use only one right row for each key: first, last, min:COLUMNS or max:COLUMNS',
    brief: { join: 'use one right row per key: first, last or max:COLUMN' },
  },
  'one-to-one': {
    ...JOIN,
    value: FLAG,
    step: 'own',
    goesTo: 'step',
    help: 'use each row of both tables at most once, as when payments settle invoices',
    notInPipe:
      '--one-to-one needs the rows in the order of their files, and the sort before a reducer loses that order.',
  },
  update: {
    ...JOIN,
    value: FLAG,
    step: 'inherited',
    goesTo: 'step',
    help: 'apply the right table as corrections: each right cell that is not null replaces the left cell of the same name',
  },

  with: {
    ...CHAIN,
    value: STEPS,
    help: 'join the result so far to one more table; the options that follow apply to that join',
    helpIn: { library: 'steps that each join the result so far to one more table: `{ table, on, type, as, … }`' },
    brief: { join: 'join one more table; give its --on after it' },
  },
  as: {
    ...CHAIN,
    value: text('name'),
    step: 'own',
    help: "a name for the right table, to use in NAME.column (default: its file's name)",
  },
} as const satisfies Definitions;
