// Finds the total quantity of each name in each of its ancestors, in a graph that has no cycle.
//
// The routes are never listed. A first search from the name finds its ancestors, and counts the edges that lead to
// each. A second pass then hands totals up the edges, and goes on from an ancestor once all its edges have been added.
// So the work for a name is the number of edges above it. A total is a double while that is exact, and a BigInt from
// then on.

import { powerOf } from '../../expressions/decimals.js';
import { appendDigits, spellDecimal } from '../../expressions/spell.js';
import { MOST_DECIMAL_DIGITS } from '../../formats/typed/types.js';
import { CHILD_TEXT, EDGE_WORDS, NO_PARENT, NODE_WORDS, PARENT, PARENT_TEXT, UP } from '../../kernel/graph.js';
import { type Chunk, RESULT } from '../outputs.js';
import { forkEnd, forkOf } from './forks.js';
import { type EdgeQuantities, type Graph, textOf } from './graph.js';
import type { GraphTexts } from './graph-texts.js';
import { isTooLong, plus, type Quantity, times, tooLongError } from './quantities.js';

// The 32-bit fields of the record for an ancestor that the search has reached. Fields 1 and 2 are CHILD_TEXT and
// PARENT_TEXT, the spellings of the names at the two ends of the path to it.
const NAME = 0;
/** The number of edges into this ancestor whose quantities have not yet been added to its total. */
const WAITING = 3;
/** The next record in the linked list of names whose totals are complete and can be passed to their parents. */
const NEXT_READY = 4;
const SCALE = 5;
/**
 * The size of a record. Its last two 32-bit integers are the total's digits as a double, or NaN if they need a BigInt.
 */
const REACHED_WORDS = 8;
const digitsAt = (reached: number): number => (reached >> 1) + 3;

const NONE = -1;
const EDGES_PER_TURN = 1 << 21;

const PREFETCHED_NAMES = 32;
const PREFETCHED_STEPS = 8;

export class QuantityWalk {
  /**
   * The records of the names that the search has reached, starting with the child's own. A name has been reached if its
   * entry in `places` points at a record with its id.
   */
  private readonly reached: Int32Array;
  private readonly digits: Float64Array;
  private readonly large = new Map<number, bigint>();
  private readonly places: Int32Array;
  /**
   * The ancestors that `prefetch` has climbed to. The extra last element receives the prefetched values, as the
   * compiler would otherwise drop the reads as unused.
   */
  private readonly climbers = new Int32Array(PREFETCHED_NAMES + 1);
  private end = 0;
  private edgesFollowed = 0;

  constructor(
    private readonly graph: Graph,
    private readonly quantities: EdgeQuantities,
    private readonly texts: GraphTexts,
  ) {
    this.reached = new Int32Array(graph.size * REACHED_WORDS);
    this.digits = new Float64Array(this.reached.buffer);
    this.places = new Int32Array(graph.size);
  }

  *walk(from: number, to: number): Generator<Chunk, undefined> {
    const { graph, texts } = this;
    const { pairs } = texts;
    texts.open(textOf(graph, from), textOf(graph, to));
    for (let child = from; child < to; child++) {
      if (child % PREFETCHED_NAMES === 0) this.prefetch(child, Math.min(to - child, PREFETCHED_NAMES));
      this.findAncestors(child);
      this.addUp();
      for (let at = REACHED_WORDS; at < this.end; at += REACHED_WORDS) {
        this.list(at);
        if (pairs.full) yield* pairs.flush();
      }
      if (this.edgesFollowed < EDGES_PER_TURN) continue;
      // Yield now and then even with no output, so that the caller can notice that the run was cancelled.
      this.edgesFollowed = 0;
      yield { channel: RESULT, bytes: new Uint8Array(0) };
    }
    yield* pairs.finish();
  }

  /**
   * Prefetches the ancestors of several names. It climbs their first edges in step, so that their cache misses overlap.
   */
  private prefetch(from: number, names: number): void {
    const { climbers, places } = this;
    const { nodes, forks } = this.graph;
    const { values } = this.quantities;
    let read = 0;
    for (let at = 0; at < names; at++) climbers[at] = from + at;
    for (let step = 0, count = names; step < PREFETCHED_STEPS && count > 0; step++) {
      let kept = 0;
      for (let at = 0; at < count; at++) {
        const up = nodes[climbers[at] * NODE_WORDS + UP];
        read ^= places[climbers[at]];
        climbers[kept] = forkOf(up) + 1;
        kept += +(up !== NO_PARENT);
      }
      count = kept;
      for (let at = 0; at < count; at++) {
        read ^= values[climbers[at] + 1];
        climbers[at] = forks[climbers[at] + PARENT];
      }
    }
    climbers[PREFETCHED_NAMES] = read;
  }

  private findAncestors(child: number): void {
    const { reached, places } = this;
    const { nodes, forks } = this.graph;
    this.end = 0;
    this.reach(child, 1);
    for (let at = 0; at < this.end; at += REACHED_WORDS) {
      const up = nodes[reached[at + NAME] * NODE_WORDS + UP];
      if (up === NO_PARENT) continue;
      for (let edge = forkOf(up) + 1, last = forkEnd(forks, forkOf(up)); edge < last; edge += EDGE_WORDS) {
        const parent = forks[edge + PARENT];
        if (places[parent] >= this.end || reached[places[parent] + NAME] !== parent) this.reach(parent, 0);
        reached[places[parent] + WAITING]++;
        this.edgesFollowed++;
      }
    }
  }

  private reach(name: number, total: number): void {
    const { reached, end } = this;
    this.places[name] = end;
    reached[end + NAME] = name;
    reached[end + CHILD_TEXT] = NONE;
    reached[end + WAITING] = 0;
    reached[end + NEXT_READY] = NONE;
    reached[end + SCALE] = 0;
    this.digits[digitsAt(end)] = total;
    this.end += REACHED_WORDS;
  }

  private addUp(): void {
    const { reached, places } = this;
    const { nodes, forks } = this.graph;
    if (this.large.size > 0) this.large.clear();
    for (let ready = 0; ready !== NONE; ) {
      const at = ready;
      ready = reached[at + NEXT_READY];
      this.checkLength(at);
      const up = nodes[reached[at + NAME] * NODE_WORDS + UP];
      if (up === NO_PARENT) continue;
      for (let edge = forkOf(up) + 1, last = forkEnd(forks, forkOf(up)); edge < last; edge += EDGE_WORDS) {
        const parent = places[forks[edge + PARENT]];
        this.spell(parent, at === 0 ? forks[edge + CHILD_TEXT] : reached[at + CHILD_TEXT], forks[edge + PARENT_TEXT]);
        this.addProduct(parent, at, edge);
        if (--reached[parent + WAITING] > 0) continue;
        reached[parent + NEXT_READY] = ready;
        ready = parent;
      }
    }
  }

  /**
   * Where paths to an ancestor spell the child or the ancestor differently, keeps the spelling that is first in byte
   * order.
   */
  private spell(at: number, child: number, ancestor: number): void {
    const { reached, texts } = this;
    const isFirst = reached[at + CHILD_TEXT] === NONE;
    reached[at + CHILD_TEXT] = isFirst ? child : texts.first(reached[at + CHILD_TEXT], child);
    reached[at + PARENT_TEXT] = isFirst ? ancestor : texts.first(reached[at + PARENT_TEXT], ancestor);
  }

  /** Adds the total at `from`, times the edge's quantity, to the total at `to`. */
  private addProduct(to: number, from: number, edge: number): void {
    const { reached, digits } = this;
    const { values, large } = this.quantities;
    const ownScale = reached[from + SCALE] + values[edge + 1];
    const scale = Math.max(ownScale, reached[to + SCALE]);
    const product = digits[digitsAt(from)] * values[edge] * powerOf(scale - ownScale);
    const before = digits[digitsAt(to)] * powerOf(scale - reached[to + SCALE]);
    if (Math.abs(product) + Math.abs(before) <= Number.MAX_SAFE_INTEGER) digits[digitsAt(to)] = before + product;
    else {
      const quantity = { digits: large.get(edge) ?? BigInt(values[edge]), scale: values[edge + 1] };
      this.large.set(to, plus(this.totalAt(to), times(this.totalAt(from), quantity)).digits);
      digits[digitsAt(to)] = Number.NaN;
    }
    reached[to + SCALE] = scale;
  }

  private totalAt(at: number): Quantity {
    return { digits: this.large.get(at) ?? BigInt(this.digits[digitsAt(at)]), scale: this.reached[at + SCALE] };
  }

  private checkLength(at: number): void {
    const { reached, texts } = this;
    const isShort = reached[at + SCALE] <= MOST_DECIMAL_DIGITS && !Number.isNaN(this.digits[digitsAt(at)]);
    if (isShort || !isTooLong(this.totalAt(at))) return;
    throw tooLongError(texts.read(reached[at + CHILD_TEXT]), texts.read(reached[at + PARENT_TEXT]));
  }

  private list(at: number): void {
    const { reached } = this;
    const { pairs } = this.texts;
    const total = this.digits[digitsAt(at)];
    const scale = reached[at + SCALE];
    const isSmallCount = scale === 0 && total >= 0 && total < 2 ** 31;
    pairs.add(reached[at + CHILD_TEXT], reached[at + PARENT_TEXT], isSmallCount ? total : pairs.startCell());
    if (isSmallCount) return;
    const { cells } = pairs;
    const unit = powerOf(scale);
    if (total >= 0 && scale > 0 && !Number.isNaN(unit)) {
      appendDigits(cells, (total - (total % unit)) / unit, 1);
      cells.appendText('.');
      appendDigits(cells, total % unit, scale);
    } else cells.appendText(spellDecimal(this.totalAt(at).digits, scale));
    cells.appendText('\n');
  }
}
