import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hdfs, site } from '../runners/hadoop/site.mjs';
import { AS_IF_LARGE, bytesOf, filesAt, JoinError, join, library, lines, rowsOf, tune } from '../support/library.mjs';
import { bash } from '../support/shell.mjs';

/** One of the three left rows that have a key finds a partner. */
const FILES = { 'l.csv': 'id,n\n1,a\n2,b\n2,c\n,d\n', 'r.csv': 'id\n1\n' };

const sh = (at, line) => bash(`mrjoin join l.csv r.csv --on id ${line}`, { cwd: at() });

test('too few matches fail a build, and leave the report and the unmatched rows but no result', async () => {
  const at = filesAt(FILES);
  const { status, stderr } = await sh(at, '--min-match 50% -o out.csv --unmatched-left lost.csv --report report.json');
  expect([status, readdirSync(at()).sort()]).toEqual([3, ['l.csv', 'lost.csv', 'r.csv', 'report.json']]);
  expect(stderr).toMatch(/^joined on .*\nleft \(l.csv\): 4 rows/);
  expect(stderr).toContain(
    'mrjoin: 1 of 3 left rows with a key found a partner (33.3%), and --min-match asks for 50%\n',
  );
  expect(readFileSync(at('lost.csv'), 'utf8')).toBe('id,n\n2,b\n2,c\n,d\n');
  expect(JSON.parse(readFileSync(at('report.json'))).minMatch).toEqual({ share: '50%', rowsWithKey: 3, met: false });
});

test('an earlier result stays as it was, even under --overwrite', async () => {
  const at = filesAt({ ...FILES, 'out.csv': 'earlier\n' });
  expect((await sh(at, '--min-match 50% -o out.csv --overwrite -q')).status).toBe(3);
  expect(readFileSync(at('out.csv'), 'utf8')).toBe('earlier\n');
});

test('standard output gets nothing, not even a header, unless the share is met', async () => {
  const at = filesAt(FILES);
  expect(await sh(at, '--min-match 34% -q')).toMatchObject({ status: 3, stdout: '' });
  expect(await sh(at, '--min-match 33% -q')).toMatchObject({ status: 0, stdout: 'id,n,id_right\n1,a,1\n', stderr: '' });
});

test('a long result that was held back reaches its stream whole', async () => {
  const at = filesAt({ l: lines(40_000, (n) => `${n % 100}\t${'x'.repeat(n % 30)}`), r: lines(99, (n) => `${n}\ty`) });
  const resultOf = (options) => bytesOf((output) => join(at('l'), at('r'), { header: false, output, ...options }));
  expect((await resultOf({ minMatch: '99%' })).equals(await resultOf({}))).toBe(true);
});

test.each([
  ['33.3333%', true],
  ['33.3334%', false],
  ['0%', true],
  ['.5 %', true],
  ['100%', false],
])('a third is compared exactly with %s', async (minMatch, met) => {
  const at = filesAt(FILES);
  const job = join(at('l.csv'), at('r.csv'), { on: 'id', minMatch });
  expect((await job.run().catch(({ report }) => report)).minMatch.met).toBe(met);
});

test('a share that falls just short is not rounded up to the one that was asked for', async () => {
  const at = filesAt({ l: lines(2500, (n) => `${n < 26 ? 'x' : 'a'}\t1`), r: 'a\t1\n' });
  await expect(join(at('l'), at('r'), { header: false, minMatch: '99%' }).run()).rejects.toThrow('(98.9%)');
});

test.each([
  ['0.99', 'has no percent sign\n  Write 99% or 0.99%.'],
  ['1', 'has no percent sign\n  Write 100% or 1%.'],
  ['99', 'has no percent sign\n  Write 99%.'],
  ...['101%', '-1%', '%', '', 'most', '9e1%', '99,5%'].map((text) => [text, 'is not a percentage of the rows']),
])('%j is refused before anything is read', async (minMatch, message) => {
  const refusal = { code: 'USAGE', message: expect.stringContaining(message) };
  await expect(join('none.csv', 'other.csv', { on: 'id', minMatch }).run()).rejects.toMatchObject(refusal);
});

test.each(['id,n\n', 'id,n\n,a\n'])('the share is met if no left row has a key, as in %j', async (left) => {
  const { status, stderr } = await sh(filesAt({ ...FILES, 'l.csv': left }), '--min-match 100%');
  expect([status, stderr]).toEqual([0, expect.stringContaining('--min-match 100% is met: no left row has a key\n')]);
});

test('the library rejects with an error of its own, which has the report and names the option', async () => {
  const at = filesAt(FILES);
  const job = () => library.join(at('l.csv'), at('r.csv'), { on: 'id', minMatch: '50%' });
  for (const outcome of [() => job().run(), () => job().toArray(), () => rowsOf(job())]) {
    const error = await outcome().catch((thrown) => thrown);
    expect([error instanceof JoinError, error instanceof library.TooFewMatchesError]).toEqual([true, true]);
    expect(error).toMatchObject({
      code: 'TOO_FEW_MATCHES',
      report: { left: { matched: 1 }, minMatch: { met: false } },
    });
    expect(error.message).toContain('`minMatch` asks for 50%');
  }
});

test.each(['broadcast', 'partition'])('in a chain, each step has its own share, under %s', async (strategy) => {
  tune(AS_IF_LARGE);
  const at = filesAt({ ...FILES, 'n.csv': 'n\na\nb\nc\n' });
  const chain = (first, second) => {
    const steps = [
      { table: at('n.csv'), on: 'n', minMatch: first },
      { table: at('r.csv'), on: 'id', minMatch: second },
    ];
    return join(at('l.csv'), { with: steps, strategy, threads: 1 }).run();
  };
  expect((await chain('75%', undefined)).steps.map(({ minMatch }) => minMatch?.met)).toEqual([true, undefined]);
  await expect(chain('75%', '50%')).rejects.toThrow('in step 2, 1 of 3 left rows');
});

test('on Hadoop, the folder of the result is not made, and nothing is left behind', async () => {
  const own = site(FILES);
  const outputs = ['-o', hdfs('out'), '--unmatched-left', hdfs('lost')];
  const { status, stderr } = await own.onHadoop(
    'join',
    hdfs('l.csv'),
    hdfs('r.csv'),
    '--on',
    'id',
    '--min-match',
    '50%',
    ...outputs,
  );
  expect(status, stderr).toBe(3);
  expect([own.list(), own.leftovers()]).toEqual([['l.csv', 'lost', 'r.csv', 'tmp'], []]);
  expect(own.cat('lost')).toBe('id,n\n2,b\n2,c\n,d\n');
});
