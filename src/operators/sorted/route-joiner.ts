import { textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import type { SelfJoinJob } from '../../rules/job.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { KeyReducer } from '../../tasks/reduce/reduce-work.js';
import type { WireKey } from '../../tasks/wire.js';
import type { Chunk, Outputs } from '../outputs.js';
import type { RowBag } from './row-bag.js';

interface Route {
  /** The key at the end that is not this reducer's key. */
  otherKey: ByteText;
  steps: number;
  child: ByteText;
  ancestor: ByteText;
}

/** One round of a self-join at one key: routes that end here meet the routes that start here. */
export class RouteJoiner implements KeyReducer {
  constructor(
    private readonly job: SelfJoinJob,
    private readonly round: Round,
    private readonly bags: RowBag[],
    private readonly outputs: Outputs,
    private readonly tally: Tally,
  ) {}

  needsRows(): boolean {
    return true;
  }

  *reduce({ bytes }: WireKey): Generator<Chunk> {
    const { round, bags, tally, outputs } = this;
    if (round.number === 1) tally.key(bytes.view, 0, bytes.length, [bags[0].count, bags[1].count]);
    if (bags[1].count === 0) return;
    const [lowerPages, upperPages] = bags.map((bag) => bag.seal());
    const loaded = upperPages === 1 ? [...this.distinctRoutes(bags[1], 1)] : undefined;
    const uppers = () => loaded ?? this.distinctRoutes(bags[1], upperPages);

    const key = round.keep === 'all' ? textAt(bytes.view, 0, bytes.length) : undefined;
    for (const routes of uppers()) {
      for (const route of routes) {
        if (round.keep === 'all' || route.steps === round.keep) this.write(route.child, route.ancestor, route.steps);
        if (route.otherKey === key) tally.ownAncestor(key);
      }
      if (outputs.full) yield* outputs.drain();
    }
    for (const lowers of this.distinctRoutes(bags[0], lowerPages)) {
      for (const routes of uppers()) {
        for (const lower of lowers) {
          if (round.extend.includes(lower.steps)) this.extend(lower, routes);
          if (outputs.full) yield* outputs.drain();
        }
      }
    }
  }

  finish(): Iterable<Chunk> {
    return this.outputs.drain();
  }

  private extend(lower: Route, uppers: Route[]): void {
    for (const upper of uppers) {
      if (this.round.by !== 'any' && upper.steps !== this.round.by) continue;
      this.write(lower.child, upper.ancestor, lower.steps + upper.steps, lower.ancestor);
      this.tally.counts.extended++;
    }
  }

  private write(child: ByteText, ancestor: ByteText, steps: number, parent?: ByteText): void {
    const { ancestry } = this.job;
    const via = ancestry.goal === 'grandparents' && ancestry.via ? `\t${parent}` : '';
    this.outputs.result.appendText(`${child}\t${ancestor}${this.round.last ? via : `\t${steps}`}\n`);
    this.tally.counts.written++;
  }

  /** Each route once, a page's worth at a time: with its fewest steps in a closure, and its first spellings. */
  private *distinctRoutes(bag: RowBag, pageCount: number): Generator<Route[]> {
    const shortestOnly = this.job.ancestry.goal === 'closure';
    let routes: Route[] = [];
    for (let index = 0; index < pageCount; index++) {
      const { lines } = bag.pageAt(index);
      for (const line of lines.bytes.toString('latin1', 0, lines.length - 1).split('\n')) {
        const route = parseRoute(line);
        const last = routes.at(-1);
        if (last?.otherKey !== route.otherKey || (!shortestOnly && last.steps !== route.steps)) {
          routes.push(route);
        } else if (route.steps < last.steps) {
          Object.assign(last, route);
        } else if (route.steps === last.steps) {
          if (route.child < last.child) last.child = route.child;
          if (route.ancestor < last.ancestor) last.ancestor = route.ancestor;
        }
      }
      // The next page may repeat the last route.
      const open = index + 1 < pageCount ? routes.splice(-1) : [];
      yield routes;
      routes = open;
    }
  }
}

function parseRoute(line: ByteText): Route {
  const cells = line.split('\t');
  const steps = Number(cells[1]);
  if (cells.length === 4 && steps > 0) return { otherKey: cells[0], steps, child: cells[2], ancestor: cells[3] };
  throw new JoinError(
    'BAD_SHUFFLE',
    `this is not an edge from mrjoin-map: ${shown(line)}`,
    'Put nothing but sort between mapper and reducer.',
  );
}
