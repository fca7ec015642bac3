import { expect } from 'vitest';
import { library, watch } from '../oracle/driver.mjs';
import { filesAt } from '../support/library.mjs';

/** Joins the texts with the kernel and without it, expects the same bytes and report, and returns the report. */
export async function bothWays(texts, options, tuning) {
  const at = filesAt({ ...texts });
  const tables = texts.map((_, table) => at(`${table}`));
  const outcomes = [];
  for (const kernelBytes of [0, 2 ** 40]) {
    const { bytes, report } = await watch({ ...tuning, kernelBytes }, (watchers) =>
      library.join(tables, { on: 1, header: false, delimiter: ',', ...options, ...watchers }),
    );
    outcomes.push({ text: bytes.toString(), report });
  }
  expect(outcomes[0].report).toEqual(outcomes[1].report);
  expect(outcomes[0].text === outcomes[1].text).toBe(true);
  return outcomes[0].report;
}
