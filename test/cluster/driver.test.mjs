import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { counters, expectSame, FOR_DRIVER, place } from './cluster.mjs';

const rows = (count, row) => Array.from({ length: count }, (_, index) => `${row(index)}\n`).join('');
const SHUFFLE = ['--strategy', 'repartition'];

/** Runs one join on both runners, with the tables in HDFS for the one. */
async function expectSameJoin(site, tables, options, hadoopOptions = []) {
  const hadoop = await site.onHadoop('join', ...tables.map(site.hdfs), ...options, ...hadoopOptions);
  expectSame(hadoop, await site.locally('join', ...tables, ...options));
  return hadoop;
}

describe.concurrent('--runner hadoop', () => {
  test('a header is written once, also when reducers get no rows, and the folder reads back as a table', async () => {
    const site = await place({ 'l.tsv': 'id\tname\n1\tann\n', 'r.tsv': 'id\tcity\n1\tOslo\nid\tNowhere\n' });
    const job = await site.onHadoop(
      'join',
      site.hdfs('l.tsv'),
      site.hdfs('r.tsv'),
      '--on',
      'id',
      '-o',
      site.hdfs('new/结果 1'),
      ...SHUFFLE,
      '--reducers',
      '4',
    );
    expect(job.status, job.stderr).toBe(0);
    expect(await site.cat('new/结果 1')).toBe('id\tname\tid_right\tcity\n1\tann\t1\tOslo\n');
    expect(await site.list('new')).toEqual(['结果 1']);
    expect(await site.list('new/结果 1')).toEqual([
      '_SUCCESS',
      'part-0-header',
      'part-00000',
      'part-00001',
      'part-00002',
      'part-00003',
    ]);
    const back = await site.locally(
      'join',
      site.hdfs('new/结果 1'),
      'l.tsv',
      '--on',
      'id',
      '--type',
      'semi',
      '--runner',
      'local',
    );
    expect(back.stdout, back.stderr).toBe('id\tname\tid_right\tcity\n1\tann\t1\tOslo\n');
  });

  test('one CSV file is split, even where a split would start inside a quoted cell', async () => {
    const cell = `"${rows(200_000, () => '2,not a row')}"`;
    const site = await place({
      'l.csv': `Sales\nid,v\n1,${cell}\n${rows(30_000, (n) => `${n % 5},"a\nb${n}"`)}`,
      'r.csv': 'id,w\n1,x\n9,y\n',
    });
    const name = `splits-${site.folder.slice(-8)}`;
    const splitting = ['-D', 'mapreduce.job.maps=3', '-D', `mapreduce.job.name=${name}`];
    await expectSameJoin(site, ['l.csv', 'r.csv'], ['--on', 'id', '--type', 'full'], splitting);
    expect((await counters(name)).maps).toBeGreaterThan(1);
  });

  test('folders, .gz, hidden files and CSV with line breaks in cells, into HDFS as CSV', async () => {
    const site = await place({
      'l/part-0.csv': '\ufeffid;note\r\n1;"two\r\nlines\tand ""quotes"""\r\n2;"a\rb"',
      'l/deep/part-1.csv.gz': gzipSync('id;note\n3;"x\n\n4;y"\n'),
      'l/empty.csv': '',
      'l/_skipped': 'junk',
      'r.tsv': 'id\tv\n1\tp"\n2\ta;\rb\n5\t\x10\n',
    });
    const options = ['--on', 'id', '--type', 'full'];
    const job = await site.onHadoop(
      'join',
      site.hdfs('l'),
      site.hdfs('r.tsv'),
      ...options,
      ...SHUFFLE,
      '--sorted',
      '-o',
      site.hdfs('out'),
    );
    expect(job.status, job.stderr).toBe(0);
    const local = await site.locally('join', 'l', 'r.tsv', ...options, '--sorted');
    expect(local.stdout).toContain('"two\r\nlines\tand ""quotes"""');
    expect(await site.cat('out')).toBe(local.stdout);
  });

  test("one file is both sides, and the user's text survives", async () => {
    const name = `编号 'a' "b" $HOME \${x}`;
    const site = await place({ '数据 1.tsv': `${name}\tboss, "the"\n1\t无 $x,y\n2\t1\n3\t2\n无 $x,y\t9\n` });
    const options = ['--left-on', '2', '--right-on', name, '--type', 'full', '--null', '无 $x,y'];
    const job = await expectSameJoin(site, ['数据 1.tsv', '数据 1.tsv'], options, [...SHUFFLE, '--reducers', '2']);
    expect(job.stdout).toContain('1\t无 $x,y\t无 $x,y\t无 $x,y\n');
  });

  test('files that Hadoop itself would skip, misname or not decode are read', async () => {
    const site = await place({
      _a: '1\ta\n2\tb\n',
      'b,c': Buffer.from('\ufeff1\tZoë\r\n3\tc\r\n', 'utf16le'),
      empty: '',
    });
    await expectSameJoin(site, ['_a', 'b,c', 'empty'], ['--type', 'full', '--coalesce'], SHUFFLE);
  });

  test('a map-only join of many tasks writes held rows once, and saves the unmatched ones', async () => {
    const site = await place({
      l: `${rows(50, (n) => `${n % 40}\tl${n}`)}\tnull\n`,
      r: `${rows(3000, (n) => `${20 + (n % 30)}\tr\r${n}`).replace('\r', '')}\\N\tnull\n`,
    });
    const saving = (runner) => [
      '--type',
      'full',
      '--unmatched-left',
      `${runner}-l`,
      '--unmatched-right',
      `${runner}-r`,
    ];
    const output = ['-o', site.hdfs('out'), '-D', 'mapreduce.job.maps=9'];
    const hadoop = await site.onHadoop('join', site.hdfs('l'), site.hdfs('r'), ...saving('hadoop'), ...output);
    const bytes = Buffer.from(await site.cat('out'));
    expectSame({ ...hadoop, bytes }, await site.locally('join', 'l', 'r', ...saving('local')));
    const saved = await site.sh(
      'for side in l r; do diff <(sort hadoop-$side) <(sort local-$side) && wc -l < hadoop-$side; done',
    );
    expect(saved.stdout).toBe('31\n1001\n');
    expect(await site.list('out')).toEqual([
      '_SUCCESS',
      ...[...'012345678z'].map((end) => expect.stringMatching(`^part-0*${end}$`)),
    ]);
  });

  test('a Bloom filter and --select shrink the shuffle, and a hot key is spread', async () => {
    const site = await place({
      l: rows(3000, (n) => `${n}\tuser ${n}\t${'x'.repeat(40)}`),
      r: rows(200_000, (n) => `${n % 3 === 0 ? 7 : n}\tpost ${n}\t${'y'.repeat(40)}`),
    });
    const options = ['--type', 'left', '--select', 'left.2,right.2'];
    const name = `shortcuts-${site.folder.slice(-8)}`;
    const job = await site.onHadoop(
      'join',
      site.hdfs('l'),
      site.hdfs('r'),
      ...options,
      ...SHUFFLE,
      '--reducers',
      '3',
      '-o',
      site.hdfs('out'),
      '-D',
      `mapreduce.job.name=${name}`,
    );
    expectSame({ ...job, bytes: Buffer.from(await site.cat('out')) }, await site.locally('join', 'l', 'r', ...options));
    // Without the filter it would be over 4 MB, and without --select as well, 12.
    const shuffled = (await counters(name))['Map output bytes'];
    expect(shuffled).toBeGreaterThan(500_000);
    expect(shuffled).toBeLessThan(2_500_000);
    const withHotKey = await site.sh(
      'for part in 0 1 2; do hadoop fs -cat "$1/part-0000$part" | grep -c "^user 7\t"; done',
      site.hdfs('out'),
    );
    expect(withHotKey.stdout.split('\n').filter((count) => Number(count) > 5000).length).toBeGreaterThan(1);
  });

  test('the commands of --explain run nothing, and standard input is a table', async () => {
    const site = await place({ r: '1\tx\n2\ty\n' });
    const plan = await site.onHadoop(
      'join',
      site.hdfs('r'),
      site.hdfs('r'),
      ...SHUFFLE,
      '-o',
      site.hdfs('out'),
      '--explain',
    );
    expect(plan.stdout).toMatch(/^\S*hadoop jar \S*hadoop-streaming\S*\.jar .* -partitioner \S+BinaryPartitioner/m);
    expect(await site.list()).toEqual(['r']);
    const job = await site.sh('printf "2\\tb\\n3\\tc\\n" | mrjoin join - "$@"', site.hdfs('r'), '-q', ...FOR_DRIVER);
    expect(job.stdout, job.stderr).toBe('2\tb\t2\ty\n');
  });
});
