// Random joins and chains with conditions, computed keys, computed columns and updates, and what SQL gives for them.
// Both sides get the same text for each expression, so the oracle knows nothing of where a condition is applied.
import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const NAMES = ['k', 'n', 's'];
const sometimes = (arbitrary) => fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, arbitrary);

const table = fc.record({
  format: fc.constantFrom('csv', 'csv', 'tsv', 'jsonl'),
  rows: fc.array(
    fc.tuple(
      fc.constantFrom('a', 'a', 'A', 'b', 'a.x', 'B.y', null),
      fc.constantFrom('1.00', '2.50', '10.00', '-3.25', '9.00', null),
      fc.constantFrom('open', 'shut', 'x,"y', 'é', null),
    ),
    { minLength: 1, maxLength: 6, size: 'max' },
  ),
});

// In these, $ and @ each stand for a table.
const KEYS = ['$.k', '$.k', 'lower($.k)', "upper(split_part($.k, '.', 1))", "coalesce($.k, 'a')"];
const CONDITIONS = [
  '$.n > 2',
  "$.s = 'open'",
  '$.s is null',
  '$.n is not null and @.n < 10',
  "$.k in ('a', 'b') or $.n < 0",
  "coalesce($.s, 'open') != 'shut'",
  '$.n + 0 <= @.n',
  '$.s is distinct from @.s',
];
const COLUMNS = ['$.k', '$.s', '$.n', '$.n * 2', '$.n + @.n', "$.s || ',' || @.k", 'upper($.s)', '$.n > 1'];
const picked = (texts) => fc.tuple(fc.constantFrom(...texts), fc.nat(), fc.nat());

const step = fc.record({
  table,
  type: fc.constantFrom('inner', 'inner', 'left', 'left', 'right', 'full', 'semi', 'anti', 'cross'),
  left: picked(KEYS),
  right: fc.constantFrom(...KEYS),
  filter: sometimes(fc.constantFrom(...CONDITIONS)),
  variant: sometimes(fc.constantFrom('keep', 'as-of', 'update')),
});

export const filterCases = fc.record({
  first: table,
  filter: sometimes(fc.constantFrom(...CONDITIONS)),
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
  where: fc.array(picked(CONDITIONS), { maxLength: 2 }),
  select: fc.array(picked(COLUMNS), { minLength: 1, maxLength: 4 }),
});

const over = ([text, first, second], tables) =>
  text.replaceAll('$', `t${tables[first % tables.length]}`).replaceAll('@', `t${tables[second % tables.length]}`);
const overOwn = (text, number) => over([text, 0, 0], [number]);

/** Settles what the random choices mean: each step's options, and the tables whose columns the result has. */
function settled({ steps, where, select }) {
  const shown = [0];
  const own = steps.map((step, index) => {
    const number = index + 1;
    const isLeftOrFull = ['left', 'full'].includes(step.type);
    const variant =
      step.type === 'cross' || (step.variant === 'update' && (!isLeftOrFull || shown.length > 1))
        ? undefined
        : step.variant;
    const keys =
      variant === 'update' ? ['t0.k', `t${number}.k`] : [over(step.left, shown), overOwn(step.right, number)];
    const asOf = variant === 'as-of' ? [over(['$.n * 2', step.left[2], 0], shown), `t${number}.n - 1`] : undefined;
    if (!['semi', 'anti'].includes(step.type) && variant !== 'update') shown.push(number);
    return { ...step, number, variant, keys, asOf, filter: step.filter && overOwn(step.filter, number) };
  });
  const [conditions, columns] = [where, select].map((texts) => texts.map((text) => over(text, shown)));
  return { steps: own, conditions, columns };
}

const inCsv = (cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

const LINES = {
  csv: (row) => row.map((cell) => inCsv(cell ?? '')).join(),
  tsv: (row) => row.map((cell) => cell ?? '').join('\t'),
  jsonl: (row) => JSON.stringify(Object.fromEntries(NAMES.map((name, column) => [name, row[column]]))),
};

/** Stores the tables, and gives the arguments of `join`. */
export function filterArguments(job, folder) {
  const store = ({ format, rows }, number) => {
    const path = join(folder, `t${number}.${format}`);
    writeFileSync(path, `${[...(format === 'jsonl' ? [] : [NAMES]), ...rows].map(LINES[format]).join('\n')}\n`);
    return path;
  };
  const { steps, conditions, columns } = settled(job);
  const withs = steps.map(({ table, number, type, keys, variant, asOf, filter }) => ({
    table: store(table, number),
    type,
    on: type === 'cross' ? undefined : keys.join('='),
    rightWhere: filter,
    rightKeep: variant === 'keep' || variant === 'update' ? 'last' : undefined,
    asOf: asOf?.join('='),
    update: variant === 'update' || undefined,
  }));
  const options = {
    with: withs,
    header: true,
    leftWhere: job.filter && overOwn(job.filter, 0),
    where: conditions,
    select: columns.map((text, column) => `${text} as c${column}`).join(),
    outputFormat: 'csv',
  };
  return [store(job.first, 0), options];
}

const inSql = (text) => text.replace(/\bt(\d)\.([kns])\b/g, 't$1_$2');

function tableInSql({ rows }, number, filter = 'true') {
  const values = rows.map((row, line) => `(${[line, ...row.map((cell) => (cell === null ? 'NULL' : `'${cell}'`))]})`);
  const t = `t${number}_`;
  return `SELECT * FROM (SELECT line ${t}line, k::TEXT ${t}k, n::DECIMAL(9, 2) ${t}n, s::TEXT ${t}s
    FROM (VALUES ${values}) t(line, k, n, s)) WHERE ${inSql(filter)}`;
}

function stepInSql({ table, number, type, keys, variant, asOf, filter }) {
  const [left, right] = keys.map(inSql);
  const t = `t${number}_`;
  let rows = tableInSql(table, number, filter);
  if (variant === 'keep' || variant === 'update')
    rows += ` QUALIFY ${right} IS NULL OR row_number() OVER (PARTITION BY ${right} ORDER BY ${t}line DESC) = 1`;
  let on = type === 'cross' ? 'true' : `${left} = ${right}`;
  let before = `s${number - 1}`;
  if (asOf) {
    const [value, since] = asOf.map(inSql);
    before = `(SELECT *, (SELECT ${t}line FROM r${number} WHERE ${on} AND ${since} <= ${value}
      ORDER BY ${since} DESC, ${t}line DESC LIMIT 1) ${t}partner FROM ${before})`;
    on = `${t}partner = ${t}line`;
  }
  const merged = [
    `if(t0_line IS NULL, ${t}k, t0_k) AS t0_k`,
    `coalesce(t0_line, -1) AS t0_line`,
    ...['n', 's'].map((name) => `coalesce(${t}${name}, t0_${name}) AS t0_${name}`),
  ];
  const columns = variant === 'update' ? `* REPLACE (${merged})` : '*';
  return `r${number} AS MATERIALIZED (${rows}),
    s${number} AS MATERIALIZED (SELECT ${columns} FROM ${before} ${type.replace('cross', 'inner')} JOIN r${number} ON ${on})`;
}

/** Returns the result's lines, sorted. */
export async function filtersInSql(job) {
  const { steps, conditions, columns } = settled(job);
  const relations = [
    `s0 AS (${tableInSql(job.first, 0, job.filter && overOwn(job.filter, 0))})`,
    ...steps.map(stepInSql),
  ];
  const where = ['true', ...conditions].map((text) => `(${inSql(text)})`).join(' AND ');
  const cells = columns.map((text) => `coalesce((${inSql(text)})::TEXT, '')`);
  const query = `WITH ${relations} SELECT ${cells} FROM s${steps.length} WHERE ${where}`;
  return (await database.runAndReadAll(query))
    .getRowsJS()
    .map((row) => row.map(inCsv).join() || '""')
    .sort();
}

export function expectFiltered({ bytes, report }, expected) {
  deepStrictEqual(String(bytes).split('\n').slice(1, -1).sort(), expected);
  deepStrictEqual(report.output.rows, expected.length);
}
