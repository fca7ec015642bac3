import { textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import type { Chunk, Outputs } from '../outputs.js';
import type { KeyReducer, SortedKey } from '../sorted/key-reducer.js';
import type { RowBuffer } from '../sorted/row-buffer.js';

export const KEY_END = String.fromCharCode(FIELD_SEPARATOR);

export interface Route {
  /** Paths are grouped by the name at one of their ends. This is the key of the name at the other end. */
  otherKey: ByteText;
  steps: number;
  child: ByteText;
  ancestor: ByteText;
}

/** Performs one round of a self-join at one name, by joining the paths that end there to the paths that start there. */
export class RouteJoiner implements KeyReducer {
  /** The number of the current key's rows that have no parent. */
  private rootRows = 0;

  constructor(
    private readonly job: SelfJoinJob,
    protected readonly round: Round,
    private readonly buffers: RowBuffer[],
    protected readonly outputs: Outputs,
    protected readonly tally: Tally,
  ) {}

  needsRows(): boolean {
    return true;
  }

  *reduce({ bytes }: SortedKey): Generator<Chunk> {
    const { round, buffers, tally, outputs } = this;
    if (round.number > 1 && buffers[1].count === 0) return;
    const [lowerPages, upperPages] = buffers.map((buffer) => buffer.seal());
    this.rootRows = 0;
    const loaded = upperPages <= 1 ? [...this.distinctRoutes(buffers[1], upperPages)] : undefined;
    const uppers = () => loaded ?? this.distinctRoutes(buffers[1], upperPages);
    if (round.number === 1) {
      for (const routes of uppers()) tally.counts.graph.edges += routes.length;
      tally.name(bytes.view, 0, bytes.length, [buffers[0].count, buffers[1].count - this.rootRows], this.rootRows > 0);
    }
    if (upperPages === 0) return;

    const key = round.last ? '' : textAt(bytes.view, 0, bytes.length);
    for (const routes of uppers()) {
      for (const route of routes) {
        if (round.keep === 'all' || route.steps === round.keep) this.keep(key, route);
        if (round.keep === 'all' && route.otherKey === key) tally.ownAncestor(key);
      }
      if (outputs.full) yield* outputs.drain();
    }
    for (const lowers of this.distinctRoutes(buffers[0], lowerPages)) {
      for (const routes of uppers()) {
        for (const lower of lowers) {
          for (let next = 0; next < routes.length && round.extend.includes(lower.steps); ) {
            next = this.extend(lower, routes, next);
            if (outputs.full) yield* outputs.drain();
          }
        }
      }
    }
  }

  finish(): Iterable<Chunk> {
    return this.outputs.drain();
  }

  /** Extends a path by each of `uppers` until the output is full, and returns the index to resume at. */
  private extend(lower: Route, uppers: Route[], from: number): number {
    let next = from;
    for (; next < uppers.length && !this.outputs.full; next++) {
      const upper = uppers[next];
      if (this.round.by !== 'any' && upper.steps !== this.round.by) continue;
      this.putTogether(lower, upper);
      this.tally.counts.extended++;
    }
    return next;
  }

  /** Passes a path from a name to an ancestor on to the self-join's next round. */
  protected keep(key: ByteText, route: Route): void {
    this.write(key, route, route, route.steps);
  }

  protected putTogether(lower: Route, upper: Route): void {
    this.write(lower.otherKey, lower, upper, lower.steps + upper.steps);
  }

  /** Merges another path between the same two names into this one. Returns false if the two have to stay apart. */
  protected absorb(route: Route, other: Route): boolean {
    if (other.steps === route.steps) this.respell(route, other);
    else if (this.job.ancestry.goal !== 'closure') return false;
    else if (other.steps < route.steps) Object.assign(route, other);
    return true;
  }

  protected respell(route: Route, other: Route): void {
    if (other.child < route.child) route.child = other.child;
    if (other.ancestor < route.ancestor) route.ancestor = other.ancestor;
  }

  /**
   * Writes a path as a result row in the last round. In other rounds, writes it in the internal row format, keyed by
   * its two ends.
   */
  private write(childKey: ByteText, lower: Route, upper: Route, steps: number): void {
    const { ancestry } = this.job;
    const names = `${lower.child}\t${upper.ancestor}`;
    const via = ancestry.goal === 'grandparents' && ancestry.via ? `\t${lower.ancestor}` : '';
    const line = this.round.last ? names + via : `${childKey}\t${upper.otherKey}${KEY_END}${names}\t${steps}`;
    this.outputs.result.appendText(`${line}\n`);
    this.tally.counts.written++;
  }

  /**
   * Yields the distinct paths of a sorted buffer, a page at a time. Repeats are merged, keeping the first spellings in
   * byte order and, in a closure, the fewest steps.
   */
  private *distinctRoutes(buffer: RowBuffer, pageCount: number): Generator<Route[]> {
    let routes: Route[] = [];
    for (let index = 0; index < pageCount; index++) {
      const { lines } = buffer.pageAt(index);
      for (const line of lines.bytes.toString('latin1', 0, lines.length - 1).split('\n')) {
        const route = this.parse(line);
        const last = routes.at(-1);
        if (route.steps === 0) this.rootRows++;
        else if (last?.otherKey !== route.otherKey || !this.absorb(last, route)) routes.push(route);
      }
      // The last path is held back, because the next page may start with a repeat of it.
      const open = index + 1 < pageCount ? routes.splice(-1) : [];
      yield routes;
      routes = open;
    }
  }

  protected parse(line: ByteText): Route {
    const cells = line.split('\t');
    const steps = Number(cells[1]);
    if (cells.length === 4 && steps >= 0) return { otherKey: cells[0], steps, child: cells[2], ancestor: cells[3] };
    throw new JoinError(
      'BAD_SHUFFLE',
      `this is not an edge from mrjoin-map: ${shown(line)}`,
      'Put nothing but sort between mapper and reducer.',
    );
  }
}
