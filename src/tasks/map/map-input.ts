import type { Block } from '../../formats/blocks.js';

/** A block, and the tables that it has rows for. */
export interface MapInput {
  block: Block;
  tables: number[];
  /** On Hadoop, the number of the task's split, in the order of the files. */
  split?: number;
}
