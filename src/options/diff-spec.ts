// Checks the options of a diff. A diff reads its tables as a full join with --match-nulls does.
import { usageError } from '../base/errors.js';
import { quoted, toByteText } from '../base/text.js';
import { type ColumnRef, parseColumns } from '../rules/columns.js';
import type { Tolerance } from '../rules/diff/tolerance.js';
import { canonicalNumber, isNumber } from '../values/numbers.js';
import { chainSpec } from './chain-spec.js';
import type { DiffRequest } from './options.js';
import type { Settings } from './settings.js';
import type { ChainSpec } from './spec.js';
import { isRecord } from './value-types.js';

/** One value of --tolerance. If it has no `column`, it applies to all columns. */
export interface ToleranceSpec {
  column?: ColumnRef;
  bound: keyof Tolerance;
  value: string;
}

export interface DiffSpec extends ChainSpec {
  hasKey: boolean;
  givesRows: boolean;
  ignored: ColumnRef[];
  tolerances: ToleranceSpec[];
}

export function diffSpec({ inputs, options }: DiffRequest, settings: Settings): DiffSpec {
  if (inputs.length !== 2) {
    throw usageError(
      `a diff takes two tables, and got ${inputs.length}`,
      'Name the old table and then the new one. A folder or a quoted glob is one table, however many files it has.',
    );
  }
  const chain = chainSpec(inputs, { ...options, type: 'full', matchNulls: true }, settings);
  const [step] = chain.steps;
  const hasKey = step.tables.some(({ keyIsGiven }) => keyIsGiven);
  const ignored = options.ignore === undefined ? [] : parseColumns(String(options.ignore), '--ignore');
  const tolerances = tolerancesOf(options.tolerance);
  const mentioned = [...step.mentioned, ...ignored, ...tolerances.flatMap(({ column }) => column ?? [])];
  const steps = [{ ...step, mentioned }];
  return { ...chain, steps, hasKey, givesRows: Boolean(options.rows) || !hasKey, ignored, tolerances };
}

function tolerancesOf(given: DiffRequest['options']['tolerance'] = []): ToleranceSpec[] {
  if (isRecord(given))
    return Object.entries(given).map(([name, value]) => ({ column: toByteText(name), ...boundOf(String(value)) }));
  return [given].flat().flatMap((item) => {
    // The text is split at its last equals sign, because a column's name may hold one and a number cannot.
    const [, columns, value] = /^(?:(.*)=)?(.*)$/s.exec(String(item)) as RegExpExecArray;
    if (columns === undefined) return boundOf(value);
    if (/=[\d.]+%?,/.test(columns)) {
      throw usageError(
        `--tolerance ${quoted(String(item))} has more than one tolerance`,
        'Give the option once for each, as in --tolerance price=0.01 --tolerance weight=2%',
      );
    }
    return parseColumns(columns, '--tolerance').map((column) => ({ column, ...boundOf(value) }));
  });
}

function boundOf(text: string): ToleranceSpec {
  const number = text.replace(/%\s*$/, '').trim();
  if (isNumber(number) && !number.startsWith('-'))
    return { bound: text.includes('%') ? 'percent' : 'amount', value: canonicalNumber(number) };
  throw usageError(
    `the tolerance ${quoted(text)} is not a number or a percentage of zero or more`,
    'Give one such as 0.01 or 2% for all columns, or price=0.01 for one.',
  );
}
