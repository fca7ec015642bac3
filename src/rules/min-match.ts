// --min-match fails a run in which too few of the left rows that have a key found a partner.
import { usageError } from '../base/errors.js';
import { counted, figure, quoted } from '../base/text.js';
import type { MinMatch, Report } from './report.js';

/**
 * Reads a percentage as an exact fraction. A bare number is refused, as 0.5 or 1 could be a percentage or a fraction.
 */
export function parseShare(text: string): [part: bigint, whole: bigint] {
  const [, integer, decimals = '', sign] = /^(?=\.?\d)(\d{0,9})(?:\.(\d{1,15}))? ?(%?)$/.exec(text.trim()) ?? [];
  const [part, whole] = [BigInt((integer ?? '') + decimals), 100n * 10n ** BigInt(decimals.length)];
  if (integer === undefined || part > whole)
    throw usageError(
      `--min-match ${quoted(text)} is not a percentage of the rows`,
      'Give a percentage from 0% to 100%, such as 99.5%.',
    );
  if (sign) return [part, whole];
  const number = Number(text);
  const meant = number > 0 && number <= 1 ? [Number((100 * number).toPrecision(15)), number] : [number];
  throw usageError(`--min-match ${number} has no percent sign`, `Write ${meant.map((own) => `${own}%`).join(' or ')}.`);
}

/** Returns the outcome of --min-match. If no left row has a key, then none lacks a partner, and the share is met. */
export function minMatchOf({ left: { rows, nullKeys, matched } }: Report, share: string): MinMatch {
  const [part, whole] = parseShare(share);
  const rowsWithKey = rows - nullKeys;
  return { share: share.replaceAll(' ', ''), rowsWithKey, met: BigInt(matched) * whole >= part * BigInt(rowsWithKey) };
}

/** Says how many rows matched. The share is rounded down, so that one which falls short never looks like enough. */
export function matchedOfKeyed(
  matched: number,
  { share, rowsWithKey }: MinMatch,
  noun = 'left row',
  found = 'a partner',
): string {
  if (rowsWithKey === 0) return `no ${noun} has a key`;
  const scale = 10n * (parseShare(share)[1] / 100n);
  const reached = Number((100n * scale * BigInt(matched)) / BigInt(rowsWithKey)) / Number(scale);
  return `${figure(matched)} of ${counted(rowsWithKey, noun)} with a key found ${found} (${reached}%)`;
}
