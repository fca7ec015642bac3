import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { endedError } from '../../../src/runners/hadoop/submit';
import { DIST, folderWith } from '../../support/shell.mjs';
import { hdfs, site } from './site.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '2\tx\n3\ty\n' };
const EARLIER = { 'out/_SUCCESS': '', 'out/part-00000': 'earlier\n' };
const JOIN = ['join', hdfs('l'), hdfs('r'), '-o', hdfs('out'), '--overwrite'];
const SHUFFLE = ['--strategy', 'repartition'];

describe('a job that fails says why, and leaves all as it was', () => {
  test.each([
    ['a bad row', { l: 'a\t1\nb\n' }, ['--left-on', '2', ...SHUFFLE], /hdfs:\/\/\/l:2: the row has 1 cell/],
    ['a repeated key', { r: 'k9\tx\nk9\ty\n' }, ['--validate', 'm:1', ...SHUFFLE], /repeats the key "k9"/],
    ['a damaged part', { 'd/1': '1\n', 'd/2.gz': 'text' }, [hdfs('d'), ...SHUFFLE], /d\/2.gz: the file is damaged/],
    ['an input that changes', {}, ['-D', 'fake.trouble=touch'], /the file changed while it was being read/],
    ['a refusal', {}, ['-D', 'fake.trouble=refuse'], /could not start the job: Application rejected by queue/],
    ['a task that is let fail', {}, ['-D', 'fake.trouble=lose'], /the output of 1 of its tasks is missing/],
    ['a folder that is not ours', { 'd/forbidden/x': '' }, [hdfs('d')], /d\/forbidden: Permission denied: user=me/],
    ['a missing input', {}, [hdfs('absent')], /absent: no such file/],
    ['a glob that fits nothing', {}, [hdfs('absent*')], /absent\*: no file fits/],
  ])('%s', async (_, files, options, cause) => {
    const own = site({ ...TABLES, ...EARLIER, ...files });
    const job = await own.onHadoop(...JOIN, ...options);
    expect(job).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
    expect(job.stderr).not.toMatch(/\n\s+at |WARNING/);
    expect(own.cat('out')).toBe('earlier\n');
    expect(own.leftovers()).toEqual([]);
  });

  test('a setting that would merge records', async () => {
    const settings = ['--reducers', '2', '-D', 'mapreduce.job.output.group.comparator.class=Other'];
    const job = await site(TABLES).onHadoop('self-join', hdfs('l'), '--closure', ...settings);
    expect(job).toMatchObject({ status: 2, stderr: expect.stringContaining('Leave that setting out') });
  });

  test("a task that dies without a word is told by Hadoop's account of it", async () => {
    const own = site({ ...TABLES, node: '#!/bin/sh\ncase $* in *--version) echo v20.18.0;; *) exit 137;; esac' });
    chmodSync(join(own.cwd, 'node'), 0o755);
    const job = await own.mrjoin(...JOIN, '--node', join(own.cwd, 'node'));
    expect(job.stderr).toBe(
      `mrjoin: job_1_0001 ended as FAILED
  Error: subprocess failed with code 137
  Read the tasks' logs with: yarn logs -applicationId application_1_0001\n`,
    );
  });

  test.each([
    "Container [pid=7] is running 5B beyond the 'VIRTUAL' memory limit. Current usage: 1 GB",
    'Container [pid=7] is running beyond virtual memory limits. Current usage: 1 GB',
  ])("YARN's limit is named: %s", (account) => {
    expect(endedError('job_1', 'FAILED', 'NA', account).reason).toContain('too much virtual memory');
  });

  test('a hadoop that cannot start is quoted', async () => {
    const folder = folderWith({ hadoop: '#!/bin/sh\necho "ERROR: JAVA_HOME is not set" >&2; exit 1' });
    chmodSync(join(folder, 'hadoop'), 0o755);
    const own = site(TABLES);
    const job = await own.launch(JOIN, { env: { PATH: [folder, DIST, dirname(process.execPath)].join(delimiter) } })
      .done;
    expect(job).toMatchObject({ status: 1, stderr: expect.stringMatching(/status 1\n +ERROR: JAVA_HOME is not set/) });
    expect(own.leftovers()).toEqual([]);
  });
});

test.each([
  ['mine', [], /already exists/],
  ['mine', ['--overwrite'], /not a job's output/],
  ['in/out', [], /lies inside the input/],
  ['a,b', [], /cannot hold a comma/],
])('the output %s is refused before any job, with %j', async (output, options, cause) => {
  const own = site({ 'in/l': '1\n', r: '1\n', 'mine/notes.txt': 'keep' });
  const job = await own.onHadoop('join', hdfs('in'), hdfs('r'), '-o', `webhdfs://host/${output}`, ...options);
  expect(job).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  expect(own.requests('job')).toEqual([]);
});

test.each(['SIGINT', 'SIGKILL'])('after %s, nothing stays in HDFS', async (signal) => {
  const own = site({ ...TABLES, ...EARLIER });
  const { child, done } = own.launch([...JOIN, '--node', 'node', '-D', 'fake.trouble=stall']);
  await vi.waitUntil(() => own.requests('status').length > 0, { timeout: 60_000 });
  child.kill(signal);
  await done;
  await vi.waitUntil(() => own.requests('end').length > 0, { timeout: 60_000 });
  expect(own.list()).toEqual(['l', 'out', 'r', 'tmp']);
  expect(own.cat('out')).toBe('earlier\n');
});

describe('Node', () => {
  const WITHOUT_NODE = ['-D', 'fake.path=/nowhere'];

  // A copy of such a Node does not find its library.
  test.skipIf(process.config.variables.node_shared)('is sent once, and later jobs use that copy', async () => {
    const own = site(TABLES);
    for (const _ of ['first', 'second']) {
      const job = await own.mrjoin('join', hdfs('l'), hdfs('r'), ...WITHOUT_NODE);
      expect(job.stdout, job.stderr).toBe('2\tb\t2\tx\n');
    }
    expect(own.list('user/me/.mrjoin')).toEqual([expect.stringContaining(`node-${process.version}-`)]);
    expect(own.requests('create').filter(({ path }) => path.endsWith('/node'))).toHaveLength(1);
  });

  test('goes with the job if the home folder cannot take it', async () => {
    const job = await site({ ...TABLES, user: 'a file' }).mrjoin('join', hdfs('l'), hdfs('r'), ...WITHOUT_NODE);
    expect(job.stdout, job.stderr).toBe('2\tb\t2\tx\n');
  });

  test.each([
    ['is missing', undefined, /node: .*(not found|No such file)/],
    ['is too old', 'echo v18.19.0', /node: v18\.19\.0/],
    ['lacks zlib.crc32', 'echo v22.0.0', /node: v22\.0\.0/],
    ['cannot load', 'echo "version GLIBC_2.28 not found" >&2; exit 1', /GLIBC_2\.28 not found/],
  ])('that %s is named as the cause', async (_, script, cause) => {
    const own = site({ ...TABLES, ...(script && { node: `#!/bin/sh\n${script}` }) });
    if (script) chmodSync(join(own.cwd, 'node'), 0o755);
    const job = await own.mrjoin(...JOIN, '--node', join(own.cwd, 'node'));
    expect(job).toMatchObject({ status: 1, stderr: expect.stringMatching(/could not start Node 20.*--node-archive/s) });
    expect(job.stderr).toMatch(cause);
  });

  test('that one worker lacks does not end the job, as the next attempt may find it', async () => {
    const own = site({ ...TABLES, node: '#!/bin/sh\nmkdir "$0.tried" 2> /dev/null && exit 1\nexec node "$@"' });
    chmodSync(join(own.cwd, 'node'), 0o755);
    const job = await own.mrjoin(...JOIN, '--node', join(own.cwd, 'node'), '-D', 'fake.trouble=linger');
    expect(job.status, job.stderr).toBe(0);
    expect(own.list()).toContain('node.tried');
  });

  test('is run with the flag for small WebAssembly', async () => {
    const own = site({ ...TABLES, node: '#!/bin/sh\necho "$*" > "$0.args"\nexec node "$@"' });
    chmodSync(join(own.cwd, 'node'), 0o755);
    const job = await own.mrjoin(...JOIN, '--node', join(own.cwd, 'node'));
    expect(job.status, job.stderr).toBe(0);
    expect(readFileSync(join(own.cwd, 'node.args'), 'utf8')).toBe(
      '--disable-wasm-trap-handler mrjoin-map --job @mrjoin-job\n',
    );
  });
});
