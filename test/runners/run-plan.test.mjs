// A plan that outgrows its memory gives way to the next one, but only while no row has been written.
import { expect, test } from 'vitest';
import { OutOfRoom } from '../../src/operators/out-of-room.ts';
import { runPasses } from '../../src/runners/run-plan.ts';

const job = { kind: 'join', type: 'inner', tables: [{}, {}], rules: {}, tuning: {} };
const planOf = (strategy) => ({ strategy, stages: [{ kind: 'probe', step: 0, job, inputs: [], strategy }] });
const PASSES = [{ steps: [{ plans: [planOf('broadcast'), planOf('partition')] }] }];

/** Runs the two plans. The first runs out of room after it has written these rows. */
function outgrownAfter(rows, written) {
  const runner = {
    async run({ strategy }, { sinks }) {
      for (const row of strategy === 'broadcast' ? rows : ['a', 'b']) await sinks[0].write(row);
      if (strategy === 'broadcast') throw new OutOfRoom();
      return {};
    },
    async release() {},
  };
  const sinks = [{ write: (row) => written.push(row) }];
  return runPasses(PASSES, { steps: [{ job, tables: [] }], sinks, runnerOf: () => runner });
}

test('before the first row, the next plan takes over', async () => {
  const written = [];
  const [{ notes }] = await outgrownAfter([], written);
  expect(written).toEqual(['a', 'b']);
  expect(notes).toEqual(['The broadcast strategy outgrew its memory, so partition took over.']);
});

test('after it, the run fails, and no row is written twice', async () => {
  const written = [];
  await expect(outgrownAfter(['a'], written)).rejects.toThrow('no more memory');
  expect(written).toEqual(['a']);
});
