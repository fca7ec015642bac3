// The options that shape and write the result, and those that check it and report on it.
import { FORMATS } from '../../formats/registry.js';
import { anyOf, COLUMNS, choice, FLAG, OUTPUT, text } from '../value-types.js';
import { briefIn, type Definitions, DRIVER, READERS } from './definition.js';

export const OUTPUT_ESCAPES = ['backslash', 'quotes'] as const;
export const CARDINALITIES = ['1:1', '1:m', 'm:1', 'm:m'] as const;

const WRITING = { group: 'Output', programs: DRIVER } as const;
const SHAPING = { group: 'Output', programs: ['join', 'reduce'] } as const;
const JOIN_SHAPING = { group: 'Output', programs: ['join'] } as const;
const JOIN_CHECK = { group: 'Checks', programs: ['join'], step: 'inherited' } as const;

export const OUTPUT_OPTIONS = {
  output: {
    ...WRITING,
    programs: READERS,
    short: 'o',
    value: OUTPUT,
    help: 'write the result to this file or hdfs:// folder (default: standard output)',
    helpIn: {
      library: 'where `run()` writes the rows: a file, an hdfs:// folder, or a stream, which is left open',
    },
    brief: briefIn(READERS, 'write to a file: .csv, .jsonl, .parquet, .xlsx, …'),
  },
  'output-format': {
    ...WRITING,
    programs: READERS,
    value: choice('format', FORMATS),
    help: `${anyOf(FORMATS)} (default: the format that the output's name says, or else the left table's)`,
  },
  'output-delimiter': {
    ...WRITING,
    value: text('sign'),
    help: "the separator between the result's cells, such as ';' for Excel",
  },
  'output-escape': {
    ...WRITING,
    value: choice('style', OUTPUT_ESCAPES),
    help: 'how to write tabs and line breaks in TSV: backslash, as MySQL does, or quotes, as Excel does',
  },
  bom: {
    ...WRITING,
    goesTo: 'writing',
    value: FLAG,
    help: 'start the result with a byte-order mark, so that Excel reads it as UTF-8',
  },
  overwrite: {
    ...WRITING,
    programs: READERS,
    goesTo: 'settings',
    value: FLAG,
    help: 'replace existing outputs, once the new ones are complete',
  },
  sorted: {
    ...WRITING,
    value: FLAG,
    help: 'sort the result by its key',
    helpIn: { 'self-join': 'sort the result; under --tree, put each row below its parent' },
    brief: { 'self-join': 'sort the result', diff: 'sort the result by its key' },
  },
  select: {
    ...SHAPING,
    programs: ['join', 'self-join', 'reduce'],
    value: COLUMNS,
    repeats: 'commas',
    help: "pick, rename and compute the result's columns, such as 'left.*,right.city,qty * price as cost,3-5'",
    helpIn: {
      'self-join': "pick, rename and compute the result's columns, such as 'child,ancestor as boss,steps - 1 as gap'",
      reduce: "pick the result's columns by their numbers in one table, such as left.2,right.3, or in the whole result",
    },
    brief: {
      join: "pick or compute columns: 'left.*,price as cost'",
      'self-join': "pick or compute the result's columns",
      reduce: 'pick columns, such as left.2,right.3',
    },
  },
  drop: {
    ...JOIN_SHAPING,
    programs: ['join', 'self-join'],
    value: COLUMNS,
    repeats: 'commas',
    help: 'leave these columns out of the result',
  },
  'right-prefix': {
    ...JOIN_SHAPING,
    value: text('text'),
    step: 'inherited',
    help: "start the name of each of the right table's columns with this text",
  },
  'prefix-tables': {
    ...JOIN_SHAPING,
    value: FLAG,
    goesTo: 'step',
    help: 'name each column except the key TABLE_COLUMN, after the table that it comes from',
  },
  'infer-types': {
    ...JOIN_SHAPING,
    value: FLAG,
    goesTo: 'writing',
    help: 'in a Parquet, JSON or Excel result, write text columns as numbers, dates or booleans where that changes no cell',
  },
  fill: {
    ...JOIN_SHAPING,
    value: text('text'),
    help: 'in an outer join, write this text in the cells of a missing row',
  },
  indicator: {
    ...JOIN_SHAPING,
    value: text('name'),
    help: 'add a column of this name that says which tables had the row: left, right or both',
  },
  pad: {
    ...SHAPING,
    goesTo: 'step',
    value: FLAG,
    help: 'in tables without headers, write a null for each column of a missing row (default: one null for the row)',
    brief: { reduce: 'write a null for each column of a missing row' },
  },
  coalesce: {
    ...SHAPING,
    goesTo: 'step',
    value: FLAG,
    help: 'write the key only once, taken from whichever table has the row',
    brief: briefIn(['join', 'reduce'], 'write the key only once'),
  },

  validate: {
    ...JOIN_CHECK,
    value: choice('shape', CARDINALITIES),
    help: '1:1, 1:m or m:1, for left:right; fail if a table marked 1 repeats a key',
    brief: { join: 'with m:1, fail if the right table repeats a key' },
  },
  'min-match': {
    ...JOIN_CHECK,
    value: text('share'),
    goesTo: 'step',
    help: 'write no result and exit with status 3 unless this share of the left rows match, such as 99%',
  },
  unmatched: {
    ...JOIN_CHECK,
    sides: { programs: ['join'], only: true, last: true },
    value: text('path'),
    step: 'own',
    help: 'save the SIDE rows that have no match to this file',
  },
  report: {
    group: 'Checks',
    programs: DRIVER,
    value: text('path'),
    help: 'save the report to this file, as a web page (.html), a workbook (.xlsx) or JSON',
    brief: briefIn(['join', 'diff'], 'save the report as .html, .xlsx or .json'),
  },
  quiet: {
    group: 'Checks',
    programs: READERS,
    short: 'q',
    value: FLAG,
    help: 'print no progress bar and no report on standard error',
    helpIn: { library: 'leave near misses and other examples out of the report, unless the report goes to a file' },
    brief: briefIn(READERS, 'print no report'),
  },
} as const satisfies Definitions;
