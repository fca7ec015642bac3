// Grandparents from partitions. Each edge is dealt twice, so that a name's children and parents meet in one partition.
import { grown, LF, TAB } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { SelfJoinJob } from '../../rules/job.js';
import type { Tally } from '../../rules/tally.js';
import { BATCH } from '../hash/arena.js';
import { KeyIndex } from '../hash/key-index.js';
import { type Chunk, Outputs } from '../outputs.js';
import { CHILD, EdgeLists, NEXT, NONE, PARENT } from './edge-lists.js';
import { BY_CHILD, BY_PARENT, EdgeNames } from './edge-names.js';

/** What a partition's edge costs beyond its bytes: its ranges and links, and an entry if its name is new. */
export const EDGE_OVERHEAD = 140;

/** Writes the routes through each name of a partition. Each thread has its own. */
export class EdgeJoin {
  private readonly outputs: Outputs;
  private readonly index: KeyIndex;
  private readonly names = new EdgeNames();
  private readonly sides: EdgeLists[];
  private readonly counts = [0, 0];
  private readonly via: boolean;
  private entryOfId: Int32Array = new Int32Array(1024);
  /** The edge to go on from, if the output filled up in the middle of a name. */
  private unfinished = NONE;

  /** `mostRows` counts both sides of the largest partition. */
  constructor(
    job: SelfJoinJob,
    { mostBytes, mostRows }: { mostBytes: number; mostRows: number },
    private readonly tally: Tally,
  ) {
    const { hashMask } = job.tuning;
    this.outputs = new Outputs(job);
    this.index = KeyIndex.create({ bytes: mostBytes, bytesPerKey: 0 }, 0, 0, hashMask);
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
      for (let from = 0; from < rows.count; from += BATCH) {
        this.addBatch(this.sides[side], starts, ends, from, Math.min(from + BATCH, rows.count));
      }
    }
    for (let id = 0; id < this.index.size; ) {
      id = this.writeNames(id);
      yield* this.outputs.drain();
    }
  }

  private addBatch(side: EdgeLists, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    const { index, names } = this;
    const { keyView } = side.rows;
    if (this.entryOfId.length < index.size + BATCH) this.entryOfId = grown(this.entryOfId, 2 * this.entryOfId.length);
    index.prepare(keyView, starts, ends, from, to);
    for (let row = from; row < to; row++) {
      if (starts[row] === NULL_KEY) continue;
      const entry = index.findOrAdd(row - from, keyView, starts[row], ends[row]);
      this.entryOfId[index.id(entry)] = entry;
      side.add(row, names.tabOf(row), index.id(entry));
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
        if (this.outputs.full) {
          this.unfinished = edge;
          return id;
        }
        this.writeRoutes(lower, edge, upper, upper.firstEdges[id]);
      }
    }
    return this.index.size;
  }

  private tallyName(id: number): void {
    const { index, counts, sides } = this;
    counts[BY_PARENT] = sides[BY_PARENT].counts[id];
    counts[BY_CHILD] = sides[BY_CHILD].counts[id];
    this.tally.key(index.view, index.keyStart(this.entryOfId[id]), index.keyEnd(this.entryOfId[id]), counts);
  }

  private writeRoutes(lower: EdgeLists, edge: number, upper: EdgeLists, firstUpper: number): void {
    const { via } = this;
    const out = this.outputs.result;
    const below = lower.edges;
    const above = upper.edges;
    let written = 0;
    for (let next = firstUpper; next !== NONE; next = above[next + NEXT], written++) {
      out.appendLoosely(lower.rows.view, below[edge + CHILD], below[edge + CHILD + 1], TAB);
      out.appendLoosely(upper.rows.view, above[next + PARENT], above[next + PARENT + 1], via ? TAB : LF);
      if (via) out.appendLoosely(lower.rows.view, below[edge + PARENT], below[edge + PARENT + 1], LF);
    }
    this.tally.counts.written += written;
  }
}
