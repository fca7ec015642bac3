// The interface between the joins and the file formats. Each format is a folder that implements `Format`, so no
// operator knows about any of them.
import type { Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { RowSizes } from '../base/tuning.js';
import type { Kernel } from '../kernel/kernel.js';
import type { Findings, WrittenEscapes } from '../rules/counts.js';
import type { KeyRules } from '../rules/keys.js';
import { type ColumnRange, ROW_END } from '../rules/layout.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { ByteRange } from '../storage/file-system.js';
import type { Origin } from '../storage/source.js';
import type { Allocate, Block } from './blocks.js';
import type { Dialect } from './delimited/dialect.js';
import type { Spelling } from './spelling.js';
import type { LoggedColumns } from './typed/logged.js';
import type { Column } from './typed/types.js';

/** The formats whose columns have types. Each has its code in a folder here, and an entry in registry.ts. */
export type TypedName = 'jsonl' | 'json' | 'parquet' | 'xlsx' | 'avro';

/** The format of a table or an output whose columns have names and types. Each file's columns are matched by name. */
export interface TypedSpec {
  name: TypedName;
  columns: Column[];
  /** The nested values that the job reads from inside columns. They are numbered after the columns themselves. */
  nested?: Column[];
  /** The columns that the scan uses for the join key or for its output, in order. The others need not be read. */
  wanted?: number[];
  unionByName?: boolean;
  /** What the table's transaction log declares about its columns, if the table has such a log. */
  log?: Omit<LoggedColumns, 'columns'>;
  /** The row groups to read, by file name. A file is listed only if a condition rules out its other row groups. */
  keptGroups?: Record<string, ByteRange[]>;
  /**
   * A row group of up to this size is read as one block. This is set only if columns may pass through to the result.
   */
  wholeGroupBytes?: number;
  /**
   * The position at which each workbook's rows start, and where it has each of the table's columns (-1 if it lacks
   * one).
   */
  sheets?: { file: string; offset: number; line: number; columns: number[] }[];
}

/** Describes a partitioned table, whose last columns are not stored in its files but in the names of their folders. */
export interface Folder {
  stored: number;
  partitions: ByteText[];
}

/**
 * The format of a temporary file that one stage of a job writes for the next. If the file holds a result whose column
 * types are still to be inferred, `untyped` has those columns.
 */
interface InnerSpec {
  name: 'inner';
  untyped?: Column[];
}

/** A table's file format and all that has been detected about it, such as its separator or columns, as plain data. */
export type FormatSpec = ({ name: 'delimited'; dialect: Dialect; bom?: boolean } | InnerSpec | TypedSpec) & {
  folder?: Folder;
};

export const INNER: FormatSpec = { name: 'inner' };

/**
 * A field is a group of a row's cells that lie side by side in an output. The scanner copies them as one piece, quoted
 * and escaped as that output needs.
 */
export interface Field {
  ranges: ColumnRange[];
  spelling: Spelling;
  /** The text that is written for a cell that a short row lacks, already quoted and escaped for the output. */
  filler: ByteText;
  /** The text that is written for a true null, already quoted and escaped for the output. The default is NULL_CELL. */
  nullCell?: ByteText;
  /**
   * The number of the result's column that each of these cells goes to. It is set only if the cells are just copied to
   * the result, and nothing else reads them.
   */
  resultColumns?: number[];
}

/** Lists the numbers of the columns that a `Field` copies, for a table whose rows all have `width` cells. */
export const columnsOf = ({ ranges }: Field, width: number): number[] =>
  ranges.flatMap(([from, to]) => Array.from({ length: (to === ROW_END ? width : to) - from }, (_, at) => from + at));

/**
 * Describes what a scanner reads from a table: the key's columns, and the groups of cells (`fields`) that are wanted
 * for the output. Other cells are never copied.
 */
export interface Scan {
  format: FormatSpec;
  key: number[];
  /**
   * The cell text that counts as null. In a table with typed columns no text is null, not even an empty one, so this is
   * then NULL_CELL, the internal mark of a real null.
   */
  nullMarker: ByteText;
  /** The table's number of columns. A row with a filled cell beyond them is an error. */
  width?: number;
  fields: Field[];
  /**
   * In a chain of joins, this describes the cells that the previous join wrote for this join's key. Each part of the
   * key may have several cells, and takes the first that is not a true null. The list has, for each cell, the null
   * marker of the table that the cell came from.
   */
  keyCells?: ByteText[][];
  /**
   * Set if one input has the rows of both tables, which are then told apart by their numbers of cells. `width` is that
   * number for this table, and `widths` has it for the left and the right table.
   */
  mixed?: { width: number; widths: number[] };
}

export interface Reading extends RowSizes {
  rules: KeyRules;
}

export interface Scanner {
  /**
   * Yields a block's rows in batches, each valid until the next. An error's line number counts from the block's start.
   */
  scan(block: Block): Iterable<Rows>;
  /** Returns the line or row number, from 1 within the block, of each row that `scan` gives. Only errors need this. */
  linesOfRows?(block: Block): number[];
  /** The number of lines in the block that was scanned last, including blank lines. */
  readonly lines: number;
  /** The most cells that any row has had. */
  readonly widest: number;
}

/** Describes which part of a table a reader's bytes are, and how to read them. */
export interface FilePart {
  allocate?: Allocate;
  /** Whether the file has no header of its own, because the table's header is in another file. */
  headerless?: boolean;
  /** Whether the bytes are the start of their file. This is false for a split that starts further down. */
  startsFile?: boolean;
  /** Random access to the whole file, for a format that is read by byte ranges. The sequential reader is then empty. */
  file?: Origin;
  /**
   * The byte range of the Hadoop split to read, for a format that is read by ranges. The split gets the blocks whose
   * middle lies in this range.
   */
  range?: ByteRange;
  /** The folder for temporary files, if it is not the system's. */
  tempDir?: string;
}

/**
 * Builds one file from the bytes that a format's writers give. The bytes come in order, but may be divided anywhere,
 * and the assembler must copy any that it keeps.
 */
export interface Assembler {
  push(bytes: Uint8Array): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  end(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/**
 * Writes a result whose columns of one table are taken straight from that table's blocks, without becoming text. The
 * join then carries only the number of each row in their place.
 */
export interface PassThrough {
  /**
   * Starts on a block of the table whose columns are copied straight to the result. Returns the block that the table's
   * scanner must read in its place, which says what columns to leave out.
   */
  open(block: Block): Block;
  /**
   * Takes result rows that came from the block last given to `open`. Yields their encoded bytes once enough rows have
   * gathered.
   */
  write(rows: Buffer): Iterable<Uint8Array>;
  /** Yields the encoded bytes of the block's result rows that `write` has not yet given out. */
  close(): Iterable<Uint8Array>;
}

export interface Format {
  /** Cuts a file into blocks that can be scanned independently, and closes it. */
  blocks(reader: ByteReader, sizes: RowSizes, part?: FilePart): AsyncGenerator<Block>;
  scanner(scan: Scan, reading: Reading, findings: Findings, kernel?: Kernel): Scanner;
  /** The style of quoting and escaping that scanners should give the cells that will be written in this format. */
  readonly spelling: Spelling;
  /**
   * Returns a function that turns whole result rows into the format's bytes. That function may overwrite its input, and
   * its result is valid until its next call.
   */
  writer(spelling: Spelling, seen?: WrittenEscapes): (rows: Buffer) => Buffer;
  /** Returns a writer that takes this table's columns as they are stored, if the table is stored in a way that allows it. */
  passThrough?(table: Scan, sizes: RowSizes): PassThrough | undefined;
  /** Makes an assembler, for a format whose files are more than rows end to end. It runs where the file is written. */
  assembler?(): Assembler;
  /** Returns the header line for the given names. It is empty for a typed format, whose spec already has the names. */
  header(names: ByteText[]): Buffer;
}
