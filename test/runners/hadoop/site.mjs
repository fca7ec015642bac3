import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { DIST, folderWith, ROOT, start } from '../../support/shell.mjs';

const FAKE = join(ROOT, 'test/runners/hadoop/fake');

const SITE_XML =
  '<configuration><property><name>mapreduce.framework.name</name><value>yarn</value></property></configuration>';

/** A client machine with the fake `hadoop`. These files are in its "HDFS", whose folder is also the working one. */
export function site(files) {
  const inHdfs = Object.entries({ 'tmp/.keep': '', ...files }).map(([path, content]) => [`hdfs/${path}`, content]);
  const top = folderWith({ ...Object.fromEntries(inHdfs), 'conf/mapred-site.xml': SITE_XML, 'temp/.keep': '' });
  const cwd = join(top, 'hdfs');
  const env = {
    PATH: [FAKE, DIST, dirname(process.execPath), process.env.PATH].join(delimiter),
    FAKE_HDFS: cwd,
    HADOOP_CONF_DIR: join(top, 'conf'),
    HADOOP_STREAMING_JAR: join(FAKE, 'hadoop'),
    TMPDIR: join(top, 'temp'),
  };
  const launch = (args, options) => start('mrjoin', args, { cwd, ...options, env: { ...env, ...options?.env } });
  const list = (path = '') => readdirSync(join(cwd, path)).sort();
  const log = () =>
    existsSync(`${cwd}.log`) ? readFileSync(`${cwd}.log`, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [];
  return {
    cwd,
    launch,
    list,
    mrjoin: (...args) => launch(args).done,
    /** Sending Node takes a second, so most tests name it. */
    onHadoop: (...args) => launch([...args, '--runner', 'hadoop', '--node', process.execPath]).done,
    read: (path) => readFileSync(join(cwd, path), 'latin1'),
    cat: (path) =>
      list(path)
        .filter((name) => name.startsWith('part-'))
        .map((name) => readFileSync(join(cwd, path, name), 'latin1'))
        .join(''),
    requests: (verb) => log().filter((entry) => entry.verb === verb),
    /** Temporary files, in "HDFS" or on the client. */
    leftovers: () => readdirSync(top, { recursive: true }).filter((path) => /(^|\/)_?mrjoin-/.test(path)),
  };
}

export const hdfs = (path) => `hdfs:///${path}`;

export const linesOf = (text) => text.split('\n').sort();

/** Runs a job on both runners, with its tables in "HDFS" for the one, and compares rows and reports. */
export async function expectSameJob(own, [command, ...tables], options = [], hadoopOptions = []) {
  const [hadoop, local] = await Promise.all([
    own.onHadoop(command, ...tables.map(hdfs), ...options, ...hadoopOptions),
    own.mrjoin(command, ...tables, ...options),
  ]);
  expect(local.status, local.stderr).toBe(0);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(linesOf(hadoop.bytes.toString('latin1'))).toEqual(linesOf(local.bytes.toString('latin1')));
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(own.leftovers()).toEqual([]);
  return hadoop;
}
