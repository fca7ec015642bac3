// Holds what a join gave against what DuckDB says, byte for byte.
import { deepStrictEqual } from 'node:assert';
import { layoutOf } from './columns.mjs';
import { lineOf, outputDialect, plainCell, spelledCell, spelledValue } from './dialects.mjs';
import { markerOf } from './key-rules.mjs';
import { joinsInSql } from './sql.mjs';

const productOf = (counts) => counts.reduce((product, count) => product * count);

export const expectedOf = async (job) => (await expectedOfAll([job]))[0];

export const expectedOfAll = async (jobs) =>
  (await joinsInSql(jobs)).map((answer, at) => expectedFrom(jobs[at], answer));

function expectedFrom(job, { result, facts: all }) {
  const { tables, options } = job;
  const facts = all.map((fact) => ({ ...fact, counts: fact.counts.slice(0, tables.length) }));
  const output = outputDialect(tables[0].dialect, options.outputFormat);
  const { header, cellsOf } = layoutOf(job, spelledValue(markerOf(output, options), output));
  const spelled = tables.map(({ rows, dialect }) =>
    rows.map((row) => row.map((cell) => spelledCell(cell, dialect, output))),
  );
  const keyCounts = [...new Map(facts.map(({ key, counts }) => [key, counts])).values()];
  const multiplying = keyCounts.filter((counts) => productOf(counts) > counts[0]).map(productOf);
  const sides = tables.map((_, table) => sideOf(job, table, facts, result));
  return {
    header: header && lineOf(header, output),
    rows: result.map(({ numbers }) => lineOf(cellsOf(numbers.map((n, table) => spelled[table][n])), output)),
    ranks: result.map(({ rank }) => rank),
    condition: conditionOf(tables),
    sides,
    multipliers: ['semi', 'anti'].includes(options.type) ? [] : multiplying.sort((a, b) => b - a).slice(0, 3),
    isInvalid: options.validate?.split(':').some((mark, side) => mark === '1' && sides[side].repeats) ?? false,
  };
}

function sideOf({ tables }, table, facts, result) {
  const own = facts.filter((fact) => fact.table === table);
  const isMany = tables.length > 2;
  // Of three or more tables, a row is matched if the result has it beside another table's.
  const isPair = ({ numbers }) => numbers.filter((number) => number !== null).length > 1;
  const paired = new Set(isMany ? result.filter(isPair).map(({ numbers }) => numbers[table]) : []);
  const unmatched = tables[table].rows.filter((_, n) => (isMany ? !paired.has(n) : own[n].counts.includes(0)));
  const partners = facts.filter((fact) => fact.table === 0 && fact.counts[table] > 0).length;
  return {
    counts: {
      rows: own.length,
      matched: own.length - unmatched.length,
      unmatched: unmatched.length,
      nullKeys: own.filter(({ isNull }) => isNull).length,
      leftRowsMatched: isMany && table > 0 ? partners : undefined,
    },
    unmatched,
    repeats: own.some(({ counts }) => counts[table] > 1),
  };
}

function conditionOf(tables) {
  const called = (table) => (tables[0] === tables[1] ? ['left', 'right'][table] : `table${table}`);
  const column = ({ names, key }, table, part) => `${called(table)}.${names?.[key[part]] ?? key[part] + 1}`;
  return tables[0].key.map((_, part) => tables.map((own, table) => column(own, table, part)).join(' = ')).join(' and ');
}

/** A row may have several lines, so lines are put together until they make one of the rows that are expected. */
function rowsIn(bytes, expected) {
  const known = new Set(expected);
  const lines = bytes.toString('latin1').split('\n');
  deepStrictEqual(lines.pop(), '', 'the last row has no line end');
  const longest = expected.reduce((most, row) => Math.max(most, row.split('\n').length), 1);
  const rows = [];
  for (let at = 0; at < lines.length; ) {
    let count = Math.min(longest, lines.length - at);
    while (count > 1 && !known.has(lines.slice(at, at + count).join('\n'))) count--;
    rows.push(lines.slice(at, at + count).join('\n'));
    at += count;
  }
  return rows;
}

/** `order` is 'left' for the order in which the rows are expected, 'key', or 'any'. */
export function expectRows(bytes, { header, rows, ranks }, order) {
  const found = rowsIn(bytes, rows);
  if (header) deepStrictEqual(found.shift(), header);
  if (order === 'left') return deepStrictEqual(found, rows);
  deepStrictEqual(found.toSorted(), rows.toSorted());
  if (order !== 'key') return;
  const rising = ranks.toSorted((a, b) => a - b);
  const ranked = (some, theirRanks) => some.map((row, at) => `${theirRanks[at]} ${row}`).sort();
  deepStrictEqual(ranked(found, rising), ranked(rows, ranks));
}

export const countsOf = ({ rows, matched, unmatched, nullKeys, leftRowsMatched }) => ({
  rows,
  matched,
  unmatched,
  nullKeys,
  leftRowsMatched,
});

export function expectReport(report, { condition, sides, rows, multipliers }) {
  deepStrictEqual(
    [report.condition, report.tables.map(countsOf), report.output.rows, report.multipliers.map(({ output }) => output)],
    [condition, sides.map(({ counts }) => counts), rows.length, multipliers],
  );
}

/** `rows` are the table's own, and its names if a header is expected. */
export function expectUnmatched(bytes, { dialect }, rows) {
  const output = outputDialect(dialect);
  const spell = (cell) => spelledCell(typeof cell === 'string' ? plainCell(cell) : cell, dialect, output);
  expectRows(bytes, { rows: rows.map((row) => lineOf(row.map(spell), output)) }, 'any');
}
