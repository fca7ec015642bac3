import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { AS_IF_LARGE, bytesOf, filesAt, join, lines, rowsOf, selfJoin, tune } from '../support/library.mjs';

const R = { 'r.csv': 'id,w\n1,x\n' };

async function joined(files, options = {}, table = 't') {
  const at = filesAt({ ...R, ...files });
  return String(await bytesOf((output) => join(at(table), at('r.csv'), { on: 'id', ...options, output })));
}

describe('partition folders', () => {
  const DAYS = { 't/dt=2024-01-01/part-0.csv': 'id,n\n1,5\n', 't/dt=2024-01-02/part-0.csv': 'n,id\n6,1\n' };

  test.each(['broadcast', 'partition', 'repartition'])('are columns under %s', async (strategy) => {
    expect(await joined(DAYS, { strategy })).toBe('id,n,dt,id_right,w\n1,5,2024-01-01,1,x\n1,6,2024-01-02,1,x\n');
  });

  test('are left out by --no-partitions', async () => {
    expect(await joined(DAYS, { partitions: false })).toBe('id,n,id_right,w\n1,5,1,x\n1,6,1,x\n');
  });

  test("have the values that Hive means, spelled as the output's", async () => {
    const values = ['12%3A30%2Fa%25', '100%', '__HIVE_DEFAULT_PARTITION__', 'a%2C%22b%0A', 'a+b=c', 'caf%C3%A9 é'];
    const files = Object.fromEntries(values.map((value) => [`t/_a%3Db=${value}/p.csv`, 'id\n1\n']));
    expect(await joined(files, { type: 'semi' })).toBe(
      'id,_a=b\n1,100%\n1,12:30/a%\n1,\n1,"a,""b\n"\n1,a+b=c\n1,café é\n',
    );
    expect(await joined(files, { type: 'semi', outputFormat: 'tsv' })).toContain('\n1\tNULL\n1\ta,"b\\n\n');
  });

  test.each([
    ['t', 'id,y,m\n1,1,2\n'],
    ['t/*/*/p.csv', 'id,y,m\n1,1,2\n'],
    ['t/y=*', 'id,y,m\n1,1,2\n'],
    ['t/y=1', 'id,m\n1,2\n'],
    ['t/y=1/m=*/*.csv', 'id,m\n1,2\n'],
    ['t/y=1/m=2/p.csv', 'id\n1\n'],
  ])('of %s are those that the path does not spell out', async (table, rows) => {
    expect(await joined({ 'run=3/t/y=1/m=2/p.csv': 'id\n1\n' }, { type: 'semi' }, `run=3/${table}`)).toBe(rows);
  });

  test('may be the key or a part of it, by name or number, and the default partition matches nothing', async () => {
    const files = {
      't/w=X/p.csv': 'id\n1\n2\n',
      't/w=__HIVE_DEFAULT_PARTITION__/p.csv': 'id\n1\n',
      'r.csv': 'id,w\n1,x\n1,\n',
    };
    const options = { type: 'semi', ignoreCase: true };
    expect(await joined(files, { ...options, on: 'w' })).toBe('id,w\n1,X\n2,X\n');
    expect(await joined(files, { ...options, on: '2', header: true })).toBe('id,w\n1,X\n2,X\n');
    expect(await joined(files, { ...options, on: 'w,id' })).toBe('id,w\n1,X\n');
    expect(await joined(files, { ...options, on: 'id,w', matchNulls: true })).toBe('id,w\n1,X\n1,\n');
  });

  test('follow given names, and get a note where there are none', async () => {
    const files = { 't/dt=1/000000_0': '1\x01a\n' };
    expect(await joined(files, { leftNames: 'id,v', type: 'semi', outputFormat: 'csv' })).toBe('id,v,dt\n1,a,1\n');
    const at = filesAt(files);
    expect((await join(at('t'), at('t')).run()).notes).toEqual(
      expect.arrayContaining([expect.stringContaining('the partition "dt" is not added as a column')]),
    );
  });

  test('give way to a column of the same name in the files', async () => {
    expect(await joined({ 't/id=1/p.csv': 'n,id\n5,1\n' }, { type: 'semi' })).toBe('n,id\n5,1\n');
  });

  test('must be the same for all files, unless --union-by-name is given', async () => {
    const files = { 't/a=1/p.csv': 'id\n1\n', 't/b=2/p.csv': 'id\n1\n', 't/empty': '' };
    await expect(joined(files)).rejects.toThrow(/partitioned by "b", but .* by "a"\n.*--union-by-name/);
    expect(await joined(files, { type: 'semi', unionByName: true })).toBe('id,a,b\n1,1,\n1,,2\n');
  });

  test('are in the unmatched rows', async () => {
    const at = filesAt({ ...DAYS, 'r.csv': 'id\n9\n' });
    await join(at('t'), at('r.csv'), { on: 'id', unmatchedLeft: at('u.tsv') }).run();
    expect(readFileSync(at('u.tsv'), 'utf8')).toBe('id\tn\tdt\n1\t5\t2024-01-01\n1\t6\t2024-01-02\n');
  });

  test("may be a self-join's parent", async () => {
    const at = filesAt({ 't/boss=b/p.csv': 'name\na\n', 't/boss=c/p.csv': 'name\nb\n' });
    expect(await rowsOf(selfJoin(at('t'), { child: 'name', parent: 'boss' }))).toEqual([['a', 'c']]);
  });

  test('keep their rows in the kernel, on threads, beside a row that is too long for it', async () => {
    tune(AS_IF_LARGE);
    const long = 'x'.repeat(1 << 21);
    const files = {
      't/d=1/p.csv': `id,n\n${lines(30_000, (n) => `1,${n}`)}`,
      't/d=2/p.csv.gz': gzipSync(`n,id\n${long},1\n`),
    };
    const rows = await joined(files, { select: 'n,d,w,left.id', threads: 2 });
    expect(rows === `n,d,w,id\n${lines(30_000, (n) => `${n},1,x,1`)}${long},2,x,1\n`).toBe(true);
  });
});

describe('parts with other columns', () => {
  const PARTS = { 't/0.csv': 'id,a\n1,p\n', 't/1.csv': 'A title\nb,ID\nq,1\n', 't/2.csv': 'b,a\nr,s\n' };

  test('are refused, with the option that reads them', async () => {
    await expect(joined(PARTS)).rejects.toThrow(/1.csv:2: .* it adds "b" and lacks "a"\n.*--union-by-name/);
  });

  test('have nulls for what they lack, even for the key', async () => {
    expect(await joined(PARTS, { unionByName: true, type: 'semi', null: 'NA' })).toBe('id,a,b\n1,p,NA\n1,NA,q\n');
    expect(await joined(PARTS, { unionByName: true, type: 'anti' })).toBe('id,a,b\n,s,r\n');
    const byLater = { unionByName: true, type: 'semi', on: undefined, leftOn: 'b', rightOn: 'id' };
    expect(await joined({ ...PARTS, 'r.csv': 'id\nr\n' }, byLater)).toBe('id,a,b\n,s,r\n');
  });

  test.each([false, true])('a part with no header is refused, if --union-by-name is %s', async (unionByName) => {
    await expect(joined({ 't/0.csv': 'id,a\n1,p\n', 't/1.csv': '1,q\n' }, { unionByName })).rejects.toThrow(
      'it reads "1,q"',
    );
  });

  test("so is another job's header, whose parts have none", async () => {
    const files = {
      't/0/part-0-header': 'id\ta\n',
      't/0/part-1': '1\t2\n',
      't/1/part-0-header': 'a\tid\n',
      't/1/part-1': '2\t1\n',
    };
    await expect(joined(files)).rejects.toThrow('header differs');
  });

  test('a short row is saved as it was read, if its file has the columns of the table', async () => {
    const at = filesAt({ ...R, 't/0.csv': 'id,a\n2\n', 't/1.csv': 'a,id\np,3\n' });
    await join(at('t'), at('r.csv'), { on: 'id', unmatchedLeft: at('u.csv') }).run();
    expect(readFileSync(at('u.csv'), 'utf8')).toBe('id,a\n2\n3,p\n');
  });

  test('two columns of one name may not move', async () => {
    await expect(joined({ 't/0.csv': 'id,a,a\n1,2,3\n', 't/1.csv': 'a,a,id\n2,3,1\n' })).rejects.toThrow(
      'fits more than one',
    );
  });

  test("a bad row has its own file's line and width", async () => {
    const files = { 't/0.csv': 'id,a,b\n1,2,3\n', 't/1.csv': 'b,id\n3,1\nb,id\n3,1,9\n' };
    await expect(joined(files, { unionByName: true })).rejects.toThrow(
      '1.csv:4: the row has 3 cells, but its table has 2',
    );
  });
});
