// Reads Avro's numbers and lengths from bytes, and never past their end.
import { viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';

/** A fault in an Avro file. Whoever knows the file's name and the row turns it into a JoinError with `located`. */
export class Unreadable extends Error {
  constructor(
    reason: string,
    readonly remedy = 'Copy the file again, or have its program write it again.',
  ) {
    super(reason);
  }
}

/**
 * The error for Avro bytes that end in the middle of a value. It shows no damage if more bytes are still to be read.
 */
export class CutShort extends Unreadable {
  constructor() {
    super('the Avro file is cut short or damaged');
  }
}

export const damaged = (what: string): Unreadable => new Unreadable(`the Avro file is damaged: ${what}`);

export const located = (error: unknown, file?: string, line?: number): unknown =>
  error instanceof Unreadable ? new JoinError('BAD_FILE', error.message, error.remedy, { file, line }) : error;

const LONGEST_LONG = 10;

export class Input {
  readonly view: DataView;
  at = 0;
  /** How many levels deep the value that is being read lies in Avro records that contain themselves. */
  depth = 0;

  constructor(readonly bytes: Buffer) {
    this.view = viewOf(bytes);
  }

  /** A long is stored seven bits to a byte, with its sign in the lowest bit. It is a bigint from 2^52 on. */
  long(): number | bigint {
    const { bytes, at: start } = this;
    let at = start;
    let value = 0;
    for (let weight = 1, byte = 0x80; byte >= 0x80; weight *= 0x80) {
      if (at === bytes.length) throw new CutShort();
      byte = bytes[at++];
      value += (byte & 0x7f) * weight;
    }
    this.at = at;
    if (value < 2 ** 31) return (value >> 1) ^ -(value & 1);
    if (at - start > LONGEST_LONG) throw damaged('a number is too long');
    if (value < 2 ** 53) return bytes[start] & 1 ? -(value + 1) / 2 : value / 2;
    let wide = 0n;
    while (at > start) wide = (wide << 7n) | BigInt(bytes[--at] & 0x7f);
    return BigInt.asIntN(64, (wide >> 1n) ^ -(wide & 1n));
  }

  /** Reads a length, or an index below `limit`. */
  count(limit = 2 ** 52): number {
    const count = this.long();
    if (typeof count !== 'number' || count < 0 || count >= limit) throw damaged('a length or an index is out of range');
    return count;
  }

  /** Skips `length` bytes, and returns the position at which they start. */
  take(length: number): number {
    if (length > this.bytes.length - this.at) throw new CutShort();
    this.at += length;
    return this.at - length;
  }

  /** Returns the next `length` bytes. If no length is given, it is first read from the input. */
  slice(length = this.count()): Buffer {
    return this.bytes.subarray(this.take(length), this.at);
  }

  /** A list or a map is stored in runs. This gives the number of items in the next run, or 0 at the end. */
  run(): number {
    const count = Number(this.long());
    // In Avro, a negative count of items is followed by the size of those items in bytes, which is not needed here.
    if (count < 0) this.count();
    return Math.abs(count);
  }
}
