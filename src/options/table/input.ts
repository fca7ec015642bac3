// The options that say how a table's files are read.
import { INPUT_FORMATS } from '../../formats/registry.js';
import { anyOf, COUNT, choice, FLAG, NAMES, SIZE, text } from '../value-types.js';
import { type Definitions, PIPE, READERS } from './definition.js';

export const ESCAPES = ['backslash', 'spark', 'none'] as const;

const READING = {
  group: 'Input',
  programs: READERS,
  sides: { programs: ['join', 'diff', 'suggest'] },
  step: 'inherited',
  notInPipe: 'This program reads plain TSV, and may see only the middle of a file.',
} as const;

export const INPUT_OPTIONS = {
  format: {
    ...READING,
    value: choice('format', INPUT_FORMATS),
    help: `${anyOf(INPUT_FORMATS)} (default: the format that the file's name says)`,
  },
  sheet: {
    ...READING,
    goesTo: 'table',
    value: text('name'),
    help: 'the sheet to read from a workbook (default: the only sheet that has data)',
    brief: { suggest: 'the sheet to read from a workbook' },
  },
  'union-by-name': {
    ...READING,
    goesTo: 'table',
    value: FLAG,
    help: "let a folder's files have different columns; a column that a file lacks is null",
  },
  partitions: {
    ...READING,
    goesTo: 'table',
    value: FLAG,
    help: 'read folder names such as dt=2024-01-01 as columns (default)',
    negation: 'do not read folder names as columns',
  },
  header: {
    ...READING,
    value: FLAG,
    help: 'the first row is a header; naming a column in any option implies this',
    negation: 'the first row is data',
  },
  names: {
    ...READING,
    programs: ['join', 'diff', 'suggest'],
    sides: { programs: ['join', 'diff', 'suggest'], only: true },
    value: NAMES,
    step: 'own',
    help: 'column names, with commas between them, for a SIDE table that has no header line',
  },
  delimiter: {
    ...READING,
    short: 'd',
    value: text('sign'),
    help: 'the separator between cells: one character, or tab, comma, semicolon, bar, space or \\001 (default: detected)',
    brief: { suggest: 'the separator between cells (default: detected)' },
  },
  encoding: {
    ...READING,
    goesTo: 'table',
    value: text('name'),
    help: 'convert the input to UTF-8 from this encoding, such as latin1 or gbk',
  },
  skip: { ...READING, value: COUNT, help: 'drop this many lines from the start of each file' },
  comment: { ...READING, value: text('text'), help: 'drop the lines that start with this text' },
  'literal-quotes': { ...READING, value: FLAG, help: 'read every quote as an ordinary character' },
  'csv-quotes': { ...READING, value: FLAG, help: 'let a quoted cell in TSV hold tabs and line breaks, as in CSV' },
  escape: {
    ...READING,
    value: choice('style', ESCAPES),
    help: 'how to read backslashes: backslash reads \\t and \\n as MySQL and Postgres write them, spark reads \\" inside quotes, and none reads them as data',
  },
  'max-row-size': {
    group: 'Input',
    programs: [...READERS, ...PIPE],
    value: SIZE,
    help: 'refuse rows that are longer than this (default 64m)',
    helpIn: { reduce: 'the same row limit that the mapper was given (default 64m)' },
  },
} as const satisfies Definitions;
