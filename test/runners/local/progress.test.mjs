import { expect, test } from 'vitest';
import { AS_IF_LARGE, filesAt, join, lines, STRATEGIES, tune } from '../../support/library.mjs';

test.each(STRATEGIES)('under %s, each phase knows its total and reaches it', async (strategy) => {
  tune(AS_IF_LARGE);
  const table = lines(200_000, (n) => `${n}\trow ${n}`);
  const at = filesAt({ left: table, right: table });
  const phases = new Map();
  const onProgress = ({ phase, done, total }) => phases.set(phase, [...(phases.get(phase) ?? []), done / total]);
  await join(at('left'), at('right'), { strategy, output: at('out'), onProgress }).run();

  expect(phases.size).toBeGreaterThan(1);
  for (const shares of phases.values()) {
    expect(shares.some((share) => share > 0 && share < 1)).toBe(true);
    expect(shares.at(-1)).toBe(1);
  }
});
