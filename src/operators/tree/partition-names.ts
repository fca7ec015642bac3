// The state of each name in one partition of a round of --tree: one stored line, its count of names, and its
// aggregates.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import { OWN_MEMORY } from '../aggregate/group-memory.js';
import { KEY_OVERHEAD, KeyTable } from '../aggregate/key-table.js';
import { appendWhole, StateReader } from '../aggregate/state-codec.js';
import type { Spool } from '../exchange/exchange.js';
import type { TreeJob } from '../job.js';
import { openLine, TOTAL } from './lines.js';
import { States } from './states.js';

export const NOTHING_KEPT = 0;

export class PartitionNames {
  readonly keys: KeyTable;
  readonly states: States;
  /** For each name, how many names of its subtree have been counted so far, including itself. */
  sizes = new Float64Array(0);
  /** A round stores at most one line for each name. This has the offset of that line in `kept`, or NOTHING_KEPT. */
  starts = new Int32Array(0);
  ends = new Int32Array(0);
  /** A flag for each name, whose meaning is up to the current round. */
  marks = new Uint8Array(0);
  readonly kept = new ByteBuffer();
  private readonly reader = new StateReader();

  constructor(job: TreeJob) {
    this.keys = new KeyTable(job.tuning.hashMask);
    this.states = new States(job);
    this.clear();
  }

  /**
   * Returns the most memory that the names in one partition of a tree can take, allowing for lists that have just
   * doubled.
   */
  needOf({ bytes, rows }: Spool): number {
    return 2 * bytes + rows * (KEY_OVERHEAD + 2 * (17 + this.states.bytesEach));
  }

  numberOf({ view, keyStarts, keyEnds }: Rows, row: number): number {
    const name = this.keys.numberOf(view, keyStarts[row], keyEnds[row]);
    if (name === this.sizes.length) this.resize(2 * name + 64);
    return name;
  }

  keep(name: number, view: DataView, start: number, end: number): void {
    this.starts[name] = this.kept.length;
    this.kept.append(view, start, end);
    this.ends[name] = this.kept.length;
  }

  /**
   * Merges a batch's TOTAL lines into their names' counts and aggregates, and stores each line that has `keptTag`,
   * without the tag.
   */
  gather(rows: Rows, keptTag: number): void {
    const { count, view, starts, ends } = rows;
    const { reader } = this;
    reader.view = view;
    for (let row = 0; row < count; row++) {
      const tag = view.getUint8(starts[row]);
      if (tag !== keptTag && tag !== TOTAL) continue;
      const name = this.numberOf(rows, row);
      reader.at = starts[row] + 1;
      if (tag === keptTag) this.keep(name, view, reader.at, ends[row]);
      else {
        this.sizes[name] += reader.whole();
        this.states.merge(name, view, reader.at);
      }
    }
  }

  /** Starts an output line whose key is the given name. */
  openLine(out: ByteBuffer, name: number, tag: number): void {
    const { keys, starts } = this.keys;
    openLine(out, keys.view, starts[name], starts[name + 1], tag);
  }

  /** Ends an output line with a name's count and the state of its aggregates. */
  appendTotals(out: ByteBuffer, name: number): void {
    appendWhole(out, this.sizes[name]);
    this.states.save(name, out);
    out.appendByte(LF);
  }

  /** Writes a line that carries a name's count and aggregates into the next round. */
  writeTotals(out: ByteBuffer, name: number): void {
    this.openLine(out, name, TOTAL);
    this.appendTotals(out, name);
  }

  clear(): void {
    const { count } = this.keys;
    for (const list of [this.sizes, this.starts, this.marks]) list.fill(0, 0, count);
    this.states.clear(count);
    this.keys.clear();
    this.kept.length = NOTHING_KEPT + 1;
  }

  private resize(names: number): void {
    this.sizes = OWN_MEMORY.resized(this.sizes, names);
    this.starts = OWN_MEMORY.resized(this.starts, names);
    this.ends = OWN_MEMORY.resized(this.ends, names);
    this.marks = OWN_MEMORY.resized(this.marks, names);
    this.states.resize(names);
  }
}
