// The options that say when two keys are equal, and how cells are read as numbers, times and nulls.
import { choice, FLAG, text } from '../value-types.js';
import { briefIn, type Definitions, DRIVER, PIPE, READERS } from './definition.js';

export const COMPARISONS = ['number', 'time', 'duration', 'address', 'text'] as const;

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
  notInPipe: 'That option needs the first rows of all tables, and this program may not see them.',
} as const;

export const KEY_OPTIONS = {
  trim: { ...KEY_RULE, help: 'ignore spaces and invisible characters around a key' },
  'ignore-case': {
    ...KEY_RULE,
    help: 'ignore letter case',
    brief: briefIn(['join', 'map'], 'ignore letter case in keys; see also --trim'),
  },
  'ignore-accents': { ...KEY_RULE, help: 'ignore accents, so that São equals Sao' },
  'ignore-punctuation': { ...KEY_RULE, help: 'ignore punctuation and spaces' },
  numeric: {
    ...KEY_RULE,
    help: 'compare numbers by value, so that 7, 007 and 7.0 are equal',
    brief: { diff: 'compare numbers by value, so 1.5 equals 1.50' },
  },
  compare: {
    ...VALUES,
    value: choice('kind', COMPARISONS),
    help: 'compare as number, time, duration, address or text; applies to the columns of --as-of, a range or --right-keep if there are any, and otherwise to the key',
    helpIn: {
      'self-join': 'compare children and parents as number, time, duration or text',
      diff: 'compare cells as number, time, duration or text, wherever they can be read as that',
    },
  },
  'time-format': {
    ...VALUES,
    value: text('format'),
    help: "the layout of times that are not ISO 8601, such as '%d/%m/%Y'",
  },
  'time-zone': {
    ...VALUES,
    value: text('zone'),
    help: 'the zone of times that are written without one, such as UTC or Europe/Paris',
  },
  null: {
    group: 'Keys',
    programs: [...READERS, ...PIPE],
    value: text('text'),
    help: 'the text that stands for a null in inputs and results (default: NULL in TSV, an empty cell in CSV)',
    helpIn: {
      map: 'the text that stands for a null, in addition to an empty cell and \\N (default NULL)',
      reduce: 'the text to write in place of a missing row (default NULL)',
    },
    brief: {
      reduce: 'the text for a missing row (default NULL)',
      suggest: 'the text that stands for a null, such as NA',
    },
  },
  'match-nulls': { ...KEY_RULE, programs: ['join', 'map'], help: 'let null keys match each other' },
} as const satisfies Definitions;
