import { LF, TAB } from '../../base/bytes.js';
import type { SelfJoinJob } from '../../rules/job.js';
import type { Tally } from '../../rules/tally.js';
import { BATCH, FIELDS } from '../hash/arena.js';
import { KeyIndex } from '../hash/key-index.js';
import { touch } from '../hash/prefetch.js';
import { type Chunk, Outputs } from '../outputs.js';
import {
  CHILD_TEXT,
  EDGE_WORDS,
  firstSpelling,
  type GraphImage,
  keyOfId,
  NO_PARENT,
  PARENT,
  PARENT_TEXT,
  SEE_EDGES,
} from './graph.js';

// An ancestor that has been reached: its id, and the spellings at the two ends of the way to it.
const NAME = 0;
const REACHED_WORDS = 3;

const TOUCHED_STEPS = 8;

/** Writes the grandparents or ancestors of a range of names. Each thread has its own. */
export class AncestorWalk {
  private readonly index: KeyIndex;
  private readonly outputs: Outputs;
  private readonly firstEdges: Int32Array;
  private readonly edges: Int32Array;
  /** A queue, level after level. An id is in it if `places` points at that id, so nothing needs clearing. */
  private readonly reached: Int32Array;
  private readonly places: Int32Array;
  private end = 0;
  private readonly climbers = new Int32Array(BATCH);

  constructor(
    private readonly job: SelfJoinJob,
    private readonly graph: GraphImage,
    private readonly tally: Tally,
  ) {
    this.index = new KeyIndex(graph.index);
    this.outputs = new Outputs(job);
    this.firstEdges = graph.firstEdges;
    this.edges = graph.edges;
    const names = job.ancestry.goal === 'grandparents' ? 0 : this.index.size;
    this.reached = new Int32Array(2 * names * REACHED_WORDS);
    this.places = new Int32Array(names);
  }

  *walk(from: number, to: number): Generator<Chunk> {
    const { firstEdges, outputs } = this;
    const { ancestry } = this.job;
    if (ancestry.goal === 'grandparents') {
      for (let edge = firstEdges[from]; edge < firstEdges[to]; ) {
        edge = this.writeGrandparents(edge, firstEdges[to], ancestry.via);
        yield* outputs.drain();
      }
      return;
    }
    for (let child = from; child < to; ) {
      const last = Math.min(child + BATCH, to);
      if (ancestry.goal === 'closure') this.touchLineages(child, last);
      while (child < last) {
        child = this.writeAncestors(child, last);
        if (outputs.full) yield* outputs.drain();
      }
    }
    yield* outputs.drain();
  }

  /** Stops when the output is full, and returns the name to go on from. */
  private writeAncestors(from: number, to: number): number {
    const { ancestry } = this.job;
    let child = from;
    for (; child < to && !this.outputs.full; child++) {
      if (ancestry.goal === 'depth') this.writeAtDepth(child, ancestry.steps);
      else if (!this.writeLineage(child)) this.writeClosure(child);
    }
    return child;
  }

  /** Climbs from a batch of names in step, so that the cache misses of their nearest ancestors overlap. */
  private touchLineages(from: number, to: number): void {
    const { climbers } = this;
    const { words } = this.index;
    for (let child = from; child < to; child++) climbers[child - from] = this.graph.entryOfId[child];
    for (let step = 0; step < TOUCHED_STEPS; step++) {
      touch(words, climbers, to - from);
      for (let i = 0; i < to - from; i++) climbers[i] = Math.max(words[climbers[i] + FIELDS], NO_PARENT);
    }
  }

  /** The closure of a name in a tree needs no search. False, with nothing written, at a fork or a cycle. */
  private writeLineage(child: number): boolean {
    const { words } = this.index;
    const out = this.outputs.result;
    const { length } = out;
    const entry = this.graph.entryOfId[child];
    let steps = 0;
    // A cycle comes back to the landmark, which moves up at each power of two.
    let landmark = entry;
    for (let ancestor = words[entry + FIELDS]; ancestor !== NO_PARENT; ancestor = words[ancestor + FIELDS]) {
      if (ancestor === SEE_EDGES || ancestor === landmark) {
        out.length = length;
        return false;
      }
      if ((steps & ++steps) === 0) landmark = ancestor;
      this.writeName(entry, TAB);
      this.writeName(ancestor, TAB);
      out.appendNumber(steps, LF);
    }
    this.tally.counts.written += steps;
    return true;
  }

  /** Stops when the output is full, and returns the edge to go on from. */
  private writeGrandparents(from: number, to: number, via: boolean): number {
    const { edges, firstEdges, outputs } = this;
    let edge = from;
    for (; edge < to && !outputs.full; edge += EDGE_WORDS) {
      const parent = edges[edge + PARENT];
      for (let upper = firstEdges[parent]; upper < firstEdges[parent + 1]; upper += EDGE_WORDS) {
        this.writeName(edges[edge + CHILD_TEXT], TAB);
        this.writeName(edges[upper + PARENT_TEXT], via ? TAB : LF);
        if (via) this.writeName(edges[edge + PARENT_TEXT], LF);
        this.tally.counts.written++;
      }
    }
    return edge;
  }

  private writeClosure(child: number): void {
    this.start(child);
    for (let steps = 1, level = 0; level < this.end; steps++) {
      const next = this.end;
      this.writeLevel(level, steps);
      this.climb(level, 0);
      level = next;
    }
    if (this.isQueued(child, 0)) this.tally.ownAncestor(keyOfId(this.index, this.graph, child));
  }

  private writeAtDepth(child: number, steps: number): void {
    this.start(child);
    for (let step = 1; step < steps && this.end > 0; step++) {
      // Only the new level matters: a name may be reached again by a longer way.
      const next = this.end;
      this.climb(0, next);
      this.end -= next;
      for (let at = 0; at < this.end; at++) this.reached[at] = this.reached[next + at];
    }
    this.writeLevel(0);
  }

  private start(child: number): void {
    const { edges, firstEdges } = this;
    this.end = 0;
    for (let edge = firstEdges[child]; edge < firstEdges[child + 1]; edge += EDGE_WORDS) {
      this.append(edges[edge + PARENT], edges[edge + CHILD_TEXT], edges[edge + PARENT_TEXT]);
    }
  }

  /** Queues the parents of the level that starts at `level`, but for those queued since `seenFrom`. */
  private climb(level: number, seenFrom: number): void {
    const { edges, firstEdges, reached, places, index } = this;
    const next = this.end;
    for (let at = level; at < next; at += REACHED_WORDS) {
      const name = reached[at + NAME];
      for (let edge = firstEdges[name]; edge < firstEdges[name + 1]; edge += EDGE_WORDS) {
        const parent = edges[edge + PARENT];
        const place = places[parent];
        if (!this.isQueued(parent, seenFrom)) {
          this.append(parent, reached[at + CHILD_TEXT], edges[edge + PARENT_TEXT]);
        } else if (place >= next) {
          reached[place + CHILD_TEXT] = firstSpelling(index, reached[place + CHILD_TEXT], reached[at + CHILD_TEXT]);
          reached[place + PARENT_TEXT] = firstSpelling(index, reached[place + PARENT_TEXT], edges[edge + PARENT_TEXT]);
        }
      }
    }
  }

  private isQueued(name: number, from: number): boolean {
    const place = this.places[name];
    return place >= from && place < this.end && this.reached[place + NAME] === name;
  }

  private append(name: number, childText: number, ancestorText: number): void {
    const { reached, end } = this;
    this.places[name] = end;
    reached[end + NAME] = name;
    reached[end + CHILD_TEXT] = childText;
    reached[end + PARENT_TEXT] = ancestorText;
    this.end += REACHED_WORDS;
  }

  private writeLevel(level: number, steps?: number): void {
    for (let at = level; at < this.end; at += REACHED_WORDS) {
      this.writeName(this.reached[at + CHILD_TEXT], TAB);
      this.writeName(this.reached[at + PARENT_TEXT], steps === undefined ? LF : TAB);
      if (steps !== undefined) this.outputs.result.appendNumber(steps, LF);
      this.tally.counts.written++;
    }
  }

  private writeName(entry: number, closer: number): void {
    const { index } = this;
    this.outputs.result.appendLoosely(index.view, index.keyStart(entry), index.keyEnd(entry), closer);
  }
}
