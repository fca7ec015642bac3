import { copyBytes, copyOverread, SLACK, viewOf } from './bytes.js';
import type { ByteText } from './text.js';

/** Bytes that are appended to, taken and appended to again, in one allocation. */
export class ByteBuffer {
  bytes: Buffer;
  view: DataView;
  length = 0;
  private capacity: number;
  private readonly home?: Buffer;
  /** Kept while it is at home, as the next long row would otherwise leave another to the garbage collector. */
  private largest: Buffer;

  /** It leaves `home` only while what it holds does not fit there. */
  constructor(home?: Buffer) {
    this.home = home;
    this.bytes = home ?? Buffer.allocUnsafeSlow(1024);
    this.view = viewOf(this.bytes);
    this.capacity = this.bytes.length;
    this.largest = this.bytes;
  }

  get isHome(): boolean {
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

  /** Appends a range and the tab or line end that closes it. */
  appendClosed(from: DataView, start: number, end: number, closer: number): void {
    const count = end - start;
    this.reserve(count + 1);
    copyBytes(from, start, count, this.view, this.length);
    this.view.setUint8(this.length + count, closer);
    this.length += count + 1;
  }

  /** A faster `appendClosed`. The caller must make sure that `from` goes on for SLACK bytes after the range. */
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
    // A call into Node costs more than a short loop.
    if (text.length > 40) this.bytes.write(text, length, 'latin1');
    else for (let i = 0; i < text.length; i++) view.setUint8(length + i, text.charCodeAt(i));
    this.length += text.length;
  }

  /** Empties the buffer. The result is valid until the next append. */
  take(): Buffer {
    const taken = this.bytes.subarray(0, this.length);
    this.length = 0;
    if (this.home && !this.isHome) this.moveTo(this.home);
    return taken;
  }

  private grow(needed: number): void {
    // Pages cost nothing until they are written, and the room to spare saves a copy when the rest of a long row comes.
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
