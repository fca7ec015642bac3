import { readFileSync } from 'node:fs';
import { join as pathOf } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { bytesOf, filesAt, join, lines, rowsOf, tune } from '../support/library.mjs';

/** Joins l.csv to r.csv, and gives the rows after the header with a space between them, and the report. */
async function joined(left, right, options, others = {}) {
  const at = filesAt({ 'l.csv': left, 'r.csv': right, ...others });
  const steps = options.with?.map((step) => ({ ...step, table: at(step.table) }));
  let report;
  const bytes = await bytesOf((output) => ({
    async run() {
      report = await join([at('l.csv'), at('r.csv')], { ...options, with: steps, output }).run();
    },
  }));
  return { rows: String(bytes).split('\n').slice(1, -1).join(' '), report };
}

describe('rows', () => {
  test.each([
    [
      'numbers are not text, and files need no order',
      's,t\nA,10\nA,2\nB,10\nA,9\n',
      's,t,p\nA,9,nine\nA,100,hundred\nA,3,three\n',
      { on: 's', asOf: 't', type: 'left', select: 's,t,p' },
      'A,10,nine A,2, B,10, A,9,nine',
    ],
    [
      'zones count, and --within bounds the distance',
      'id,at\n1,2024-03-01T12:30:00+02:00\n2,2024-03-01T15:00:00Z\n',
      'at,v\n2024-03-01 10:00:00Z,ten\n2024-03-01 12:00:00Z,noon\n',
      { asOf: 'at', within: '1h', type: 'left', select: 'id,v' },
      '1,ten 2,',
    ],
    [
      'a price holds through its last day, and one with no end still holds',
      'sku,sold\nA,2024-01-31 18:00\nA,2025-06-01 09:00\n',
      'sku,from,to,price\nA,2024-01-01,2024-01-31,5\nA,2024-02-01,,6\n',
      { on: 'sku', between: 'sold=from,to', select: 'price' },
      '5 6',
    ],
    [
      'under --half-open a last date is its midnight',
      'sold\n2024-01-30 23:59:59.999\n2024-01-31 00:00\n',
      'from,to,price\n2024-01-01,2024-01-31,5\n2024-01-31,,6\n',
      { between: 'sold=from,to', halfOpen: true, select: 'price' },
      '5 6',
    ],
    [
      'a day on which the clocks go back has 25 hours',
      'n,t\n1,2024-11-04T04:59:59Z\n2,2024-11-04T05:00:00Z\n3,2024-11-03T03:59:59Z\n',
      'from,to\n2024-11-03,2024-11-03\n',
      { between: 't=from,to', timeZone: 'America/New_York', select: 'n' },
      '1',
    ],
    [
      'a month as a high end is all of it',
      'n,t\n1,2024-02-29\n2,2024-03-01\n',
      'from,to\nJan 2024,February 2024\n',
      { between: 't=from,to', timeFormat: '%b %Y', select: 'n' },
      '1',
    ],
    [
      'addresses lie in blocks of their own family',
      'ip\n192.0.2.9\n192.0.2.200\n2001:db8::1\n::ffff:192.0.2.1\n',
      'net,name\n192.0.2.0/25,low\n2001:db8::/32,six\n::/0,any six\n',
      { between: 'ip=net', halfOpen: true, type: 'left', select: 'ip,name' },
      '192.0.2.9,low 192.0.2.200, 2001:db8::1,six 2001:db8::1,any six ::ffff:192.0.2.1,low',
    ],
    [
      'a null marker that looks like a value is an open end',
      't\n5\n-1\n',
      'from,to\n1,-1\n',
      { between: 't=from,to', null: '-1', select: 't' },
      '5',
    ],
    [
      'exponents far apart are compared exactly, and at once',
      'n,t\n1,1e999999999\n2,1e-999999999\n',
      't\n-1e-999999999\n',
      { asOf: 't', within: '1e999999999', select: 'n' },
      '2',
    ],
    [
      '--sorted goes by key and then by value',
      'k,t\nb,10\n,1\nb,9\na,\na,5\n',
      'k,t\nb,1\nb,99\n',
      { on: 'k', asOf: 't', type: 'full', sorted: true },
      'a,5,, a,,, b,9,b,1 b,10,b,1 ,,b,99 ,1,,',
    ],
    [
      '--right-keep picks among the ranges that hold the value',
      'ip\n192.0.2.9\n198.51.100.7\n',
      'net,name\n198.51.100.0/24,other\n192.0.0.0/16,wide\n192.0.2.0/24,narrow\n',
      { between: 'ip=net', rightKeep: 'last', type: 'left', select: 'ip,name' },
      '192.0.2.9,narrow 198.51.100.7,other',
    ],
    [
      'under --right-keep, --validate lets ranges overlap, and counts only the uses that were picked',
      't\n2\n8\n',
      'a,b,since\n0,9,2024-01-01\n1,3,2024-02-01\n2,2,\n',
      { between: 't=a,b', rightKeep: 'max:since', validate: '1:1', select: 't,since' },
      '2,2024-02-01 8,2024-01-01',
    ],
    [
      '--validate 1:1 passes an as-of join in which a key repeats, but no right row is used twice',
      'k,t\na,1\na,5\n',
      'k,t\na,0\na,4\n',
      { on: 'k', asOf: 't', validate: '1:1' },
      'a,1,a,0 a,5,a,4',
    ],
    [
      '--coalesce, --fill and --indicator shape them',
      'k,t\na,5\nb,5\n',
      'k,t\na,4\nc,4\n',
      { on: 'k', asOf: 't', type: 'full', coalesce: true, fill: '?', indicator: 'from' },
      'a,5,4,both b,5,?,left c,?,4,right',
    ],
    [
      'under --compare address an integer is an IPv4 address',
      'ip\n192.0.2.9\n3221226240\n',
      'lo,hi,cc\n3221225984,3221226239,XA\n192.0.3.0,4294967295,XB\n',
      { between: 'ip=lo,hi', compare: 'address', select: 'ip,cc' },
      '192.0.2.9,XA 3221226240,XB',
    ],
    [
      'durations are compared whatever their spelling',
      't,a\nPT1S,1\nPT1M30S,2\n-1 days +23:59:59,3\n1 day 02:00:00.5,4\n',
      't,b\n-PT1.5S,early\nPT0S,start\n0 days 00:01:00,minute\n26:00:00,late\n',
      { asOf: 't', within: '30s', select: 'a,b' },
      '1,start 2,minute 3,early 4,late',
    ],
    [
      '--compare number takes what looks like times in two units',
      't\n1709283605000\n',
      't,p\n1709283600,first\n',
      { asOf: 't', compare: 'number', select: 'p' },
      'first',
    ],
    ['a table may have no rows', 'k,t\na,5\n', 'k,t\n', { on: 'k', asOf: 't', type: 'left' }, 'a,5,,'],
  ])('%s', async (_, left, right, options, rows) => {
    for (const strategy of ['broadcast', 'partition']) {
      expect((await joined(left, right, { ...options, strategy })).rows).toBe(rows);
    }
  });

  test.each(['broadcast', 'partition'])('as steps of a chain, under %s', async (strategy) => {
    const steps = [
      { table: 'rates.csv', on: 'currency', asOf: 'day=since', type: 'left' },
      { table: 'bands.csv', between: 'amount=from,to', rightKeep: 'min:to' },
      { table: 'names.csv', on: 'band' },
    ];
    const { rows, report } = await joined(
      'shop,day,amount\n2,2024-03-05,120\n1,2024-03-01,7\n2,2024-01-01,50\n',
      'shop,currency\n1,EUR\n2,CHF\n',
      { on: 'shop', with: steps, select: 'amount,rate,name', strategy },
      {
        'rates.csv': 'currency,since,rate\nCHF,2024-03-02,1.2\nCHF,2024-02-01,1.1\nEUR,2024-01-01,1\n',
        'bands.csv': 'from,to,band\n0,,l\n,99,s\n',
        'names.csv': 'band,name\ns,small\nl,large\n',
      },
    );
    expect(rows).toBe('120,1.2,large 7,1,small 50,,small');
    expect(report.steps.map(({ ordered }) => ordered?.values)).toEqual([undefined, 'time', 'number', undefined]);
  });

  test('rows and keys too long for a short header', async () => {
    const [key, text] = ['k'.repeat(300), 'x'.repeat(2000)];
    const table = `k,t,text\n${key},0.${'1'.repeat(100)},${text}\n`;
    for (const strategy of ['broadcast', 'partition']) {
      const { rows } = await joined(table, table, { on: 'k', asOf: 't', select: 'text,text_right', strategy });
      expect(rows).toBe(`${text},${text}`);
    }
  });
});

describe('refusals', () => {
  const NUMBERS = 'k,t,u\na,1,2\n';
  const TIMES = 'k,t,u\na,2024-03-01 10:00,2024-03-02\n';

  test.each([
    ['t\n03/04/2024\n', 't\n02/05/2024\n', { asOf: 't' }, /l.csv:2: "03\/04\/2024".*--time-format/s],
    [`${NUMBERS}\n"a\nb",2,2\na,NA,2\n`, NUMBERS, { asOf: 't' }, /l.csv:6: "NA" is not a number.*--null NA/s],
    [NUMBERS, `${NUMBERS}a,3,2\n`, { between: 't=t,u' }, /r.csv:3: the range from "3" to "2" ends before it starts/],
    [`${TIMES}a,2024-03-01T10:00Z,\n`, TIMES, { asOf: 't' }, /l.csv:3: .* names a zone.*--time-zone/s],
    [`${TIMES}a,2023-02-29,\n`, TIMES, { asOf: 't' }, /l.csv:3: "2023-02-29" is not a valid date/],
    [`${TIMES}a,2024-10-27 02:30,\n`, TIMES, { asOf: 't', timeZone: 'Europe/Paris' }, /l.csv:3: .* came twice/],
    [`${TIMES}a,2024-03-31 02:30,\n`, TIMES, { asOf: 't', timeZone: 'Europe/Paris' }, /l.csv:3: .* never came/],
    [TIMES, TIMES, { asOf: 't', timeZone: 'IST' }, /could mean several zones/],
    [TIMES, TIMES, { asOf: 't', timeZone: 'Paris' }, /--time-zone "Paris" is unknown/],
    [TIMES, TIMES, { asOf: 't', timeFormat: '%d/%M/%Y' }, /The month is %m/],
    [TIMES, TIMES, { asOf: 't', within: 5 }, /has no unit.*5s, 5m/s],
    [NUMBERS, NUMBERS, { asOf: 't', within: '5m' }, /is a duration, and the values are numbers/],
    [NUMBERS, NUMBERS, { asOf: 't', within: -1 }, /is not a distance/],
    [NUMBERS, NUMBERS, { asOf: 'k' }, /"a" is not a number, .*--compare text/s],
    [NUMBERS, NUMBERS, { asOf: 'k', compare: 'text', within: 1 }, /text has none/],
    [NUMBERS, NUMBERS, { between: 't' }, /r.csv:2: "1" is not a CIDR block.*sold=from,to/s],
    [NUMBERS, NUMBERS, { between: 't,u=t' }, /has 2 left and 1 right columns/],
    [NUMBERS, NUMBERS, { asOf: 't', overlaps: 't,u' }, /both given/],
    [NUMBERS, NUMBERS, { asOf: 't', halfOpen: true }, /--half-open does nothing without/],
    [NUMBERS, NUMBERS, { asOf: 't', rightKeep: 'last' }, /has nothing to choose from/],
    [NUMBERS, `${NUMBERS}a,5,6\na,7,x\n`, { between: 't=t,t', rightKeep: 'min:u' }, /r.csv:4: "x" is not a number/],
    [
      'tx,amount,day\nT1,50,2024-03-01\nT2,50,2024-03-02\n',
      'invoice,amount,day\nI1,50,2024-03-01\n',
      { on: 'amount', asOf: 'day', validate: '1:1' },
      /r.csv: the row at "2024-03-01" of the key "50" is the partner of several left rows/,
    ],
    ['t\n1\n2\n', NUMBERS, { between: 't=t,u', validate: '1:m' }, /r.csv: the row with the range "1" to "2" is the/],
    [NUMBERS, NUMBERS, { on: 'k', within: 1 }, /--within does nothing without --as-of/],
    [
      't\n1709283605000\n',
      'at\n1709283600.5\n',
      { asOf: 't=at' },
      /"t" looks like milliseconds since 1970, and the right column "at" like seconds.*right column, by giving at \* 1000 in its place/s,
    ],
    ['t\n1709283605000\n', 'a,b\n1709283600000000000,\n', { between: 't=a,b' }, /like nanoseconds.* t \* 1000000 in/s],
    ['ip\n192.0.2.9\n', 'a,b\n1,2\n', { between: 'ip=a,b' }, /l.csv:2: .*give --compare address/s],
    ['ip\n4294967296\n', 'a,b\n1,2\n', { between: 'ip=a,b', compare: 'address' }, /l.csv:2: .*below 4294967296/s],
    ['ip\n10.0.0.1\n010.0.0.1\n', 'ip\n10.0.0.0/8\n', { between: 'ip' }, /l.csv:3: .*no leading zero/s],
    [
      NUMBERS,
      `${NUMBERS}b,1,9\na,2,3\n`,
      { on: 'k', between: 't=t,u', validate: 'm:1' },
      /r.csv: the ranges "1" to "2" and "2" to "3" of the key "a" overlap.*--half-open/s,
    ],
  ])('%j and %j with %j', (left, right, options, message) =>
    expect(joined(left, right, options)).rejects.toThrow(message),
  );

  test('a later step names the line of its value in the table that it came from', async () => {
    const options = { on: 'k', with: [{ table: 's.csv', asOf: 't' }] };
    const job = joined('k,t\na,1\ndropped,x\na,2\na,y\n', 'k\na\n', options, { 's.csv': 't\n1\n' });
    await expect(job).rejects.toThrow(/l.csv:5: "y" is not a number/);
  });
});

describe('a name that the condition has used for columns that differ in case', () => {
  const TABLES = ['Symbol,Time\nA,5\nB,1\n', 'symbol,time\nA,4\nB,3\n'];
  const AS_OF = { on: 'symbol', asOf: 'time' };

  test.each([
    [{ ...AS_OF, type: 'left', select: 'symbol' }, /Give "Symbol" for the left column, or "2.symbol" for the right/],
    [{ ...AS_OF, select: 'time as at' }, /--select has "time", which the join has used for both "Time"/],
    [{ on: 'symbol', type: 'full', select: 'symbol' }, /used for both "Symbol"/],
    [{ ...AS_OF, with: [{ table: 'r.csv', asOf: 'time' }] }, /--as-of has "time", which/],
  ])('is refused under %j', (options, message) => expect(joined(...TABLES, options)).rejects.toThrow(message));

  test.each([
    [{ ...AS_OF, select: 'symbol,Time,time' }, 'A,5,4'],
    [{ ...AS_OF, type: 'left', select: 'Symbol,2.symbol' }, 'A,A B,'],
    [{ ...AS_OF, type: 'left', coalesce: true, select: 'symbol' }, 'A B'],
    [{ on: 'symbol', asOf: 'Time=time', select: 'time' }, '4'],
  ])('is clear under %j', async (options, rows) => expect((await joined(...TABLES, options)).rows).toBe(rows));
});

test('ranges that only touch pass --validate under --half-open', async () => {
  const options = { between: 't=a,b', halfOpen: true, validate: 'm:1' };
  const { rows, report } = await joined('t\n2\n', 'a,b\n1,2\n2,3\n2,2\n', options);
  expect(rows).toBe('2,2,3');
  expect(report.ordered).toMatchObject({
    nullValues: { left: 0, right: 1 },
    emptyRanges: { left: 0, right: 1 },
    ranges: { overlap: false },
  });
});

describe('the files of genomics are read by their own rules', () => {
  // The first two hold the positions 101 to 200, as counted from 1.
  const RANGES = { bed: 'c\t100\t200\n', gff: 'c\t101\t200\n', tsv: 'c\t100\t200\n' };
  const fromOne = [100, 101, 200, 201].map((position) => `c\t${position}\t${position}\t${position}\n`).join('');
  const fromZero = [100, 101, 200, 201].map((position) => `c\t${position - 1}\t${position}\t${position}\n`).join('');

  test.each([
    ['l.bed', fromZero, 'bed', { overlaps: '2,3' }, '101 200'],
    ['l.bed', fromZero, 'gff', { overlaps: '2,3' }, '101 200'],
    ['l.bed', fromZero, 'gff', { between: '2=2,3' }, '101 200'],
    ['l.gtf', fromOne, 'bed', { overlaps: '2,3' }, '101 200'],
    ['l.gff3', fromOne, 'gff', { overlaps: '2,3', halfOpen: true }, '101 200'],
    ['l.vcf.gz', gzipSync(fromOne), 'bed', { between: '2=2,3' }, '101 200'],
    ['l.vcf', fromOne, 'bed', { asOf: '2=2' }, '101 200 201'],
    ['l.vcf', fromOne, 'bed', { asOf: '2=3' }, '200 201'],
    ['l.bed', fromZero, 'tsv', { overlaps: '2,3' }, '101 200 201'],
    ['l.tsv', fromOne, 'bed', { between: '2=2,3' }, '100 101'],
  ])('case %#, %s', async (name, left, ending, condition, expected) => {
    const at = filesAt({ [name]: left, [`r.${ending}`]: RANGES[ending] });
    for (const strategy of ['broadcast', 'partition']) {
      const options = { on: 1, header: false, select: 'left.4', strategy, ...condition };
      expect((await rowsOf(join([at(name), at(`r.${ending}`)], options))).join(' ')).toBe(expected);
    }
  });
});

test.each(['jsonl', 'parquet'])('tables in %s join with no equal key', async (format) => {
  const at = filesAt({ 'l.csv': 't\n5\n9\n', 'r.csv': 'at,v\n4,a\n8,b\n' });
  for (const name of ['l', 'r']) {
    await join([at(`${name}.csv`), at(`${name}.csv`)], {
      on: 1,
      header: true,
      type: 'semi',
      output: at(`${name}.${format}`),
    }).run();
  }
  for (const [left, right] of [
    [format, 'csv'],
    ['csv', format],
  ]) {
    expect(await rowsOf(join([at(`l.${left}`), at(`r.${right}`)], { asOf: 't=at', select: 't,v' }))).toEqual([
      ['5', 'a'],
      ['9', 'b'],
    ]);
  }
});

test('the report has the near misses of the equal key', async () => {
  const { report } = await joined('k,t\nA,1\nb,0\n', 'k,t\na,1\nb,1\n', { on: 'k', asOf: 't' });
  expect(report.nearMisses).toEqual([{ options: ['--ignore-case'], keys: 1, example: ['A', 'a'] }]);
});

test('a right table in a pipe that outgrows memory is read again', async () => {
  const at = filesAt({ 'l.csv': 't\n7.5\n' });
  const stream = Readable.from([`t\n${lines(3000, (n) => n)}`]);
  const options = { asOf: 't', strategy: 'broadcast', memory: '10k', output: at('out.csv') };
  const { notes } = await join([at('l.csv'), { name: 'r.csv', stream }], options).run();
  expect(readFileSync(at('out.csv'), 'utf8')).toBe('t,t_right\n7.5,7\n');
  expect(notes).toEqual(['The broadcast strategy outgrew its memory, so partition took over.']);
});

/** Rows × rows would be ten billion steps, far beyond a test's time. */
describe('work grows with the rows that come out', () => {
  const ROWS = 100_000;
  const nested = `a,b\n${lines(ROWS, (n) => `${n},${2 * ROWS - n}`)}`;

  test('past ranges that nest, and end too soon', async () => {
    const { report } = await joined(`t\n${lines(ROWS, (n) => 2 * ROWS + n)}`, nested, { between: 't=a,b' });
    expect(report.output.rows).toBe(1);
  });

  test.each([
    ['first', 1],
    ['max:a', ROWS],
  ])('when --right-keep %s picks one of the ranges that all match', async (rightKeep, matched) => {
    const left = `t\n${lines(ROWS, (n) => 2 * ROWS - n)}`;
    const { report } = await joined(left, nested, { between: 't=a,b', rightKeep });
    expect([report.output.rows, report.right.matched]).toEqual([ROWS, matched]);
  });

  test('in a semi join of ranges that all match', async () => {
    const left = `t\n${lines(ROWS, (n) => 2 * ROWS - n)}`;
    const { report } = await joined(left, nested, { between: 't=a,b', type: 'semi' });
    expect([report.output.rows, report.right.matched, report.ordered.reusedRightRows]).toEqual([ROWS, ROWS, ROWS - 1]);
  });
});

test('the same bytes come on any number of threads', async () => {
  tune('{"blockBytes":2000,"inlineBytes":0,"orderedBytes":0}');
  const table = (step) => `k,t\n${lines(3000, (n) => `${n % 11 ? n % 3 : ''},${(n * step) % 500}`)}`;
  const options = { on: 'k', asOf: 't', type: 'full', strategy: 'partition' };
  const [one, three] = [
    await joined(table(7), table(13), { ...options, threads: 1 }),
    await joined(table(7), table(13), { ...options, threads: 3 }),
  ];
  expect(three.rows).toBe(one.rows);
});

const { MRJOIN_DATA } = process.env;

test.skipIf(!MRJOIN_DATA).each([
  ['broadcast', '1g'],
  ['partition', '1m'],
])("flights as of their airport's weather are DuckDB's ASOF JOIN, under %s", async (strategy, memory) => {
  const [flights, weather] = ['flights.csv.gz', 'weather.csv'].map((name) => pathOf(MRJOIN_DATA, 'nycflights13', name));
  const output = filesAt({})('out.csv');
  const report = await join([flights, weather], { on: 'origin', asOf: 'time_hour', strategy, memory, output }).run();
  expect(report.output.rows).toBe(336_776);

  const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const [ours, left, right] = [output, flights, weather].map((path) => `read_csv('${path}', all_varchar = true)`);
  const theirs = `SELECT * FROM ${left} l ASOF JOIN ${right} r
    ON l.origin = r.origin AND l.time_hour::TIMESTAMP >= r.time_hour::TIMESTAMP`;
  const digest = (rows) => `SELECT count(*), sum(hash(concat_ws(',', *COLUMNS(*))))::TEXT FROM ${rows}`;
  const digests = await database.runAndReadAll(`${digest(ours)} UNION ALL ${digest(`(${theirs})`)}`);
  const [first, second] = digests.getRowsJS();
  expect(first).toEqual(second);
});
