// A job finds the columns of a large table of JSON Lines, on real HDFS and YARN.
import { describe, expect, test } from 'vitest';
import { asIfLarge, FILES } from '../runners/hadoop/json-keys.mjs';
import { expectSame, place } from './cluster.mjs';

describe.concurrent('on YARN', () => {
  const onHadoop = (site, table) =>
    site.onHadoop('join', site.hdfs(table), site.hdfs('names.csv'), '--on', 'id', ...asIfLarge());

  test('the keys of all splits are columns, in order of first appearance', async () => {
    const site = await place(FILES);
    expectSame(await onHadoop(site, 'events'), await site.locally('join', 'events', 'names.csv', '--on', 'id'));
  });

  test('a bad line is named by its number in the file', async () => {
    const { status, stderr } = await onHadoop(await place(FILES), 'bad.jsonl');
    expect([status, stderr]).toEqual([1, expect.stringContaining('bad.jsonl:181: this is not JSON')]);
  });
});
