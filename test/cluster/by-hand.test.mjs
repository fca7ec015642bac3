import { beforeAll, describe, expect, test } from 'vitest';
import { byHand, place, taskLogs } from './cluster.mjs';

const FILES = {
  'user.txt': '1\tlavimer\n2\tliaozhongmin\n3\tliaozemin\n',
  'post.txt': '1\t1\tjava\n1\t2\tc\n2\t3\thadoop\n4\t4\thive\n5\t5\thbase\n5\t6\tpig\n5\t7\tflume\n',
  'family.txt': 'child parent\nTom Jack\nJack Alice\nJack Jesse\n',
  'saved/left/part-0': '\ufeffa\r\nb\rc',
  'saved/right/part-0': 'c\nb\nz\n',
};
const INNER = '1\tlavimer\t1\t1\tjava\n1\tlavimer\t1\t2\tc\n2\tliaozhongmin\t2\t3\thadoop\n';
const LEFT_ONLY = '3\tliaozemin\tNULL\n';
const RIGHT_ONLY = 'NULL\t4\t4\thive\nNULL\t5\t5\thbase\nNULL\t5\t6\tpig\nNULL\t5\t7\tflume\n';
const JOIN = { inputs: ['user.txt', 'post.txt'], mapper: 'mrjoin-map --left user.txt --right post.txt' };

describe.concurrent('hadoop jar, by hand', () => {
  let site;
  beforeAll(async () => {
    site = await place(FILES);
  });

  test('the worked example comes out byte for byte', async () => {
    const job = await byHand(site, { ...JOIN, reducer: 'mrjoin-reduce --type left' });
    expect(job.rows, job.stderr).toBe(INNER + LEFT_ONLY);
  });

  test('-D joinType gives the type, and the summary has the counters', async () => {
    const job = await byHand(site, { ...JOIN, reducer: 'mrjoin-reduce', settings: ['joinType=allOuter'] });
    expect(job.rows, job.stderr).toBe(INNER + LEFT_ONLY + RIGHT_ONLY);
    for (const line of ['left rows=3', 'left matched=2', 'right unmatched=4', 'output rows=8']) {
      expect(job.stderr).toContain(`\t\t${line}\n`);
    }
  });

  test('the self-join gives its two rows, with the file in several splits', async () => {
    const job = await byHand(site, {
      inputs: ['family.txt'],
      mapper: 'mrjoin-map --self-join',
      reducer: 'mrjoin-reduce',
    });
    expect(job.stderr).toContain('number of splits:2');
    expect(job.rows).toBe('Tom\tAlice\nTom\tJesse\n');
  });

  test('folders are sides, any line end is one, and a row of one column gains no tab', async () => {
    const job = await byHand(site, {
      inputs: ['saved/left', 'saved/right'],
      mapper: 'mrjoin-map --left saved/left --right */right',
      reducer: 'mrjoin-reduce --type anti',
      settings: ['stream.reduce.output=keyonlytext', 'mapreduce.job.maps=1'],
    });
    expect(job.rows, job.stderr).toBe('a\n');
  });

  test('two key fields with no partitioner fail the job, and the log names the setting', async () => {
    const settings = ['stream.num.map.output.key.fields=2', 'mapreduce.job.reduces=4', 'mapreduce.map.maxattempts=1'];
    const job = await byHand(site, { ...JOIN, reducer: 'mrjoin-reduce', settings });
    expect(job.status).not.toBe(0);
    expect(await taskLogs(job.id)).toContain('stream.num.map.output.key.fields=2 would send');
  });
});
