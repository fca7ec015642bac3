// Cancels equal rows of the old and the new table against each other, where several rows share a key.
//
// Both tables' rows come sorted, and are merged with one cursor in each. That takes linear time and little memory, and
// its outcome depends only on which rows there are, so it is the same on every runner.
//
// A tolerance makes the order uncertain, as noise in one number may swap two rows that a later number tells apart. So
// that merge does not give up on a row at once. It keeps the last few rows that it has passed over in each table, and
// tries each further such row against them. With one number in a row, this finds as many pairs as there can be.
import { BETWEEN_FIELDS } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import { type Quantity, quantityOf } from '../../rules/diff/tolerance.js';
import { isNumber } from '../../values/numbers.js';
import { rankOf, unranked } from '../../values/ranks.js';
import type { CellRule } from './cell-rules.js';

/**
 * A merge under a tolerance keeps at most this many rows of each table waiting, and at most this many bytes of them.
 */
const MOST_WAITING = { rows: 64, bytes: 4 << 20 };

/** The sorted lines of the old table and of the new table, each in byte order. */
export type SortedLines = Iterator<ByteText, undefined>[];

/** A row of a diff's old or new table that has found no equal row in the other table. */
export type Leftover = [table: number, line: ByteText];

/**
 * Puts a sort key before a row, so that rows sort by their values and not by their spelling. The line that results has
 * three fields: the values with no tolerance, the numbers with a tolerance (as ranks, which sort by their bytes), and
 * the row.
 */
export function withValues(rules: CellRule[], table: number, row: ByteText): ByteText {
  const numbers: ByteText[] = [];
  const values = row.split('\t').map((cell, column) => {
    const rule = rules[column];
    const value = rule.valueOf(table, cell);
    if (!rule.isWithinTolerance) return value;
    numbers.push(rankOf(value) ?? '');
    return isNumber(value) ? '0' : value;
  });
  return [values.join('\t'), numbers.join('\t'), row].join(BETWEEN_FIELDS);
}

export const rowIn = (line: ByteText): ByteText => line.slice(line.lastIndexOf(BETWEEN_FIELDS) + 1);

/**
 * Returns the sort key of a line that `withValues` has made. The key keeps its last separator, so that keys have the
 * same order as their lines.
 */
export const valuesIn = (line: ByteText): ByteText => line.slice(0, line.lastIndexOf(BETWEEN_FIELDS) + 1);

/**
 * Merges the two tables' sorted lines, and yields those that have no equal in the other table. Two lines are equal if
 * `comparedIn` gives the same text for both.
 */
export function* cancelEqual(lines: SortedLines, comparedIn: (line: ByteText) => ByteText): Generator<Leftover> {
  let [old, now] = lines.map((own) => own.next().value);
  while (old !== undefined || now !== undefined) {
    const [a, b] = [old && comparedIn(old), now && comparedIn(now)];
    const table = a === b ? undefined : b === undefined || (a !== undefined && a < b) ? OLD : NEW;
    if (table !== undefined) yield [table, (table === OLD ? old : now) as ByteText];
    if (table !== NEW) old = lines[OLD].next().value;
    if (table !== OLD) now = lines[NEW].next().value;
  }
}

/** A row's line, parsed for comparison under a tolerance. A cell that is not a number has no quantity. */
interface Candidate {
  line: ByteText;
  values: ByteText;
  ranks: ByteText[];
  quantities: (Quantity | undefined)[];
}

function candidateOf(line?: ByteText): Candidate | undefined {
  if (line === undefined) return undefined;
  const [values, numbers] = line.split(BETWEEN_FIELDS, 2);
  const ranks = numbers.split('\t');
  const quantities = ranks.map((rank) => (rank === '' ? undefined : quantityOf(unranked(rank))));
  return { line, values: values + BETWEEN_FIELDS, ranks, quantities };
}

/**
 * Cancels pairs of old and new rows whose numbers are within their tolerances and whose other values are equal, and
 * yields the rest. The lines must come from `withValues`.
 */
export function* cancelClose(lines: SortedLines, rules: CellRule[]): Generator<Leftover> {
  const tests = rules.flatMap(({ isWithinTolerance }) => isWithinTolerance ?? []);

  /** Returns the table whose row comes first, or undefined if the two rows are equal. */
  function firstOf(old?: Candidate, now?: Candidate): number | undefined {
    if (!old || !now) return old ? OLD : NEW;
    if (old.values !== now.values) return old.values < now.values ? OLD : NEW;
    for (let at = 0; at < tests.length; at++) {
      const [a, b] = [old.quantities[at], now.quantities[at]];
      if (a && b && old.ranks[at] !== now.ranks[at] && !tests[at](a, b))
        return old.ranks[at] < now.ranks[at] ? OLD : NEW;
    }
    return undefined;
  }

  const next = (table: number) => candidateOf(lines[table].next().value);
  const heads = [next(OLD), next(NEW)];
  const waiting: Candidate[][] = [[], []];
  const waitingBytes = [0, 0];
  const release = (table: number, place: number): ByteText => {
    const [{ line }] = waiting[table].splice(place, 1);
    waitingBytes[table] -= line.length;
    return line;
  };

  while (heads[OLD] || heads[NEW]) {
    const table = firstOf(heads[OLD], heads[NEW]);
    const row = table === undefined ? undefined : heads[table];
    for (const side of table === undefined ? [OLD, NEW] : [table]) heads[side] = next(side);
    if (table === undefined || !row) continue;
    const partner = waiting[1 - table].findIndex(
      (other) => (table === OLD ? firstOf(row, other) : firstOf(other, row)) === undefined,
    );
    if (partner >= 0) release(1 - table, partner);
    else {
      waiting[table].push(row);
      waitingBytes[table] += row.line.length;
      const isOver = () => waiting[table].length > MOST_WAITING.rows || waitingBytes[table] > MOST_WAITING.bytes;
      while (waiting[table].length > 1 && isOver()) yield [table, release(table, 0)];
    }
  }
  for (const table of [OLD, NEW]) for (const { line } of waiting[table]) yield [table, line];
}
