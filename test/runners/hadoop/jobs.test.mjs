// The runner's jobs, with the real mapper and reducer under a fake `hadoop`.
import { deflateSync, gzipSync } from 'node:zlib';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { lines } from '../../support/library.mjs';
import { expectSameJob, hdfs, linesOf, site } from './site.mjs';

const SHUFFLE = ['--strategy', 'repartition', '--reducers', '2'];
const PLANS = [
  ['map-only', []],
  ['shuffled', SHUFFLE],
];
const maps = (count) => ['-D', `mapreduce.job.maps=${count}`];

const TABLES = {
  l: `${lines(50, (n) => `${n % 40}\tl${n}`)}\tnull\n`,
  r: `${lines(3000, (n) => `${20 + (n % 30)}\tr${n}`)}\\N\tnull\n`,
};

describe.each(PLANS)('a %s job', (_, plan) => {
  test.each(['inner', 'left', 'right', 'full', 'semi', 'anti'])('gives the rows and report of %s', async (type) => {
    const own = site(TABLES);
    await expectSameJob(own, ['join', 'l', 'r'], ['--type', type], [...plan, ...maps(2)]);
    const [job] = own.requests('job');
    expect(job.mappers).toBeGreaterThan(1);
    expect(job.args).toContain(`mapreduce.job.reduces=${plan.length === 0 ? 0 : 2}`);
    expect(own.requests('start')).toHaveLength(1);
  });

  test('leaves its result and the unmatched rows in HDFS, with one header each', async () => {
    const own = site({ l: 'id\ta\n1\tx\n2\ty\n', r: 'id\tb\n1\tpp\n3\tqq\n' });
    const outputs = ['-o', hdfs('new/out'), '--unmatched-left', 'lost', '--unmatched-right', hdfs('new/rest')];
    const job = await own.onHadoop('join', hdfs('l'), hdfs('r'), '--on', 'id', '--type', 'left', ...outputs, ...plan);
    expect(job.status, job.stderr).toBe(0);
    expect(own.cat('new/out')).toMatch(/^id\ta\tid_right\tb\n/);
    expect(linesOf(own.cat('new/out'))).toEqual(['', '1\tx\t1\tpp', '2\ty\tNULL\tNULL', 'id\ta\tid_right\tb']);
    expect(own.list('new/out').filter((name) => !name.startsWith('part-'))).toEqual(['_SUCCESS']);
    expect([own.read('lost'), own.cat('new/rest')]).toEqual(['id\ta\n2\ty\n', 'id\tb\n3\tqq\n']);
    expect(own.leftovers()).toEqual([]);
  });

  test.each([
    ['tsv', '1\ta\n2\tb\rc\r\rd\n', '0\tz\n2\t\rx\n', '2\tb\rc\r\rd\t2\t\rx\n'],
    ['csv', '1,a\n2,"b\rc\r\nd"\n', '2,"\rx"\n', '2,"b\rc\r\nd",2,"\rx"\n'],
  ])('neither splits nor loses a lone CR in %s', async (ending, left, right, joined) => {
    const own = site({ [`l.${ending}`]: left, [`r.${ending}`]: right });
    const args = ['join', hdfs(`l.${ending}`), hdfs(`r.${ending}`), '--no-header', ...plan];
    expect((await own.onHadoop(...args)).stdout).toBe(joined);
    await own.onHadoop(...args, '-o', hdfs('out'));
    expect(own.cat('out')).toBe(joined);
  });

  test('reads compressed parts, odd names and one file as both sides where they are', async () => {
    const own = site({
      'l/a,b{1}.gz': gzipSync('1\ta\n'),
      'l/deep/数据 1.deflate': deflateSync('2\tb\n'),
      'l/empty': '',
      'l/_skipped': 'junk',
    });
    const job = await expectSameJob(own, ['join', 'l', 'l'], [], plan);
    expect(linesOf(job.stdout)).toEqual(['', '1\ta\t1\ta', '2\tb\t2\tb']);
    expect(own.requests('create').filter(({ path }) => path.includes('table-'))).toEqual([]);
  });

  test('uploads local files, pipes and text that needs decoding', async () => {
    const own = site({ r: Buffer.from('\ufeff1\tZoë\r\n3\tc\r\n', 'utf16le'), l: '1\ta\n' });
    const args = ['join', '-', hdfs('r'), 'l', '--node', process.execPath, ...plan];
    const job = await own.launch(args, { input: '1\tp\n2\tq\n' }).done;
    expect(job.stdout, job.stderr).toBe('1\tp\t1\tZoë\t1\ta\n');
    expect(own.leftovers()).toEqual([]);
  });

  test('joins tables with no rows', async () => {
    await expectSameJob(site({ l: '', r: '' }), ['join', 'l', 'r'], ['--type', 'full'], plan);
  });

  test('is the same when every task has to be run again', async () => {
    await expectSameJob(site(TABLES), ['join', 'l', 'r'], ['--type', 'full'], [...plan, '-D', 'fake.trouble=crash']);
  });

  test('submits the very arguments that --explain shows', async () => {
    const own = site(TABLES);
    const args = ['join', hdfs('l'), hdfs('r'), '-o', hdfs('out'), '-D', 'a.b=it is', ...plan];
    const shown = (await own.mrjoin(...args, '--explain')).stdout.split('\n').filter((line) => /^[^#]/.test(line));
    expect(own.list()).toEqual(['l', 'r', 'tmp']);
    await own.mrjoin(...args);
    const drawn = own.requests('job')[0].args.map((word) => word.replace(/mrjoin-\w{6,12}\/job/g, 'mrjoin-XXXXXX/job'));
    expect(shown.map((line) => split(line).slice(3))).toEqual([drawn]);
  });
});

test("with many mappers, the driver reads one sum of their match counts and not each one's", async () => {
  const own = site(TABLES);
  await expectSameJob(own, ['join', 'l', 'r'], ['--type', 'full'], maps(10));
  const read = own.requests('read').filter(({ path }) => path.includes('_mrjoin-side'));
  expect(own.requests('job')[0].mappers).toBeGreaterThan(8);
  expect(read.map(({ path }) => path.replace(/.*\//, ''))).toEqual(['_mrjoin-report-reduce-00000']);
});

test.each([
  ['hdfs://', true],
  ['s3a://bucket', false],
])("tasks that read %s put off the JVM's optimizer: %s", async (root, isLate) => {
  const plan = await site(TABLES).onHadoop('join', `${root}/l`, `${root}/r`, '--explain');
  expect(plan.stdout, plan.stderr).toContain('mrjoin.task.java.opts=');
  expect(plan.stdout.includes('Tier4')).toBe(isLate);
});

test('ten thousand small parts share a few tasks, and only one hadoop is started', async () => {
  const part = (n) => [`l/part-${n}-${'x'.repeat(100)}`, `id\tv\n${n}\tl\n`];
  const own = site({ ...Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => part(n))), r: 'id\tw\n9999\tr\n' });
  const job = await own.onHadoop('join', hdfs('l'), hdfs('r'), '--on', 'id');
  expect(job.stdout, job.stderr).toBe('id\tv\tid_right\tw\n9999\tl\t9999\tr\n');
  expect(job.stderr).toContain('10,000 rows, 1 matched');
  expect(own.requests('job')[0].mappers).toBeLessThan(5);
  expect(own.requests('start')).toHaveLength(1);
});

test('a later part in UTF-16 is decoded by its mapper', async () => {
  const own = site({ 'l/1': '1\ta\n1\tb\n', 'l/2': Buffer.from('\ufeff1\tZoë\n', 'utf16le'), r: '1\n' });
  expect((await expectSameJob(own, ['join', 'l', 'r'])).stdout).toContain('Zoë');
});

describe('a self-join', () => {
  const EDGES = { 'e.csv': 'who,boss\n"a,1",B\nb,c\nC,"A,1"\nd,\nd,b\n' };
  const COLUMNS = ['--child', 'who', '--parent', 'boss', '--ignore-case'];

  test.each([[[]], [['--depth', '3']], [['--closure']], [['--closure', '--sorted']]])('chains rounds for %j', (goal) =>
    expectSameJob(
      site(EDGES),
      ['self-join', 'e.csv'],
      [...COLUMNS, ...goal],
      goal.includes('--sorted') ? [] : ['--reducers', '2'],
    ),
  );

  test.each([[[]], [['--closure']]])('leaves only its result in HDFS for %j', async (goal) => {
    const own = site({ e: lines(6, (n) => `${n}\t${n + 1}`) });
    const job = await own.onHadoop('self-join', hdfs('e'), ...goal, '-o', hdfs('out'));
    expect(job.status, job.stderr).toBe(0);
    expect(linesOf(own.cat('out'))).toEqual(linesOf((await own.mrjoin('self-join', 'e', ...goal)).stdout));
    expect(own.leftovers()).toEqual([]);
  });
});
