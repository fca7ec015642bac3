// Every option of every program, once. Parsers, help, the library's types and its checks all come from here.
import { FORMATS, INPUT_FORMATS } from '../formats/registry.js';
import { EMITS, type JoinTypeSpelling } from '../rules/join-types.js';
import {
  anyOf,
  COLUMN,
  COLUMNS,
  CONDITIONS,
  COUNT,
  choice,
  DISTANCE,
  FLAG,
  KEYS,
  NAMES,
  OUTPUT,
  PROGRESS_LISTENER,
  PROPERTIES,
  SCORE,
  SIGNAL,
  SIZE,
  STEPS,
  TOLERANCES,
  text,
  type ValueType,
} from './value-types.js';

/** `join`, `self-join`, `diff` and `suggest` are each a command of mrjoin and a function of the library. */
export type Program = 'join' | 'self-join' | 'diff' | 'suggest' | 'map' | 'reduce';

/** The headings of --help, in order. */
export const GROUPS = [
  'Sides',
  'Join',
  'Diff',
  'Chains',
  'Filters and sums',
  'As-of and ranges',
  'Fuzzy',
  'Self-join',
  'Keys',
  'Input',
  'Output',
  'Checks',
  'Plan',
  'Hadoop',
  'Other',
] as const;

/** `Settings`, a `JoinSpec`, a `TableSpec`, `Writing`, or a job's `KeyRules`. */
export type Destination = 'settings' | 'step' | 'table' | 'writing' | 'key rules';

export interface OptionDefinition {
  group: (typeof GROUPS)[number];
  programs: readonly Program[];
  value: ValueType;
  /** In the forms for one table, SIDE stands for left or right. */
  help: string;
  /** Where it means something else, or less. */
  helpIn?: Partial<Record<Program | 'library', string>>;
  short?: string;
  /** Only the short flag exists, as in Hadoop's own commands. */
  shortOnly?: true;
  /** The help of its --no- form. */
  negation?: string;
  /** It describes one table, and has --left- and --right- forms in these programs. */
  sides?: {
    programs: readonly Program[];
    /** There is no form for all tables. */
    only?: true;
    /** The side ends the name, as in --unmatched-left. */
    last?: true;
  };
  /** What repeats add up to: a list, one list of columns, or an object. Without it, a second value is refused. */
  repeats?: 'list' | 'commas' | 'pairs';
  /**
   * In a chain it belongs to the --with before it. Before the first, an `inherited` one is every step's default, and
   * an `own` one is for the tables named there. The --left- form of an option that reads a table is the whole run's.
   */
  step?: 'inherited' | 'own';
  /** It needs no parsing, and reaches the code that obeys it as it was given: see `plainOptions`. */
  goesTo?: Destination;
  only?: 'command line' | 'library';
  /** Why the mapper and the reducer do without it. */
  notInPipe?: string;
}

export const STRATEGIES = ['auto', 'broadcast', 'partition', 'repartition'] as const;
export const RUNNERS = ['local', 'hadoop'] as const;
export const DIRECTIONS = ['backward', 'forward', 'nearest'] as const;
export const COMPARISONS = ['number', 'time', 'duration', 'address', 'text'] as const;
export const ESCAPES = ['backslash', 'spark', 'none'] as const;
export const OUTPUT_ESCAPES = ['backslash', 'quotes'] as const;
export const DEFAULT_MIN_SCORE = 0.75;
export const CARDINALITIES = ['1:1', '1:m', 'm:1', 'm:m'] as const;

const DRIVER = ['join', 'self-join', 'diff'] as const;
/** The programs that read tables in any format, and so take the options for input. */
const READERS = [...DRIVER, 'suggest'] as const;
const PIPE = ['map', 'reduce'] as const;

const READING = {
  group: 'Input',
  programs: READERS,
  sides: { programs: ['join', 'diff', 'suggest'] },
  step: 'inherited',
  notInPipe: 'This program reads plain TSV, and may see only the middle of a file.',
} as const;
const KEY_RULE = {
  group: 'Keys',
  programs: [...DRIVER, 'map'],
  value: FLAG,
  step: 'inherited',
  goesTo: 'key rules',
} as const;
const VALUES = {
  group: 'Keys',
  programs: DRIVER,
  step: 'inherited',
  notInPipe: 'How values are read is decided from the first rows of all tables, which this program does not see.',
} as const;
const SHAPING = { group: 'Output', programs: ['join', 'reduce'] } as const;
const JOIN_SHAPING = { group: 'Output', programs: ['join'] } as const;
const FILTER = { group: 'Filters and sums', value: CONDITIONS, repeats: 'list' } as const;
const SUMS = { group: 'Filters and sums', programs: ['join'], value: COLUMNS, repeats: 'commas' } as const;
const ORDERED = { group: 'As-of and ranges', programs: ['join'], step: 'inherited' } as const;
const ORDERED_COLUMNS = { ...ORDERED, value: COLUMNS, step: 'own' } as const;
const FUZZY = { group: 'Fuzzy', programs: ['join'], step: 'inherited' } as const;
const DIFF = { group: 'Diff', programs: ['diff'] } as const;
const EDGE_COLUMN = { group: 'Self-join', programs: ['self-join', 'map'], value: COLUMN } as const;
const ROUTES = { group: 'Self-join', programs: ['self-join', 'reduce'], value: FLAG } as const;
const ROUNDS = {
  group: 'Self-join',
  programs: ['self-join'],
  notInPipe: 'That takes several rounds of mapper and reducer.',
} as const;
const WRITING = { group: 'Output', programs: DRIVER } as const;
const PLAN = { group: 'Plan', programs: DRIVER } as const;
const HADOOP = { group: 'Hadoop', programs: DRIVER } as const;
const MAPPER_SIDE = { group: 'Sides', programs: ['map'] } as const;
const LIBRARY = { group: 'Other', programs: READERS, only: 'library' } as const;

/** By long flag. The library's name is the same in camel case. */
export const OPTIONS = {
  left: {
    ...MAPPER_SIDE,
    value: text('path'),
    repeats: 'list',
    help: 'a file, folder or glob of left rows; in a Hadoop task, which input is left',
  },
  right: { ...MAPPER_SIDE, value: text('path'), repeats: 'list', help: 'the same for right rows' },
  side: { ...MAPPER_SIDE, value: choice('side', ['left', 'right']), help: 'left or right: the side of every row' },
  width: {
    group: 'Sides',
    programs: PIPE,
    sides: { programs: PIPE, only: true },
    value: COUNT,
    help: 'rows of this many cells are SIDE rows',
    helpIn: { reduce: "the SIDE table's width; without both, --select, --pad and --coalesce read the input twice" },
  },
  'self-join': { ...MAPPER_SIDE, value: FLAG, help: 'rows are "child parent" edges' },

  type: {
    group: 'Join',
    programs: ['join', 'reduce'],
    value: choice('type', [...Object.keys(EMITS), 'cross'] as (JoinTypeSpelling | 'cross')[]),
    step: 'inherited',
    help: 'inner (default), left, right, full, semi, anti or cross',
    helpIn: { reduce: 'inner (default), left, right, full, semi or anti; on Hadoop, also -D joinType=TYPE' },
  },
  on: {
    group: 'Join',
    programs: ['join', 'diff', ...PIPE],
    sides: { programs: ['join', 'diff', ...PIPE] },
    value: KEYS,
    repeats: 'list',
    step: 'own',
    help: 'the key: names or numbers from 1, with commas, or LEFT=RIGHT; once for all tables, or once for each',
    helpIn: {
      library:
        "the key of all tables, such as 'id', 2 or 'year,month', pairs such as `{ customerId: 'id' }`, or a list with a key for each table",
      diff: 'the key: names or numbers from 1, with commas, or OLD=NEW (default: the whole row)',
      map: 'the key: numbers from 1, such as 2 or 1,3 (default 1)',
      reduce: "the mapper's key, for --coalesce with the widths given",
    },
  },
  'right-keep': {
    group: 'Join',
    programs: ['join'],
    value: text('which'),
    step: 'inherited',
    help: 'first, last, min:COLUMNS or max:COLUMNS: one right row for each key',
  },
  'one-to-one': {
    group: 'Join',
    programs: ['join'],
    value: FLAG,
    step: 'own',
    goesTo: 'step',
    help: 'use each row at most once, as when payments settle invoices',
    notInPipe: 'It goes by the order of the rows in their files, which the sort before a reducer does not keep.',
  },
  update: {
    group: 'Join',
    programs: ['join'],
    value: FLAG,
    step: 'inherited',
    goesTo: 'step',
    help: 'each right cell that is not null replaces the left cell of the same name',
  },

  rows: { ...DIFF, value: FLAG, help: 'give each row that differs, and not each cell' },
  ignore: { ...DIFF, value: COLUMNS, repeats: 'commas', help: 'leave these columns out' },
  tolerance: {
    ...DIFF,
    value: TOLERANCES,
    repeats: 'list',
    help: 'numbers this close are equal: 0.01 or 2% for all columns, or price=0.01 for one; may be repeated',
    helpIn: {
      library: "numbers this close are equal: 0.01 or '2%' for all columns, `{ price: 0.01 }` for some, or a list",
    },
  },
  'exit-code': { ...DIFF, only: 'command line', value: FLAG, help: 'exit with 3 if rows or columns differ' },

  with: {
    group: 'Chains',
    programs: ['join'],
    value: STEPS,
    help: 'join the result so far to one more table; the options after it say how',
    helpIn: { library: 'steps that each join the result so far to one more table: `{ table, on, type, as, … }`' },
  },
  as: {
    group: 'Chains',
    programs: ['join'],
    value: text('name'),
    step: 'own',
    help: "what to call the right table, as in NAME.column (default: its file's name)",
  },

  where: {
    ...FILTER,
    programs: ['join', 'self-join'],
    help: `write only the rows for which this is true, such as "qty > 9"`,
  },
  'left-where': {
    ...FILTER,
    programs: ['join', 'diff', 'map'],
    help: 'join only the left rows for which this is true',
    helpIn: { diff: 'compare only the old rows for which this is true' },
  },
  'right-where': {
    ...FILTER,
    programs: ['join', 'diff', 'map'],
    step: 'own',
    help: 'join only the right rows for which this is true',
    helpIn: { diff: 'compare only the new rows for which this is true' },
  },
  agg: {
    ...SUMS,
    programs: ['join', 'self-join'],
    step: 'own',
    help: "give each left row once, with aggregates of its partners, such as 'count(*) as n, sum(total) as spent'",
    helpIn: { 'self-join': "with --tree: aggregates of a row and all rows below it, such as 'sum(pay) as payroll'" },
  },
  'group-by': { ...SUMS, help: 'group the result by these columns; --select then holds aggregates' },

  'as-of': { ...ORDERED_COLUMNS, help: 'pair each left row with the latest right row at or before it' },
  direction: {
    ...ORDERED,
    value: choice('way', DIRECTIONS),
    help: 'for --as-of: backward (default), forward or nearest',
  },
  strict: { ...ORDERED, value: FLAG, help: 'for --as-of: leave out equal values' },
  within: {
    ...ORDERED,
    value: DISTANCE,
    help: 'for --as-of: the greatest distance, a number or 500ms, 90s, 5m, 2h, 7d',
  },
  between: { ...ORDERED_COLUMNS, help: 'VALUE=LOW,HIGH or ADDRESS=BLOCK: the right rows whose range holds the value' },
  overlaps: { ...ORDERED_COLUMNS, help: 'LOW,HIGH=LOW,HIGH: the right rows whose range shares a value' },
  'half-open': { ...ORDERED, value: FLAG, help: "a range's high end does not count" },

  fuzzy: {
    ...FUZZY,
    value: COLUMNS,
    step: 'own',
    help: 'LEFT=RIGHT: pair each left row with the right row whose text is most like its own',
  },
  'min-score': {
    ...FUZZY,
    value: SCORE,
    help: `for --fuzzy: the least score that counts, from 0 to 1 (default ${DEFAULT_MIN_SCORE})`,
  },
  top: { ...FUZZY, value: COUNT, help: 'for --fuzzy: give each left row up to this many partners (default 1)' },

  child: {
    ...EDGE_COLUMN,
    help: 'a number from 1, or a name (default 1)',
    helpIn: { map: 'a number from 1 (default 1)' },
  },
  parent: {
    ...EDGE_COLUMN,
    help: 'a number from 1, or a name (default 2)',
    helpIn: { map: 'a number from 1 (default 2)' },
  },
  via: { ...ROUTES, help: 'add the parent as a last column' },
  distinct: { ...ROUTES, help: 'give each pair once' },
  depth: { ...ROUNDS, value: COUNT, help: 'the ancestors exactly this many steps up, each pair once' },
  closure: { ...ROUNDS, value: FLAG, help: 'every ancestor once, with the fewest steps to it' },
  multiply: { ...ROUNDS, value: COLUMN, help: "with --closure: this column's product along each route, summed" },
  tree: { ...ROUNDS, value: FLAG, help: 'each row with its root, depth, path and number of descendants' },
  label: { ...ROUNDS, value: COLUMN, help: 'with --tree: the column that the path is made of (default: the child)' },
  components: { ...ROUNDS, value: FLAG, help: 'each name with the first name of all that it is connected to' },

  trim: { ...KEY_RULE, help: 'ignore spaces and invisible characters around a key' },
  'ignore-case': { ...KEY_RULE, help: 'ignore letter case' },
  'ignore-accents': { ...KEY_RULE, help: 'ignore accents, so that São equals Sao' },
  'ignore-punctuation': { ...KEY_RULE, help: 'ignore punctuation and spaces' },
  numeric: { ...KEY_RULE, help: '7, 007 and 7.0 are equal' },
  compare: {
    ...VALUES,
    value: choice('kind', COMPARISONS),
    help: 'number, time, duration, address or text: the kind of the ordered values, or else of the keys',
    helpIn: {
      'self-join': 'number, time, duration or text: the kind of the names',
      diff: 'number, time, duration or text: the kind of the cells that can be read as one',
    },
  },
  'time-format': { ...VALUES, value: text('format'), help: "for times that are not ISO 8601, such as '%d/%m/%Y'" },
  'time-zone': { ...VALUES, value: text('zone'), help: 'of times that name none, such as UTC or Europe/Paris' },
  null: {
    group: 'Keys',
    programs: [...READERS, ...PIPE],
    value: text('text'),
    help: 'the null marker (default NULL; empty in CSV)',
    helpIn: {
      map: 'the null marker, beside an empty cell and \\N (default NULL)',
      reduce: 'what stands for a missing side (default NULL)',
    },
  },
  'match-nulls': { ...KEY_RULE, programs: ['join', 'map'], help: 'null keys are equal' },

  format: {
    ...READING,
    value: choice('format', INPUT_FORMATS),
    help: `${anyOf(INPUT_FORMATS)} (default: by the file's name)`,
  },
  sheet: {
    ...READING,
    goesTo: 'table',
    value: text('name'),
    help: "a workbook's sheet (default: the only one with data)",
  },
  'union-by-name': {
    ...READING,
    goesTo: 'table',
    value: FLAG,
    help: "a folder's parts may lack some of each other's columns",
  },
  partitions: {
    ...READING,
    goesTo: 'table',
    value: FLAG,
    help: 'folders such as dt=2024-01-01 are columns (default)',
    negation: "take no columns from folders' names",
  },
  header: {
    ...READING,
    value: FLAG,
    help: 'the first row is a header; a column name implies it',
    negation: 'the first row is data',
  },
  names: {
    ...READING,
    programs: ['join', 'diff', 'suggest'],
    sides: { programs: ['join', 'diff', 'suggest'], only: true },
    value: NAMES,
    step: 'own',
    help: 'column names, with commas, for a SIDE table that has no header line',
  },
  delimiter: {
    ...READING,
    short: 'd',
    value: text('sign'),
    help: 'a sign, or tab, comma, semicolon, bar, space or \\001',
  },
  encoding: { ...READING, goesTo: 'table', value: text('name'), help: 'convert from this encoding to UTF-8' },
  skip: { ...READING, value: COUNT, help: 'drop the first lines of each file' },
  comment: { ...READING, value: text('text'), help: 'drop lines that start with this' },
  'literal-quotes': { ...READING, value: FLAG, help: 'every quote is an ordinary character' },
  'csv-quotes': { ...READING, value: FLAG, help: 'in TSV too, a quoted cell may hold tabs and line breaks' },
  escape: {
    ...READING,
    value: choice('style', ESCAPES),
    help: 'backslash: read \\t, \\n and the like as MySQL and Postgres write them; spark: read \\" inside quotes; none: backslashes are data',
  },
  'max-row-size': {
    group: 'Input',
    programs: [...READERS, ...PIPE],
    value: SIZE,
    help: 'refuse longer rows (default 64m)',
    helpIn: { reduce: 'as given to the mapper (default 64m)' },
  },

  output: {
    ...WRITING,
    programs: READERS,
    short: 'o',
    value: OUTPUT,
    help: 'a file or an hdfs:// folder (default: standard output)',
    helpIn: { library: 'where `run()` writes the rows: a file, an hdfs:// folder, or a stream, which is not ended' },
  },
  'output-format': {
    ...WRITING,
    programs: READERS,
    value: choice('format', FORMATS),
    help: `${anyOf(FORMATS)} (default: by the output's name, or as the left input)`,
  },
  'output-delimiter': { ...WRITING, value: text('sign'), help: "the result's separator, such as ';' for Excel" },
  'output-escape': {
    ...WRITING,
    value: choice('style', OUTPUT_ESCAPES),
    help: 'for tabs and line breaks in TSV; backslash: as MySQL writes them; quotes: as Excel does',
  },
  bom: {
    ...WRITING,
    goesTo: 'writing',
    value: FLAG,
    help: 'start the result with a byte-order mark, by which Excel knows UTF-8',
  },
  overwrite: {
    ...WRITING,
    programs: READERS,
    goesTo: 'settings',
    value: FLAG,
    help: 'replace existing outputs, once the new ones are complete',
  },
  sorted: { ...WRITING, value: FLAG, help: 'order by key' },
  select: {
    ...SHAPING,
    programs: ['join', 'self-join', 'reduce'],
    value: COLUMNS,
    repeats: 'commas',
    help: "the result's columns, such as 'left.*,right.city,price as cost,3-5'",
    helpIn: {
      'self-join': "the result's columns, such as 'child,ancestor as boss,steps - 1 as gap'",
      reduce: "such as left.2,right.3, or numbers of the whole result's columns",
    },
  },
  drop: {
    ...JOIN_SHAPING,
    programs: ['join', 'self-join'],
    value: COLUMNS,
    repeats: 'commas',
    help: 'leave these columns out',
  },
  'right-prefix': {
    ...JOIN_SHAPING,
    value: text('text'),
    step: 'inherited',
    help: "put this before each of the right table's names",
  },
  'prefix-tables': {
    ...JOIN_SHAPING,
    value: FLAG,
    goesTo: 'step',
    help: "start each column but the key with its table's name and _",
  },
  'infer-types': {
    ...JOIN_SHAPING,
    value: FLAG,
    goesTo: 'writing',
    help: 'in a typed result, give each column of text the narrowest type that changes none of its cells',
  },
  fill: { ...JOIN_SHAPING, value: text('text'), help: 'what the cells of a missing row hold' },
  indicator: {
    ...JOIN_SHAPING,
    value: text('name'),
    help: 'add a column that says left, right or both',
  },
  pad: { ...SHAPING, goesTo: 'step', value: FLAG, help: 'one null marker for each missing column' },
  coalesce: { ...SHAPING, goesTo: 'step', value: FLAG, help: 'give the key once, from whichever side has the row' },

  validate: {
    group: 'Checks',
    programs: ['join'],
    value: choice('shape', CARDINALITIES),
    step: 'inherited',
    help: '1:1, 1:m or m:1; fail if a side marked 1 repeats a key',
  },
  'min-match': {
    group: 'Checks',
    programs: ['join'],
    value: text('share'),
    step: 'inherited',
    goesTo: 'step',
    help: 'such as 99%; exit with 3 and write no result if fewer of the left rows find a partner',
  },
  unmatched: {
    group: 'Checks',
    programs: ['join'],
    sides: { programs: ['join'], only: true, last: true },
    value: text('path'),
    step: 'own',
    help: 'save the SIDE rows that found no partner',
  },
  report: {
    group: 'Checks',
    programs: DRIVER,
    value: text('path'),
    help: 'write the report to this file: a page (.html), a sheet (.xlsx) or JSON',
  },
  quiet: {
    group: 'Checks',
    programs: READERS,
    short: 'q',
    value: FLAG,
    help: 'no progress and no report on stderr',
    helpIn: { library: 'leave near misses and other examples out of the report, unless it goes to a file' },
  },

  strategy: { ...PLAN, value: choice('name', STRATEGIES), help: 'auto (default), broadcast, partition or repartition' },
  memory: {
    ...PLAN,
    programs: READERS,
    value: SIZE,
    help: 'memory for hash tables and sorts, such as 512m (default 1g, or half of a smaller machine)',
    helpIn: { suggest: 'memory for the samples, such as 128m (default 1g, or half of a smaller machine)' },
  },
  threads: { ...PLAN, value: COUNT, help: 'threads (default: the cores, up to 8)' },
  'temp-dir': { ...PLAN, programs: READERS, value: text('folder'), help: 'for spills and sorts (default TMPDIR)' },
  explain: { ...PLAN, only: 'command line', value: FLAG, help: 'print the plan and its commands, and run nothing' },

  runner: { ...HADOOP, value: choice('name', RUNNERS), help: 'local or hadoop (default: hadoop if a path is hdfs://)' },
  properties: {
    ...HADOOP,
    programs: READERS,
    short: 'D',
    shortOnly: true,
    value: PROPERTIES,
    repeats: 'pairs',
    help: 'a job property; may be repeated',
    helpIn: { library: "Hadoop's job properties, by name" },
  },
  reducers: { ...HADOOP, value: COUNT, help: 'the number of reducers (default: one a gigabyte)' },
  node: { ...HADOOP, goesTo: 'settings', value: text('path'), help: "where node is on the cluster's machines" },
  'node-archive': {
    ...HADOOP,
    goesTo: 'settings',
    value: text('path'),
    help: 'a .tar.gz or .zip of Node, to ship with the job',
  },

  job: { group: 'Other', programs: PIPE, value: text('word'), help: 'a whole job, as the mrjoin command passes it' },
  signal: { ...LIBRARY, value: SIGNAL, help: 'stops the job, which cleans up and rejects with its reason' },
  'on-progress': { ...LIBRARY, value: PROGRESS_LISTENER, help: 'called as the work advances' },
  help: {
    group: 'Other',
    programs: [...READERS, ...PIPE],
    only: 'command line',
    short: 'h',
    value: FLAG,
    help: 'show this help',
  },
} as const satisfies Record<string, OptionDefinition>;
