// --infer-types: which type each column gets, and that no cell changes on the way.
import { describe, expect, test } from 'vitest';
import { hdfs, site } from '../../runners/hadoop/site.mjs';
import { AS_IF_LARGE, bytesOf, filesAt, join, lines, rowsOf, tune } from '../../support/library.mjs';
import { NO_MATCH, save, sql, through } from '../parquet/support.mjs';

const typesOf = async (path) => (await sql(`DESCRIBE FROM '${path}'`)).map(([, type]) => type);

/** Makes a CSV file with a column for each list of cells. Shorter lists end in empty cells. */
function csvOf(columns) {
  const rows = Math.max(...columns.map(({ length }) => length));
  return `n,${columns.map((_, at) => `c${at}`)}\n${lines(rows, (row) => `r${row},${columns.map((cells) => cells[row])}`)}`;
}

const PARQUET_TYPES = {
  BIGINT: ['0 7 -12', '9223372036854775807 -9223372036854775808'],
  'DECIMAL(5,2)': ['1.50 -120.00 0.05'],
  'DECIMAL(21,1)': ['12345678901234567890.5'],
  DOUBLE: ['1.5 2.25 3', '1.0 2.25', '-0.0 1.5', '2.5e-08 1E+20 0.5', '10.357019999999999 0.5'],
  BOOLEAN: ['true false'],
  DATE: ['2024-02-29 2000-02-29 0001-01-01 9999-12-31'],
  TIMESTAMP: ['2024-01-31T23:59:59 9999-12-31T00:00:00.123456'],
  TIMESTAMP_NS: ['2024-01-31T12:00:00.123456789'],
  'TIMESTAMP WITH TIME ZONE': ['2024-01-31T12:00:00.5Z'],
  VARCHAR: [
    ...['007', '-01', '+1', '1e3', '12E+3', '.5', '5.', '-0', '0x1F', '1_000', '-', 'NaN', 'NULL'].map(
      (odd) => `1 ${odd}`,
    ),
    ...['9223372036854775808', '12345678901234567890', `0.${'1'.repeat(38)}`, '1e+999', '0.5 0.12345678901234567891'],
    ...['1.5 1.50', '0 12.50', '1 1.0', '0.5 9007199254740993', 'TRUE', 'true 1', 'falsy'],
    ...[
      '2023-02-29',
      '1900-02-29',
      '2024-04-31',
      '2024-13-01',
      '0000-01-01',
      '2024-1-1',
      '2024-01-31 2024-01-31T00:00:00',
    ],
    ...['2024-01-31T24:00:00', '2024-01-31T12:00', '2024-01-31T12:00:00.', '2024-01-31T12:00:00+01:00'],
    ...['2024-01-31T12:00:00 2024-01-31T12:00:00Z', '9999-12-31T00:00:00.123456789', '2024-01-31T12:00:00.1234567891'],
  ],
};

test('each column of a Parquet result gets the narrowest type that changes no cell', async () => {
  const cases = Object.entries(PARQUET_TYPES).flatMap(([type, lists]) => lists.map((cells) => [cells, type]));
  const at = filesAt({ ...NO_MATCH, 't.csv': csvOf(cases.map(([cells]) => cells.split(' '))) });
  await through(at('t.csv'), at, { header: true, inferTypes: true, output: at('o.parquet') }).run();
  const [, ...types] = await typesOf(at('o.parquet'));
  expect(cases.map(([cells], column) => [cells, types[column]])).toEqual(cases);
  const expected = types.map((type, column) => `c${column}::${type}`);
  const typed = types.map((type, column) => (type === 'VARCHAR' ? `nullif(c${column}, '')` : `c${column}`));
  expect(await sql(`SELECT ${typed} FROM '${at('o.parquet')}'`)).toEqual(
    await sql(`SELECT ${expected} FROM read_csv('${at('t.csv')}', all_varchar = true, header = true)`),
  );
});

async function jsonOf(name, text, options) {
  const at = filesAt({ ...NO_MATCH, [name]: text });
  const all = { inferTypes: true, outputFormat: 'jsonl', header: true, ...options };
  return String(await bytesOf((output) => through(at(name), at, { ...all, output })));
}

test('JSON keeps the spelling of each number, and has strings where a double would round', async () => {
  const csv = 'id,zip,price,safe,long\n1,01234,1.50,9007199254740991,9007199254740993\n2,5,1.5,-1,1\n';
  expect(await jsonOf('t.csv', csv)).toBe(
    '{"id":1,"zip":"01234","price":1.50,"safe":9007199254740991,"long":"9007199254740993"}\n' +
      '{"id":2,"zip":"5","price":1.5,"safe":-1,"long":"1"}\n',
  );
});

test("an empty cell and the table's own null marker are null, but only in a column that gets a type", async () => {
  expect(await jsonOf('t.tsv', 'k\tn\ts\tnone\na\t1\tx\t\nb\tNULL\tNULL\t\nc\t\t\t\n')).toBe(
    '{"k":"a","n":1,"s":"x","none":""}\n{"k":"b","n":null,"s":"NULL","none":""}\n{"k":"c","n":null,"s":"","none":""}\n',
  );
  expect(await jsonOf('t.csv', 'k,n\na,1\nb,NA\n')).toBe('{"k":"a","n":"1"}\n{"k":"b","n":"NA"}\n');
  expect(await jsonOf('t.csv', 'k,n\na,1\nb,NA\n', { null: 'NA' })).toBe('{"k":"a","n":1}\n{"k":"b","n":null}\n');
});

test('the strings of a typed table get types too, and its empty string is no null', async () => {
  expect(await jsonOf('t.jsonl', '{"a":"1","b":"1","c":2,"d":[1]}\n{"a":null,"b":"","c":"3","d":"4"}\n')).toBe(
    '{"a":1,"b":"1","c":2,"d":[1]}\n{"a":null,"b":"","c":3,"d":"4"}\n',
  );
  const at = filesAt(NO_MATCH);
  await save(`SELECT '2024-01-31' AS day, 7::TINYINT AS n`, at('t.parquet'));
  await through(at('t.parquet'), at, { inferTypes: true, output: at('o.parquet') }).run();
  expect(await typesOf(at('o.parquet'))).toEqual(['DATE', 'TINYINT']);
});

test('a workbook gets numbers of up to 15 digits, and dates', async () => {
  const at = filesAt({ ...NO_MATCH, 't.csv': 'a,b,c\n123456789012345,1234567890123456,2024-01-31 08:30:00\n' });
  await through(at('t.csv'), at, { header: true, inferTypes: true, output: at('o.xlsx') }).run();
  await through(at('o.xlsx'), at, { header: true, output: at('o.parquet') }).run();
  expect(await typesOf(at('o.parquet'))).toEqual(['BIGINT', 'VARCHAR', 'TIMESTAMP']);
});

test("the library's objects get the types, and its arrays of strings are refused", async () => {
  const at = filesAt({ 'l.csv': 'id,at,ok\n1,2024-01-31 12:00:00Z,true\n', 'r.csv': 'id,n\n2,5\n' });
  const job = () => join([at('l.csv'), at('r.csv')], { on: 'id', type: 'full', coalesce: true, inferTypes: true });
  expect(await job().toArray()).toEqual([
    { id: 1, at: new Date('2024-01-31T12:00:00Z'), ok: true, n: null },
    { id: 2, at: null, ok: null, n: 5 },
  ]);
  await expect(rowsOf(job())).rejects.toThrow(/arrays of strings/);
});

test('a result in CSV is refused, and an empty one has strings', async () => {
  const at = filesAt({ 'l.csv': 'id,n\n1,5\n', 'r.csv': 'id\n2\n' });
  const run = (name) => join([at('l.csv'), at('r.csv')], { on: 'id', inferTypes: true, output: at(name) }).run();
  await expect(run('o.csv')).rejects.toThrow(/CSV and TSV have none/);
  await run('o.parquet');
  expect(await typesOf(at('o.parquet'))).toEqual(['VARCHAR', 'VARCHAR', 'VARCHAR']);
});

test('the report says why numbers stay text', async () => {
  const at = filesAt({ ...NO_MATCH, 't.csv': csvOf([['007'], ['1'.repeat(20)], ['1.1', '1.10'], ['007', 'x']]) });
  const { notes } = await through(at('t.csv'), at, { header: true, inferTypes: true, output: at('o.parquet') }).run();
  expect(notes).toEqual(
    [/"c0" are .* codes/, /"c1" are .* more digits/, /"c2" are .* places/].map((note) => expect.stringMatching(note)),
  );
});

test('cells beside a very long one are still seen', async () => {
  const digits = '1'.repeat(200_000);
  const json = await jsonOf('t.csv', `k,long,n\na,${digits},\nb,1,2\n`);
  expect(json.replace(digits, 'long')).toBe('{"k":"a","long":"long","n":null}\n{"k":"b","long":"1","n":2}\n');
});

describe('a computed decimal', () => {
  const FILES = { 'l.csv': 'id,qty,price\n1,3,1.5\n2,1000,0.125\n3,,2\n', 'r.csv': 'id\n1\n2\n3\n' };
  const written = async (options) => {
    const at = filesAt(FILES);
    await join([at('l.csv'), at('r.csv')], { on: 'id', output: at('o.parquet'), ...options }).run();
    return [await typesOf(at('o.parquet')), await sql(`FROM '${at('o.parquet')}'`)];
  };

  test('gets the largest scale of its values in Parquet, and leaves text as it is', async () => {
    expect(await written({ select: 'id, qty * price as cost' })).toEqual([
      ['VARCHAR', 'DECIMAL(6,3)'],
      [
        ['1', '4.500'],
        ['2', '125.000'],
        ['3', null],
      ],
    ]);
  });

  test('does so for a sum too', async () => {
    expect(await written({ select: 'sum(price) as total' })).toEqual([['DECIMAL(4,3)'], [['3.625']]]);
  });

  test('stands beside inferred types, which spare a column that is cast to text', async () => {
    const select = "qty * price as cost, qty, cast(qty as varchar) as text, '1' || id as code";
    const [types] = await written({ select, inferTypes: true });
    expect(types).toEqual(['DECIMAL(6,3)', 'BIGINT', 'VARCHAR', 'BIGINT']);
  });
});

describe('one late cell decides', () => {
  const row = (n) => `${n},${n === 19_990 ? '007' : n},${n === 15_000 ? '0.25' : n},${n === 9 ? '' : n}`;
  const FILES = {
    'l.csv': `id,code,size,gap\n${lines(20_000, row)}`,
    'r.csv': `id,day\n${lines(9000, (n) => `${2 * n},2024-01-${10 + (n % 20)}`)}`,
  };
  const TYPES = ['BIGINT', 'VARCHAR', 'DOUBLE', 'BIGINT', 'BIGINT', 'DATE'];
  const SUMMARY = 'SELECT count(*)::INT, count(gap)::INT, sum(size), count(day)::INT FROM';
  const EXPECTED = [[20_000, 19_999, 199_975_000.25, 9000]];

  test.each([
    ['on threads', { threads: 3 }],
    ['in partitions', { strategy: 'partition' }],
    ['in a sorted result', { sorted: true }],
    ['in an as-of join', { on: undefined, asOf: 'id', within: 0, sorted: true }],
  ])('%s', async (_, options) => {
    tune(AS_IF_LARGE);
    const at = filesAt(FILES);
    const all = { on: 'id', type: 'left', inferTypes: true, output: at('o.parquet'), ...options };
    await join([at('l.csv'), at('r.csv')], all).run();
    expect(await typesOf(at('o.parquet'))).toEqual(TYPES);
    expect(await sql(`${SUMMARY} '${at('o.parquet')}'`)).toEqual(EXPECTED);
  });

  test('in the groups of a result', async () => {
    tune(AS_IF_LARGE);
    const at = filesAt(FILES);
    const grouping = { groupBy: 'day', select: 'day, sum(size) as size' };
    await join([at('l.csv'), at('r.csv')], { on: 'id', ...grouping, inferTypes: true, output: at('o.parquet') }).run();
    expect(await typesOf(at('o.parquet'))).toEqual(['DATE', 'DECIMAL(9,2)']);
  });

  test('in a chain', async () => {
    const at = filesAt({ ...FILES, 'days.csv': 'date,open\n2024-01-10,true\n' });
    const steps = [{ table: at('days.csv'), on: 'day=date' }];
    const all = { on: 'id', type: 'left', with: steps, inferTypes: true, output: at('o.parquet') };
    await join([at('l.csv'), at('r.csv')], all).run();
    expect(await typesOf(at('o.parquet'))).toEqual([...TYPES, 'DATE', 'BOOLEAN']);
  });

  test.each([
    ['in a map-only job', hdfs('o.parquet'), 'o.parquet/*.parquet', []],
    ['in reducers', hdfs('o.parquet'), 'o.parquet/*.parquet', ['--strategy', 'repartition', '--reducers', '2']],
    ['on Hadoop, sorted', hdfs('o.parquet'), 'o.parquet/*.parquet', ['--sorted']],
    ['on Hadoop, for a local file', 'o.parquet', 'o.parquet', []],
  ])('%s', async (_, output, written, options) => {
    const own = site(FILES);
    const { status, stderr } = await own.onHadoop(
      ...['join', hdfs('l.csv'), hdfs('r.csv'), '--on', 'id', '--type', 'left', '--infer-types', '-o', output],
      ...['-D', 'mapreduce.input.fileinputformat.split.maxsize=250000', ...options],
    );
    expect(status, stderr).toBe(0);
    expect(await typesOf(`${own.cwd}/${written}`)).toEqual(TYPES);
    expect(await sql(`${SUMMARY} '${own.cwd}/${written}'`)).toEqual(EXPECTED);
    expect(own.leftovers()).toEqual([]);
  });
});
