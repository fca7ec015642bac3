import { grown } from './bytes.js';

export const NULL_KEY = -1;

/** The most rows that a scanner gives at once. The hash table's records for that many rows still fit in the cache. */
export const BATCH_ROWS = 1024;

/** A batch of rows and their keys, as ranges of the bytes in `view`. One object is reused for batch after batch. */
export class Rows {
  count = 0;
  nullKeys = 0;
  starts: Int32Array;
  ends: Int32Array;
  /** Where each row's key starts, or NULL_KEY if the key is null and so matches nothing. */
  keyStarts: Int32Array;
  keyEnds: Int32Array;

  /**
   * Makes an empty batch. `lists` is the memory for its four lists of offsets, which leave it only if they have to
   * grow.
   */
  constructor(
    public view: DataView = new DataView(new ArrayBuffer(0)),
    readonly lists: Int32Array = new Int32Array(4 * BATCH_ROWS),
  ) {
    const list = (index: number) => lists.subarray(index * BATCH_ROWS, (index + 1) * BATCH_ROWS);
    this.starts = list(0);
    this.ends = list(1);
    this.keyStarts = list(2);
    this.keyEnds = list(3);
  }

  clear(): this {
    this.count = 0;
    this.nullKeys = 0;
    return this;
  }

  add(start: number, end: number, keyStart: number, keyEnd: number): void {
    const row = this.count++;
    if (row === this.starts.length) this.grow();
    this.starts[row] = start;
    this.ends[row] = end;
    this.keyStarts[row] = keyStart;
    this.keyEnds[row] = keyEnd;
    if (keyStart === NULL_KEY) this.nullKeys++;
  }

  private grow(): void {
    const length = this.starts.length * 2;
    this.starts = grown(this.starts, length);
    this.ends = grown(this.ends, length);
    this.keyStarts = grown(this.keyStarts, length);
    this.keyEnds = grown(this.keyEnds, length);
  }
}
