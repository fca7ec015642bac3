// Grandparents from partitions. Each edge is partitioned twice, so that a name's children and parents meet in one partition.

import { grown, LF, TAB } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { CHILD_RANGE, EdgeLists, NEXT, NONE, PARENT_RANGE } from './edge-lists.js';
import { BY_CHILD, BY_PARENT, EdgeNames } from './edge-names.js';
import { NameIndex, OWN_WORDS } from './name-index.js';
import { PREFETCH_BATCH } from './prefetch.js';

/** What a partition's edge costs beyond its bytes: its ranges and links, and an entry if its name is new. */
export const EDGE_OVERHEAD = 140;

const HAS_ROOT_ROW = 1;

/** Writes the routes through each name of a partition. Each thread has its own. */
export class EdgeJoin {
  private readonly outputs: Outputs;
  private readonly index: NameIndex;
  private readonly names = new EdgeNames();
  private readonly sides: EdgeLists[];
  private readonly counts = [0, 0];
  private readonly via: boolean;
  private entryOfId: Int32Array = new Int32Array(1024);
  /** The two edges to go on from, if the output filled up in the middle of a name. */
  private unfinished = NONE;
  private unfinishedUpper = NONE;

  /** `mostRows` counts both sides of the largest partition. */
  constructor(
    job: SelfJoinJob,
    { mostBytes, mostRows }: { mostBytes: number; mostRows: number },
    private readonly tally: Tally,
  ) {
    const { hashMask } = job.tuning;
    this.outputs = new Outputs(job);
    this.index = NameIndex.create({ bytes: mostBytes, bytesPerKey: 0 }, 1, 0, hashMask);
    this.sides = [new EdgeLists(mostRows, hashMask), new EdgeLists(mostRows, hashMask)];
    this.via = job.ancestry.goal === 'grandparents' && job.ancestry.via;
  }

  /** Each side's bytes go on for SLACK more after its last row. */
  *join(edges: Rows[]): Generator<Chunk> {
    const mostNames = edges[BY_PARENT].count + edges[BY_CHILD].count;
    this.index.clear(mostNames / 2);
    for (const [side, rows] of edges.entries()) {
      this.sides[side].reset(rows, mostNames);
      this.names.find(rows);
      const [starts, ends] = this.names.middle(side);
      for (let from = 0; from < rows.count; from += PREFETCH_BATCH) {
        this.addBatch(this.sides[side], starts, ends, from, Math.min(from + PREFETCH_BATCH, rows.count));
      }
    }
    this.tally.counts.graph.edges += this.sides[BY_CHILD].distinct;
    for (let id = 0; id < this.index.size; ) {
      id = this.writeNames(id);
      yield* this.outputs.drain();
    }
  }

  private addBatch(side: EdgeLists, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    const { index, names } = this;
    const { view } = side.rows;
    if (this.entryOfId.length < index.size + PREFETCH_BATCH)
      this.entryOfId = grown(this.entryOfId, 2 * this.entryOfId.length);
    index.prepare(view, starts, ends, from, to);
    for (let row = from; row < to; row++) {
      if (starts[row] === NULL_KEY) continue;
      const entry = index.findOrAdd(row - from, view, starts[row], ends[row]);
      this.entryOfId[index.id(entry)] = entry;
      if (names.parentStarts[row] === NULL_KEY) index.words[entry + OWN_WORDS] = HAS_ROOT_ROW;
      else side.add(row, names.tabOf(row), index.id(entry));
    }
  }

  /** Stops when the output is full, and returns the name to go on from. */
  private writeNames(from: number): number {
    const lower = this.sides[BY_PARENT];
    const upper = this.sides[BY_CHILD];
    for (let id = from; id < this.index.size; id++) {
      let edge = this.unfinished;
      this.unfinished = NONE;
      if (edge === NONE) {
        this.tallyName(id);
        if (upper.counts[id] > 0) edge = lower.firstEdges[id];
      }
      for (; edge !== NONE; edge = lower.edges[edge + NEXT]) {
        const firstUpper = this.unfinishedUpper === NONE ? upper.firstEdges[id] : this.unfinishedUpper;
        this.unfinishedUpper = this.writeRoutes(lower, edge, upper, firstUpper);
        if (this.unfinishedUpper === NONE) continue;
        this.unfinished = edge;
        return id;
      }
    }
    return this.index.size;
  }

  private tallyName(id: number): void {
    const { index, counts, sides } = this;
    counts[BY_PARENT] = sides[BY_PARENT].counts[id];
    counts[BY_CHILD] = sides[BY_CHILD].counts[id];
    const entry = this.entryOfId[id];
    this.tally.name(
      index.view,
      index.keyStart(entry),
      index.keyEnd(entry),
      counts,
      index.words[entry + OWN_WORDS] === HAS_ROOT_ROW,
    );
  }

  /** Returns the upper edge to go on from, or NONE. */
  private writeRoutes(lower: EdgeLists, edge: number, upper: EdgeLists, firstUpper: number): number {
    const { via } = this;
    const out = this.outputs.result;
    const below = lower.edges;
    const above = upper.edges;
    let written = 0;
    let next = firstUpper;
    for (; next !== NONE && !this.outputs.full; next = above[next + NEXT], written++) {
      out.appendOverread(lower.rows.view, below[edge + CHILD_RANGE], below[edge + CHILD_RANGE + 1], TAB);
      out.appendOverread(upper.rows.view, above[next + PARENT_RANGE], above[next + PARENT_RANGE + 1], via ? TAB : LF);
      if (via) out.appendOverread(lower.rows.view, below[edge + PARENT_RANGE], below[edge + PARENT_RANGE + 1], LF);
    }
    this.tally.counts.written += written;
    return next;
  }
}
