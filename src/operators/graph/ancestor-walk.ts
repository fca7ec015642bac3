import { LF, TAB } from '../../base/bytes.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, Outputs, RESULT } from '../outputs.js';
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
import { FORKS, NO_ANCESTOR } from './leaps.js';
import { NameIndex, OWN_WORDS } from './name-index.js';
import { PREFETCH_BATCH, prefetch } from './prefetch.js';

// An ancestor that has been reached: its id, the spellings at the two ends of the way to it, and that way's length.
const NAME = 0;
const STEPS = 3;
const REACHED_WORDS = 4;

const PREFETCHED_STEPS = 8;
/** After following so many edges the walk yields, rows or none, so that a signal gets its turn. */
const EDGES_PER_TURN = 1 << 21;
const NO_ROWS: Chunk = { channel: RESULT, bytes: new Uint8Array(0) };

/** Writes the grandparents or ancestors of a range of names. Each thread has its own. Every loop can pause. */
export class AncestorWalk {
  private readonly index: NameIndex;
  private readonly outputs: Outputs;
  private readonly firstEdges: Int32Array;
  private readonly edges: Int32Array;
  /** A queue, level after level. An id is in it if `places` points at that id, so nothing needs clearing. */
  private readonly reached: Int32Array;
  private readonly places: Int32Array;
  private end = 0;
  /** How much of the queue has been written, and for --depth how many levels it has still to climb before that. */
  private written = 0;
  private stepsLeft = 0;
  /** For grandparents: the parent's edge to go on from, or zero at the start of a child's edge. */
  private upperOffset = 0;
  private edgesFollowed = 0;
  private readonly climbers = new Int32Array(PREFETCH_BATCH);

  constructor(
    private readonly job: SelfJoinJob,
    private readonly graph: GraphImage,
    private readonly tally: Tally,
  ) {
    this.index = new NameIndex(graph.index);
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
      const last = Math.min(child + PREFETCH_BATCH, to);
      if (ancestry.goal === 'closure') this.prefetchLineages(child, last);
      while (child < last || this.written < this.end) {
        child = this.writeAncestors(child, last);
        if (outputs.full) yield* outputs.drain();
        if (this.edgesFollowed <= EDGES_PER_TURN) continue;
        this.edgesFollowed = 0;
        yield NO_ROWS;
      }
    }
    yield* outputs.drain();
  }

  private get mustPause(): boolean {
    return this.outputs.full || this.edgesFollowed > EDGES_PER_TURN;
  }

  /** Returns the name to go on from, once what is left in the queue has been written. */
  private writeAncestors(from: number, to: number): number {
    const { ancestry } = this.job;
    let child = from;
    for (this.writeQueue(); child < to && !this.mustPause; child++) {
      if (ancestry.goal === 'depth') this.startAtDepth(child, ancestry.steps);
      else if (!this.writeLineage(child)) this.queueClosure(child);
      if (this.written < this.end) this.writeQueue();
    }
    return child;
  }

  /** Climbs from a batch of names in step, so that the cache misses of their nearest ancestors overlap. */
  private prefetchLineages(from: number, to: number): void {
    const { climbers } = this;
    const { words } = this.index;
    for (let child = from; child < to; child++) climbers[child - from] = this.graph.entryOfId[child];
    for (let step = 0; step < PREFETCHED_STEPS; step++) {
      prefetch(words, climbers, to - from);
      for (let i = 0; i < to - from; i++) climbers[i] = Math.max(words[climbers[i] + OWN_WORDS], NO_PARENT);
    }
  }

  /** The closure of a name in a tree needs no search. False, with nothing written, at a fork, a cycle or a long line. */
  private writeLineage(child: number): boolean {
    const { words } = this.index;
    const out = this.outputs.result;
    const { length } = out;
    const longest = length + this.job.tuning.chunkBytes;
    const entry = this.graph.entryOfId[child];
    let steps = 0;
    // Brent's method: a cycle comes back to the landmark, which moves up at each power of two.
    let landmark = entry;
    for (let ancestor = words[entry + OWN_WORDS]; ancestor !== NO_PARENT; ancestor = words[ancestor + OWN_WORDS]) {
      if (ancestor === SEE_EDGES || ancestor === landmark || out.length > longest) {
        out.length = length;
        return false;
      }
      steps++;
      if ((steps & (steps - 1)) === 0) landmark = ancestor;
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
    for (let edge = from; edge < to; edge += EDGE_WORDS) {
      const parent = edges[edge + PARENT];
      for (let upper = firstEdges[parent] + this.upperOffset; upper < firstEdges[parent + 1]; upper += EDGE_WORDS) {
        if (outputs.full) {
          this.upperOffset = upper - firstEdges[parent];
          return edge;
        }
        this.writeName(edges[edge + CHILD_TEXT], TAB);
        this.writeName(edges[upper + PARENT_TEXT], via ? TAB : LF);
        if (via) this.writeName(edges[edge + PARENT_TEXT], LF);
        this.tally.counts.written++;
      }
      this.upperOffset = 0;
    }
    return to;
  }

  private queueClosure(child: number): void {
    this.queueParents(child);
    for (let level = 0; level < this.end; ) {
      const next = this.end;
      this.climb(level, 0);
      level = next;
    }
    if (this.isQueued(child, 0)) this.tally.ownAncestor(keyOfId(this.index, this.graph, child));
  }

  private startAtDepth(child: number, steps: number): void {
    const { leaps, entryOfId } = this.graph;
    const ancestor = leaps?.[child] ?? FORKS;
    if (ancestor === FORKS) {
      this.queueParents(child);
      this.stepsLeft = steps - 1;
    } else if (ancestor !== NO_ANCESTOR) {
      this.writeName(entryOfId[child], TAB);
      this.writeName(entryOfId[ancestor], LF);
      this.tally.counts.written++;
    }
  }

  private writeQueue(): void {
    const { reached, outputs } = this;
    for (; this.stepsLeft > 0 && this.end > 0; this.stepsLeft--) {
      if (this.mustPause) return;
      // Only the new level matters: a name may be reached again by a longer way.
      const next = this.end;
      this.climb(0, next);
      this.end -= next;
      for (let at = 0; at < this.end; at++) reached[at] = reached[next + at];
    }
    const writesSteps = this.job.ancestry.goal === 'closure';
    for (; this.written < this.end && !outputs.full; this.written += REACHED_WORDS) {
      this.writeName(reached[this.written + CHILD_TEXT], TAB);
      this.writeName(reached[this.written + PARENT_TEXT], writesSteps ? TAB : LF);
      if (writesSteps) outputs.result.appendNumber(reached[this.written + STEPS], LF);
      this.tally.counts.written++;
    }
  }

  private queueParents(child: number): void {
    const { edges, firstEdges } = this;
    this.end = 0;
    this.written = 0;
    for (let edge = firstEdges[child]; edge < firstEdges[child + 1]; edge += EDGE_WORDS) {
      this.append(edges[edge + PARENT], edges[edge + CHILD_TEXT], edges[edge + PARENT_TEXT], 1);
    }
  }

  /** Queues the parents of the level that starts at `level`, but for those queued since `seenFrom`. */
  private climb(level: number, seenFrom: number): void {
    const { edges, firstEdges, reached, places, index } = this;
    const next = this.end;
    for (let at = level; at < next; at += REACHED_WORDS) {
      const name = reached[at + NAME];
      for (let edge = firstEdges[name]; edge < firstEdges[name + 1]; edge += EDGE_WORDS, this.edgesFollowed++) {
        const parent = edges[edge + PARENT];
        const place = places[parent];
        if (!this.isQueued(parent, seenFrom)) {
          this.append(parent, reached[at + CHILD_TEXT], edges[edge + PARENT_TEXT], reached[at + STEPS] + 1);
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

  private append(name: number, childText: number, ancestorText: number, steps: number): void {
    const { reached, end } = this;
    this.places[name] = end;
    reached[end + NAME] = name;
    reached[end + CHILD_TEXT] = childText;
    reached[end + PARENT_TEXT] = ancestorText;
    reached[end + STEPS] = steps;
    this.end += REACHED_WORDS;
  }

  private writeName(entry: number, closer: number): void {
    const { index } = this;
    this.outputs.result.appendOverread(index.view, index.keyStart(entry), index.keyEnd(entry), closer);
  }
}
