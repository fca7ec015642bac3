import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, findByte, grown, LF } from '../../base/bytes.js';
import type { ScratchFile } from '../../storage/scratch-file.js';

export interface Extent {
  position: number;
  length: number;
}

/** A buffer of rows in memory, each of which ends with a line feed. */
export class Page {
  readonly lines = new ByteBuffer();
  count = 0;
  /** The offset at which each row starts, followed by the end of the last row. */
  starts: Int32Array = new Int32Array(16);

  get view(): DataView {
    return this.lines.view;
  }

  /** The memory that the page takes, including its list of offsets and the list that sorting needs. */
  get bytesUsed(): number {
    return this.lines.length + 16 * this.count;
  }

  start(row: number): number {
    return this.starts[row];
  }

  end(row: number): number {
    return this.starts[row + 1] - 1;
  }

  clear(): void {
    this.count = 0;
    this.lines.length = 0;
  }

  add(view: DataView, start: number, end: number): void {
    this.lines.appendClosed(view, start, end, LF);
    this.markEnd(this.lines.length);
  }

  addFrom(other: Page, row: number): void {
    this.add(other.view, other.starts[row], other.end(row));
  }

  compare(row: number, other: Page, otherRow: number): number {
    return compareBytes(
      this.view,
      this.starts[row],
      this.end(row),
      other.view,
      other.starts[otherRow],
      other.end(otherRow),
    );
  }

  isSorted(): boolean {
    for (let row = 1; row < this.count; row++) if (this.compare(row - 1, this, row) > 0) return false;
    return true;
  }

  /** Copies this page's rows, in byte order, into the empty page `sorted`. */
  sortInto(sorted: Page): void {
    const order = Array.from({ length: this.count }, (_, row) => row).sort((a, b) => this.compare(a, this, b));
    for (const row of order) sorted.addFrom(this, row);
  }

  save(file: ScratchFile): Extent {
    const bytes = this.lines.bytes.subarray(0, this.lines.length);
    return { position: file.append(bytes), length: bytes.length };
  }

  load(file: ScratchFile, { position, length }: Extent): this {
    this.clear();
    this.lines.reserve(length);
    file.read(position, length, this.lines.bytes);
    this.lines.length = length;
    for (let at = 0; at < length; at = this.starts[this.count]) this.markEnd(findByte(LF, this.view, at, length) + 1);
    return this;
  }

  private markEnd(next: number): void {
    if (++this.count === this.starts.length) this.starts = grown(this.starts, 2 * this.count);
    this.starts[this.count] = next;
  }
}
