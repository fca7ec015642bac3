import type { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes } from '../../base/bytes.js';

/** A range of bytes. One object is reused for many ranges, to avoid garbage. */
export class Span {
  view: DataView = new DataView(new ArrayBuffer(0));
  start = 0;
  end = 0;

  get length(): number {
    return this.end - this.start;
  }

  set(view: DataView, start: number, end: number): this {
    this.view = view;
    this.start = start;
    this.end = end;
    return this;
  }

  compare({ view, start, end }: Span): number {
    return compareBytes(this.view, this.start, this.end, view, start, end);
  }

  appendTo(out: ByteBuffer, closer: number): void {
    out.appendClosed(this.view, this.start, this.end, closer);
  }
}
