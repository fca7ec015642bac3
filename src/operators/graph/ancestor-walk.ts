// Finds the ancestors of each name of a graph in memory, for --closure and --depth.
//
// Each name gets a breadth-first search up its edges, which reaches every ancestor first by a shortest route. The
// searches are independent, so threads share the graph without locks. Most data is a tree, where no search is needed:
// --closure follows the chain of single parents, and --depth reads the ancestor that ancestors-at-depth.ts has precomputed.

import { PAIR_WORDS } from '../../kernel/edges.js';
import { CHILD_TEXT, EDGE_WORDS, NO_PARENT, NODE_WORDS, PARENT, PARENT_TEXT, TEXT, UP } from '../../kernel/graph.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, RESULT } from '../outputs.js';
import { FORKS, NO_ANCESTOR } from './ancestors-at-depth.js';
import { type CycleJump, cycleJump, FEWEST_STEPS } from './cycle-jump.js';
import { forkEnd, forkOf } from './forks.js';
import { type Graph, textOf } from './graph.js';
import type { GraphTexts } from './graph-texts.js';
import type { PairWriter } from './pair-writer.js';

// The 32-bit fields of an ancestor's record in the search queue: its id, the spellings of the names at the two ends of
// the path to it, and that path's length.
const NAME = 0;
const STEPS = 3;
const REACHED_WORDS = 4;
/**
 * A placeholder for the spelling of the name at which a search starts. Each path replaces it with the spelling in its
 * own first edge.
 */
const NO_TEXT = -1;

/** Returns the bytes that one thread's search may need. Only names that are parents can enter its queue. */
export const searchBytes = (names: number, parents: number): number => 4 * (names + REACHED_WORDS * parents);

const PREFETCHED_NAMES = 32;
const PREFETCHED_STEPS = 8;
/** Under --depth, the prefetch before a search for ancestors covers this many levels, and this many names in each. */
const PREFETCHED_LEVELS = 3;
const PREFETCHED_WIDTH = 256;
/** After following this many edges, the walk yields even if it has no rows, so that a signal can cancel the run. */
const EDGES_PER_TURN = 1 << 21;
const NO_ROWS: Chunk = { channel: RESULT, bytes: new Uint8Array(0) };

/** Lists the ancestors of a range of names. Each thread has its own walk, which pauses whenever its output is full. */
export class AncestorWalk {
  private readonly pairs: PairWriter;
  /**
   * The queue of the breadth-first search. A name is in it if its entry in `places` points at a record with its id, so
   * neither list needs clearing between searches.
   */
  private readonly reached: Int32Array;
  private readonly places: Int32Array;
  private end = 0;
  /**
   * How many 32-bit integers of the search queue have been written to the result, and how many levels a --depth search
   * must still climb before it has ancestors to write.
   */
  private listed = 0;
  private stepsLeft = 0;
  private edgesFollowed = 0;
  private cycleMember?: number;
  private jump?: CycleJump;
  private hasSoughtJump = false;
  private readonly climbers = new Int32Array(PREFETCHED_WIDTH);
  private readonly ups = new Int32Array(PREFETCHED_WIDTH);
  /** The prefetched values are stored here. Without it, the compiler would drop the reads as unused. */
  private readonly prefetched = new Int32Array(1);

  constructor(
    private readonly job: SelfJoinJob,
    private readonly graph: Graph,
    private readonly texts: GraphTexts,
    private readonly tally: Tally,
  ) {
    this.pairs = texts.pairs;
    this.reached = new Int32Array(2 * graph.size * REACHED_WORDS);
    this.places = new Int32Array(graph.size);
  }

  /**
   * Yields the result rows of the names from `from` up to `to`. Returns the id of the name that the report gives as an
   * example of a cycle, if this walk has found it.
   */
  *walk(from: number, to: number): Generator<Chunk, number | undefined> {
    const { pairs, graph } = this;
    const { ancestry } = this.job;
    const isDeep = ancestry.goal === 'depth' && ancestry.steps >= FEWEST_STEPS;
    if (isDeep && !this.hasSoughtJump && graph.leaps?.subarray(from, to).includes(FORKS)) {
      this.hasSoughtJump = true;
      this.jump = yield* cycleJump(graph, ancestry.steps, [this.places, this.reached], NO_ROWS);
      this.places.fill(0);
    }
    this.texts.open(textOf(graph, from), textOf(graph, to));
    for (let child = from; child < to || this.listed < this.end; ) {
      child = this.listAncestors(child, to);
      if (pairs.full) yield* pairs.flush();
      if (this.edgesFollowed <= EDGES_PER_TURN) continue;
      this.edgesFollowed = 0;
      yield NO_ROWS;
    }
    yield* pairs.finish();
    return this.cycleMember;
  }

  private get mustPause(): boolean {
    return this.pairs.full || this.edgesFollowed > EDGES_PER_TURN;
  }

  /**
   * Outputs what is left in the queue, and then lists ancestors until the walk must pause. Returns the name to resume
   * at.
   */
  private listAncestors(from: number, to: number): number {
    const { ancestry } = this.job;
    let child = from;
    for (this.listQueue(); child < to && !this.mustPause; child++) {
      if (ancestry.goal === 'depth') {
        if (child % PREFETCHED_NAMES === 0)
          this.prefetchSearches(child, Math.min(to, child + PREFETCHED_NAMES), ancestry.steps);
        this.startAtDepth(child, ancestry.steps);
      } else {
        if (child % PREFETCHED_NAMES === 0) this.prefetchLineages(child, Math.min(to - child, PREFETCHED_NAMES));
        if (!this.listLineage(child)) this.queueClosure(child);
      }
      if (this.listed < this.end) this.listQueue();
    }
    return child;
  }

  /**
   * Prefetches the nearest ancestors of several names. It climbs from all of them in step, so that their cache misses
   * overlap.
   */
  private prefetchLineages(from: number, count: number): void {
    const { climbers } = this;
    const { nodes } = this.graph;
    for (let i = 0; i < count; i++) climbers[i] = from + i;
    for (let step = 0; step < PREFETCHED_STEPS; step++) {
      for (let i = 0; i < count; i++) {
        const up = nodes[climbers[i] * NODE_WORDS + UP];
        // A negative value is not a parent's id, so it is masked to 0. An `if` would stall until the value had arrived
        // from memory, which would defeat the prefetch.
        climbers[i] = up & ~(up >> 31);
      }
    }
  }

  /** Prefetches the first levels of the searches that --depth has to make for a range of names. */
  private prefetchSearches(from: number, to: number, steps: number): void {
    const { climbers, ups, places } = this;
    const { nodes, forks, leaps } = this.graph;
    let count = 0;
    let read = 0;
    for (let child = from; child < to; child++) if (leaps?.[child] === FORKS) climbers[count++] = child;
    for (let level = Math.min(steps, PREFETCHED_LEVELS); level > 0 && count > 0; level--) {
      const width = count;
      for (let i = 0; i < width; i++) ups[i] = nodes[climbers[i] * NODE_WORDS + UP];
      for (let i = 0; i < width; i++) read ^= forks[Math.max(forkOf(ups[i]), 0)];
      count = 0;
      for (let i = 0; i < width && count < PREFETCHED_WIDTH; i++) {
        if (ups[i] >= 0) climbers[count++] = ups[i];
        if (ups[i] >= NO_PARENT) continue;
        const end = forkEnd(forks, forkOf(ups[i]));
        for (let edge = forkOf(ups[i]) + 1; edge < end && count < PREFETCHED_WIDTH; edge += EDGE_WORDS) {
          climbers[count++] = forks[edge + PARENT];
        }
      }
      for (let i = 0; i < count; i++) read ^= places[climbers[i]];
    }
    this.prefetched[0] = read;
  }

  /**
   * Lists a name's ancestors by following single parents, which needs no search. Returns false, and lists nothing, if
   * it meets a fork or a cycle, or if the list of pairs runs out of room.
   */
  private listLineage(child: number): boolean {
    const { nodes } = this.graph;
    const { list } = this.pairs;
    const text = nodes[child * NODE_WORDS + TEXT];
    let at = this.pairs.length;
    let steps = 0;
    // Cycles are detected by Brent's method: a cycle comes back to the landmark, which moves up at each power of two.
    let landmark = child;
    let ancestor = nodes[child * NODE_WORDS + UP];
    for (; ancestor >= 0; ancestor = nodes[ancestor * NODE_WORDS + UP], at += PAIR_WORDS) {
      if (ancestor === landmark || at === list.length) return false;
      steps++;
      if ((steps & (steps - 1)) === 0) landmark = ancestor;
      list[at] = text;
      list[at + 1] = nodes[ancestor * NODE_WORDS + TEXT];
      list[at + 2] = steps;
    }
    if (ancestor !== NO_PARENT) return false;
    this.pairs.length = at;
    return true;
  }

  private queueClosure(child: number): void {
    this.queueParents(child);
    for (let level = 0; level < this.end; ) {
      const next = this.end;
      this.climb(level, 0);
      level = next;
    }
    if (!this.isQueued(child, 0)) return;
    const key = this.texts.read(textOf(this.graph, child));
    this.tally.ownAncestor(key);
    if (this.tally.cycleMember === key) this.cycleMember = child;
  }

  private startAtDepth(child: number, steps: number): void {
    const { graph } = this;
    const ancestor = graph.leaps?.[child] ?? FORKS;
    if (ancestor === FORKS) {
      this.queueParents(child);
      this.stepsLeft = steps - 1;
    } else if (ancestor !== NO_ANCESTOR) {
      this.pairs.add(textOf(graph, child), textOf(graph, ancestor), steps);
    }
  }

  private listQueue(): void {
    const { reached, pairs } = this;
    for (; this.stepsLeft > 0 && this.end > 0; this.stepsLeft--) {
      if (this.mustPause) return;
      // Only the ancestors of the newest level stay in the queue, because under --depth a name may be reached again by
      // a longer path.
      const next = this.end;
      if (this.jump && this.stepsLeft === this.jump.steps + 1) this.takeJump(this.jump);
      else this.climb(0, next);
      this.end -= next;
      for (let at = 0; at < this.end; at++) reached[at] = reached[next + at];
    }
    for (; this.listed < this.end && !pairs.full; this.listed += REACHED_WORDS) {
      const at = this.listed;
      pairs.add(reached[at + CHILD_TEXT], reached[at + PARENT_TEXT], reached[at + STEPS]);
    }
  }

  /**
   * Skips many levels of a --depth search at once (see cycle-jump.ts), and queues the ancestors that it lands on. Each
   * spelling of the starting name is followed separately.
   */
  private takeJump({ steps, from }: CycleJump): void {
    const { reached, end: next } = this;
    const namesByText = new Map<number, number[]>();
    for (let at = 0; at < next; at += REACHED_WORDS) {
      const names = namesByText.get(reached[at + CHILD_TEXT]) ?? [];
      names.push(reached[at + NAME]);
      namesByText.set(reached[at + CHILD_TEXT], names);
    }
    for (const [childText, names] of namesByText) {
      for (const name of from(names)) {
        this.reach(name, childText, textOf(this.graph, name), reached[STEPS] + steps, next, next);
      }
    }
    // The caller's loop subtracts one more step, as it does after climbing a single level.
    this.stepsLeft -= steps - 1;
  }

  private queueParents(child: number): void {
    this.end = 0;
    this.listed = 0;
    this.follow(child, NO_TEXT, 1, 0, 0);
  }

  /**
   * Queues the parents of the names from queue index `level` on, except those that have been queued since index
   * `seenFrom`.
   */
  private climb(level: number, seenFrom: number): void {
    const { reached } = this;
    const next = this.end;
    for (let at = level; at < next; at += REACHED_WORDS) {
      this.follow(reached[at + NAME], reached[at + CHILD_TEXT], reached[at + STEPS] + 1, seenFrom, next);
    }
  }

  private follow(name: number, childText: number, steps: number, seenFrom: number, level: number): void {
    const { nodes, forks } = this.graph;
    const up = nodes[name * NODE_WORDS + UP];
    if (up >= 0) {
      const own = childText === NO_TEXT ? nodes[name * NODE_WORDS + TEXT] : childText;
      this.reach(up, own, nodes[up * NODE_WORDS + TEXT], steps, seenFrom, level);
    } else if (up !== NO_PARENT) {
      for (let edge = forkOf(up) + 1, end = forkEnd(forks, forkOf(up)); edge < end; edge += EDGE_WORDS) {
        const own = childText === NO_TEXT ? forks[edge + CHILD_TEXT] : childText;
        this.reach(forks[edge + PARENT], own, forks[edge + PARENT_TEXT], steps, seenFrom, level);
      }
    }
  }

  /**
   * Queues an ancestor unless it is already queued. Routes that meet within the new level, which starts at index
   * `level`, are equally short, so the ancestor keeps the first of their spellings in byte order.
   */
  private reach(name: number, childText: number, text: number, steps: number, seenFrom: number, level: number): void {
    const { reached, places, end } = this;
    this.edgesFollowed++;
    if (!this.isQueued(name, seenFrom)) {
      places[name] = end;
      reached[end + NAME] = name;
      reached[end + CHILD_TEXT] = childText;
      reached[end + PARENT_TEXT] = text;
      reached[end + STEPS] = steps;
      this.end += REACHED_WORDS;
    } else if (places[name] >= level) {
      const place = places[name];
      reached[place + CHILD_TEXT] = this.texts.first(reached[place + CHILD_TEXT], childText);
      reached[place + PARENT_TEXT] = this.texts.first(reached[place + PARENT_TEXT], text);
    }
  }

  private isQueued(name: number, from: number): boolean {
    const place = this.places[name];
    return place >= from && place < this.end && this.reached[place + NAME] === name;
  }
}
