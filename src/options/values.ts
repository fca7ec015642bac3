// Checks of option values that the driver, the mapper and the reducer share.
import bytes from 'bytes';
import { usageError } from '../base/errors.js';
import { type ByteText, quoted, toByteText } from '../base/text.js';
import type { ColumnRef } from '../rules/columns.js';
import type { KeyRules } from '../rules/keys.js';
import { suggest } from './suggest.js';

/** Parses a size in bytes. The endings k, m, g and t stand for powers of 1024. */
export function parseSize(size: string | number, option: string): number {
  const [, number, unit = ''] = /^(\d+(?:\.\d+)?) *(?:([kmgt])i?)?b?$/i.exec(String(size)) ?? [];
  const value = number === undefined ? null : bytes.parse(`${number}${unit}b`);
  if (value) return value;
  throw usageError(`${option} ${quoted(String(size))} is not a size`, 'Give one such as 512k, 200m or 2g.');
}

export const formatSize = (size: number): string =>
  bytes.format(Math.round(size), { decimalPlaces: 1, unitSeparator: ' ' }) ?? 'an unknown size';

export function parseNullMarker(text: string): ByteText {
  if (!/[\0-\x1f]/.test(text)) return toByteText(text);
  throw usageError('--null holds a tab, a line break or another control character', 'Give plain text, such as NA.');
}

export function checkEdgeColumns(key: ColumnRef[]): void {
  if (key.length !== 2 || key[0] === key[1]) {
    throw usageError('--child and --parent must be two different columns', 'Give one column to each.');
  }
}

export function checkEdgeRules({ matchNulls }: KeyRules): void {
  if (matchNulls)
    throw usageError('--match-nulls does not apply to a self-join', 'An empty or null parent marks a root.');
}

export function checkViaAlone({ via, distinct }: { via?: boolean; distinct?: boolean }): void {
  if (via && distinct) {
    throw usageError('--via gives a row for each parent, and --distinct one row for each pair', 'Choose one of them.');
  }
}

export function oneOf<Choice extends string>(value: string, choices: readonly Choice[], option: string): Choice {
  const choice = choices.find((candidate) => candidate === String(value).toLowerCase());
  if (choice !== undefined) return choice;
  const likely = /^[a-z]+$/i.test(value) ? suggest(value, [...choices]) : undefined;
  throw usageError(
    `${option} ${quoted(String(value))} is unknown`,
    `${likely ? `Did you mean ${likely}? ` : ''}Give one of ${choices.join(', ')}.`,
  );
}

export function wholeNumber(value: number | string, option: string, least: number, most: number): number {
  if (/^\d+$/.test(String(value)) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw usageError(
    `${option} ${quoted(String(value))} is out of range`,
    `Give a whole number from ${least} to ${most}.`,
  );
}
