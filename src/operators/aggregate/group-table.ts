// The groups that one task holds: their keys, and the state of each aggregate. It knows nothing of joins.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import { type Accumulator, Count } from './accumulator.js';
import { DecimalSum } from './decimal-sum.js';
import { DistinctCount, type KeyOverflow } from './distinct-count.js';
import { DoubleSum } from './double-sum.js';
import { Extreme } from './extreme.js';
import type { Aggregate } from './grouping.js';
import { KEY_OVERHEAD, KeyTable } from './key-table.js';
import { StateReader } from './state-codec.js';
import { StringAgg } from './string-agg.js';

const FIRST_CAPACITY = 64;

function accumulatorOf(aggregate: Aggregate, sizes: RowSizes, overflow?: () => KeyOverflow): Accumulator {
  const { name, value } = aggregate;
  if (name === 'count') return new Count();
  if (name === 'count distinct') return new DistinctCount(aggregate, sizes.tuning.hashMask, overflow?.());
  if (name === 'string_agg') return new StringAgg(aggregate, sizes.maxRowBytes);
  if (name !== 'sum' && name !== 'avg') return new Extreme(aggregate);
  return value?.type.kind === 'double' ? new DoubleSum(name === 'avg') : new DecimalSum(name === 'avg');
}

export class GroupTable {
  readonly keys: KeyTable;
  readonly accumulators: Accumulator[];
  /** The most memory that a group takes beyond its key and its texts. The lists are up to twice as long as they need be. */
  readonly bytesEach: number;
  private capacity = 0;
  private readonly reader = new StateReader();

  /** The first aggregate must be `count(*)`. Without `overflow`, the values of `count(distinct)` all stay in memory. */
  constructor(aggregates: Aggregate[], sizes: RowSizes, overflow?: () => KeyOverflow) {
    this.keys = new KeyTable(sizes.tuning.hashMask);
    this.accumulators = aggregates.map((aggregate) => accumulatorOf(aggregate, sizes, overflow));
    this.bytesEach = KEY_OVERHEAD + 2 * sum(this.accumulators.map(({ bytesEach }) => bytesEach));
  }

  get count(): number {
    return this.keys.count;
  }

  get bytes(): number {
    return this.keys.keys.length + this.bytesEach * this.count + sum(this.accumulators.map(({ bytes }) => bytes));
  }

  /** The number of rows that each group has had. */
  get rowCounts(): Float64Array {
    return (this.accumulators[0] as Count).counts;
  }

  /** Gives every group a state. It must be called after keys have been added, and before their states are used. */
  makeRoom(): void {
    if (this.count <= this.capacity) return;
    this.capacity = Math.max(2 * this.count, FIRST_CAPACITY);
    for (const accumulator of this.accumulators) accumulator.resize(this.capacity);
  }

  /** Merges a batch whose rows are saved states into the groups of their keys. */
  merge({ count, view, starts, keyStarts, keyEnds }: Rows): void {
    const { keys, accumulators, reader } = this;
    reader.view = view;
    for (let row = 0; row < count; row++) {
      const group = keys.numberOf(view, keyStarts[row], keyEnds[row]);
      this.makeRoom();
      reader.at = starts[row];
      for (let at = 0; at < accumulators.length; at++) accumulators[at].merge(group, reader);
    }
  }

  appendKey(group: number, out: ByteBuffer): void {
    const { keys, starts } = this.keys;
    out.append(keys.view, starts[group], starts[group + 1]);
  }

  appendState(group: number, out: ByteBuffer): void {
    const { accumulators } = this;
    for (let at = 0; at < accumulators.length; at++) accumulators[at].save(group, out);
  }

  /** Appends the group's row in flight: its key, and then a field for each aggregate. */
  appendRow(group: number, out: ByteBuffer): void {
    const { accumulators } = this;
    this.appendKey(group, out);
    for (let at = 0; at < accumulators.length; at++) {
      out.appendByte(FIELD_SEPARATOR);
      accumulators[at].write(group, out);
    }
    out.appendByte(LF);
  }

  clear(): void {
    for (const accumulator of this.accumulators) accumulator.clear(this.count);
    this.keys.clear();
  }
}
