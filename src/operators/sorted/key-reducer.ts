import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { Chunk } from '../outputs.js';

export const NO_SHARE = -1;

export interface SortedKey {
  bytes: ByteBuffer;
  isNull: boolean;
  /**
   * The number of the share that these rows belong to, if the key is hot and its rows are divided among several
   * reducers. Otherwise it is NO_SHARE.
   */
  share: number;
}

/** Turns the rows of one key into result rows, once all of them have been collected in its buffers. */
export interface KeyReducer {
  /** Says whether the reducer needs a side's rows themselves, or only their count. */
  needsRows(side: number): boolean;
  reduce(key: SortedKey): Iterable<Chunk>;
  finish(): Iterable<Chunk>;
}
