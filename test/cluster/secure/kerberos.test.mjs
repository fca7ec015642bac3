// It replaces the running cluster, so it is a project of its own, which runs after the others.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { save, sql } from '../../formats/parquet/support.mjs';
import { folderWith, ROOT, run } from '../../support/shell.mjs';
import { byHand, expectSame, place } from '../cluster.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '2\tx\n3\ty\n' };

beforeAll(async () => {
  const started = await run(join(ROOT, 'scripts/cluster'), ['up', '--secure']);
  expect(started.status, started.stderr).toBe(0);
});

describe.concurrent('with Kerberos', () => {
  test.each(['broadcast', 'repartition'])('a user who has a ticket can join by %s', async (strategy) => {
    const site = await place(TABLES);
    const tables = [site.hdfs('l'), site.hdfs('r')];
    const job = await site.onHadoop(
      'join',
      ...tables,
      '--type',
      'full',
      '--strategy',
      strategy,
      '-o',
      site.hdfs('out'),
    );
    const bytes = Buffer.from(await site.cat('out'));
    expectSame({ ...job, bytes }, await site.locally('join', 'l', 'r', '--type', 'full'));
  });

  test('one who has none is told so', async () => {
    const site = await place(TABLES);
    const refused = await site.sh('KRB5CCNAME=no-ticket mrjoin join "$@"', site.hdfs('l'), site.hdfs('r'));
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/cannot authenticate.*kinit/s) });
  });
});

describe.concurrent("with YARN's limits on memory enforced", () => {
  test('a plain streaming job is killed for its virtual memory', async () => {
    const settings = ['mapreduce.map.maxattempts=1', 'mapreduce.job.maps=1'];
    const job = await byHand(await place(TABLES), { inputs: ['l'], mapper: 'sleep 20', reducer: 'NONE', settings });
    expect(job.status).not.toBe(0);
    const { stderr } = await run('docker', ['logs', 'mrjoin-nodemanager']);
    expect(stderr).toMatch(new RegExp(`${job.id.replace('job', 'container')}_.* beyond the 'VIRTUAL' memory limit`));
  });

  const ONE_ATTEMPT = ['map', 'reduce'].flatMap((task) => ['-D', `mapreduce.${task}.maxattempts=1`]);
  /** The held table is nearly the most that a container of 1 GB is given. */
  const WRITE_TABLES = `awk 'BEGIN { for (n = 0; n < 280000; n++) printf "%d\\t%01000d\\n", n, n }' > held &&
    hadoop fs -put held "$PWD/l" && hadoop fs -put held "$PWD/r" && rm held`;

  test('the default job is not, when it holds nearly all that it may, nor is a shuffle', async () => {
    const site = await place({ unused: '' });
    expect((await site.sh(WRITE_TABLES)).status).toBe(0);
    const args = ['join', site.hdfs('l'), site.hdfs('r'), '-o', site.hdfs('out'), '--overwrite', ...ONE_ATTEMPT];
    expect((await site.locally(...args, '--explain')).stdout).toContain('mapreduce.job.reduces=0');
    for (const plan of [[], ['--strategy', 'repartition']]) {
      const job = await site.locally(...args, ...plan);
      expect(job.status, job.stderr).toBe(0);
      expect(job.stderr).toContain('280,000 rows, 280,000 matched');
    }
  });

  // One attempt each is allowed, so a job fails if YARN kills any of its tasks.
  test.sequential('nor are jobs that read zstd and write Parquet, though one with a larger heap is', async () => {
    const local = folderWith();
    const rows = (count) => `SELECT i AS id, lpad(i::VARCHAR, 1000, '0') AS note FROM range(${count}) t(i)`;
    // Each row group has a page of 10 MB.
    await save(rows(280_000), join(local, 'held.parquet'), ', COMPRESSION zstd, ROW_GROUP_SIZE 10240');
    await save(rows(400_000), join(local, 'l.parquet'), ', COMPRESSION zstd, ROW_GROUP_SIZE 10240');
    await sql(`COPY (${rows(400_000)}) TO '${local}/l.csv.zst'`);
    const names = ['held.parquet', 'l.parquet', 'l.csv.zst'];
    const site = await place(Object.fromEntries(names.map((name) => [name, readFileSync(join(local, name))])));
    let jobs = 0;
    const joinTo = (left, strategy, ...options) =>
      site.locally(
        ...['join', site.hdfs(left), site.hdfs('held.parquet'), '--on', 'id', '--type', 'left'],
        ...['-o', site.hdfs(`out-${++jobs}.parquet`), '--strategy', strategy, ...ONE_ATTEMPT, ...options],
      );

    const [tooLarge, ...within] = await Promise.all([
      joinTo('l.parquet', 'broadcast', '-D', 'mapreduce.job.heap.memory-mb.ratio=0.8'),
      joinTo('l.parquet', 'broadcast'),
      joinTo('l.csv.zst', 'repartition'),
      joinTo('l.parquet', 'repartition'),
    ]);
    expect(tooLarge.stderr).toContain('YARN killed a task for using too much virtual memory');
    for (const job of within) {
      expect(job.status, job.stderr).toBe(0);
      expect(job.stderr).toContain('400,000 rows, 280,000 matched');
    }
  });
});
