// What a table's bytes mean. Each format is a folder behind this interface, and no operator knows of any.
import type { Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { RowSizes } from '../base/tuning.js';
import type { Kernel } from '../kernel/kernel.js';
import type { KeyRules } from '../rules/keys.js';
import type { ColumnRange } from '../rules/layout.js';
import type { Findings } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { Allocate, Block } from './blocks.js';
import type { Dialect } from './delimited/dialect.js';
import type { Spelling } from './spelling.js';

/** A format with all that was sniffed about it, as plain data. `inner` is that of the files between stages. */
export type FormatSpec = { name: 'delimited'; dialect: Dialect } | { name: 'inner' };

export const INNER: FormatSpec = { name: 'inner' };

/** Cells of a row that lie side by side in an output, spelled as that output wants them. */
export interface Field {
  ranges: ColumnRange[];
  spelling: Spelling;
  /** What stands for a cell that a short row lacks, already spelled. */
  filler: ByteText;
}

/** What is read from a table. Cells that are in no field and in no key are never copied. */
export interface Scan {
  format: FormatSpec;
  key: number[];
  nullMarker: ByteText;
  /** A row may not have filled cells beyond this many. */
  width?: number;
  fields: Field[];
  /** In a stream that mixes two tables, the width of this one's rows, then of the left's and the right's. */
  mixed?: { width: number; widths: number[] };
}

export interface Reading extends RowSizes {
  rules: KeyRules;
}

export interface Scanner {
  /** Each batch is valid until the next. An error has its line within the block. */
  scan(block: Block): Iterable<Rows>;
  /** The lines of the last block, blank ones included. */
  readonly lines: number;
  /** The most cells that any row has had. */
  readonly widest: number;
}

/** How a reader's bytes lie in their table. */
export interface FilePart {
  allocate?: Allocate;
  /** The table's header is in another file. */
  headerless?: boolean;
  /** False for a split that starts further down. */
  startsFile?: boolean;
}

export interface Format {
  /** Cuts a file into blocks that can be scanned apart, and closes it. */
  blocks(reader: ByteReader, sizes: RowSizes, part?: FilePart): AsyncGenerator<Block>;
  scanner(scan: Scan, reading: Reading, findings: Findings, kernel?: Kernel): Scanner;
  /** How scanners should spell the cells that are bound for this format. */
  readonly spelling: Spelling;
  /** Turns whole rows in flight into the format's bytes. It may overwrite them, and its result is valid until the next call. */
  writer(spelling: Spelling): (rows: Buffer) => Buffer;
  header(names: ByteText[]): Buffer;
}
