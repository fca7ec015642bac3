// --agg and --group-by, as the command and the library take them. The property test covers their values.
import { readdirSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { filesAt, join, lines, rowsOf, tune } from '../support/library.mjs';
import { check } from './check.mjs';

const files = {
  'c.csv': 'id,country\n1,DE\n2,DE\n3,NG\n4,\n',
  'o.csv': 'customer,total,tag\n1,1.50,b\n1,2.25,a\n2,10,\n3,9,c\n9,1,z\n9,2,z\n',
};

check('two aggregates in a chain do not multiply each other, and a row with no partner counts 0', {
  files: {
    'c.csv': 'id\n1\n2\n',
    'o.csv': 'customer,total\n1,1.50\n1,2.25\n',
    't.csv': 'customer,tag\n1,b\n1,a\n1,c\n',
  },
  run: `mrjoin join c.csv --type left --with o.csv --on id=customer --agg 'count(*) as n, sum(total) as spent' --with t.csv --on id=customer --agg "string_agg(tag, ';') as tags"`,
  rows: 'id,n,spent,tags\n1,2,3.75,b;a;c\n2,0,,\n',
});

check('a result is grouped, and the greatest of text that holds numbers is by value', {
  files: { 'o.csv': 'customer,total\n1,9\n2,10\n3,4\n', 'c.csv': 'id,country\n1,DE\n2,DE\n3,NG\n' },
  run: "mrjoin join o.csv c.csv --on customer=id --group-by country --select 'country, sum(total) as revenue, max(total) as most'",
  rows: 'country,revenue,most\nDE,19,10\nNG,4,4\n',
});

check('the report counts the right rows behind a group, and a pipe is read again if memory runs out', {
  files,
  run: "cat o.csv | mrjoin join c.csv - -d , --on id=customer --agg 'count(*) as n' --strategy broadcast --memory 1",
  rows: 'id,country,n\n1,DE,2\n2,DE,1\n3,NG,1\n',
  says: ['6 rows, 4 matched, 2 unmatched', '"9" (2)', 'partition took over'],
});

check("an aggregate's name implies no header", {
  files: { l: 'a\t1\nb\t2\n', r: 'a\t5\na\t6\nb\t1\n' },
  run: "mrjoin join l r --agg 'sum(#2) as s' --where 's > 1' --strategy auto",
  rows: 'a\t1\t11\n',
});

const at = () => filesAt(files);
const run = (options, path = at()) => join(path('c.csv'), path('o.csv'), { on: 'id=customer', ...options });
const textOf = async (job) => (await rowsOf(job)).map((row) => row.map((cell) => cell ?? '').join()).join(' ');

test.each([
  [{ groupBy: 'country', type: 'left', sorted: true }, 'DE,3 NG,1 ,1'],
  [{ select: 'count(*), sum(total)', where: 'total > 100' }, '0,'],
  [{ groupBy: 'country', where: 'total > 100' }, ''],
  [{ groupBy: 'id % 2 as odd', select: 'odd, odd + count(*)', sorted: true }, '0,1 1,4'],
  [{ groupBy: 'c', select: 'lower(country) as c, sum(total) as s, s * 2', sorted: true }, 'de,13.75,27.50 ng,9,18'],
  [{ groupBy: 'total', select: 'total', sorted: true }, '1.50 10 2.25 9'],
  [{ groupBy: 'total', select: 'total', sorted: true, numeric: true }, '1.50 2.25 9 10'],
  [{ groupBy: 'side', indicator: 'side', type: 'full', sorted: true }, 'both,4 left,1 right,2'],
  [{ select: "count(case when side = 'both' then 1 end)", indicator: 'side', type: 'full' }, '4'],
  [{ agg: 'count(*), first(tag)', type: 'left', fill: '-', drop: 'country' }, '1,2,b 2,1, 3,1,c 4,0,-'],
  [
    { agg: 'count(*) as n', type: 'left', indicator: 'side', select: 'n', validate: '1:m' },
    '2,both 1,both 1,both 0,left',
  ],
  [{ agg: 'sum(total) as all', type: 'cross', on: undefined, select: 'id,all', leftWhere: 'id = 1' }, '1,25.75'],
])('%j', async (options, expected) => expect(await textOf(run(options))).toBe(expected));

test.each([
  [{ agg: 'total' }, 'must be inside an aggregate'],
  [{ agg: '1 + 1' }, 'this holds no aggregate'],
  [{ agg: 'median(total)' }, 'there is no function "median"'],
  [{ agg: 'sum(max(total))' }, 'an aggregate cannot be inside another'],
  [{ agg: 'sum(distinct total)' }, 'only count takes distinct'],
  [{ agg: 'string_agg(tag, tag)' }, 'the separator must be text'],
  [{ agg: 'count(*) as n, sum(total) as n' }, 'two columns the name "n"'],
  [{ agg: 'count(*)', type: 'full' }, 'must be inner or left'],
  [{ agg: 'count(*)', rightKeep: 'first' }, '--right-keep takes just one'],
  [{ agg: 'count(*)', validate: 'm:1' }, /o\.csv:3: the right table repeats the key "1"/],
  [{ agg: 'sum(tag)' }, /o\.csv:2: .*"b" is not a number/],
  [{ agg: 'sum(tag)', between: 'id=customer,customer' }, /o\.csv:2: .*"b" is not a number/],
  [{ select: 'sum(tag)' }, /o\.csv:2: .*"b" is not a number/],
  [{ select: 'first(tag)' }, 'Only --agg has first'],
  [{ groupBy: 'country', select: 'id, count(*)' }, '"id", which is neither in --group-by'],
  [{ groupBy: 'country', select: 'sum(total) as s', where: 's > 1' }, 'rows are tested before they are grouped'],
  [{ groupBy: 'country', fill: '-' }, 'coalesce'],
  [{ select: 'string_agg(tag)', maxRowSize: 50 }, 'the values of one string_agg take more than 50 bytes'],
])('%j is refused', (options, message) => expect(rowsOf(run(options))).rejects.toThrow(message));

test('a column that is named like an aggregate is that column', async () => {
  const path = filesAt({ 'c.csv': 'id,count(*)\n1,7\n', 'o.csv': files['o.csv'] });
  expect(await textOf(run({ select: 'count(*)' }, path))).toBe('7 7');
});

test('aggregates have their types in Parquet', async () => {
  const path = at();
  const agg = 'count(*) as n, sum(total) as s, avg(total) as a, max(total) as m, first(total) as f, min(tag) as t';
  await run({ agg, type: 'left', select: 'n,s,a,m,f,t', output: path('out.parquet') }, path).run();
  const database = await (await DuckDBInstance.create(':memory:')).connect();
  const read = await database.runAndReadAll(`FROM '${path('out.parquet')}'`);
  expect(read.columnTypes().join(' ')).toMatch(/^BIGINT DECIMAL\(\d+,2\) DOUBLE DECIMAL\(\d+,2\) VARCHAR VARCHAR$/);
  expect(read.getRowsJson()).toEqual([
    ['2', '3.75', 1.875, '2.25', '1.50', 'a'],
    ['1', '10.00', 10, '10.00', '10', null],
    ['1', '9.00', 9, '9.00', '9', 'c'],
    ['0', null, null, null, null, null],
  ]);
});

test('a few groups need no temporary file', async () => {
  const path = filesAt({ ...files, 'temp/.keep': '' });
  const seen = new Set();
  const onProgress = () => readdirSync(path('temp')).map((name) => seen.add(name));
  const options = { agg: 'count(distinct tag) as n', groupBy: 'n', sorted: true, tempDir: path('temp'), onProgress };
  expect(await textOf(run(options, path))).toBe('0,1 1,1 2,1');
  expect([...seen]).toEqual(['.keep']);
});

test('the values of count(distinct) are counted on disk once they outgrow memory', async () => {
  tune('{"spillBytes":20000}');
  const path = filesAt({ ...files, 'o.csv': `customer,tag\n${lines(9000, (n) => `${1 + (n % 2)},${n % 5002}`)}` });
  expect(await textOf(run({ agg: 'count(distinct tag)', memory: 1 }, path))).toBe('1,DE,2501 2,DE,2501');
});

test("more groups than the kernel's table holds, with sums of many sizes, come out whole", async () => {
  const count = 140_000;
  const digits = (n) => String(7n ** BigInt(n % 21) * (n % 3 ? 1n : -1n));
  const key = (n) => (n % 50_000 === 7 ? 'long'.repeat(100_000) : '') + n;
  const path = filesAt({
    'c.csv': 'id\n1\n1\n',
    'o.csv': `customer,key,total\n${lines(count, (n) => `1,${key(n)},${digits(n)}`)}`,
  });
  const rows = await rowsOf(run({ groupBy: 'key', select: 'key, count(*), sum(total * 0.001)' }, path));
  const isRight = ([own, members, sum]) => {
    const n = Number(/\d+/.exec(own));
    return (
      own === key(n) &&
      members === '2' &&
      /\d\.\d{3}$/.test(sum) &&
      BigInt(sum.replace('.', '')) === 2n * BigInt(digits(n))
    );
  };
  expect([new Set(rows.map(([own]) => own)).size, rows.length]).toEqual([count, count]);
  expect(rows.find((row) => !isRight(row))).toBeUndefined();
});

test.each([32, 70])(
  'min, max, first and last keep cells of up to %i bytes, in thousands of groups',
  async (longest) => {
    tune('{"blockBytes":50000}');
    const [groups, count] = [5000, 20_000];
    // The texts have the same first bytes, and some numbers are equal but for their spelling.
    const tag = (n) => `parcel-${(n * 7919) % 1009}`.padEnd((n * 31) % (longest + 1), 'x');
    const total = (n) => `${(n * 7) % 3}${n % 7 < 3 ? '.0' : ''}`;
    const path = filesAt({
      'c.csv': `id\n${lines(groups, (n) => n)}`,
      'o.csv': `customer,tag,total\n${lines(count, (n) => `${n % groups},${tag(n)},${total(n)}`)}`,
    });
    const expected = Array.from({ length: groups }, (_, id) => {
      const members = Array.from({ length: count / groups }, (_, turn) => id + turn * groups);
      const [tags, totals] = [members.map(tag).sort(), members.map(total).sort()];
      const least = totals.findLast((own) => Number(own) === Number(totals[0]));
      return [String(id), tags[0], tags.at(-1), tag(members[0]), tag(members.at(-1)), least];
    });
    const agg = 'min(tag), max(tag), first(tag), last(tag), min(total)';
    expect(await rowsOf(run({ agg }, path))).toEqual(expected);
  },
);

test.each([
  ['many small groups', 5000, 1],
  ['a few large groups', 3, 1],
  ["values that outgrow the kernel's memory", 40, 60],
])('count(distinct) is exact with %s', async (_, groups, repeats) => {
  const count = 20_000;
  const tag = (n) => `${(n * n) % (7 * groups + 9001 * +(groups < 50))}-`.repeat(repeats);
  const path = filesAt({
    'c.csv': `id\n${lines(groups, (n) => n)}`,
    'o.csv': `customer,tag,total\n${lines(count, (n) => `${n % groups},${tag(n)},${n % 3}`)}`,
  });
  const sets = Array.from({ length: groups }, () => [new Set(), new Set()]);
  for (let n = 0; n < count; n++) for (const [at, value] of [tag(n), n % 3].entries()) sets[n % groups][at].add(value);
  expect(await rowsOf(run({ agg: 'count(distinct tag), count(distinct total)' }, path))).toEqual(
    sets.map((own, id) => [id, ...own.map(({ size }) => size)].map(String)),
  );
});
