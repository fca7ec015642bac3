// Holds what a self-join gave against what DuckDB says, byte for byte.
import { deepStrictEqual, ok } from 'node:assert';
import { lineOf, outputDialect, spelledCell, spelledValue } from './dialects.mjs';
import { countsOf } from './expected.mjs';
import { selfJoinsInSql } from './sql.mjs';

const outputOf = ({ table, options }) => outputDialect(table.dialect, options.outputFormat);

/** From TSV to TSV a name keeps its bytes. */
const keepsBytes = (job) => job.table.dialect.delimiter === '\t' && outputOf(job).delimiter === '\t';

const nameOf = (cell, job) => (keepsBytes(job) ? spelledCell(cell, job.table.dialect, outputOf(job)) : cell.value);

function headerOf({ closure, depth, via }) {
  if (closure) return ['child', 'ancestor', 'steps'];
  return depth ? ['child', 'ancestor'] : ['child', 'grandparent', ...(via ? ['parent'] : [])];
}

const byCells = (a, b) => (a.join('\0') < b.join('\0') ? -1 : 1);
const sum = (items, count) => items.reduce((total, item) => total + count(item), 0);

export const ancestorsOf = async (job) => (await ancestorsOfAll([job]))[0];

export const ancestorsOfAll = async (jobs) =>
  (await selfJoinsInSql(jobs, nameOf)).map((answer, at) => expectedFrom(jobs[at], answer));

/** Its rows are in the order of --sorted. */
function expectedFrom(job, { routes, names }) {
  const { table, options } = job;
  const output = outputOf(job);
  const spell = (name) => (keepsBytes(job) ? name : spelledValue(name, output));
  const rows = routes.map(({ names, steps }) => [
    ...names.slice(0, options.via ? 3 : 2),
    ...(options.closure ? [`${steps}`] : []),
  ]);
  const [child, parent] = table.key.map((column) => `edges.${table.names?.[column] ?? column + 1}`);
  const { length } = table.rows;
  const nullKeys = length - sum(names, ({ asChild }) => asChild);
  const inner = names.filter(({ asChild, asParent }) => asChild && asParent);
  return {
    header: table.names && lineOf(headerOf(options), output),
    rows: rows.sort(byCells).map((row) => lineOf(row.map(spell), output)),
    condition: `${parent} (parent) = ${child} (child)`,
    sides: [sum(inner, ({ asParent }) => asParent), sum(inner, ({ asChild }) => asChild)].map((matched) =>
      countsOf({ rows: length, matched, unmatched: length - matched, nullKeys }),
    ),
    graph: {
      names: names.length,
      edges: sum(names, ({ parents }) => parents),
      roots: names.filter(({ hasRow, asChild }) => hasRow && !asChild).length,
      parentsWithNoRow: names.filter(({ hasRow }) => !hasRow).length,
    },
    cycleSteps: options.closure && routes.filter(({ isCycle }) => isCycle).map(({ steps }) => steps),
  };
}

export function expectGraphReport(report, { condition, rows, sides, graph, cycleSteps }) {
  deepStrictEqual(
    [report.condition, report.output.rows, report.tables.map(countsOf), report.graph],
    [condition, rows.length, sides, graph],
  );
  if (!cycleSteps) return;
  const { members, example } = report.cycles;
  deepStrictEqual([members, example[0]], [cycleSteps.length, example.at(-1)]);
  ok((members > 0 ? cycleSteps : [-1]).includes(example.length - 1), `${example} is no shortest cycle`);
}
