// Checks the options of as-of and range joins, and the options that say how numbers and times are read.

import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { type ColumnRef, parseColumns } from '../rules/columns.js';
import { masked } from '../rules/item-syntax.js';
import type { Condition, Distance } from '../rules/ordered/condition.js';
import { parseDuration } from '../values/durations.js';
import { canonicalNumber, isNumber } from '../values/numbers.js';
import type { ValueOptions } from '../values/scale.js';
import { TimeReader } from '../values/times.js';
import { type CamelCase, camelCase } from './forms.js';
import type { OptionsOfStep } from './options.js';
import { COMPARISONS, DIRECTIONS } from './table.js';
import { oneOf } from './values.js';

export interface OrderedSpec {
  condition: Condition;
  /** The left table's columns, and the right one's. */
  columns: [ColumnRef[], ColumnRef[]];
  values: ValueOptions;
}

const FORMS = {
  'as-of': { counts: ['1=1'], usage: 'Give one column of each table: --as-of time, or --as-of sold=changed.' },
  between: {
    counts: ['1=1', '1=2'],
    usage: 'Give a left value and a right range: --between sold=from,to, or --between ip=network for CIDR blocks.',
  },
  overlaps: {
    counts: ['2=2', '1=1', '1=2', '2=1'],
    usage: 'Give both ends of both ranges: --overlaps start,end, or --overlaps start,end=from,to.',
  },
  fuzzy: {
    counts: ['1=1'],
    usage: `Give one column of each table: --fuzzy name, or --fuzzy payee=name. To compare several, join them: "first || ' ' || last=name".`,
  },
};

type Kind = keyof typeof FORMS;

/** Lists which of --as-of, --between, --overlaps and --fuzzy are given, each with its text. */
export const conditionsIn = (options: OptionsOfStep): [kind: Kind, columns: string][] =>
  (Object.keys(FORMS) as Kind[]).flatMap((kind) => {
    const columns = options[camelCase(kind) as CamelCase<typeof kind>];
    return columns === undefined ? [] : [[kind, String(columns)]];
  });

/**
 * Checks --compare, --time-format and --time-zone, which say how cells are read as numbers or times. They apply to
 * as-of and range joins, to keys and to --right-keep.
 */
export function valueOptions({ compare, timeFormat, timeZone }: OptionsOfStep): ValueOptions {
  const kind = compare === undefined ? undefined : oneOf(compare, COMPARISONS, '--compare');
  if (kind !== undefined && kind !== 'time' && (timeFormat ?? timeZone) !== undefined) {
    const option = timeFormat === undefined ? '--time-zone' : '--time-format';
    throw usageError(`${option} is for times, and --compare says ${kind}`, 'Leave one of them out.');
  }
  // This `TimeReader` is made only to validate --time-format and --time-zone, as its constructor throws on a bad one.
  new TimeReader({ timeFormat, timeZone });
  return { compare: kind, timeFormat, timeZone };
}

/**
 * Parses the condition of an as-of or a range join, or returns undefined if the step has none. `checkOrderedOptions`
 * refuses the options that then have no use.
 */
export function orderedSpec(options: OptionsOfStep): OrderedSpec | undefined {
  const given = conditionsIn(options);
  if (given.length === 0) return undefined;
  if (given.length > 1) {
    throw usageError(
      `--${given[0][0]} and --${given[1][0]} are both given for one join`,
      'Choose one. In a chain, each --with can have a condition of its own.',
    );
  }
  const [[kind, columns]] = given;
  if (kind === 'fuzzy') return undefined;
  if (kind === 'as-of' && options.rightKeep !== undefined) {
    throw usageError(
      '--right-keep has nothing to choose from, as --as-of gives each left row at most one partner',
      'Leave it out. If it is meant for another step of a chain, give it after the --with of that step.',
    );
  }
  const condition: Condition =
    kind === 'as-of'
      ? {
          kind,
          direction: oneOf(options.direction ?? 'backward', DIRECTIONS, '--direction'),
          strict: Boolean(options.strict),
          within: options.within === undefined ? undefined : parseDistance(String(options.within)),
        }
      : { kind, halfOpen: Boolean(options.halfOpen), keepsOne: options.rightKeep !== undefined };
  return { condition, columns: parseSides(columns, kind), values: valueOptions(options) };
}

/**
 * Refuses an option such as --within if none of `steps` can use it. This is called once for each step with its own
 * options, and once for all steps with their defaults. `keepsByValue` says that a step has --right-keep min: or max:.
 */
export function checkOrderedOptions(
  options: OptionsOfStep,
  steps: (OrderedSpec | undefined)[],
  keepsByValue: boolean,
): void {
  const kinds = steps.flatMap((step) => step?.condition.kind ?? []);
  const check = (isUsed: boolean, users: string, given: Record<string, unknown>): void => {
    const name = Object.keys(given).find((name) => given[name] !== undefined && given[name] !== false);
    if (name && !isUsed)
      throw usageError(`--${name} does nothing without ${users}`, `Add the missing option, or leave --${name} out.`);
  };
  const { direction, strict, within, halfOpen, compare } = options;
  check(kinds.includes('as-of'), '--as-of', { direction, strict, within });
  check(
    kinds.some((kind) => kind !== 'as-of'),
    '--between or --overlaps',
    { 'half-open': halfOpen },
  );
  check(kinds.length > 0 || keepsByValue, '--as-of, --between, --overlaps, or --right-keep min: or max:', {
    'compare address': compare === 'address' || undefined,
  });
}

export function parseSides(text: string, kind: Kind): [ColumnRef[], ColumnRef[]] {
  const signs = [...masked(text).matchAll(/"[^"]*"|=/g)].filter(([found]) => found === '=').map(({ index }) => index);
  const sides = signs.length === 0 ? [text, text] : [text.slice(0, signs[0]), text.slice(signs[0] + 1)];
  const [left, right] = sides.map((side) => parseColumns(side, `--${kind}`));
  const { counts, usage } = FORMS[kind];
  if (signs.length > 1) {
    throw usageError(`--${kind} ${quoted(text)} has more than one =`, `${usage} A name with = goes in double quotes.`);
  }
  if (counts.includes(`${left.length}=${right.length}`)) return [left, right];
  throw usageError(`--${kind} ${quoted(text)} has ${left.length} left and ${right.length} right columns`, usage);
}

function parseDistance(text: string): Distance {
  if (isNumber(text) && !canonicalNumber(text).startsWith('-')) return { amount: text, isDuration: false, text };
  const amount = parseDuration(text);
  // A value such as 01:30 is refused, because it could mean hours and minutes, or minutes and seconds.
  if (amount === undefined || /[-:]/.test(text)) {
    throw usageError(
      `--within ${quoted(text)} is not a distance`,
      'Give a number that is not negative, or a duration such as 500ms, 90s, 5m, 2h or 7d.',
    );
  }
  return { amount, isDuration: true, text };
}
