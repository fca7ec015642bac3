// Computes `sum` and `avg` of exact decimals.
//
// A sum is stored as a whole number of units of its last decimal place, and has the largest scale of its values. The
// units are added as a double, which is exact up to 2^53. Whatever would exceed that is carried into a bigint, which is
// rare unless the values themselves are that long. Only the final sum is limited to 38 digits, so the order of adding
// never matters.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import { NULL_CELL } from '../../base/escapes.js';
import { hasTooManyDigits, POWERS } from '../../expressions/decimals.js';
import { spellDouble, valueWriter } from '../../expressions/spell.js';
import { Vector } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';
import { HAS_CARRY, NEGATIVE, SCALE_SHIFT } from '../../kernel/regions/aggregates.js';
import type { Accumulator, GroupedRows, Lane, LaneUse } from './accumulator.js';
import type { GroupMemory } from './group-memory.js';
import { appendBigInt, appendWhole, type StateReader } from './state-codec.js';

const SAFE = Number.MAX_SAFE_INTEGER;

/** The estimated bytes of a map entry that holds a bigint of about 38 digits. */
const CARRY_BYTES = 96;

export class DecimalSum implements Accumulator {
  readonly bytesEach = 17;
  private counts = new Float64Array(0);
  private units = new Float64Array(0);
  private scales = new Uint8Array(0);
  private readonly carries = new Map<number, bigint>();
  private readonly result = new Vector('decimal', 1);
  private readonly writeDecimal = valueWriter({ kind: 'decimal' }, CELLS);

  constructor(private readonly isAverage: boolean) {}

  get bytes(): number {
    return CARRY_BYTES * this.carries.size;
  }

  resize(groups: number, memory: GroupMemory): void {
    this.counts = memory.resized(this.counts, groups);
    this.units = memory.resized(this.units, groups);
    this.scales = memory.resized(this.scales, groups);
  }

  clear(groups: number): void {
    for (const list of [this.counts, this.units, this.scales]) list.fill(0, 0, groups);
    this.carries.clear();
  }

  add({ rows, count, groups }: GroupedRows, value: Vector): void {
    const { counts } = this;
    const { nulls, hasNulls, values, scales } = value;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (hasNulls && nulls[row]) continue;
      const group = groups[row];
      if (!this.addUnits(group, values[row], scales[row])) this.carry(group, value.bigAt(row), scales[row]);
      counts[group]++;
    }
  }

  save(group: number, out: ByteBuffer): void {
    const units = this.units[group];
    const carry = this.carryOf(group);
    appendWhole(out, this.counts[group]);
    appendWhole(out, (this.scales[group] << SCALE_SHIFT) | (units < 0 ? NEGATIVE : 0) | (carry ? HAS_CARRY : 0));
    appendWhole(out, Math.abs(units));
    if (carry) appendBigInt(out, carry);
  }

  merge(group: number, from: StateReader): void {
    const count = from.whole();
    const flags = from.whole();
    const scale = flags >> SCALE_SHIFT;
    const units = flags & NEGATIVE ? -from.whole() : from.whole();
    if (!this.addUnits(group, units, scale)) this.carry(group, BigInt(units), scale);
    if (flags & HAS_CARRY) this.carry(group, from.bigInt(), scale);
    this.counts[group] += count;
  }

  write(group: number, out: ByteBuffer): void {
    const { result } = this;
    if (this.counts[group] === 0) out.appendText(NULL_CELL);
    else if (this.isAverage) out.appendText(spellDouble(this.averageOf(group)));
    else {
      result.values[0] = this.units[group];
      result.scales[0] = this.scales[group];
      if (this.carryOf(group)) result.setDecimal(0, checked(this.totalOf(group)), this.scales[group]);
      this.writeDecimal(out, result, 0);
    }
  }

  lane(use: LaneUse): Lane | undefined {
    if (this.carries.size > 0 || (use === 'write' && this.isAverage)) return undefined;
    return { lists: [this.counts, this.units, this.scales] };
  }

  /**
   * Adds a value to a group's sum. Returns false, and changes nothing, if a double cannot hold the result exactly. A
   * value that needs a bigint is passed as NaN.
   */
  private addUnits(group: number, units: number, scale: number): boolean {
    const ownScale = this.scales[group];
    let own = this.units[group];
    let added = units;
    if (scale !== ownScale) {
      if (scale < ownScale) added *= POWERS[ownScale - scale];
      else if (this.carryOf(group)) return false;
      else own *= POWERS[scale - ownScale];
      if (!(Math.abs(own) <= SAFE && Math.abs(added) <= SAFE)) return false;
    }
    const sum = own + added;
    if (!(Math.abs(sum) <= SAFE)) return false;
    this.units[group] = sum;
    if (scale > ownScale) this.scales[group] = scale;
    return true;
  }

  /** Adds a value to a group's bigint, and moves the part of the sum that was in a double there too. */
  private carry(group: number, units: bigint, scale: number): void {
    const ownScale = this.scales[group];
    const common = Math.max(scale, ownScale);
    this.carries.set(group, shifted(this.totalOf(group), common - ownScale) + shifted(units, common - scale));
    this.units[group] = 0;
    this.scales[group] = common;
  }

  private carryOf(group: number): bigint | undefined {
    return this.carries.size === 0 ? undefined : this.carries.get(group);
  }

  private totalOf(group: number): bigint {
    return (this.carryOf(group) ?? 0n) + BigInt(this.units[group]);
  }

  private averageOf(group: number): number {
    const [count, scale] = [this.counts[group], this.scales[group]];
    const divisor = count * POWERS[scale];
    if (divisor <= SAFE && !this.carryOf(group)) return this.units[group] / divisor;
    return quotientOf(this.totalOf(group), shifted(BigInt(count), scale));
  }
}

const shifted = (units: bigint, digits: number): bigint => (digits === 0 ? units : units * 10n ** BigInt(digits));

function checked(sum: bigint): bigint {
  if (!hasTooManyDigits(sum)) return sum;
  throw new JoinError('BAD_ROW', 'a sum has more than 38 digits', 'Round its values, or add doubles: sum(x::double).');
}

/** Returns the double that is nearest to a fraction. The divisor is positive. */
export function quotientOf(dividend: bigint, divisor: bigint): number {
  if (dividend < 0n) return -quotientOf(-dividend, divisor);
  // The quotient gets 64 bits or more. Its last bit is set if there is a remainder, so that it rounds as the exact
  // fraction would.
  const shift = 4 * (divisor.toString(16).length - dividend.toString(16).length) + 68;
  const [above, below] = shift > 0 ? [dividend << BigInt(shift), divisor] : [dividend, divisor << BigInt(-shift)];
  const bits = (above / below) | (above % below === 0n ? 0n : 1n);
  return Number(bits) * 2 ** -(shift >> 1) * 2 ** ((shift >> 1) - shift);
}
