import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesAt, join } from '../support/library.mjs';
import { watch } from './driver.mjs';
import { oneToOneCases } from './one-to-one-cases.mjs';
import { forAll } from './property.mjs';

const FREE_ORDER = { orderedBytes: 0 };
const SMALL_BLOCKS = { blockBytes: 60, chunkBytes: 100, windowBytes: 100 };
/** One partition, which is far too large for its memory, and is split until each key is alone. */
const NO_ROOM = { spillBytes: 1, chunkBytes: 100 };

const bodyOf = (text) => String(text).split('\n').slice(1, -1);

test.each([
  ['in memory', 150, {}, {}],
  ['in memory, with small blocks', 30, {}, { ...SMALL_BLOCKS, hashMask: 1 }],
  ['in memory, on threads', 3, { threads: 2 }, { ...SMALL_BLOCKS, inlineBytes: 0 }],
  ['in memory that may run out', 12, { strategy: 'broadcast', memory: 5000 }, SMALL_BLOCKS],
  ['in many partitions', 31, { strategy: 'partition' }, { ...SMALL_BLOCKS, ...FREE_ORDER }],
  ['in partitions that outgrow memory', 32, { strategy: 'partition', memory: 1 }, { ...NO_ROOM, ...FREE_ORDER }],
  ['in partitions, in the left order', 13, { strategy: 'partition', memory: 1 }, { ...NO_ROOM, ...SMALL_BLOCKS }],
  ['as the planner chooses where order is free', 33, {}, FREE_ORDER],
  ['in partitions, on threads', 2, { strategy: 'partition', threads: 2 }, { ...SMALL_BLOCKS, inlineBytes: 0 }],
])('--one-to-one %s gives the pairs of a greedy loop', async (_, runs, way, tuning) => {
  const at = filesAt({});
  const saved = { unmatchedLeft: at('0.csv'), unmatchedRight: at('1.csv'), overwrite: true };
  await forAll(fc.tuple(oneToOneCases, fc.boolean()), runs, async ([{ files, options, expected }, saves]) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
    const { bytes, report } = await watch(tuning, (watching) =>
      join([at('l.csv'), at('r.csv')], { ...options, ...way, ...(saves && saved), ...watching }),
    );
    const inOrder = (lines) => (tuning.orderedBytes === 0 && !options.sorted ? lines.toSorted() : lines);
    expect(inOrder(bodyOf(bytes))).toEqual(inOrder(expected.lines));
    expect(report).toMatchObject(expected.report);
    for (const table of saves ? [0, 1] : []) {
      expect(bodyOf(readFileSync(at(`${table}.csv`))).sort()).toEqual(expected.unmatched[table].toSorted());
    }
  });
});

const keyPairs = fc.array(fc.tuple(fc.nat(6), fc.nat(2)), { minLength: 1, maxLength: 20 });

test.each([
  ['in memory', { threads: 1 }, {}],
  ['in partitions', { strategy: 'partition' }, SMALL_BLOCKS],
])('a later step %s goes by the order of the earlier tables, even where order is free', async (_, way, tuning) => {
  const at = filesAt({});
  const types = fc.constantFrom('inner', 'left', 'right', 'full');
  await forAll(fc.tuple(keyPairs, keyPairs, keyPairs, types), 12, async ([a, b, c, type]) => {
    for (const [name, rows] of Object.entries({ a, b, c })) {
      const lines = rows.map(([key, amount], row) => `${name}${row},${key},${amount}\n`);
      writeFileSync(at(`${name}.csv`), `${name},${name}_key,${name}_amount\n${lines.join('')}`);
    }
    const soFar = a.flatMap(([key], first) => {
      const partners = [...b.keys()].filter((second) => b[second][0] === key);
      return partners.map((second) => [`a${first}`, second]);
    });
    const alone = [...b.keys()].filter((second) => !a.some(([key]) => key === b[second][0]));
    if (type === 'right' || type === 'full') soFar.push(...alone.map((second) => ['', second]));
    const free = [...c.keys()];
    const expected = soFar.flatMap(([first, second]) => {
      const place = free.findIndex((third) => c[third][1] === b[second][1]);
      return place < 0 ? [] : `${first},b${second},c${free.splice(place, 1)}`;
    });

    const steps = [
      { table: at('b.csv'), on: 'a_key=b_key', type },
      { table: at('c.csv'), on: 'b_amount=c_amount', oneToOne: true },
    ];
    const { bytes } = await watch({ ...tuning, ...FREE_ORDER }, (watching) =>
      join([at('a.csv')], { with: steps, select: 'a,b,c', ...way, ...watching }),
    );
    expect(bodyOf(bytes).sort()).toEqual(expected.sort());
  });
});
