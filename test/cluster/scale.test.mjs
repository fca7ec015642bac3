// The work that tasks take over from the driver when a table is large, on real HDFS and YARN.
import { describe, expect, test } from 'vitest';
import { AS_IF_LARGE, FILES, MOVED_WORK, splitsOf, TUNING, wordsOf } from '../runners/hadoop/moved-work.mjs';
import { expectSame, FOR_DRIVER, place } from './cluster.mjs';

describe.concurrent('on YARN', () => {
  test.each(MOVED_WORK)('%s', async (_, line, onHadoop) => {
    const site = await place(FILES);
    const words = [...wordsOf(line, site.hdfs), ...onHadoop, ...AS_IF_LARGE, ...FOR_DRIVER];
    const hadoop = await site.sh(`MRJOIN_TUNING='${TUNING}' mrjoin "$@"`, ...words);
    expectSame(hadoop, await site.locally(...wordsOf(line, String)));
  });

  test("reducers add up the mappers' reports, and tasks write the unmatched rows", async () => {
    const site = await place(FILES);
    const line = 'payments.csv names.csv --on id';
    const options = ['--strategy', 'repartition', '--reducers', '2', ...splitsOf(280), '--unmatched-left'];
    expectSame(
      await site.onHadoop(...wordsOf(line, site.hdfs), ...options, site.hdfs('left.csv')),
      await site.locally(...wordsOf(line, String), '--unmatched-left', 'left.csv'),
    );
    const rows = (text) => text.split('\n').sort();
    expect(rows(await site.cat('left.csv'))).toEqual(rows((await site.sh('cat left.csv')).stdout));
    expect(await site.list('left.csv')).toEqual([
      '_SUCCESS',
      'part-0-header',
      'part-reduce-00000',
      'part-reduce-00001',
    ]);
    expect((await site.sh('hadoop fs -stat %a "$1"', site.hdfs('left.csv'))).stdout).toBe('755\n');
  });
});
