import { describe, expect, test, vi } from 'vitest';
import { summaryTable } from '../../scripts/bench/report/tables';
import { runContest } from '../../scripts/bench/run/contest';
import { fasterThanEveryPeer, memoryWithin, timeAgainst } from '../../scripts/bench/targets';
import { withBaseline } from '../../scripts/bench/workloads/baseline';

vi.mock('../../scripts/bench/log');

const contender = (name, more) => ({ name, argv: [name], inputs: [], ...more });
const peer = (name) => contender(name, { peer: { id: name } });
const workload = {
  id: 'test',
  title: 'A join',
  contenders: [contender('mrjoin'), peer('slow'), peer('quick'), peer('close'), peer('broken')],
  targets: [fasterThanEveryPeer('mrjoin', { must: 1 })],
};

/** Each contender takes the seconds given for its name, and fails if there are none. */
function contest(seconds) {
  const venue = {
    admit: async () => undefined,
    run: async ({ name }) =>
      name in seconds ? { status: 'finished', seconds: seconds[name] } : { status: 'failed', reason: 'on purpose' },
  };
  return runContest(withBaseline(workload, '/older/dist'), venue, undefined, 3);
}

const lastCells = (table) =>
  table
    .split('\n')
    .at(-1)
    .split(/ *\| */)
    .slice(1, -1);

describe('a contest', () => {
  const seconds = { mrjoin: 2, baseline: 1.5, slow: 20, quick: 5, close: 6 };
  const runsOf = ({ results }) => Object.fromEntries(results.map((r) => [r.contender.name, r.outcome.runs]));

  test('measures mrjoin against the fastest peer that finished, and against the baseline apart', async () => {
    const { workload, results } = await contest(seconds);
    expect(workload.targets.map((target) => target.read(results))).toEqual([
      { label: 'mrjoin against quick', value: 2.5 },
      { label: 'mrjoin against baseline', value: 0.75 },
    ]);
  });

  test('is summed up in one line', async () => {
    const cells = lastCells(summaryTable([await contest(seconds)]));
    expect(cells).toEqual(['A join', '`test`', '2.00 s', 'quick', '5.00 s', '2.50× as fast']);
  });

  test('without peers is summed up by its own ratio, or by its memory alone', () => {
    const finished = (name, seconds, peakMib) => ({
      contender: contender(name),
      outcome: { status: 'finished', seconds, peakMib },
    });
    const results = [finished('all', 9, 100), finished('tenth', 1, 120)];
    const cellsFor = (target) =>
      lastCells(summaryTable([{ workload: { ...workload, targets: [target] }, results }])).slice(2);
    expect(cellsFor(timeAgainst('all', 'tenth', { must: 12 }))).toEqual([
      '9.00 s',
      '100 MB',
      'tenth',
      '1.00 s',
      '9.00× as long',
    ]);
    expect(cellsFor(memoryWithin(['all', 'tenth'], 300))).toEqual(['9.00 s', '120 MB']);
  });

  test('runs a peer once only if it is far behind another peer', async () => {
    expect(runsOf(await contest(seconds))).toEqual({ mrjoin: 3, baseline: 3, slow: 1, quick: 3, close: 3 });
  });

  test('runs the baseline once only if it is far behind mrjoin', async () => {
    expect(runsOf(await contest({ ...seconds, baseline: 4 }))).toMatchObject({ baseline: 1 });
    expect(runsOf(await contest({ ...seconds, mrjoin: 30, baseline: 30 }))).toMatchObject({ mrjoin: 3, baseline: 3 });
  });
});
