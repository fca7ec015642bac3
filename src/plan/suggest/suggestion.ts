// Writes a suggested key as the options of a join, both for the library and for a shell.
import { isUtf8 } from 'node:buffer';
import { quote } from 'shlex';
import { fromByteText, printable } from '../../base/text.js';
import { parseExpression } from '../../expressions/parse.js';
import { camelCase, flagOf, formsOf } from '../../options/forms.js';
import type { JoinOptions } from '../../options/options.js';
import { columnsNamed } from '../../rules/columns.js';
import type { Remedy } from '../../rules/near-misses.js';
import { percent } from '../../rules/percent.js';
import type { SampledColumn } from '../../rules/suggest/key-column.js';
import { type RankedKey, WEAK_SCORE } from '../../rules/suggest/rank-keys.js';
import type { SniffedTable } from '../sniffed.js';

/** The join options that `mrjoin suggest` may propose along with a key. */
export type KeyOptions = { on: string } & Pick<
  JoinOptions,
  Exclude<Remedy, 'time' | 'zone'> | 'compare' | 'timeZone' | `${'left' | 'right'}${'Header' | 'Delimiter' | 'Comment'}`
>;

export interface Suggestion {
  /** The left table's key, as `leftOn` takes it: names, numbers from 1 or an expression, with commas between them. */
  left: string;
  right: string;
  /** The options of the join, with the key in `on`. */
  options: KeyOptions;
  /**
   * The share of the left rows with a key that have a partner, from 0 to 1. It is an estimate if a table was sampled.
   * It is absent if the samples were too small to overlap, and the key is suggested only because of its names.
   */
  leftMatched?: number;
  rightMatched?: number;
  /** The cardinality of the join, such as `m:1`. A side is `1` if no key repeats in it. */
  shape: `${'1' | 'm'}:${'1' | 'm'}`;
  /** Whether the columns share few values, or may share them only by accident. */
  isWeak: boolean;
}

const optionsOf = (remedy: Remedy): Partial<KeyOptions> =>
  remedy === 'time' ? { compare: 'time' } : remedy === 'zone' ? { timeZone: 'UTC' } : { [remedy]: true };

/**
 * Turns a ranked key into a suggestion. `reading` has further options that the tables need in order to be read as they
 * were sampled.
 */
export function suggestionOf(key: RankedKey, samples: { sniffed: SniffedTable }[], reading = {}): Suggestion {
  const { columns, remedies, matched, isUnique, score } = key;
  const tables = samples.map(({ sniffed }) => sniffed);
  const names = columns.map((own, side) => own.map((column) => usableName(column, tables[side])));
  const [left, right] = columns.map((own, side) => own.map((column, part) => itemOf(column, names[side][part])));
  const on = left.map((item, part) => (item === right[part] ? item : `${item}=${right[part]}`)).join(',');
  const options: KeyOptions = Object.assign({ on }, ...remedies.map(optionsOf), reading);
  // A name in the key tells a join that its table has a header. Any other text file or workbook needs an explicit
  // header option.
  for (const [side, { header, names: own, typed }] of tables.entries()) {
    const isPlain = (typed && typed.spec.name !== 'xlsx') || (own && !header);
    const isImplied = columns[side].some(({ part }, at) => !part && names[side][at] !== undefined);
    if (!isPlain && !isImplied) options[side === 0 ? 'leftHeader' : 'rightHeader'] = header !== undefined;
  }
  return {
    left: left.join(','),
    right: right.join(','),
    options,
    leftMatched: matched?.[0],
    rightMatched: matched?.[1],
    shape: `${isUnique[0] ? '1' : 'm'}:${isUnique[1] ? '1' : 'm'}`,
    isWeak: score < WEAK_SCORE,
  };
}

/**
 * Returns a column's name, or undefined if its number has to be used, as the name is empty, ambiguous or not printable.
 */
function usableName({ name }: SampledColumn, { names = [], nested = [] }: SniffedTable): string | undefined {
  if (!name?.trim() || !isUtf8(Buffer.from(name, 'latin1'))) return undefined;
  const text = fromByteText(name);
  const isPrintable = printable(text) === text && !text.includes('\n');
  return isPrintable && columnsNamed(name, [...names, ...nested]).length === 1 ? text : undefined;
}

function itemOf({ index, part }: SampledColumn, name?: string): string {
  const inQuotes = `"${name?.replaceAll('"', '""')}"`;
  if (part) {
    const column = name === undefined ? `#${index + 1}` : isBareName(name) ? name : inQuotes;
    return `split_part(${column}, '${part.separator}', ${part.number})`;
  }
  if (name === undefined) return String(index + 1);
  return /[,"'=()]|^[-\s]|\s$|^\d+$/.test(name) ? inQuotes : name;
}

/** Says whether an expression reads this text as a column's name, and not as one of SQL's words. */
function isBareName(name: string): boolean {
  try {
    return /^[a-z_]\w*$/i.test(name) && parseExpression(name, '--on').kind === 'column';
  } catch {
    return false;
  }
}

/**
 * Quotes a word for a shell. Text with SQL's single quotes goes in double quotes, which read better, unless the shell
 * would expand something in it.
 */
const shellWord = (text: string): string => (/^[^"$`\\!]*'[^"$`\\!]*$/.test(text) ? `"${text}"` : quote(text));

export const percentage = (share?: number): string => (share === undefined ? '' : percent(share, 1));

/** Spells a join's options as words for a shell. */
export function flagsFor(options: JoinOptions): string {
  const forms = new Map(formsOf('join', 'library').map((form) => [camelCase(form.name), form]));
  const words = Object.entries(options).flatMap(([name, value]) => {
    const form = forms.get(name);
    if (!form || value === undefined) return [];
    if (typeof value === 'boolean') return value ? flagOf(form) : `--no-${form.name}`;
    const texts = name === 'properties' ? Object.entries(value).map((pair) => pair.join('=')) : [String(value)];
    return texts.map((text) => `${flagOf(form)}${text.startsWith('--') ? '=' : ' '}${shellWord(text)}`);
  });
  return words.join(' ');
}
