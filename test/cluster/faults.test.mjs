import { describe, expect, test } from 'vitest';
import { awaitJob, place, QUICK } from './cluster.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '2\tx\n3\ty\n' };

/** Stands in for node on the workers, so that a test can catch a task in mid-run. The first attempt never ends. */
const STALLING_NODE = `#!/bin/sh
case $mapreduce_task_attempt_id:$* in
  *_r_000000_0:*--job*) { head -c 4000000; sleep 120; } | node "$@" ;;
  *) exec node "$@" ;;
esac
`;
const packStallingNode = 'mkdir -p stalling/bin && install stall stalling/bin/node && tar -czf "my node.tgz" stalling';

describe.concurrent('faults on YARN', () => {
  test('bad input fails the job with its file and cause, and an existing output stays', async () => {
    const site = await place({ l: 'a\t1\nb\n', r: '1\tx\n', 'out/_SUCCESS': '', 'out/part-00000': 'earlier\n' });
    const args = ['join', site.hdfs('l'), site.hdfs('r'), '--left-on', '2', '-o', site.hdfs('out'), '--overwrite'];
    const job = await site.onHadoop(...args, '--strategy', 'repartition');
    expect(job.status).toBe(1);
    expect(job.stderr).toMatch(/^mrjoin: hdfs:\S+\/l:2: the row has 1 cell, so it has no key column 2/);
    expect(job.stderr).not.toMatch(/subprocess failed|\n\s+at /);
    expect(await site.cat('out')).toBe('earlier\n');
    expect(await site.list()).toEqual(['l', 'out', 'r']);

    const mended = await site.onHadoop(...args.with(1, site.hdfs('r')).with(4, '1'));
    expect(mended.status, mended.stderr).toBe(0);
    expect(await site.cat('out')).toBe('1\tx\t1\tx\n');
    expect(await site.list()).toEqual(['l', 'out', 'r']);
  });

  test('outputs and inputs that are wrong are refused before any job', async () => {
    const site = await place({ 'in/l': '1\n', r: '1\n', 'mine/notes.txt': 'keep' });
    const refusal = async (left, ...args) => {
      const { status, stderr } = await site.onHadoop('join', site.hdfs(left), site.hdfs('r'), ...args);
      return `${status} ${stderr}`;
    };
    expect(await refusal('in', '-o', 'hdfs:///user/out')).toMatch(/^1 .*Permission denied: user=analyst/);
    expect(await refusal('in', '-o', 'nosuch://host/out')).toMatch(/^1 .*No FileSystem for scheme/);
    expect(await refusal('in', '-o', site.hdfs('mine'), '--overwrite')).toMatch(/^2 .*not a job's output/);
    expect(await refusal('absent')).toMatch(/^1 .*absent: no such file/);
  });

  test('a task that cannot start says why, even with one attempt', async () => {
    const site = await place(TABLES);
    const settings = ['--node', '/no/node', '-D', 'mapreduce.map.maxattempts=1'];
    const job = await site.onHadoop('join', site.hdfs('l'), site.hdfs('r'), ...settings);
    expect(job.status).toBe(1);
    expect(job.stderr).toMatch(/could not start Node 20.* worker-\d.*\/no\/node: not found.*--node-archive/s);
  });

  test.each([
    ['INT', 130],
    ['KILL', 137],
  ])('SIG%s kills the job and leaves nothing in HDFS, whatever the log level', async (signal, status) => {
    const site = await place({ ...TABLES, stall: STALLING_NODE });
    const name = `interrupted-${site.folder.slice(-8)}`;
    const job = await site.sh(
      `${packStallingNode} && mkdir temp && cp -R "$HADOOP_CONF_DIR" conf
      echo HADOOP_ROOT_LOGGER=WARN,console > conf/hadoop-env.sh
      set -m
      HADOOP_CONF_DIR=conf mrjoin join "$@" --strategy repartition --node-archive "my node.tgz" --temp-dir temp -D mapreduce.job.name=${name} &
      ${awaitJob(name)}
      client=$(pgrep -P $!)
      kill -${signal} -- -$!
      wait $!
      echo "status $?"
      if [ ${signal} = INT ]; then ls -A temp; else tail --pid "$client" -f /dev/null; fi
      yarn application -status "\${job/job/application}" 2> /dev/null | grep -o 'Final-State : .*'`,
      'l',
      site.hdfs('r'),
      '-o',
      site.hdfs('out'),
      ...QUICK,
    );
    expect(job.stdout, job.stderr).toBe(`status ${status}\nFinal-State : KILLED\n`);
    expect(await site.list()).toEqual(['l', 'r', 'stall']);
  });
});
