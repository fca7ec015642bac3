import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { Chunk } from '../outputs.js';

export const NO_SHARE = -1;

export interface SortedKey {
  bytes: ByteBuffer;
  isNull: boolean;
  /** Which share this is of a hot key that was salted over several reducers. */
  share: number;
}

export interface RowList {
  readonly view: DataView;
  readonly count: number;
  start(row: number): number;
  end(row: number): number;
}

/** One table's rows for one key, in pages. */
export interface KeyRows {
  readonly count: number;
  /** Returns the number of pages. */
  seal(): number;
  pageAt(index: number): RowList;
}

/** What a reducer does once it has all the rows of a key in its bags. */
export interface KeyReducer {
  /** Whether a side's rows are needed, or only their number. */
  needsRows(side: number): boolean;
  reduce(key: SortedKey): Iterable<Chunk>;
  finish(): Iterable<Chunk>;
}
