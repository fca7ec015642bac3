// Each edge goes into two partitions, its child's and its parent's, so that all of a name's edges meet in one.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, findByte, hashBytes, sameBytes, TAB } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { HEADS, OUTPUT_LENGTH, WRITTEN } from '../../kernel/area.js';
import {
  BY_CHILD,
  BY_PARENT,
  ENTRY_KEY,
  FLAG_BITS,
  GATHERED_BYTES,
  GATHERED_LISTS,
  NO_LIST,
  SPELLED,
} from '../../kernel/edges.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Partitioned } from '../hash/partitioner.js';
import { appendText } from './texts.js';

const GATHERED_HOME = 8 << 20;
/** What it needs at the start of its kernel's heap: the gathered entries, and each of them twice. */
export const PARTITIONER_BYTES = 3 * GATHERED_HOME;

/** Gathers entries in the order that they come, and sorts them when they are taken: by partition, and then by side. */
export class EdgePartitioner {
  private readonly gathered: ByteBuffer;
  private readonly sorted: ByteBuffer;
  /** For each list, which is one side of a partition: its size, and then where its next entry goes. */
  private readonly places: Int32Array;
  private readonly rowCounts: Int32Array;

  constructor(
    private readonly partitions: number,
    private readonly kernel?: Kernel,
  ) {
    this.gathered = new ByteBuffer(kernel?.bytes.subarray(0, GATHERED_HOME));
    this.sorted = new ByteBuffer(kernel?.bytes.subarray(GATHERED_HOME, PARTITIONER_BYTES));
    const words = kernel?.words(HEADS, 3 * partitions) ?? new Int32Array(3 * partitions);
    this.places = words.subarray(0, 2 * partitions);
    this.rowCounts = words.subarray(2 * partitions);
  }

  get full(): boolean {
    return this.gathered.length > (3 / 4) * GATHERED_HOME;
  }

  /** Each row is `child TAB parent`, and so is its key, with nothing for a null. Returns how many are edges. */
  add(rows: Rows, firstRow: number): number {
    const { kernel, gathered } = this;
    let row = 0;
    let edges = 0;
    if (rows === kernel?.rows && gathered.isHome) {
      row = kernel.wasm.gatherEdges(rows.count, gathered.length, GATHERED_HOME, firstRow, this.partitions);
      gathered.length += kernel.results[OUTPUT_LENGTH / 4];
      edges = kernel.results[WRITTEN / 4];
    }
    for (; row < rows.count; row++) if (this.gather(rows, row, firstRow + row)) edges++;
    return edges;
  }

  /** The bytes are valid until the next call. */
  take(): Partitioned {
    const { gathered, sorted, places, rowCounts, partitions } = this;
    const wasm = gathered.isHome ? this.kernel?.wasm : undefined;
    places.fill(0);
    rowCounts.fill(0);
    if (wasm) wasm.measureEdges(0, gathered.length, places.byteOffset, rowCounts.byteOffset);
    else this.measure();
    const offsets = new Int32Array(partitions + 1);
    let size = 0;
    for (let list = 0; list < places.length; list++) {
      const start = size;
      size += places[list];
      places[list] = start;
      offsets[(list >> 1) + 1] = size;
    }
    sorted.reserve(size);
    if (wasm) wasm.scatterEdges(0, gathered.length, GATHERED_HOME, places.byteOffset);
    else this.scatter();
    sorted.length = size;
    gathered.take();
    return { bytes: sorted.take(), offsets, rowCounts: rowCounts.slice() };
  }

  private gather({ view, starts, ends, keyStarts, keyEnds }: Rows, row: number, number: number): boolean {
    const out = this.gathered;
    const start = starts[row];
    const end = ends[row];
    const key = keyStarts[row];
    const keyEnd = keyEnds[row];
    const tab = findByte(TAB, view, key, keyEnd);
    if (tab === key) return false;
    const parent = Math.min(tab + 1, keyEnd);
    const isEdge = parent < keyEnd;
    const isSpelled = isEdge && (end - start !== keyEnd - key || !sameBytes(view, start, view, key, end - start));
    const at = out.length;
    out.reserve(GATHERED_BYTES + ENTRY_KEY);
    out.length += GATHERED_BYTES + ENTRY_KEY;
    appendText(out, view, key, tab);
    appendText(out, view, parent, keyEnd);
    if (isSpelled) {
      const ownTab = findByte(TAB, view, start, end);
      appendText(out, view, start, ownTab);
      appendText(out, view, ownTab + 1, end);
    }
    out.view.setInt32(at, out.length - at - GATHERED_BYTES, true);
    out.view.setUint16(at + GATHERED_LISTS, isEdge ? this.listOf(view, parent, keyEnd, BY_PARENT) : NO_LIST, true);
    out.view.setUint16(at + GATHERED_LISTS + 2, this.listOf(view, key, tab, BY_CHILD), true);
    out.view.setInt32(at + GATHERED_BYTES, (number << FLAG_BITS) | (isSpelled ? SPELLED : 0), true);
    return isEdge;
  }

  private listOf(view: DataView, start: number, end: number, side: number): number {
    return 2 * (Math.imul(hashBytes(view, start, end, PARTITION_SEED) >>> 12, this.partitions) >>> 20) + side;
  }

  private measure(): void {
    const { view, length } = this.gathered;
    for (let at = 0; at < length; at += GATHERED_BYTES + view.getInt32(at, true)) {
      for (let side = 0; side < 2; side++) {
        const list = view.getUint16(at + GATHERED_LISTS + 2 * side, true);
        if (list === NO_LIST) continue;
        this.places[list] += view.getInt32(at, true);
        this.rowCounts[list >> 1]++;
      }
    }
  }

  private scatter(): void {
    const { view, length } = this.gathered;
    const { places, sorted } = this;
    for (let at = 0; at < length; at += GATHERED_BYTES + view.getInt32(at, true)) {
      const size = view.getInt32(at, true);
      for (let side = 0; side < 2; side++) {
        const list = view.getUint16(at + GATHERED_LISTS + 2 * side, true);
        if (list === NO_LIST) continue;
        copyBytes(view, at + GATHERED_BYTES, size, sorted.view, places[list]);
        sorted.view.setInt32(places[list], view.getInt32(at + GATHERED_BYTES, true) | side, true);
        places[list] += size;
      }
    }
  }
}
