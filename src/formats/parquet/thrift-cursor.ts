// Walks through Thrift's compact protocol without building objects.
//
// A footer describes every column of every row group. The library's decoder turns all of that into objects at once, which
// take fifty times the footer's size, so the row groups are read with this cursor instead.

const TRUE = 1;
const FALSE = 2;
const BYTE = 3;
const I16 = 4;
const I64 = 6;
const DOUBLE = 7;
const BINARY = 8;
const LIST = 9;
const SET = 10;
const STRUCT = 12;

/** A position in some Thrift bytes. Every method throws if the bytes are not what it expects. */
export class ThriftCursor {
  /** The type of the current field, or of the current list's items. */
  private type = STRUCT;

  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  /** Moves to a struct's next field and returns its id, or 0 at the struct's end. Ids are stored as differences. */
  field(previousId: number): number {
    const byte = this.byte();
    this.type = byte & 15;
    if (this.type === 0) return 0;
    return byte >> 4 ? previousId + (byte >> 4) : this.zigzag();
  }

  /** Reads a field that is an integer. A value beyond 2⁵³ is rounded. */
  integer(): number {
    if (this.type < I16 || this.type > I64) throw new TypeError('not an integer');
    return this.zigzag();
  }

  /** Skips a field that is a string, and returns its length. The cursor is left at the string's end. */
  binary(): number {
    if (this.type !== BINARY) throw new TypeError('not a string');
    const length = this.varint();
    this.at += length;
    return length;
  }

  /** Moves to the first item of a list, and returns the number of items. */
  list(): number {
    const byte = this.byte();
    this.type = byte & 15;
    return byte >> 4 === 15 ? this.varint() : byte >> 4;
  }

  /** Passes over the current field's value. */
  skip(): void {
    const { type } = this;
    if (type === BYTE) this.byte();
    else if (type >= I16 && type <= I64) while (this.byte() >= 0x80);
    else if (type === DOUBLE) this.at += 8;
    else if (type === BINARY) this.binary();
    else if (type === STRUCT) while (this.field(1) !== 0) this.skip();
    else if (type === LIST || type === SET) this.skipList();
    else if (type !== TRUE && type !== FALSE) throw new TypeError('a type that Parquet does not use');
  }

  private skipList(): void {
    const count = this.list();
    // In a Thrift list each boolean takes one byte, whereas a struct keeps a boolean in its field's header.
    const type = this.type <= FALSE ? BYTE : this.type;
    for (let item = 0; item < count; item++) {
      this.type = type;
      this.skip();
    }
  }

  private byte(): number {
    if (!(this.at < this.bytes.length)) throw new RangeError('the bytes end too early');
    return this.bytes[this.at++];
  }

  private varint(): number {
    for (let value = 0, scale = 1; ; scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  private zigzag(): number {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }
}
