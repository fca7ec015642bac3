// A cross join's small tables give a large result, so its threads and morsels go by the number of pairs.
import { expect, test } from 'vitest';
import { library, watch } from '../oracle/driver.mjs';
import { filesAt, lines } from '../support/library.mjs';

test.each([
  [300, 300],
  [20_000, 3],
  [3, 20_000],
])('%i by %i rows come in the order of their files, on several threads', async (lefts, rights) => {
  const at = filesAt({ 'l.csv': `a\n${lines(lefts, String)}`, 'r.csv': `b\n${lines(rights, String)}` });
  // Neither table alone is large enough for a thread.
  const { bytes, threads } = await watch({ inlineBytes: 150_000, blockBytes: 16_384 }, (watchers) =>
    library.join([at('l.csv'), at('r.csv')], { type: 'cross', header: true, threads: 2, ...watchers }),
  );
  const pairs = lines(lefts * rights, (pair) => `${Math.floor(pair / rights)},${pair % rights}`);
  expect(String(bytes) === `a,b\n${pairs}`).toBe(true);
  expect(threads).toBe(2);
});
