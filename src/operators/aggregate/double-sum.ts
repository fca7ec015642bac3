// Computes `sum` and `avg` of doubles, with a result that does not depend on the order of adding.
//
// The sum is kept exactly, and is rounded once, at the end. Adding two doubles gives a rounded sum and an error that is
// a double too (Knuth's TwoSum). So each group has three doubles: the sum, the sum of its errors, and the sum of their
// errors. Any error that is left goes into a bigint, which happens only if the values differ by some 30 powers of ten.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { NULL_CELL } from '../../base/escapes.js';
import { spellDouble } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import type { Accumulator, GroupedRows } from './accumulator.js';
import { quotientOf } from './decimal-sum.js';
import type { GroupMemory } from './group-memory.js';
import { appendBigInt, appendDouble, appendWhole, type StateReader } from './state-codec.js';

// A group's running sum is five doubles: the sum and its two levels of rounding error, the sum of its infinities and
// NaNs, and its number of values.
const LEVELS = 3;
const NOT_FINITE = 3;
const COUNT = 4;
const WIDTH = 5;

/** No sum of values below this size can overflow. Larger values go straight into the bigint. */
const HUGE = 2 ** 960;

/** The bigint counts in units of the smallest double, 2^-1074. */
const UNIT_BITS = 1074n;
const REST_BYTES = 352;

export class DoubleSum implements Accumulator {
  readonly bytesEach = 8 * WIDTH;
  private states = new Float64Array(0);
  private readonly rests = new Map<number, bigint>();

  constructor(private readonly isAverage: boolean) {}

  get bytes(): number {
    return REST_BYTES * this.rests.size;
  }

  resize(groups: number, memory: GroupMemory): void {
    this.states = memory.resized(this.states, WIDTH * groups);
  }

  clear(groups: number): void {
    this.states.fill(0, 0, WIDTH * groups);
    this.rests.clear();
  }

  add({ rows, count, groups }: GroupedRows, { nulls, hasNulls, values }: Vector): void {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (hasNulls && nulls[row]) continue;
      this.addValue(groups[row], values[row]);
      this.states[WIDTH * groups[row] + COUNT]++;
    }
  }

  save(group: number, out: ByteBuffer): void {
    for (let part = 0; part < COUNT; part++) appendDouble(out, this.states[WIDTH * group + part]);
    appendWhole(out, this.states[WIDTH * group + COUNT]);
    const rest = this.rests.get(group);
    appendWhole(out, rest ? 1 : 0);
    if (rest) appendBigInt(out, rest);
  }

  merge(group: number, from: StateReader): void {
    for (let part = 0; part < COUNT; part++) this.addValue(group, from.double());
    this.states[WIDTH * group + COUNT] += from.whole();
    if (from.whole() > 0) this.addRest(group, from.bigInt());
  }

  write(group: number, out: ByteBuffer): void {
    const count = this.states[WIDTH * group + COUNT];
    out.appendText(count === 0 ? NULL_CELL : spellDouble(this.sumOf(group) / (this.isAverage ? count : 1)));
  }

  private addValue(group: number, value: number): void {
    const { states } = this;
    let left = value;
    if (Math.abs(value) < HUGE) {
      for (let at = WIDTH * group, end = at + LEVELS; at < end && left !== 0; at++) {
        const own = states[at];
        const sum = own + left;
        const taken = sum - own;
        left = own - (sum - taken) + (left - taken);
        states[at] = sum;
      }
    }
    if (left === 0) return;
    if (Number.isFinite(left)) this.addRest(group, inUnits(left));
    else states[WIDTH * group + NOT_FINITE] += left;
  }

  private addRest(group: number, units: bigint): void {
    this.rests.set(group, (this.rests.get(group) ?? 0n) + units);
  }

  private sumOf(group: number): number {
    const { states } = this;
    const at = WIDTH * group;
    if (states[at + NOT_FINITE] !== 0) return states[at + NOT_FINITE];
    let units = this.rests.get(group) ?? 0n;
    if (units === 0n && states[at + 2] === 0) return states[at] + states[at + 1];
    for (let level = 0; level < LEVELS; level++) units += inUnits(states[at + level]);
    return quotientOf(units, 1n << UNIT_BITS);
  }
}

const double = new Float64Array(1);
const bits = new BigUint64Array(double.buffer);
const FRACTION_BITS = 52n;

function inUnits(value: number): bigint {
  double[0] = Math.abs(value);
  const exponent = bits[0] >> FRACTION_BITS;
  const fraction = BigInt.asUintN(Number(FRACTION_BITS), bits[0]);
  const units = exponent === 0n ? fraction : (fraction | (1n << FRACTION_BITS)) << (exponent - 1n);
  return value < 0 ? -units : units;
}
