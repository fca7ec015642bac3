import { expect, test } from 'vitest';
import { filesAt, join, lines } from '../../support/library.mjs';

const ROWS = 40_000;
const lookup = (isWanted) =>
  `id,wanted,text\n${lines(ROWS, (id) => `${id},${Number(isWanted(id))},${'x'.repeat(50)}`)}`;

function joined(isWanted, options) {
  const at = filesAt({ 'facts.csv': `id\n${lines(ROWS, String)}`, 'lookup.csv': lookup(isWanted) });
  const common = { on: 'id', rightWhere: 'wanted = 1', memory: '2m', output: at('o.csv') };
  return () => join([at('facts.csv'), at('lookup.csv')], { ...common, ...options });
}

test('a lookup table that fits only once it is filtered is held', async () => {
  const job = joined((id) => id % 20 === 0);
  expect(await job().explain()).toMatch(
    /strategy: broadcast, because holding .*lookup.csv takes about .* once filtered/,
  );
  expect(await job().run()).toMatchObject({ output: { rows: ROWS / 20 }, notes: [] });
});

test('one of which most rows are kept is not', async () => {
  expect(await joined((id) => id % 20 !== 0)().explain()).toContain('strategy: partition');
});

test('if the first rows mislead, partitions take over', async () => {
  const report = await joined((id) => id >= 10_000)().run();
  expect(report).toMatchObject({ output: { rows: ROWS - 10_000 }, notes: [expect.stringContaining('outgrew')] });
});
