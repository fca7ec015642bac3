// Which rows meet which, as DuckDB has it. A query costs far more than its rows, so one takes many jobs.
import { DuckDBInstance } from '@duckdb/node-api';
import { comparable, hex } from './key-rules.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

/** Adds each row to the list `name` of the job that its first column numbers. */
async function collect(answers, name, sql, shape) {
  for (const [job, ...row] of (await database.runAndReadAll(sql)).getRowsJS()) answers[job][name].push(shape(row));
}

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

const kindOf = ({ tables, options }) => `${options.type} ${tables.length}`;

/**
 * For each job, `result` has a row number or null for each table, and the rank of the key, in the order that is promised
 * for a small right table. `facts` has, for each row of each table, what the report and the unmatched files need.
 */
export async function joinsInSql(jobs) {
  const keyed = jobs.flatMap((own, job) =>
    own.tables.flatMap(({ rows, key, dialect }, table) =>
      rows.map((row, n) => {
        const [a, b = ''] = key.map((column) => comparable(row[column], dialect, own.options));
        return [job, kindOf(own), table, n, a, b];
      }),
    ),
  );
  await load('cells', 'job INT, kind TEXT, t INT, n INT, a TEXT, b TEXT', keyed);
  const answers = jobs.map(() => ({ result: [], facts: [] }));
  for (const kind of new Set(jobs.map(kindOf))) {
    await collect(answers, 'result', joinQuery(kind), ([rank, ...numbers]) => ({ numbers, rank }));
  }
  const counts = [0, 1, 2, 3].map((table) => `count(a || b) FILTER (t = ${table}) OVER (PARTITION BY job, a, b)::INT`);
  const facts = `SELECT job, t, a || b IS NULL, a || ' ' || b, ${counts} FROM cells ORDER BY job, t, n`;
  await collect(answers, 'facts', facts, ([table, isNull, key, ...counts]) => ({ table, isNull, key, counts }));
  return answers;
}

function joinQuery(kind) {
  const [type, count] = kind.split(' ');
  const names = Array.from({ length: count }, (_, table) => `t${table}`);
  const anyOf = (some, column) => `coalesce(${some.map((name) => `${name}.${column}`)})`;
  const from = names.map((name, table) => {
    const rows = `(FROM cells WHERE kind = '${kind}' AND t = ${table}) ${name}`;
    const on = ['job', 'a', 'b'].map((part) => `${name}.${part} = ${anyOf(names.slice(0, table), part)}`);
    return table === 0 ? rows : `${type} JOIN ${rows} ON ${on.join(' AND ')}`;
  });
  const shown = ['semi', 'anti'].includes(type) ? ['t0'] : names;
  const [job, a, b] = ['job', 'a', 'b'].map((part) => anyOf(shown, part));
  const key = `CASE WHEN ${a} || ${b} IS NOT NULL THEN [${a}, ${b}] END`;
  return `
    SELECT ${job}, dense_rank() OVER (ORDER BY ${key} NULLS LAST)::INT, ${shown.map((name) => `${name}.n`)}
    FROM ${from.join(' ')} ORDER BY ${shown.map((name) => `${name}.n NULLS LAST`)}`;
}

/** How many steps a job's routes may have; 0 if it wants a row for each way to a grandparent. */
const reachOf = ({ table, options }) =>
  options.closure ? table.rows.length : options.distinct ? 2 : (options.depth ?? 0);

const ROUTES = `WITH RECURSIVE
  edges AS (
    SELECT job, reach, closure, c, p, min(child) child, min(parent) parent FROM lines WHERE c || p IS NOT NULL GROUP BY ALL),
  walks AS (
    SELECT *, 1 steps FROM edges UNION
    SELECT w.* REPLACE (e.p AS p, e.parent AS parent, steps + 1 AS steps)
    FROM walks w JOIN edges e ON w.job = e.job AND w.p = e.c WHERE steps < w.reach),
  routes AS (SELECT job, reach, closure, c, p, steps, min(child) child, min(parent) parent FROM walks GROUP BY ALL)
  SELECT job, child, parent, NULL, steps, c = p FROM routes WHERE closure = 1
    QUALIFY steps = min(steps) OVER (PARTITION BY job, c, p)
  UNION ALL SELECT job, child, parent, NULL, steps, false FROM routes WHERE closure = 0 AND steps = reach
  UNION ALL SELECT a.job, a.child, b.parent, a.parent, 2, false FROM edges a JOIN edges b ON a.job = b.job AND a.p = b.c
    WHERE a.reach = 0`;

const NAMES = `WITH uses AS (
    SELECT job, c AS name, 1 has_row, (p IS NOT NULL)::INT as_child, 0 as_parent, p FROM lines WHERE c IS NOT NULL
    UNION ALL SELECT job, p, 0, 0, 1, NULL FROM lines WHERE c || p IS NOT NULL)
  SELECT job, max(has_row), sum(as_child)::INT, sum(as_parent)::INT, count(DISTINCT p)::INT FROM uses GROUP BY job, name`;

/** For each job, its `routes`, and how each of its `names` is used. Of a name's spellings by `spell`, the least wins. */
export async function selfJoinsInSql(jobs, spell) {
  const keyed = jobs.flatMap((own, job) => {
    const { table, options } = own;
    return table.rows.map((row) => [
      job,
      reachOf(own),
      Number(Boolean(options.closure)),
      ...table.key.map((column) => comparable(row[column], table.dialect, options)),
      ...table.key.map((column) => hex(spell(row[column], own))),
    ]);
  });
  await load('lines', 'job INT, reach INT, closure INT, c TEXT, p TEXT, child TEXT, parent TEXT', keyed);
  const answers = jobs.map(() => ({ routes: [], names: [] }));
  const text = (cell) => cell && Buffer.from(cell, 'hex').toString('latin1');
  await collect(answers, 'routes', ROUTES, ([child, ancestor, via, steps, isCycle]) => ({
    names: [child, ancestor, via].map(text),
    steps,
    isCycle,
  }));
  await collect(answers, 'names', NAMES, ([hasRow, asChild, asParent, parents]) => ({
    hasRow,
    asChild,
    asParent,
    parents,
  }));
  return answers;
}
