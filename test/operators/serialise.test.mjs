import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createHeap } from '../../src/kernel/heap';
import { SHARDS } from '../../src/kernel/records';
import { Arena } from '../../src/operators/hash/arena';
import { HashTables, noPages } from '../../src/operators/hash/build-table';
import {
  addMatchCounts,
  countMatch,
  MATCH_COUNT_BYTES,
  matchCountsIn,
  matchesOf,
} from '../../src/operators/hash/match-counts';
import { packArena, packMatchCounts, unpackMatchCounts } from '../../src/operators/hash/serialise';
import { scannerOf } from '../../src/operators/table-scanner';
import { Tally } from '../../src/rules/tally';
import { folderWith } from '../support/shell.mjs';
import { map } from '../tasks/in-process.mjs';
import { joinSpec } from '../tasks/jobs.mjs';

function buildSideOf(job, text) {
  const heap = createHeap(1 << 16, 0);
  const hashTables = new HashTables(new Arena(heap), -1);
  const pages = noPages();
  for (const rows of scannerOf(job, 1, new Tally(job)).scan({ bytes: Buffer.from(text) }))
    hashTables.appendPage(rows, pages);
  const built = hashTables.layOut(pages);
  hashTables.fillShards(built, 0, SHARDS);
  return { heap, tables: [null, built] };
}

test('a mapper joins its rows to a table that was shipped to it', async () => {
  const { job } = joinSpec('left');
  const buildFile = join(folderWith(), 'build');
  writeFileSync(buildFile, Buffer.concat(packArena(buildSideOf(job, '1\tx\n2\ty\n1\tz\n\tnull\n'))));
  const { channels } = await map({ job, buildFile }, 0, '3\ta\n1\tb\n\tc\n');
  expect(channels[0]).toBe('3\ta\tNULL\n1\tb\t1\tx\n1\tb\t1\tz\n\tc\tNULL\n');
});

test.each([[[]], [[0, 1, 255, 256, 70_000]]])('the match counts %j come back from their text, and add up', (given) => {
  const counts = matchCountsIn(new ArrayBuffer(MATCH_COUNT_BYTES * given.length), 0, given.length);
  for (const [id, count] of given.entries()) for (let n = 0; n < count; n++) countMatch(counts, id);
  addMatchCounts(counts, unpackMatchCounts(packMatchCounts([counts]))[0]);
  expect(given.map((_, id) => matchesOf([counts], id))).toEqual(given.map((count) => 2 * count));
});
