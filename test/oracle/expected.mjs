// Holds what a join gave against what DuckDB says.
import { expect } from 'vitest';
import { layoutOf } from './columns.mjs';
import { asWritten, cellsIn, inAnyOrder, outputDelimiter } from './files.mjs';
import { markerOf } from './key-rules.mjs';
import { joinInSql } from './sql.mjs';

const productOf = (counts) => counts.reduce((product, count) => product * count);

export async function expectedOf(job) {
  const { tables, options } = job;
  const { result, facts } = await joinInSql(job);
  const delimiter = outputDelimiter(options, tables[0]);
  const { header, cellsOf } = layoutOf(job, markerOf(delimiter, options));
  const sides = tables.map((own, table) => {
    const rows = facts.filter((fact) => fact.table === table);
    const unmatched = rows.filter(({ counts }) => counts.includes(0)).map(({ number }) => own.rows[number]);
    const nullKeys = rows.filter(({ isNull }) => isNull).length;
    return {
      counts: { rows: rows.length, matched: rows.length - unmatched.length, unmatched: unmatched.length, nullKeys },
      unmatched,
      repeats: rows.some(({ counts }) => counts[table] > 1),
    };
  });
  const keyCounts = [...new Map(facts.map(({ key, counts }) => [key, counts])).values()];
  const multiplying = keyCounts.filter((counts) => productOf(counts) > counts[0]).map(productOf);
  return {
    delimiter,
    header,
    rows: result.map(({ numbers }) => asWritten(cellsOf(numbers.map((n, table) => tables[table].rows[n])), delimiter)),
    ranks: result.map(({ rank }) => rank),
    sides,
    multipliers: ['semi', 'anti'].includes(options.type) ? [] : multiplying.sort((a, b) => b - a).slice(0, 3),
    isInvalid: options.validate?.split(':').some((mark, side) => mark === '1' && sides[side].repeats) ?? false,
  };
}

/** `order` is 'left' for the left table's order, 'key', or 'any'. */
export function expectRows(bytes, { delimiter, header, rows, ranks }, order) {
  const found = cellsIn(bytes, delimiter);
  if (header) expect(found.shift()).toEqual(header);
  if (order === 'left') return expect(found).toEqual(rows);
  expect(inAnyOrder(found)).toEqual(inAnyOrder(rows));
  if (order !== 'key') return;
  const rising = ranks.toSorted((a, b) => a - b);
  const ranked = (some, theirRanks) => inAnyOrder(some.map((row, at) => [theirRanks[at], row]));
  expect(ranked(found, rising)).toEqual(ranked(rows, ranks));
}

export function expectReport(report, { sides, rows, multipliers }) {
  expect(report.tables).toMatchObject(sides.map(({ counts }) => counts));
  expect(report.output.rows).toBe(rows.length);
  expect(report.multipliers.map(({ output }) => output)).toEqual(multipliers);
}

export function expectUnmatched(bytes, { delimiter }, rows) {
  expect(inAnyOrder(cellsIn(bytes, delimiter))).toEqual(inAnyOrder(rows));
}
