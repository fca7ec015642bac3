// Runs a self-join as rounds of mapper and reducer. The runner supplies the shuffle.
import { find, TAB, textAt } from '../base/bytes.js';
import { type ByteText, counted } from '../base/text.js';
import { readBlocks } from '../formats/delimited/blocks.js';
import { INNER_FORM } from '../formats/delimited/dialect.js';
import { RowScanner } from '../formats/delimited/row-scanner.js';
import { shortestCycle } from '../rules/cycles.js';
import type { SelfJoinJob } from '../rules/job.js';
import { type Round, roundOf } from '../rules/rounds.js';
import { Tally, type TallyData } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { Sink } from '../storage/sink.js';
import { formatTo, type Outcome, unformatted } from './outcome.js';

/** Where a round left its routes. */
export interface Routes {
  open(): Promise<ByteReader>;
  remove(): Promise<void>;
}

export interface RoundTask<Kept extends Routes> {
  job: SelfJoinJob;
  round: Round;
  /** Absent in the first round, which reads the user's table. */
  previous?: Kept;
  phase: string;
}

export interface RoundRunner<Kept extends Routes> {
  /** The last round writes the result itself, and keeps no routes. */
  run(task: RoundTask<Kept>): Promise<{ tally: TallyData; routes?: Kept }>;
  /** Makes a closure's routes the result, if that can be done without copying them. */
  adopt?(routes: Kept): boolean;
}

export function jobOfRound(job: SelfJoinJob, round: Round): SelfJoinJob {
  const own = round.last ? job : unformatted(job);
  if (round.number === 1) return own;
  const { nullMarker, keepsQuotes } = job.tables[0];
  const routes = { dialect: INNER_FORM, key: [0, 1], nullMarker, keepsQuotes };
  // Only a closure has examples to give after the first round: the members of its cycles.
  return {
    ...own,
    tables: [routes],
    maxRowBytes: 2 * job.maxRowBytes + 32,
    diagnose: job.diagnose && job.ancestry.goal === 'closure',
  };
}

export async function chainRounds<Kept extends Routes>(
  job: SelfJoinJob,
  runner: RoundRunner<Kept>,
  sink: Sink,
): Promise<Outcome> {
  const tally = new Tally(job);
  let previous: Kept | undefined;
  let news = '';
  for (let number = 1; ; number++) {
    const round = roundOf(job.ancestry, number);
    const own = jobOfRound(job, round);
    const { tally: seen, routes } = await runner.run({ job: own, round, previous, phase: `round ${number}${news}` });
    await previous?.remove();
    previous = routes;
    news = ` (${counted(seen.counts.extended, 'new pair')} in the last)`;
    const finished = round.last || (job.ancestry.goal === 'closure' && seen.counts.extended === 0);
    // The first round counts the edges, and the last one the result.
    tally.merge(
      finished
        ? seen
        : {
            counts: { ...seen.counts, written: 0, cycleMembers: 0 },
            examples: { ...seen.examples, cycleMember: undefined },
          },
    );
    if (!finished) continue;
    if (routes === undefined) return { tally, rounds: number };
    const cycle = tally.cycleMember === undefined ? undefined : await cycleThrough(tally.cycleMember, routes, job);
    if (!runner.adopt?.(routes)) await formatTo(sink, await routes.open(), job);
    return { tally, cycle, rounds: number };
  }
}

/** A cycle through a name lies among its ancestors, so only the edges between those are read into memory. */
async function cycleThrough(member: ByteText, routes: Routes, job: SelfJoinJob): Promise<ByteText[]> {
  const own = jobOfRound(job, roundOf(job.ancestry, 2));
  const eachRoute = async (visit: (child: ByteText, ancestor: ByteText, isEdge: boolean) => void): Promise<void> => {
    const scanner = new RowScanner(own.tables[0], own);
    for await (const block of readBlocks(await routes.open(), INNER_FORM, own)) {
      const { count, view, ends, keyView, keyStarts, keyEnds } = scanner.scan(block);
      for (let row = 0; row < count; row++) {
        const tab = find(TAB, keyView, keyStarts[row], keyEnds[row]);
        const isEdge = view.getUint8(ends[row] - 2) === TAB && view.getUint8(ends[row] - 1) === 0x31;
        visit(textAt(keyView, keyStarts[row], tab), textAt(keyView, tab + 1, keyEnds[row]), isEdge);
      }
    }
  };
  const parents = new Map<ByteText, ByteText[]>();
  await eachRoute((child, ancestor) => child === member && parents.set(ancestor, []));
  await eachRoute((child, ancestor, isEdge) => isEdge && parents.get(child)?.push(ancestor));
  return shortestCycle(member, (key) => parents.get(key) ?? []);
}
