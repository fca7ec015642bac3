// Random lookups from Parquet to Parquet, whose columns pass through, against DuckDB's own join of the same files.
import fc from 'fast-check';
import { test } from 'vitest';
import { expectSame, save } from '../formats/parquet/support.mjs';
import { filesAt, join, tune } from '../support/library.mjs';
import { forAll } from './property.mjs';

/** Each makes a value of a whole number `n`. */
const VALUES = [
  '(n % 7)::TINYINT',
  'n::UBIGINT',
  '(n / 8)::DECIMAL(12,3)',
  '(n / 8)::DECIMAL(30,3)',
  "CASE n % 9 WHEN 0 THEN 'NaN'::DOUBLE ELSE n / 7 END",
  "DATE '1969-12-25' + (n % 40)::INT",
  'make_timestamp_ns(n * 1234567891 - 3000000000)',
  `repeat(e'\\t\\x10R\\né', n % 3) || repeat('k', n % 5)`,
  'md5(n::VARCHAR)',
  'md5(n::VARCHAR)::UUID',
  'n % 2 = 0',
  'range(n % 4)',
  `{'a': n, 'b': [nullif(n % 3, 0)::VARCHAR]}`,
];

const KEYS = 50;
const values = fc.array(fc.constantFrom(...VALUES), { minLength: 1, maxLength: 4 });

const cases = fc.record({
  rows: fc.constantFrom(40, 2048, 5000),
  values: fc.tuple(values, values),
  /** The lookup has every key once, lacks some, or has some several times. */
  lookup: fc.constantFrom('true', 'true', 'n % 10 > 0', 'n = 3', 'repeats'),
  isClustered: fc.boolean(),
  isFolder: fc.boolean(),
  version: fc.constantFrom('V1', 'V1', 'V2'),
  codec: fc.constantFrom('snappy', 'zstd', 'uncompressed'),
  type: fc.constantFrom('inner', 'left', 'right', 'full', 'semi', 'anti'),
  shape: fc.constantFrom('plain', 'plain', 'swapped', 'shuffled', 'filtered', 'computed', 'chain', 'as of'),
  blockBytes: fc.constantFrom(2048, 1 << 14, 1 << 20),
  memory: fc.constantFrom(undefined, '16m'),
  hasThreads: fc.boolean(),
});

async function makeTables(at, { rows, values, lookup, isClustered, isFolder, version, codec }) {
  const cells = (name, own) =>
    own.map((value, index) => `CASE WHEN n % 5 != ${index} THEN ${value} END ${name}${index}`);
  const key = isClustered ? `n * ${KEYS} // ${rows}` : `hash(n) % ${KEYS}`;
  const layout = `, PARQUET_VERSION ${version}, COMPRESSION ${codec}, ROW_GROUP_SIZE 2048`;
  const facts = `SELECT n id, (${key})::INT fk, ${cells('f', values[0])}, 'p' || n * 2 // ${rows} part FROM range(${rows}) t(n)`;
  await save(facts, at('facts'), isFolder ? `${layout}, PARTITION_BY part` : layout);
  const keys = lookup === 'repeats' ? `range(${KEYS + 20}) t(n)` : `range(${KEYS}) t(n) WHERE ${lookup}`;
  await save(`SELECT (n % ${KEYS})::INT lk, n * 40 since, ${cells('l', values[1])} FROM ${keys}`, at('lookup.parquet'));
  await save(`SELECT n::INT mk, 'm' || n m FROM range(${KEYS - 2}) t(n)`, at('more.parquet'));
  return `read_parquet('${at(isFolder ? 'facts/*/*' : 'facts')}')`;
}

/** Returns the job and the query that gives the same rows. */
function jobOf(at, facts, { shape, type }, common) {
  const [factsPath, lookupPath] = [at('facts'), at('lookup.parquet')];
  const run = (options) => join([factsPath, lookupPath], { on: 'fk=lk', type, ...common, ...options });
  const joined = (left = facts) => `${left} ${type} JOIN '${lookupPath}' ON fk = lk`;
  const hasRight = !['semi', 'anti'].includes(type);
  if (shape === 'swapped') {
    const job = join([lookupPath, factsPath], { on: 'lk=fk', type, ...common });
    return [job, `FROM '${lookupPath}' ${type} JOIN ${facts} ON fk = lk`];
  }
  if (shape === 'shuffled' && hasRight) {
    const select = ['l0', 'f0', 'lk', 'id', 'part', 'f0 as again'];
    return [run({ select }), `SELECT ${select} FROM ${joined()}`];
  }
  if (shape === 'filtered')
    return [run({ leftWhere: 'id % 3 > 0' }), `FROM ${joined(`(FROM ${facts} WHERE id % 3 > 0)`)}`];
  if (shape === 'computed' && hasRight) {
    const [select, where] = [['f0', 'id + lk as total', 'id', 'l0'], 'id + since > 90'];
    return [run({ select, where }), `SELECT ${select} FROM ${joined()} WHERE ${where}`];
  }
  if (shape === 'chain') {
    const job = run({ with: [{ table: at('more.parquet'), on: 'fk=mk', type: 'full' }] });
    return [job, `FROM ${joined()} FULL JOIN '${at('more.parquet')}' ON fk = mk`];
  }
  if (shape === 'as of') {
    const job = run({ type: 'left', asOf: 'id=since' });
    return [job, `FROM ${facts} ASOF LEFT JOIN '${lookupPath}' ON fk = lk AND id >= since`];
  }
  return [run(), `FROM ${joined()}`];
}

test('columns that pass through keep the rows and types of SQL', () =>
  forAll(cases, 40, async (given) => {
    const at = filesAt({});
    const facts = await makeTables(at, given);
    const { blockBytes, hasThreads, memory } = given;
    tune(JSON.stringify({ blockBytes, chunkBytes: 8192, orderedBytes: 0, ...(hasThreads && { inlineBytes: 0 }) }));
    const [job, query] = jobOf(at, facts, given, { memory, output: at('out.parquet') });
    await job.run();
    await expectSame(`FROM '${at('out.parquet')}'`, query);
  }));
