// What a table's bytes mean. Each format is a folder behind this interface, and no operator knows of any.
import type { Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { RowSizes } from '../base/tuning.js';
import type { Kernel } from '../kernel/kernel.js';
import type { KeyRules } from '../rules/keys.js';
import { type ColumnRange, ROW_END } from '../rules/layout.js';
import type { Findings, WrittenEscapes } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { ByteRange } from '../storage/file-system.js';
import type { Origin } from '../storage/source.js';
import type { Allocate, Block } from './blocks.js';
import type { Dialect } from './delimited/dialect.js';
import type { Spelling } from './spelling.js';
import type { LoggedColumns } from './typed/logged.js';
import type { Column } from './typed/types.js';

/** Each has a folder, and an entry in registry.ts. */
export type TypedName = 'jsonl' | 'json' | 'parquet' | 'xlsx' | 'avro';

/** Of a table or an output whose columns have names and types. Each file's columns are matched to these by name. */
export interface TypedSpec {
  name: TypedName;
  columns: Column[];
  /** Values inside the columns, numbered after them. */
  nested?: Column[];
  /** The columns that are in the scan's key or fields, in order. No other need be read. */
  wanted?: number[];
  unionByName?: boolean;
  /** Set if the table's log declares its columns. */
  log?: Omit<LoggedColumns, 'columns'>;
  /** The row groups that are read, by the name of each file in which a condition rules out the others. */
  keptGroups?: Record<string, ByteRange[]>;
  /** Set if the table's columns may pass through to the result. A row group of up to this size is then one block. */
  wholeGroupBytes?: number;
  /** For each workbook: where its rows start, and where it has each column, or -1. */
  sheets?: { file: string; offset: number; line: number; columns: number[] }[];
}

/** The table's last columns are not in its files, but in the names of their folders. */
export interface Folder {
  stored: number;
  partitions: ByteText[];
}

/** A file between two stages. If its rows are a result whose types are still to be settled, it has that result's columns. */
interface InnerSpec {
  name: 'inner';
  untyped?: Column[];
}

/** A format with all that was sniffed about it, as plain data. */
export type FormatSpec = ({ name: 'delimited'; dialect: Dialect; bom?: boolean } | InnerSpec | TypedSpec) & {
  folder?: Folder;
};

export const INNER: FormatSpec = { name: 'inner' };

/** Cells of a row that lie side by side in an output, spelled as that output wants them. */
export interface Field {
  ranges: ColumnRange[];
  spelling: Spelling;
  /** What stands for a cell that a short row lacks, already spelled. */
  filler: ByteText;
  /** What stands for a true null, already spelled. Without it, NULL_CELL. */
  nullCell?: ByteText;
  /** Set if nothing but the result reads the field's cells. It has the result's column for each of them. */
  resultColumns?: number[];
}

/** The field's columns, in a table whose rows all have this width. */
export const columnsOf = ({ ranges }: Field, width: number): number[] =>
  ranges.flatMap(([from, to]) => Array.from({ length: (to === ROW_END ? width : to) - from }, (_, at) => from + at));

/** What is read from a table. Cells that are in no field and in no key are never copied. */
export interface Scan {
  format: FormatSpec;
  key: number[];
  /** NULL_CELL for a typed table, in which no text is null, not even an empty one. */
  nullMarker: ByteText;
  /** A row may not have filled cells beyond this many. */
  width?: number;
  fields: Field[];
  /** In a chain: each part of the key is the first of so many leading cells that is no true null. Each has the null marker of its table. */
  keyCells?: ByteText[][];
  /** In a stream that mixes two tables, the width of this one's rows, then of the left's and the right's. */
  mixed?: { width: number; widths: number[] };
}

export interface Reading extends RowSizes {
  rules: KeyRules;
}

export interface Scanner {
  /** Each batch is valid until the next. An error has its line within the block. */
  scan(block: Block): Iterable<Rows>;
  /** For error paths: the line, or the row's number, within the block of each row that `scan` gives, from 1. */
  linesOfRows?(block: Block): number[];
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
  /** The whole file, for a format that seeks. Its reader is then empty. */
  file?: Origin;
  /** For such a format's split: it has the blocks whose middle lies in this range. */
  range?: ByteRange;
  /** The folder for temporary files, if it is not the system's. */
  tempDir?: string;
}

/** Makes one file of a writer's results, which come in order but may be cut anywhere. It must copy what it keeps. */
export interface Assembler {
  push(bytes: Uint8Array): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  end(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/**
 * Writes a result whose columns of one table are taken straight from that table's blocks, without becoming text. The
 * join then carries only the number of each row in their place.
 */
export interface PassThrough {
  /** Starts on a block of the table, and returns the block that its scanner is to read instead. */
  open(block: Block): Block;
  /** Takes result rows that the open block has led to, and gives the format's bytes when it has gathered enough. */
  write(rows: Buffer): Iterable<Uint8Array>;
  /** Gives the bytes of the block's remaining rows. */
  close(): Iterable<Uint8Array>;
}

export interface Format {
  /** Cuts a file into blocks that can be scanned apart, and closes it. */
  blocks(reader: ByteReader, sizes: RowSizes, part?: FilePart): AsyncGenerator<Block>;
  scanner(scan: Scan, reading: Reading, findings: Findings, kernel?: Kernel): Scanner;
  /** How scanners should spell the cells that are bound for this format. */
  readonly spelling: Spelling;
  /** Turns whole rows in flight into the format's bytes. It may overwrite them, and its result is valid until the next call. */
  writer(spelling: Spelling, seen?: WrittenEscapes): (rows: Buffer) => Buffer;
  /** Returns a writer that takes this table's columns as they are stored, if the table is stored in a way that allows it. */
  passThrough?(table: Scan, sizes: RowSizes): PassThrough | undefined;
  /** For a format whose files are more than their rows end to end. It runs where the file is written. */
  assembler?(): Assembler;
  /** Empty for a typed format, whose spec has the names. */
  header(names: ByteText[]): Buffer;
}
