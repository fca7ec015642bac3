// The adapter's encoding, written apart from the product's.

const int = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');

export function field(value) {
  const bytes = Buffer.isBuffer(value) ? value : Buffer.from(String(value));
  return Buffer.concat([int(bytes.length), bytes]);
}

export const list = (values) => Buffer.concat([int(values.length), ...values.map(field)]);

/** Takes things off the front of some bytes. It throws a RangeError where they end too soon. */
export class Cursor {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  /** Drops what has been taken. */
  add(chunk) {
    this.bytes = Buffer.concat([this.bytes.subarray(this.at), chunk]);
    this.at = 0;
  }

  /** Takes as many things as have come whole. */
  *whole(take) {
    for (;;) {
      const { at } = this;
      try {
        yield take();
      } catch {
        this.at = at;
        return;
      }
    }
  }

  int() {
    this.at += 4;
    return this.bytes.readInt32BE(this.at - 4);
  }

  field() {
    const length = this.int();
    this.at += length;
    if (this.at > this.bytes.length) throw new RangeError('the field is cut short');
    return this.bytes.subarray(this.at - length, this.at);
  }

  list() {
    return Array.from({ length: this.int() }, () => this.field());
  }
}
