// Which rows meet which, as DuckDB has it.
import { DuckDBInstance } from '@duckdb/node-api';
import { comparable, hex } from './key-rules.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const query = async (sql) => (await database.runAndReadAll(sql)).getRowsJS();

async function load(name, columns, rows) {
  await database.run(`CREATE OR REPLACE TABLE ${name} (${columns})`);
  const appender = await database.createAppender(name);
  for (const row of rows) {
    for (const value of row) {
      if (value === null) appender.appendNull();
      else if (typeof value === 'number') appender.appendInteger(value);
      else appender.appendVarchar(value);
    }
    appender.endRow();
  }
  appender.closeSync();
}

/**
 * `result` has a row number or null for each table, and the rank of the key, in the order that is promised for a
 * small right table. `facts` has, for each row of each table, what the report and the unmatched files need.
 */
export async function joinInSql({ tables, options }) {
  const keyed = tables.flatMap(({ rows, key, delimiter }, table) =>
    rows.map((row, n) => {
      const [a, b = ''] = key.map((column) => comparable(row[column], delimiter, options));
      return [table, n, a, b];
    }),
  );
  await load('cells', 't INT, n INT, a TEXT, b TEXT', keyed);
  const names = tables.map((_, table) => `t${table}`);
  const anyOf = (some, column) => `coalesce(${some.map((name) => `${name}.${column}`)})`;
  const from = names.map((name, table) => {
    const rows = `(FROM cells WHERE t = ${table}) ${name}`;
    const before = names.slice(0, table);
    const on = ['a', 'b'].map((part) => `${name}.${part} = ${anyOf(before, part)}`).join(' AND ');
    return table === 0 ? rows : `${options.type} JOIN ${rows} ON ${on}`;
  });
  const shown = ['semi', 'anti'].includes(options.type) ? ['t0'] : names;
  const key = `CASE WHEN ${anyOf(shown, 'a')} || ${anyOf(shown, 'b')} IS NOT NULL THEN [${anyOf(shown, 'a')}, ${anyOf(shown, 'b')}] END`;
  const result = await query(`
    SELECT [${shown.map((name) => `${name}.n`)}], dense_rank() OVER (ORDER BY ${key} NULLS LAST)::INT
    FROM ${from.join(' ')} ORDER BY ${shown.map((name) => `${name}.n NULLS LAST`)}`);
  const facts = await query(`
    SELECT t, n, a || b IS NULL, a || ' ' || b,
      [${tables.map((_, table) => `count(a || b) FILTER (t = ${table}) OVER (PARTITION BY a, b)::INT`)}]
    FROM cells ORDER BY t, n`);
  return {
    result: result.map(([numbers, rank]) => ({ numbers, rank })),
    facts: facts.map(([table, number, isNull, key, counts]) => ({ table, number, isNull, key, counts })),
  };
}

/** Rows of names; each member of a cycle's fewest steps back to itself; how many edges match on each side. */
export async function selfJoinInSql({ table: { rows, key, delimiter }, options }) {
  const keyed = rows.map((row) => [
    ...key.map((column) => comparable(row[column], delimiter, options)),
    ...key.map((column) => hex(row[column])),
  ]);
  await load('lines', 'c TEXT, p TEXT, child TEXT, parent TEXT', keyed);
  const depth = options.distinct ? 2 : options.depth;
  const common = `WITH RECURSIVE
    edges AS (SELECT c, p, min(child) child, min(parent) parent FROM lines WHERE c || p IS NOT NULL GROUP BY c, p),
    walks AS (
      SELECT c, p, child, parent, 1 steps FROM edges UNION
      SELECT w.c, e.p, w.child, e.parent, steps + 1 FROM walks w JOIN edges e ON w.p = e.c
      WHERE steps < ${depth ?? new Set(keyed.map(([child]) => child)).size}),
    routes AS (SELECT c, p, min(child) child, min(parent) parent, steps FROM walks GROUP BY c, p, steps)`;
  const select = options.closure
    ? 'SELECT child, parent, steps, c = p FROM routes QUALIFY steps = min(steps) OVER (PARTITION BY c, p)'
    : depth
      ? `SELECT child, parent FROM routes WHERE steps = ${depth}`
      : `SELECT a.child, b.parent ${options.via ? ', a.parent' : ''} FROM edges a JOIN edges b ON a.p = b.c`;
  const found = await query(`${common} ${select}`);
  const [[edges, ...matched]] = await query(`WITH edges AS (FROM lines WHERE c || p IS NOT NULL)
    SELECT count(*)::INT, count(*) FILTER (p IN (SELECT c FROM edges))::INT,
      count(*) FILTER (c IN (SELECT p FROM edges))::INT FROM edges`);
  const asText = (cell) => (typeof cell === 'number' ? String(cell) : Buffer.from(cell, 'hex').toString('latin1'));
  return {
    rows: found.map((row) => row.slice(0, 3).map(asText)),
    cycleSteps: found.filter((row) => row[3]).map((row) => row[2]),
    matched,
    nullKeys: rows.length - edges,
  };
}
