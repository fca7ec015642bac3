import { copyBytes, copyOverread, SLACK, viewOf } from './bytes.js';
import type { ByteText } from './text.js';

/** A growable buffer of bytes that is filled and emptied again and again without new allocations. */
export class ByteBuffer {
  bytes: Buffer;
  view: DataView;
  length = 0;
  private capacity: number;
  private readonly home?: Buffer;
  /**
   * The largest memory that the buffer has used. It is kept for the next long row, which would otherwise allocate
   * again.
   */
  private largest: Buffer;

  /** Makes an empty buffer. If `home` is given, the buffer uses that memory whenever its contents fit there. */
  constructor(home?: Buffer) {
    this.home = home;
    this.bytes = home ?? Buffer.allocUnsafeSlow(1024);
    this.view = viewOf(this.bytes);
    this.capacity = this.bytes.length;
    this.largest = this.bytes;
  }

  get isInGivenMemory(): boolean {
    return this.bytes === this.home;
  }

  /** Makes room for `count` more bytes. It may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(this.length + count);
  }

  append(from: DataView, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(from, start, end - start, this.view, this.length);
    this.length += end - start;
  }

  /** Appends a range of bytes, and then one closing byte such as a tab or a line end. */
  appendClosed(from: DataView, start: number, end: number, closer: number): void {
    const count = end - start;
    this.reserve(count + 1);
    copyBytes(from, start, count, this.view, this.length);
    this.view.setUint8(this.length + count, closer);
    this.length += count + 1;
  }

  /**
   * Appends a range and a closing byte faster than `appendClosed`. `from` must go on for SLACK bytes after the range.
   */
  appendOverread(from: DataView, start: number, end: number, closer: number): void {
    const count = end - start;
    this.reserve(count + SLACK);
    const { view, length } = this;
    if (!copyOverread(from, start, end, view, length)) copyBytes(from, start, count, view, length);
    view.setUint8(length + count, closer);
    this.length = length + count + 1;
  }

  appendByte(byte: number): void {
    this.reserve(1);
    this.view.setUint8(this.length++, byte);
  }

  /** Appends a whole number's digits, and the tab or line end that closes them. */
  appendNumber(value: number, closer: number): void {
    let digits = 1;
    for (let limit = 10; limit <= value; limit *= 10) digits++;
    this.reserve(digits + 1);
    const { view, length } = this;
    for (let at = digits - 1, rest = value; at >= 0; at--, rest = (rest / 10) | 0) {
      view.setUint8(length + at, 0x30 + (rest % 10));
    }
    view.setUint8(length + digits, closer);
    this.length += digits + 1;
  }

  appendText(text: ByteText): void {
    this.reserve(text.length);
    const { view, length } = this;
    // A call into Node costs more than a loop over a short text.
    if (text.length > 40) this.bytes.write(text, length, 'latin1');
    else for (let i = 0; i < text.length; i++) view.setUint8(length + i, text.charCodeAt(i));
    this.length += text.length;
  }

  /** Empties the buffer and returns its contents, which are valid until the next append. */
  take(): Buffer {
    const taken = this.bytes.subarray(0, this.length);
    this.length = 0;
    if (this.home && !this.isInGivenMemory) this.moveTo(this.home);
    return taken;
  }

  private grow(needed: number): void {
    // Allocate twice what is needed. Unwritten pages cost nothing, and the room saves a copy when more of a long row
    // comes.
    if (this.largest.length < needed) this.largest = Buffer.allocUnsafeSlow(2 * needed);
    this.bytes.copy(this.largest, 0, 0, this.length);
    this.moveTo(this.largest);
  }

  private moveTo(bytes: Buffer): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.capacity = bytes.length;
  }
}
