import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesAt, join } from '../support/library.mjs';
import { watch } from './driver.mjs';
import { fuzzyCases } from './fuzzy-cases.mjs';
import { forAll } from './property.mjs';

const SMALL_BLOCKS = { blockBytes: 4000, chunkBytes: 100, windowBytes: 100 };

const bodyOf = (text) => String(text).split('\n').slice(1, -1);

test.each([
  ['on one thread', 100, {}, {}],
  ['with small blocks', 20, {}, SMALL_BLOCKS],
  ['on threads', 4, { threads: 3 }, { ...SMALL_BLOCKS, inlineBytes: 0 }],
])('--fuzzy %s gives the rows, scores and report of a loop over all pairs', async (_, runs, way, tuning) => {
  const at = filesAt({});
  const saved = { unmatchedLeft: at('0.csv'), unmatchedRight: at('1.csv'), overwrite: true };
  await forAll(fuzzyCases, runs, async ({ files, options, expected }) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
    const { bytes, report } = await watch(tuning, (watching) =>
      join([at('l.csv'), at('r.csv')], { ...options, ...way, ...saved, ...watching }),
    );
    expect(bodyOf(bytes)).toEqual(expected.lines);
    expect(report).toMatchObject(expected.report);
    expect(report.fuzzy.scores.reduce((sum, { matches }) => sum + matches, 0)).toBe(expected.pairs);
    expect([0, 1].map((table) => bodyOf(readFileSync(at(`${table}.csv`))))).toEqual(expected.unmatched);
  });
});
