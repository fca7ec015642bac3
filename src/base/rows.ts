import { grown } from './bytes.js';

export const NULL_KEY = -1;

const NO_BYTES = new DataView(new ArrayBuffer(0));

/** A batch of rows and their keys, as ranges of bytes. One object is filled again for each block. */
export class Rows {
  count = 0;
  nullKeys = 0;
  view: DataView = NO_BYTES;
  starts: Int32Array = new Int32Array(64);
  ends: Int32Array = new Int32Array(64);
  keyView: DataView = NO_BYTES;
  /** NULL_KEY for a row whose key matches nothing. */
  keyStarts: Int32Array = new Int32Array(64);
  keyEnds: Int32Array = new Int32Array(64);

  reset(view: DataView): void {
    this.count = 0;
    this.nullKeys = 0;
    this.view = view;
    this.keyView = view;
  }

  add(start: number, end: number, keyStart: number, keyEnd: number): void {
    const row = this.count++;
    if (row === this.starts.length) this.grow();
    this.starts[row] = start;
    this.ends[row] = end;
    this.keyStarts[row] = keyStart;
    this.keyEnds[row] = keyEnd;
  }

  private grow(): void {
    const length = this.starts.length * 2;
    this.starts = grown(this.starts, length);
    this.ends = grown(this.ends, length);
    this.keyStarts = grown(this.keyStarts, length);
    this.keyEnds = grown(this.keyEnds, length);
  }
}
