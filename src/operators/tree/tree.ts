// What `self-join --tree` does, as plain data.
//
// The table is read twice. The first scan takes only each row's name, parent, label and aggregated cells, from which
// every name's position in the tree is worked out: in memory by `memory-tree.ts`, or in rounds of the exchange by
// `rounds.ts`. The second scan takes the columns of the result, and puts each row together with the position of its
// name. So the width of a table costs neither memory nor room in a round.
import type { ByteText } from '../../base/text.js';
import type { TREE_COLUMNS } from '../../rules/tree.js';
import type { Aggregation } from '../aggregate/grouping.js';
import type { CellStyle, Finish } from '../computing/computing.js';

/** One part of a result row: a field of the table, a tree column such as the depth, or the next cell of --agg. */
export type TreePiece = ({ field: number } | ({ column: (typeof TREE_COLUMNS)[number] | 'aggregate' } & CellStyle)) & {
  closer: string;
};

export const PATH_SEPARATOR = 0x2f;

/** The indexes of the name and the parent among the fields of the table's first scan. */
export const [NAME_FIELD, PARENT_FIELD] = [0, 1];

export interface Tree {
  /**
   * The field of the first scan that has each name's label, which paths show in place of the name, and the text that
   * stands for a null in it.
   */
  label?: { field: number; nullMarker: ByteText };
  /**
   * The aggregates of --agg, which read the first scan's fields. Their `finish` makes the output cells, in the order of
   * `pieces`.
   */
  aggregation?: Aggregation;
  pieces: TreePiece[];
  /** What to write for a row that is one empty cell. */
  emptyRow?: ByteText;
  /** The step that filters the tree's result rows and computes their columns, after they have been put together. */
  finish?: Finish;
  /** Whether each result row starts with a sort key that puts the tree in depth-first order. */
  isSorted: boolean;
}

export const hasPaths = ({ pieces }: Tree): boolean =>
  pieces.some((piece) => 'column' in piece && piece.column === 'path');

/** One round of --tree on partitioned rows. rounds.ts says what each step does. */
export interface TreeRound {
  step: 'link' | 'jump' | 'weigh' | 'rank' | 'join';
  /**
   * Whether this round of pointer jumping passes on the text of each name's path from its ancestors, and not only that
   * text's length.
   */
  buildsPaths?: boolean;
  /** Whether this round adds each name's count and aggregates to those of the highest ancestor found for it so far. */
  rollsUp?: boolean;
  /**
   * Whether the round only checks for paths that are too long, and so passes on nothing but each name's chain of
   * ancestors.
   */
  isTrial?: boolean;
}
