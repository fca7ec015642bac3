// What `self-join --tree` does, as plain data.
//
// The table is read twice. The first scan takes only each row's name, parent, label and aggregated cells, from which every
// name's position in the tree is worked out: in memory by `held-tree.ts`, or in rounds of the exchange by `rounds.ts`. The
// second scan takes the columns of the result, and puts each row together with the position of its name. So the width of a
// table costs neither memory nor room in a round.
import type { ByteText } from '../../base/text.js';
import type { TREE_COLUMNS } from '../../rules/tree.js';
import type { Aggregation } from '../aggregate/grouping.js';
import type { CellStyle, Finish } from '../computing/computing.js';

/** A stretch of a result row: a field of the second scan, a column of the tree, or the next cell of --agg. */
export type TreePiece = ({ field: number } | ({ column: (typeof TREE_COLUMNS)[number] | 'aggregate' } & CellStyle)) & {
  closer: string;
};

export const PATH_SEPARATOR = 0x2f;

/** The first scan's fields start with these two. */
export const [NAME_FIELD, PARENT_FIELD] = [0, 1];

export interface Tree {
  /** The field of the first scan that paths are made of, and what a null is in it. */
  label?: { field: number; nullMarker: ByteText };
  /** The aggregates read the first scan's fields. Their `finish` makes the wanted cells, in the order of the pieces. */
  aggregation?: Aggregation;
  pieces: TreePiece[];
  /** What to write for a row that is one empty cell. */
  emptyRow?: ByteText;
  /** Filters the rows that the pieces make, and computes their columns. */
  finish?: Finish;
  /** Each result row is led by text that sorts it after its parent, and before its parent's next child. */
  isSorted: boolean;
}

export const hasPaths = ({ pieces }: Tree): boolean =>
  pieces.some((piece) => 'column' in piece && piece.column === 'path');

/** One use of the exchange. `rounds.ts` says what each does. */
export interface TreeRound {
  step: 'link' | 'jump' | 'weigh' | 'rank' | 'join';
  /** Routes have the text of their paths, and not only its length. */
  buildsPaths?: boolean;
  /** Each name's totals are added to those of the name at the top of its route. */
  rollsUp?: boolean;
  /** The round only looks ahead for a path that is too long, and passes on nothing but routes. */
  isTrial?: boolean;
}
