// The kernel's tagging and joining of the pipe's lines, against the TypeScript's.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../oracle/property.mjs';
import { lines } from '../support/library.mjs';
import { linesOf, map, reduce } from '../tasks/in-process.mjs';
import { joinSpec } from '../tasks/jobs.mjs';

/** Returns what the kernel gave. */
async function bothWays(spec, run) {
  const outcomes = [];
  for (const hasKernel of [true, false]) {
    outcomes.push(await run({ ...spec, hasKernel }).catch(({ message }) => ({ channels: [message] })));
  }
  const shown = outcomes.map(({ channels, tally }) =>
    JSON.stringify([channels, tally?.counts.sides, tally?.counts.written]),
  );
  expect(shown[0] === shown[1], shown.map((text) => text.slice(0, 2000)).join('\n')).toBe(true);
  return outcomes[0];
}

async function mapped(spec, texts) {
  const all = [];
  for (const [table, text] of texts.entries())
    all.push(...linesOf((await bothWays(spec, (own) => map(own, table, text))).channels[0]));
  return all;
}

const keyOf = (line) => line.slice(0, line.indexOf('\t'));
/** A key's lines stay in the order of their files, as another locale or Hadoop may leave them. */
const byKey = (a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));

const key = fc.constantFrom(
  '1',
  '12',
  '12345678',
  '123456789',
  'a',
  'z',
  '{',
  '\x01',
  '\xff',
  '1a',
  'k'.repeat(20),
  '',
);
const row = fc
  .tuple(key, fc.constantFrom('', 'x', 'y', 'x'.repeat(40), `${'x'.repeat(40)}a`))
  .map((cells) => `${cells.join('\t')}\tv\n`);
const text = fc.array(row, { maxLength: 20, size: 'max' }).map((rows) => rows.join(''));
const STRAYS = [
  '21\tL\tx\n',
  '210\tL\tx\n',
  '029000\tR\tx\n',
  '96330\tR\tx\n',
  '030900\tR\tx\n',
  '9400\tQ\tx\n',
  '00\tL\tx\n',
  '9400\n',
];

test('the kernel gives the same lines, rows, counts and errors', async () => {
  let written = 0;
  const cases = fc.record({
    texts: fc.tuple(text, text),
    type: fc.constantFrom('inner', 'left', 'right', 'full', 'semi', 'anti'),
    on: fc.constantFrom('1', '1', '1,2'),
    chunkBytes: fc.constantFrom(1, 1 << 19, 1 << 19),
    cuts: fc.option(fc.tuple(fc.nat(900)), { nil: undefined }),
    stray: fc.option(fc.tuple(fc.nat(30), fc.constantFrom(...STRAYS)), { freq: 2 }),
  });
  await forAll(cases, 500, async ({ texts, type, on, chunkBytes, cuts, stray }) => {
    const spec = await joinSpec(type, { on }, { chunkBytes });
    const sorted = (await mapped(spec, texts)).sort(byKey);
    if (stray) sorted.splice(stray[0], 0, stray[1]);
    written += (await bothWays(spec, (own) => reduce(own, sorted.join(''), cuts))).tally?.counts.kernelWritten ?? 0;
  });
  expect(written).toBeGreaterThan(500);
});

test.each([
  ['more rows of a key than it lists', 1500, 1, 1],
  ['rows of a key that are far out of order', 200, 1, 1],
  ['more output than it has room for', 30, 30, 2000],
  ['rows longer than that room', 1, 1, 1_100_000],
])('so it does with %s', async (_, lefts, rights, length) => {
  const spec = await joinSpec('inner');
  const rows = (count) => lines(4, (own) => lines(count, (n) => `${own}\t${9999 - n}${'x'.repeat(length)}`).trimEnd());
  const sorted = (await mapped(spec, [rows(lefts), rows(rights)])).sort(lefts > 1000 ? undefined : byKey);
  const { tally } = await bothWays(spec, (own) => reduce(own, sorted.join('')));
  expect(tally.counts.written).toBe(4 * lefts * rights);
});
