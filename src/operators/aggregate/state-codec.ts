// Encodes and decodes the partial aggregate of a group, for its way between stages.
//
// A state lies in lines of the internal row format, so it must not hold a line break. A whole number is written in
// digits of six bits, lowest first, none of which is a control byte. Text is in the internal tab-separated `cells`
// format already, and is led by its length.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { textAt } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { DIGIT, MORE_DIGITS } from '../../kernel/regions/aggregates.js';

const MOST_DIGITS = 9;

const double = new Float64Array(1);
const halves = new Uint32Array(double.buffer);

/** Appends a whole number from 0 to 2^53. */
export function appendWhole(out: ByteBuffer, value: number): void {
  out.reserve(MOST_DIGITS);
  const { view } = out;
  let at = out.length;
  let large = value;
  for (; large > 0x7fffffff; large = Math.floor(large / 64)) view.setUint8(at++, MORE_DIGITS | DIGIT | (large & 63));
  let rest = large | 0;
  for (; rest > 63; rest >>= 6) view.setUint8(at++, MORE_DIGITS | DIGIT | (rest & 63));
  view.setUint8(at, DIGIT | rest);
  out.length = at + 1;
}

export function appendDouble(out: ByteBuffer, value: number): void {
  double[0] = value;
  appendWhole(out, halves[0]);
  appendWhole(out, halves[1]);
}

export function appendBytes(out: ByteBuffer, view: DataView, start: number, end: number): void {
  appendWhole(out, end - start);
  out.append(view, start, end);
}

export function appendBigInt(out: ByteBuffer, value: bigint): void {
  const digits = String(value);
  appendWhole(out, digits.length);
  out.appendText(digits);
}

/** Decodes the numbers and texts of a partial aggregate, from the offset `at` on. */
export class StateReader {
  view: DataView = new DataView(new ArrayBuffer(0));
  at = 0;

  whole(): number {
    const { view } = this;
    let digit = view.getUint8(this.at++);
    let value = digit & 63;
    for (let weight = 64; digit >= MORE_DIGITS; weight *= 64) {
      digit = view.getUint8(this.at++);
      value += weight * (digit & 63);
    }
    return value;
  }

  double(): number {
    halves[0] = this.whole();
    halves[1] = this.whole();
    return double[0];
  }

  /** Skips a length-prefixed string of bytes, and returns where it starts. It ends at the reader's new offset. */
  bytes(): number {
    const length = this.whole() | 0;
    this.at += length;
    return this.at - length;
  }

  text(): ByteText {
    return textAt(this.view, this.bytes(), this.at);
  }

  bigInt(): bigint {
    return BigInt(this.text());
  }
}
