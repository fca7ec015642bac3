// The unmatched keys that the report names are right, and the same however a job runs.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes.ts';
import { reportText } from '../../src/cli/report-text.ts';
import { KeyCounter } from '../../src/rules/key-counter.ts';
import { percent } from '../../src/rules/percent.ts';
import { AS_IF_LARGE, filesAt, join, lines, tune } from '../support/library.mjs';

/** Counts the keys in so many parts, which travel as JSON and are then merged. */
function topOf(keys, parts, partOf = (row) => row % parts) {
  const counters = Array.from({ length: parts }, () => new KeyCounter(-1));
  for (const [row, key] of keys.entries()) counters[partOf(row)].add(viewOf(Buffer.from(key)), 0, key.length, 1);
  const whole = new KeyCounter(-1);
  for (const counter of counters) whole.merge(JSON.parse(JSON.stringify(counter)));
  return whole.top(5);
}

test('few keys are counted exactly, however they are divided', () => {
  const keys = fc.array(fc.stringMatching(/^[a-c]{0,3}$/), { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(keys, fc.integer({ min: 1, max: 4 }), (own, parts) => {
      const counts = [...new Set(own)].sort().map((key) => [key, own.filter((other) => other === key).length]);
      expect(topOf(own, parts)).toEqual({
        top: counts.toSorted((a, b) => b[1] - a[1]).slice(0, 5),
        keys: counts.length,
      });
    }),
    { seed: 1 },
  );
});

test('10,000 keys are counted exactly, and one more makes the counts estimates', () => {
  const keys = [...Array.from({ length: 10_000 }, (_, n) => `k${n}`), ...Array(499).fill('k7')];
  expect(topOf(keys, 3)).toMatchObject({ keys: 10_000, top: { 0: ['k7', 500] } });
  const { top, keys: count } = topOf([...keys, 'one more'], 3);
  expect([count, top.length, top[0][0]]).toEqual([undefined, 1, 'k7']);
  expect(Math.abs(top[0][1] - 500)).toBeLessThan(5);
});

test('under a long tail of keys, the estimates are close, and do not depend on the division or the order', () => {
  const keys = Array.from({ length: 30_000 }, (_, n) => Array(Math.ceil(3000 / (n + 1))).fill(`k${n}`)).flat();
  const whole = topOf(keys, 1);
  expect(whole.top.map(([key]) => key)).toEqual(['k0', 'k1', 'k2', 'k3', 'k4']);
  for (const [place, [, rows]] of whole.top.entries()) expect(Math.abs(rows - 3000 / (place + 1))).toBeLessThan(15);
  expect(topOf(keys, 7)).toEqual(whole);
  expect(topOf(keys.toReversed(), 2, (row) => Number(row > 40_000))).toEqual(whole);
});

const WAYS = [
  { strategy: 'broadcast', threads: 1 },
  { strategy: 'broadcast', threads: 2 },
  { strategy: 'partition', threads: 1, memory: '1m' },
  { sorted: true, threads: 1 },
];

/** Runs a join in each way, with its tables in both orders, and expects the same keys from all. */
async function unmatchedKeysOf(table, other, ways = WAYS) {
  tune(AS_IF_LARGE);
  const at = filesAt({ table, other });
  const found = [];
  for (const way of ways) {
    found.push((await join(at('table'), at('other'), { header: false, ...way }).run()).left.unmatchedKeys);
    found.push((await join(at('other'), at('table'), { header: false, ...way }).run()).right.unmatchedKeys);
  }
  expect(found).toEqual(found.map(() => found[0]));
  return found[0];
}

test('each way of running counts a few thousand keys exactly', async () => {
  const keyOf = (n) => (n % 10 === 0 ? 'lost' : n % 50 === 1 ? 'x' : n % 100 === 2 ? '' : `k${n % 3000}`);
  const keys = Array.from({ length: 20_000 }, (_, n) => keyOf(n));
  expect(
    await unmatchedKeysOf(
      lines(20_000, (n) => `${keyOf(n)}\t1`),
      'k3\t1\nk4\t1\n',
    ),
  ).toEqual({
    top: [
      ['lost', 2000],
      ['x', 400],
      ['k1003', 7],
      ['k1004', 7],
      ['k1005', 7],
    ].map(([key, rows]) => ({ key, rows })),
    exact: true,
    keys: new Set(keys).size - 3,
  });
});

test.each([
  ['looked up in the other', 'k3\t1\n', WAYS],
  ['held in memory', lines(15_000, (n) => `other${n}\t${'x'.repeat(60)}`), WAYS.slice(1, 2)],
])('the keys that stand out among very many are estimated alike in a table that is %s', async (_, other, ways) => {
  // One heavy key comes only at the start, one only at the end, and one is spread evenly.
  const keyOf = (n) => (n < 300 ? 'early' : n >= 58_000 ? 'late' : n % 10 === 0 ? 'x' : `k${n}`);
  const { top, exact, keys } = await unmatchedKeysOf(
    lines(60_000, (n) => `${keyOf(n)}\t1`),
    other,
    ways,
  );
  expect([top.map(({ key }) => key), exact, keys]).toEqual([['x', 'late', 'early'], false, undefined]);
  for (const [place, rows] of [5770, 2000, 300].entries()) expect(Math.abs(top[place].rows - rows)).toBeLessThan(11);
});

test('an estimate is marked as one, and no key is named if none stands out', async () => {
  const at = filesAt({ heavy: lines(24_000, (n) => `${n % 4 ? n : 'x'}\t1`), even: lines(24_000, (n) => `e${n}\t1`) });
  const text = reportText(await join(at('heavy'), at('even'), { header: false }).run());
  expect(text.match(/^ {2}unmatched.*/gm)).toEqual(['  unmatched rows by key: "x" (about 6,000), and many more keys']);
});

test.each(['broadcast', 'partition'])('under %s, an as-of join counts unmatched left rows by key', async (strategy) => {
  tune(AS_IF_LARGE);
  const at = filesAt({
    'l.csv': `k,t\n${lines(3000, (n) => `${n % 3 === 0 ? 'a' : n % 10 === 1 ? 'gone' : 'b'},${n}`)}`,
    'r.csv': 'k,t\na,1500\nb,0\nc,0\n',
  });
  const { left, right } = await join(at('l.csv'), at('r.csv'), { on: 'k', asOf: 't', strategy, threads: 1 }).run();
  expect(left.unmatchedKeys.top).toEqual([
    { key: 'a', rows: 500 },
    { key: 'gone', rows: 200 },
  ]);
  expect(right.unmatchedKeys).toBeUndefined();
});

test.each([
  [0, 5, '0%'],
  [1, 1e6, '<0.1%'],
  [1, 2000, '0.1%'],
  [2, 3, '66.7%'],
  [3, 4, '75%'],
  [999_999, 1e6, '>99.9%'],
  [5, 5, '100%'],
])('%i of %i is %s', (part, whole, spelled) => expect(percent(part, whole)).toBe(spelled));
