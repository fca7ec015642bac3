// Checks and evaluates expressions in this process, on rows that a test gives.
import { viewOf } from '../../src/base/bytes.ts';
import { escapeCell, NULL_CELL, unescapeCell } from '../../src/base/escapes.ts';
import { fromByteText, toByteText } from '../../src/base/text.ts';
import { Batch } from '../../src/expressions/batch.ts';
import { checkExpression } from '../../src/expressions/check.ts';
import { evaluatorOf } from '../../src/expressions/evaluate.ts';
import { parseExpression } from '../../src/expressions/parse.ts';
import { spellValue } from '../../src/expressions/spell.ts';
import { Kernel } from '../../src/kernel/kernel.ts';
import { suggest } from '../../src/options/suggest.ts';
import { resolveColumn } from '../../src/rules/columns.ts';

export const kernel = Kernel.withOwnHeap();

/** A cell is a string, a buffer of any bytes, or null. */
export const cellOf = (value) =>
  value === null ? NULL_CELL : escapeCell(Buffer.isBuffer(value) ? value.toString('latin1') : toByteText(value));

/** `columns` has a list of cells for each name. A column is one of CSV unless `types` has its type. */
export function scopeOf(columns, { types = {}, ...options } = {}) {
  const names = Object.keys(columns);
  return {
    ...options,
    suggest,
    column({ name }) {
      const input = resolveColumn(name, names.map(toByteText), undefined, suggest);
      const [type, cells] = [types[names[input]], columns[names[input]].slice(0, options.sampled)];
      const sample = async () => cells.map((cell) => unescapeCell(cellOf(cell)));
      return { input, type, nullMarker: type ? NULL_CELL : (options.nullMarker ?? 'NULL'), sample };
    },
  };
}

/** The expression passes through JSON, as it does on its way to a task. */
export async function checked(text, columns = {}, options = {}, check = checkExpression) {
  const expression = await check(parseExpression(toByteText(text), '--select'), scopeOf(columns, options));
  return JSON.parse(JSON.stringify(expression));
}

export function linesOf(columns) {
  const lists = Object.values(columns);
  const lines = (lists[0] ?? ['']).map((_, row) => `${lists.map((cells) => cellOf(cells[row])).join('\x11')}\n`);
  return Buffer.from(lines.join(''), 'latin1');
}

export function load(batch, columns) {
  const lines = linesOf(columns);
  batch.loadLines(viewOf(lines), 0, lines.length);
  return batch;
}

export function spelled({ type }, vector, { rows, count }) {
  return Array.from(rows.subarray(0, count), (row) => (vector.nulls[row] ? null : spellValue(type, vector, row)));
}

/** Returns each row's value as bytes, one character for each. It fails unless the kernel gives the same. */
export async function bytesOf(text, columns = {}, options = {}) {
  const expression = await checked(text, columns, options);
  const [reference, fast] = [undefined, kernel].map((used) => {
    const batch = load(new Batch(Object.keys(columns).length, used), columns);
    return spelled(expression, evaluatorOf(expression, batch).evaluate(batch.all), batch.all);
  });
  if (JSON.stringify(reference) !== JSON.stringify(fast))
    throw new Error(`The kernel gives ${fast}, not ${reference}.`);
  return reference;
}

export const valuesOf = async (...args) => (await bytesOf(...args)).map((value) => value && fromByteText(value));

export const failureOf = (...args) =>
  valuesOf(...args).then(
    (values) => `no error, but ${values}`,
    (error) => error.message,
  );
