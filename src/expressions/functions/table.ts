// This module is the table of the functions that expressions can call. A new function is one entry in the list of its
// group, from which the checker, the evaluator, messages and the manual all take what they need.
import type { FunctionEntry } from './entry.js';
import { LIKE_OPERATORS } from './like.js';
import { NUMBER_FUNCTIONS } from './numbers.js';
import { PATTERN_FUNCTIONS } from './patterns.js';
import { TEXT_FUNCTIONS } from './text.js';
import { TIME_FUNCTIONS } from './times.js';

const FUNCTIONS = [...TEXT_FUNCTIONS, ...LIKE_OPERATORS, ...PATTERN_FUNCTIONS, ...NUMBER_FUNCTIONS, ...TIME_FUNCTIONS];

/** The functions that the manual lists. The other entries are operators, such as `like`. */
export const LISTED_FUNCTIONS = FUNCTIONS.filter(({ help }) => help !== '');

/** DuckDB's other names for the same functions. */
const ALIASES = new Map([
  ['substring', 'substr'],
  ['ceiling', 'ceil'],
  ['len', 'length'],
  ['ifnull', 'coalesce'],
  ['datediff', 'date_diff'],
  ['datetrunc', 'date_trunc'],
]);

const BY_NAME = new Map(FUNCTIONS.map((entry) => [entry.name, entry]));

export const functionNamed = (name: string): FunctionEntry | undefined => BY_NAME.get(ALIASES.get(name) ?? name);

/** Maps the function names of other tools to what an error message suggests in their place. */
export const FOREIGN_FUNCTIONS = new Map(
  Object.entries({
    lower: 'lcase tolower lowercase',
    upper: 'ucase toupper uppercase',
    trim: 'strip ltrim rtrim',
    substr: 'mid slice',
    split_part: 'split string_split substring_index',
    contains: 'instr strpos position includes',
    starts_with: 'startswith',
    "x like '%suffix'": 'ends_with endswith',
    regexp_matches: 'regexp_like rlike regexp match',
    strip_accents: 'unaccent',
    coalesce: 'nvl fillna',
    'x is null': 'isnull isna',
    'case when … then … else … end': 'if iif ifelse',
    'cast(x as type)': 'int float str number convert',
    'cast(x as date)': 'date',
    strptime: 'to_date parse_date str_to_date',
    strftime: 'date_format to_char format_date',
    to_timestamp: 'from_unixtime',
    epoch_ms: 'epoch unix_timestamp',
    'x + interval 3 day': 'date_add dateadd date_sub',
    "a literal such as date '2024-01-31'": 'now today getdate',
  }).flatMap(([ours, theirs]) => theirs.split(' ').map((name): [string, string] => [name, ours])),
);
