// Computes `string_agg`. Each group has a linked list of its values, which is sorted when the group is written.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import { valueWriter } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';
import type { Accumulator, GroupedRows } from './accumulator.js';
import { compareCells } from './cell-texts.js';
import type { GroupMemory } from './group-memory.js';
import type { Aggregate } from './grouping.js';
import { appendBytes, appendWhole, type StateReader } from './state-codec.js';

// A node of a group's linked list is a value followed by a header, whose fields have these offsets.
const ORDINAL = 0;
/** Where the group's previous value ends in its linked list, or 0 if there is none. */
const PREVIOUS = 8;
const LENGTH = 12;
const HEADER_BYTES = 16;

export class StringAgg implements Accumulator {
  readonly bytesEach = 12;
  /**
   * For each group, where the last node of its linked list of values ends, and the total bytes of its nodes and
   * separators.
   */
  private lasts = new Int32Array(0);
  private sizes = new Float64Array(0);
  private readonly nodes = new ByteBuffer();
  private readonly separator: DataView;
  private readonly sortsValues: boolean;
  private readonly writeCell = valueWriter({ kind: 'text' }, CELLS);

  /** Creates an accumulator that fails the job if one group's values take more than `mostBytes`. */
  constructor(
    { separator = '', sortsValues = false }: Aggregate,
    private readonly mostBytes: number,
  ) {
    this.separator = viewOf(Buffer.from(escapeCell(separator), 'latin1'));
    this.sortsValues = sortsValues;
  }

  get bytes(): number {
    return this.nodes.length;
  }

  resize(groups: number, memory: GroupMemory): void {
    this.lasts = memory.resized(this.lasts, groups);
    this.sizes = memory.resized(this.sizes, groups);
  }

  clear(groups: number): void {
    this.lasts.fill(0, 0, groups);
    this.sizes.fill(0, 0, groups);
    this.nodes.length = 0;
  }

  add({ rows, count, groups, ordinals }: GroupedRows, value: Vector): void {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (value.hasNulls && value.nulls[row]) continue;
      const start = this.nodes.length;
      this.writeCell(this.nodes, value, row);
      this.link(groups[row], start, this.sortsValues ? 0 : ordinals[row]);
    }
  }

  /** Saves a group's values in order, each with its row number as the difference from the one before. */
  save(group: number, out: ByteBuffer): void {
    const { view } = this.nodes;
    const headers = this.sortedHeaders(group);
    let last = 0;
    appendWhole(out, headers.length);
    for (const header of headers) {
      const ordinal = view.getFloat64(header + ORDINAL, true);
      appendWhole(out, ordinal - last);
      appendBytes(out, view, this.startOf(header), header);
      last = ordinal;
    }
  }

  merge(group: number, from: StateReader): void {
    for (let left = from.whole(), ordinal = 0; left > 0; left--) {
      const start = this.nodes.length;
      ordinal += from.whole();
      this.nodes.append(from.view, from.bytes(), from.at);
      this.link(group, start, ordinal);
    }
  }

  write(group: number, out: ByteBuffer): void {
    const { nodes, separator } = this;
    const headers = this.sortedHeaders(group);
    if (headers.length === 0) out.appendText(NULL_CELL);
    for (let at = 0; at < headers.length; at++) {
      if (at > 0) out.append(separator, 0, separator.byteLength);
      out.append(nodes.view, this.startOf(headers[at]), headers[at]);
    }
  }

  /** Makes a linked-list node of the value that has just been appended, from `start` on. */
  private link(group: number, start: number, ordinal: number): void {
    const { nodes } = this;
    const length = nodes.length - start;
    this.sizes[group] += length + this.separator.byteLength + HEADER_BYTES;
    if (this.sizes[group] > this.mostBytes) {
      throw new JoinError(
        'BAD_ROW',
        `the values of one string_agg take more than ${this.mostBytes} bytes, counting ${HEADER_BYTES} bytes of overhead for each value`,
        'Leave out some rows, make smaller groups, or raise --max-row-size.',
      );
    }
    nodes.reserve(HEADER_BYTES);
    nodes.view.setFloat64(nodes.length + ORDINAL, ordinal, true);
    nodes.view.setInt32(nodes.length + PREVIOUS, this.lasts[group], true);
    nodes.view.setInt32(nodes.length + LENGTH, length, true);
    nodes.length += HEADER_BYTES;
    this.lasts[group] = nodes.length;
  }

  private startOf(header: number): number {
    return header - this.nodes.view.getInt32(header + LENGTH, true);
  }

  private sortedHeaders(group: number): number[] {
    const { view } = this.nodes;
    const headers: number[] = [];
    for (let end = this.lasts[group]; end > 0; end = view.getInt32(end - HEADER_BYTES + PREVIOUS, true))
      headers.push(end - HEADER_BYTES);
    return headers.length < 2 ? headers : headers.reverse().sort(this.compare);
  }

  private readonly compare = (a: number, b: number): number => {
    const { view } = this.nodes;
    if (this.sortsValues) return compareCells(view, this.startOf(a), a, view, this.startOf(b), b);
    return view.getFloat64(a + ORDINAL, true) - view.getFloat64(b + ORDINAL, true);
  };
}
