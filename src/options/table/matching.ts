// The options of joins that match rows by order or by similarity: as-of, range and fuzzy joins.
import { COLUMNS, COUNT, choice, DISTANCE, FLAG, SCORE } from '../value-types.js';
import type { Definitions } from './definition.js';

export const DIRECTIONS = ['backward', 'forward', 'nearest'] as const;
export const DEFAULT_MIN_SCORE = 0.75;

const ORDERED = { group: 'As-of and ranges', programs: ['join'], step: 'inherited' } as const;
const ORDERED_COLUMNS = { ...ORDERED, value: COLUMNS, step: 'own' } as const;
const FUZZY = { group: 'Fuzzy', programs: ['join'], step: 'inherited' } as const;

export const MATCHING_OPTIONS = {
  'as-of': {
    ...ORDERED_COLUMNS,
    help: 'COLUMN or LEFT=RIGHT: match each left row to the latest right row at or before its time',
    brief: { join: 'match the latest right row at or before this time' },
  },
  direction: {
    ...ORDERED,
    value: choice('way', DIRECTIONS),
    help: 'with --as-of: look backward (default), forward, or for the nearest row',
  },
  strict: { ...ORDERED, value: FLAG, help: 'with --as-of: do not match a right row that has the same time' },
  within: {
    ...ORDERED,
    value: DISTANCE,
    help: 'with --as-of: match only rows at most this far apart, as a number or a duration such as 500ms, 90s, 5m, 2h or 7d',
  },
  between: {
    ...ORDERED_COLUMNS,
    help: 'VALUE=LOW,HIGH or ADDRESS=CIDR: match the right rows whose range contains the left value',
  },
  overlaps: { ...ORDERED_COLUMNS, help: 'LOW,HIGH=LOW,HIGH: match the right rows whose range overlaps the left range' },
  'half-open': { ...ORDERED, value: FLAG, help: 'with --between or --overlaps: a range excludes its high end' },

  fuzzy: {
    ...FUZZY,
    value: COLUMNS,
    step: 'own',
    help: 'COLUMN or LEFT=RIGHT: match each left row to the right row with the most similar text, and add a score',
    brief: { join: 'match the right row with the most similar text' },
  },
  'min-score': {
    ...FUZZY,
    value: SCORE,
    help: `with --fuzzy: the lowest score that counts as a match, from 0 to 1 (default ${DEFAULT_MIN_SCORE})`,
  },
  top: { ...FUZZY, value: COUNT, help: 'with --fuzzy: give each left row up to this many matches (default 1)' },
} as const satisfies Definitions;
