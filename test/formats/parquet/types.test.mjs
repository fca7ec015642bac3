import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesOf, filesAt, join, rowsOf, selfJoin } from '../../support/library.mjs';
import { expectSame, footerOf, NO_MATCH, save, sql, textOf, through, written } from './support.mjs';

/** A type, and its values: as text, or as SQL and as text where the two differ. */
const VALUES = [
  ['BOOLEAN', 'true', 'false'],
  ['TINYINT', '-128', '127', '0'],
  ['UTINYINT', '255'],
  ['SMALLINT', '-32768'],
  ['INTEGER', '-2147483648', '2147483647', '99999999', '100000000'],
  ['UINTEGER', '4294967295'],
  ['BIGINT', '-9223372036854775808', '9223372036854775807', '9007199254740993', '10000000000000000'],
  ['UBIGINT', '18446744073709551615', '7'],
  ['DECIMAL(4,2)', '-0.05', '99.99', '0.00', '1.50'],
  ['DECIMAL(18,18)', '0.999999999999999999', '-0.000000000000000001'],
  ['DECIMAL(38,10)', '-9999999999999999999999999999.9999999999', '-1.5000000000', '922337203.6854775808'],
  ['DECIMAL(38,0)', '99999999999999999999999999999999999999', '-128'],
  ['DOUBLE', '0.1', '7', '-0', '1e+21', '5e-324', '0.30000000000000004', '-123456.789', 'NaN', '-Infinity', '0.00001'],
  ['FLOAT', '0.1', '1.1', '16777216', '3.4028235e+38', '1e-45', '0.33333334', '-2.5', 'Infinity'],
  ['DATE', '1970-01-01', '2000-02-29', '1969-12-31', '0001-01-01', ['12345-06-07', '+012345-06-07']],
  ['TIME', '00:00:00', '23:59:59.999999', '12:00:00.5', '24:00:00'],
  ['TIMESTAMP_MS', '1969-12-31T23:59:59.999', '2024-03-01T00:00:00'],
  ['TIMESTAMP', '9999-12-31T23:59:59.999999', '1582-10-10T01:02:03.000004'],
  ['TIMESTAMP_NS', '2024-01-31T12:00:00.123456789', '1900-01-01T00:00:00.000000001'],
  ['TIMESTAMPTZ', ['2024-01-31 12:00:00.25+01', '2024-01-31T11:00:00.25Z']],
  ['UUID', '00112233-4455-6677-8899-aabbccddeeff'],
  ['VARCHAR', 'NULL', '\\N', 'Köln', '', 'tab\there', 'line\r\nbreak', '"quoted", too', '\x10N\x11'],
  ['BLOB', 'bytes'],
  ['JSON', '{"a": [1, 2.50]}'],
  ['INTEGER[][]', '[[1,null],[],null]', '[]'],
  ['DOUBLE[]', ['[nan,1.5]', '["NaN",1.5]']],
  ['VARCHAR[]', [`['a"b', 'null', NULL, 'é']`, '["a\\"b","null",null,"é"]']],
  [
    'STRUCT(n DECIMAL(20,1), "d e" DATE[])',
    ['{n: 1234567890123456789.5, "d e": [2024-01-01]}', '{"n":1234567890123456789.5,"d e":["2024-01-01"]}'],
    ['{n: NULL, "d e": NULL}', '{"n":null,"d e":null}'],
  ],
  ['MAP(INTEGER, VARCHAR[])', ['{2=[x], 1=NULL}', '{"2":["x"],"1":null}'], '{}'],
  ['MAP(INTEGER[], BOOLEAN)', ['{[1, 2]=true}', '{"[1,2]":true}']],
];

test.each(VALUES)('%s is exact as text, and keeps its type', async (type, ...values) => {
  const at = filesAt(NO_MATCH);
  const pairs = [...values.map((value) => (Array.isArray(value) ? value : [value, value])), [null, null]];
  const literal = (text) => (text === null ? 'NULL' : `'${text.replaceAll("'", "''")}'`);
  const rows = pairs.map(([text], row) => `(${row}, ${literal(text)}::${type})`);
  await save(`FROM (VALUES ${rows}) t(id, value)`, at('in.parquet'));
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at('in.parquet')}'`);
  const cell = (text) => (/^$|[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = pairs.map(([, text], row) => `${row},${text === null ? '' : cell(text)}\n`);
  for (const file of ['in.parquet', 'out.parquet'])
    expect(await textOf(at(file), at)).toBe(`id,value\n${lines.join('')}`);
});

test('a float is the shortest text that reads back', async () => {
  const doubles = Array.from({ length: 3000 }, (_, i) =>
    Number((Math.sin(i) * 10 ** ((i % 30) - 8)).toPrecision(1 + (i % 17))),
  );
  const shortest = (value) =>
    [1, 2, 3, 4, 5, 6, 7, 8, 9]
      .map((digits) => Number(value.toPrecision(digits)))
      .find((short) => Math.fround(short) === value);
  const columns = { double: { data: doubles, type: 'DOUBLE' }, single: { data: doubles, type: 'FLOAT' } };
  const at = filesAt({ ...NO_MATCH, 'in.parquet': written(columns) });
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  const rows = await rowsOf(through(at('out.parquet'), at));
  expect(rows.map(([double]) => double)).toEqual(doubles.map(String));
  // Two texts may be as short and as near.
  const facts = (text) => [Math.fround(text), String(text).length];
  expect(rows.map(([, single]) => facts(single))).toEqual(doubles.map((value) => facts(shortest(Math.fround(value)))));
});

test('only a real null is a null key, and typed keys meet their text', async () => {
  const at = filesAt({ 'r.csv': 'n,day,w\n7,2024-01-31,seven\n' });
  await save(`FROM (VALUES (''), ('NULL'), ('\\N'), (NULL), (' A ')) t(k)`, at('k.parquet'));
  const count = async (options) =>
    (await rowsOf(join([at('k.parquet'), at('k.parquet')], { on: 'k', ...options }))).length;
  expect([await count(), await count({ matchNulls: true }), await count({ trim: true, ignoreCase: true })]).toEqual([
    4, 5, 4,
  ]);
  await save(
    `SELECT 7::BIGINT n, DATE '2024-01-31' AS day, 7.00::DECIMAL(5,2) price, {'id': 7} AS user`,
    at('l.parquet'),
  );
  const inputs = [at('l.parquet'), at('r.csv')];
  for (const options of [{ on: 'n,day' }, { on: 'price=n', numeric: true }, { on: 'user.id=n' }]) {
    expect(await rowsOf(join(inputs, { select: 'user.id,w', ...options }))).toEqual([['7', 'seven']]);
  }
});

test('text stays text, and a missing cell is null', async () => {
  const at = filesAt({ 'l.csv': 'id,zip\n1,01234\n2,\n', 'r.csv': 'id,w\n1,NULL\n' });
  await join([at('l.csv'), at('r.csv')], {
    on: 'id',
    type: 'left',
    select: 'zip,w',
    output: at('o.parquet'),
  }).run();
  expect(await sql(`FROM '${at('o.parquet')}'`)).toEqual([
    ['01234', 'NULL'],
    ['', null],
  ]);
});

test('TSV has backslashes and its null marker, and a separator that numbers hold is quoted', async () => {
  const at = filesAt(NO_MATCH);
  await save(`SELECT -1.5 a, e'x\\ty\\nz' b, NULL::INT c`, at('t.parquet'));
  expect(await textOf(at('t.parquet'), at, { outputFormat: 'tsv' })).toBe('a\tb\tc\n-1.5\tx\\ty\\nz\tNULL\n');
  expect(await textOf(at('t.parquet'), at, { outputDelimiter: '.' })).toBe('a.b.c\n"-1.5"."x\ty\nz".\n');
});

test('a result with no rows has its columns, and the footer has the bounds of each row group', async () => {
  const at = filesAt(NO_MATCH);
  await save('SELECT i::INT - 5 i, (i / 4)::DECIMAL(5,2) d, NULL::BIGINT n FROM range(10) t(i)', at('t.parquet'));
  await through(at('t.parquet'), at, { type: 'semi', output: at('empty.parquet') }).run();
  await expectSame(`FROM '${at('empty.parquet')}'`, `FROM '${at('t.parquet')}' LIMIT 0`);
  expect(await textOf(at('empty.parquet'), at)).toBe('i,d,n\n');
  await through(at('t.parquet'), at, { output: at('all.parquet') }).run();
  expect(footerOf(at('all.parquet')).row_groups[0].columns.map((chunk) => chunk.meta_data.statistics)).toMatchObject([
    { min_value: -5, max_value: 4, null_count: 0n },
    { min_value: 0, max_value: 2.25 },
    { min_value: undefined, null_count: 10n },
  ]);
});

test("a table's parts are matched by name, and their types are widened", async () => {
  const at = filesAt({ ...NO_MATCH, 't/_SUCCESS': '' });
  await save(`SELECT 1::INT id, 'a' AS name`, at('t/1.parquet'));
  await save(`SELECT 'b' AS name, 9007199254740993 id, true AS extra`, at('t/2.parquet'));
  await expect(textOf(at('t'), at)).rejects.toThrow(/2\.parquet: .* adds "extra"\n.*--union-by-name/);
  await through(at('t'), at, { unionByName: true, output: at('o.parquet') }).run();
  await expectSame(`FROM '${at('o.parquet')}'`, `FROM read_parquet('${at('t/*.parquet')}', union_by_name = true)`);
});

test('it is known under any name, read from a stream and written to one', async () => {
  const at = filesAt({ ...NO_MATCH, '000000_0': written({ id: [1, 2] }) });
  const bytes = await bytesOf((output) => through(at('000000_0'), at, { output }));
  expect(await textOf(bytes, at)).toBe('id\n1\n2\n');
  expect(await textOf(readFileSync(at('000000_0')), at)).toBe('id\n1\n2\n');
});

test('a self-join keeps the type of its names', async () => {
  const at = filesAt({ 'e.parquet': written({ child: [1, 2, 3], parent: [2, 3, null] }) });
  await selfJoin(at('e.parquet'), { output: at('o.parquet') }).run();
  expect(await sql(`FROM '${at('o.parquet')}'`)).toEqual([[1, 3]]);
});

test('chains, as-of joins, partition folders, unmatched rows and JSON Lines take it too', async () => {
  const at = filesAt({ 'names.csv': 'sym,name\nA,Acme\n' });
  const trades = `FROM (VALUES ('A', TIMESTAMP '2024-01-01 10:00:00.5', [1.50], 1), ('B', '2024-01-01', NULL, 2)) t(sym, time, fees, day)`;
  await save(trades, at('trades'), ', PARTITION_BY day');
  await save(`SELECT 'A' sym, TIMESTAMP_NS '2024-01-01 10:00:00.499999999' AS time, 9.90 price`, at('quotes.parquet'));
  const steps = [
    { table: at('quotes.parquet'), on: 'sym', asOf: 'time', unmatchedLeft: at('lone.parquet') },
    { table: at('names.csv'), on: 'sym' },
  ];
  await join(at('trades'), { with: steps, select: 'name,fees,price,day', output: at('o.jsonl') }).run();
  expect(readFileSync(at('o.jsonl'), 'utf8')).toBe('{"name":"Acme","fees":[1.50],"price":9.90,"day":"1"}\n');
  expect(await sql(`FROM '${at('lone.parquet')}'`)).toEqual([['B', '2024-01-01 00:00:00', null, '2']]);
});

test('every day of a leap year and the next reads back', async () => {
  const at = filesAt(NO_MATCH);
  const days = `SELECT DATE '1999-12-01' + i::INT AS day, (i * 137 % 10 ** (i % 9))::INT n FROM range(800) t(i)`;
  await save(days, at('in.parquet'));
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, days);
});
