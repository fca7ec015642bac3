import type { ByteText } from '../../base/text.js';
import type { ColumnRef } from '../../rules/columns.js';

/**
 * The meaning of quotes. Under `csv`, a quoted cell may hold separators and line breaks, as in RFC 4180. Under
 * `whole-cell` it may hold neither, and any other quote is an ordinary character, as in TSV. Under `none`, every quote
 * is an ordinary character.
 */
export type Quoting = 'csv' | 'whole-cell' | 'none';

/** How text is cut into rows and cells. */
export interface Grammar {
  /**
   * The separator. If it is a space, a run of spaces counts as one, and a quoted cell may hold spaces but no line
   * break.
   */
  delimiter: string;
  /** The meaning of quotes. The default is `whole-cell` if the separator is a tab or a space, and otherwise `csv`. */
  quoting?: Quoting;
  /**
   * The meaning of backslashes. If true, a backslash escapes the next byte, as MySQL and Postgres write it. Under `in
   * quotes` it escapes only a quote or a backslash inside quotes, as Spark writes it. If this is absent, a row that
   * seems to use such escapes is refused.
   */
  backslash?: boolean | 'in quotes';
  /** Whether spaces around a quoted cell are ignored. */
  trimsQuoted?: boolean;
  /** Whether a separator at the end of a row is ignored, instead of starting an empty cell. */
  closingDelimiter?: boolean;
  /** Whether a CR without an LF ends a row too. This is decided for each file separately. */
  crEndsRows?: boolean;
  /** The prefix of comment lines, which are dropped. */
  comment?: ByteText;
}

/** How a table's files are read: their grammar, and what lies above their rows. */
export interface Dialect extends Grammar {
  /** The number of lines to drop from the top of each file. */
  skip: number;
  /**
   * The table's header. In each file it is the first line that has the key's columns. It must have all of `names`, in
   * any order, or only some of them under --union-by-name.
   */
  header?: { key: ColumnRef[]; names: ByteText[]; unionByName?: boolean };
  /** Whether a tab inside a cell must be escaped, because tabs separate the table's cells after scanning. */
  escapesTabs?: boolean;
  /** The number of cells in the header, or in the first rows if they agree. A row of another width may be broken. */
  usualWidth?: number;
  /** Whether the table is a list of edges whose first line may be the header `child parent`. */
  edgeHeader?: boolean;
  /** Whether the separator was detected and not given, in which case each file is checked against it. */
  delimiterWasFound?: boolean;
}

export const isCsv = (delimiter: string): boolean => delimiter !== '\t' && delimiter !== ' ';

export const quotingOf = ({ delimiter, quoting }: Grammar): Quoting =>
  delimiter === ' ' && quoting !== 'none' ? 'whole-cell' : (quoting ?? (isCsv(delimiter) ? 'csv' : 'whole-cell'));

export const dialectOf = (delimiter: string): Dialect => ({ delimiter, skip: 0 });
