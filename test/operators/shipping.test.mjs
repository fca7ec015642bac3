import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RowScanner } from '../../src/formats/delimited/row-scanner';
import { HeldTables } from '../../src/operators/hash/build-table';
import { addHits, countHits, hitsOf, noHits } from '../../src/operators/hash/match-counts';
import { packHeld, packHits, unpackHits } from '../../src/operators/hash/serialise';
import { folderWith } from '../support/shell.mjs';
import { map } from '../tasks/in-process.mjs';
import { joinSpec } from '../tasks/jobs.mjs';

test('a mapper joins its rows to a table that was shipped to it', async () => {
  const { job } = joinSpec('left');
  const held = HeldTables.create(job, 0, { bytes: 1 << 16, bytesPerKey: 0 }, 0);
  held.add(1, new RowScanner(job.tables[1], job).scan({ bytes: Buffer.from('1\tx\n2\ty\n1\tz\n\tnull\n') }));
  const heldFile = join(folderWith(), 'held');
  writeFileSync(heldFile, Buffer.concat(packHeld(held.image)));
  const { channels } = await map({ job, heldFile }, 0, '3\ta\n1\tb\n\tc\n');
  expect(channels[0]).toBe('3\ta\tNULL\n1\tb\t1\tx\n1\tb\t1\tz\n\tc\tNULL\n');
});

test.each([[[]], [[0, 1, 255, 256, 70_000]]])('the hits %j come back from their text, and add up', (counts) => {
  const hits = noHits(counts.length);
  for (const [id, count] of counts.entries()) countHits(hits, new Int32Array(count).fill(id), count);
  addHits(hits, unpackHits(packHits(hits)));
  expect(counts.map((_, id) => hitsOf(hits, id))).toEqual(counts.map((count) => 2 * count));
});
