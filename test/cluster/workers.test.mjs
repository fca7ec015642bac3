// Two workers, with Hadoop's own settings for speculation. However many attempts a task takes, its rows count once.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { avro } from '../formats/avro/containers.mjs';
import { lines } from '../support/library.mjs';
import { countersOf, exec, expectSame, place } from './cluster.mjs';
import * as cluster from './workers.mjs';

const settings = (...pairs) => pairs.flatMap((pair) => ['-D', pair]);
const TWO_COPIES = settings('dfs.replication=2', 'mapreduce.client.submit.file.replication=2');

/** A third of the sales and half of the items have no partner, and some sales have no key. */
const TABLES = {
  'sales.csv': `item,sale\n${lines(240_000, (n) => `${n % 997 ? n % 30_000 : ''},"sale\n${'s'.repeat(30)}${n}"`)}`,
  'items.csv': `item,title\n${lines(40_000, (n) => `${n + 10_000},title ${n}`)}`,
};
const PLANS = {
  'map-only job': ['--strategy', 'broadcast'],
  shuffle: ['--strategy', 'repartition', '--reducers', '2', '--memory', '1m'],
};
const OUTPUTS = ['rows.csv', 'left.csv', 'right.csv'];

const joinOf = (input, output) => [
  ...['join', input('sales.csv'), input('items.csv'), '--on', 'item', '--type', 'full'],
  ...['-o', '--unmatched-left', '--unmatched-right'].flatMap((option, at) => [option, output(OUTPUTS[at])]),
];

let site;
let local;
let jobs = 0;

beforeAll(async () => {
  const { stdout } = await exec(['yarn', 'node', '-list']);
  expect(stdout, 'Run scripts/cluster up --workers 2.').toContain('Total Nodes:2');
  site = await place(TABLES);
  await exec(['hadoop', 'fs', '-setrep', '-w', '2', site.folder]);
  local = await site.locally(...joinOf(String, String));
});

/** Starts the join with a gate. Its `finish` compares the outputs and the report, and returns the job's history. */
function startJoin(plan, pattern, options = []) {
  const folder = `job-${++jobs}`;
  const args = joinOf(site.hdfs, (name) => site.hdfs(`${folder}/${name}`));
  const job = cluster.startGated(site, pattern, [...args, ...PLANS[plan], '-D', 'mapreduce.job.maps=2', ...options]);
  const finish = async () => {
    const hadoop = await job.done;
    expectSame({ ...hadoop, stderr: hadoop.stderr.replaceAll(`/${folder}/`, '/') }, local);
    const compared = await site.sh(
      `hadoop fs -get "$PWD/$0" && find "$0" -name '_*' ! -name _SUCCESS &&
      for name in "$@"; do cmp <(cat "$0/$name"/part-* | sort) <(sort "$name") || exit; done`.replaceAll('$0', folder),
      ...OUTPUTS,
    );
    expect(compared, compared.stderr).toMatchObject({ status: 0, stdout: '' });
    return cluster.historyOf(job.name);
  };
  return { ...job, finish };
}

describe.concurrent('the rows, the counts and the unmatched files are right', () => {
  // The first attempt never gets past the gate, so only a speculative one can finish the task.
  test.each([
    ['map-only job', 'm_000000'],
    ['shuffle', 'r_000000'],
  ])('when a speculative attempt overtakes the first in a %s', async (plan, task) => {
    const job = startJoin(plan, `*_${task}_0`);
    const { attempts } = await job.finish();
    expect(attempts[`${task}_0`]).toMatchObject({ state: 'KILLED', diagnostics: expect.stringMatching(/Speculation/) });
    expect(attempts[`${task}_1`].state).toBe('SUCCEEDED');
  });

  test.each([
    ['map-only job', '*_m_*'],
    ['shuffle', '*_r_*'],
  ])('when one task of a %s is killed in mid-run, and another fails', async (plan, pattern) => {
    const job = startJoin(plan, pattern);
    const [killed, failed] = await job.untilWaiting(2);
    await exec(['mapred', 'job', '-kill-task', killed.id]);
    await exec(['mapred', 'job', '-fail-task', failed.id]);
    await job.open();
    const { attempts } = await job.finish();
    expect([attempts[killed.name].state, attempts[failed.name].state]).toEqual(['KILLED', 'FAILED']);
  });

  test.each([
    ['map-only job', '*_m_000000_*'],
    ['shuffle', '*_r_000000_*'],
  ])('when the app master of a %s is lost', async (plan, pattern) => {
    const job = startJoin(plan, pattern);
    await job.untilWaiting(1);
    const { appMaster } = await cluster.jobNamed(job.name);
    await exec(['yarn', 'container', '-signal', appMaster.container, 'FORCEFUL_SHUTDOWN']);
    await cluster.eventually(async () => {
      expect((await cluster.jobNamed(job.name)).appMaster.container).not.toBe(appMaster.container);
    });
    await job.open();
    expect((await job.finish()).appMasters).toBe(2);
  });
});

test('they are right too when a worker is lost, with its blocks and a reducer in mid-run', async () => {
  await cluster.untilIdle();
  // Each worker has room for just one reducer. The other settings shorten the waits for a host that is gone.
  const options = settings(
    ...['mapreduce.reduce.memory.mb=3072', 'mapreduce.map.memory.mb=512'],
    ...['yarn.client.nodemanager-connect.max-wait-ms=1000', 'yarn.client.nodemanager-connect.retry-interval-ms=500'],
    ...['ipc.client.connect.timeout=5000', 'ipc.client.connect.max.retries.on.timeouts=1'],
    ...['dfs.client.socket-timeout=15000', 'mapreduce.reduce.shuffle.connect.timeout=5000'],
  );
  const job = startJoin('shuffle', '*_r_*', [...TWO_COPIES, ...options]);
  const waiting = await job.untilWaiting(2);
  const { appMaster } = await cluster.jobNamed(job.name);
  const lost = waiting.find(({ worker }) => worker !== appMaster.worker);
  onTestFinished(() => cluster.restoreWorker(lost.worker));
  await cluster.loseWorker(lost.worker);
  await job.open([appMaster.worker]);

  const attempts = Object.entries((await job.finish()).attempts);
  const kept = attempts.filter(([name, { state }]) => name.startsWith('r') && state === 'SUCCEEDED');
  expect(kept.map(([, { worker }]) => worker)).toEqual([appMaster.worker, appMaster.worker]);
});

test('each split of a file goes to the worker that holds its block', async () => {
  // HDFS keeps a block on the worker that writes it. Each half of the file is a block of 1 MB.
  const half = (key) => lines(1 << 14, (n) => `${key}\t${String(n).padStart(61, '0')}`);
  const own = await place({ r: 'a\tx\n' });
  const write = `hadoop fs -D dfs.blocksize=1m -appendToFile - ${own.folder}/l`;
  await cluster.untilIdle();
  await cluster.onWorker('worker-2', write, half('a'));
  await cluster.onWorker('worker-1', write, half('b'));

  // Each worker has room for just one mapper, so that neither takes the other's split for want of work.
  const name = `local-${own.folder.slice(-8)}`;
  const job = await own.onHadoop(
    ...['join', own.hdfs('l'), own.hdfs('r'), '-o', own.hdfs('out')],
    ...settings('mapreduce.job.maps=2', 'mapreduce.map.memory.mb=3072', `mapreduce.job.name=${name}`),
  );
  expect(job.status, job.stderr).toBe(0);
  const { attempts } = await cluster.historyOf(name);
  const { stdout: sizes } = await own.sh('hadoop fs -stat %b "$PWD/out/part-0000[01]"');
  // Only the first half has partners, so the part with rows shows which task read it.
  const holders = sizes.match(/\d+/g).map((size) => (size > 1000 ? 'worker-2' : 'worker-1'));
  expect([attempts.m_000000_0.worker, attempts.m_000001_0.worker]).toEqual(holders);
  const counters = await countersOf((await cluster.jobNamed(name)).id);
  expect(counters['Data-local map tasks']).toBeGreaterThanOrEqual(2);
});

test('Avro is split among the workers, and joined to JSON Lines with a filter and a computed column', async () => {
  const sales = Array.from({ length: 20_000 }, (_, n) => ({ item: n % 70, amount: n }));
  const own = await place({
    'sales.avro': avro({ item: 'long', amount: 'long' }, sales),
    'items.jsonl': lines(50, (n) => JSON.stringify({ item: n, price: n + 1 })),
  });
  const job = (at) => [
    ...['join', at('sales.avro'), at('items.jsonl'), '--on', 'item', '--type', 'left', '--output-format', 'csv'],
    ...['--where', 'amount % 3 = 0', '--select', 'left.item, amount * price as total'],
  ];
  expectSame(await own.onHadoop(...job(own.hdfs), '-D', 'mapreduce.job.maps=3'), await own.locally(...job(String)));
});
