// A table's text in blocks of whole rows: the unit that threads and tasks work on.
import { LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import type { Reading } from '../../rules/job.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { HEADER_PART } from '../../storage/names.js';
import { type Dialect, isCsv } from './dialect.js';
import { nextReadSize, peekHead } from './head.js';
import { rowsStart } from './header.js';
import { cutRows, isLineEnd, lineEnd, type RowFault, tooLong } from './record-ends.js';

export interface Block {
  /** Whole rows, the last with its line end. */
  bytes: Uint8Array;
  /** Set on the first block of a file. */
  opens?: { file: string; line: number };
  fault?: RowFault;
}

/** The dialect of a split that does not start its file, or of a part file that follows a header part. */
export const withoutPreamble = (dialect: Dialect): Dialect => ({
  ...dialect,
  skip: 0,
  header: undefined,
  edgeHeader: false,
});

export function dialectOfFile(name: string, tableFiles: Set<string>, dialect: Dialect): Dialect {
  const sibling = name.replace(/[^/]*$/, HEADER_PART);
  return sibling !== name && tableFiles.has(sibling) ? withoutPreamble(dialect) : dialect;
}

export async function skipPreamble(reader: ByteReader, dialect: Dialect, maxRowBytes: number): Promise<Block['opens']> {
  if (dialect.inner) return { file: reader.name, line: 1 };
  const { offset, line } = rowsStart(
    await peekHead(reader, dialect.skip, maxRowBytes, dialect.comment),
    dialect,
    reader.name,
  );
  reader.skip(offset);
  return { file: reader.name, line };
}

/** Parts the first `filled` bytes into whole rows and the rest. The buffer has a byte to spare, for a last line end. */
export function cutBlock(buffer: Buffer, filled: number, dialect: Dialect, maxRowBytes: number, atEnd: boolean) {
  let length = filled;
  if (atEnd && length > 0 && !isLineEnd(buffer[length - 1])) buffer[length++] = LF;
  const { end, fault } = cutRows(buffer.subarray(0, length), dialect, atEnd);
  const unused = buffer.subarray(end, length);
  const csv = isCsv(dialect.delimiter);
  // Tab-separated lines may be held back while a quote is followed, and are then not one row.
  const overlong = unused.length > maxRowBytes + 1 && (csv || lineEnd(unused, 0) > maxRowBytes);
  const block: Block = {
    bytes: buffer.subarray(0, end),
    fault: fault ?? (overlong ? tooLong(maxRowBytes, csv) : undefined),
  };
  return { block, unused };
}

/** Grows while a row does not end, so that it is not scanned again and again, but stops just past the limit. */
export function nextBlockSize(unused: number, usual: number, maxRowBytes: number): number {
  return Math.max(usual, nextReadSize(unused, Math.max(maxRowBytes, unused) + usual + 2));
}

export type RowSizes = Pick<Reading, 'maxRowBytes' | 'tuning'>;

export type Allocate = (size: number) => Buffer;

/** For a caller that is done with each block before it asks for the next. */
export function oneBuffer(): Allocate {
  let buffer = Buffer.alloc(0);
  return (size) => {
    if (buffer.length < size) buffer = Buffer.allocUnsafeSlow(size);
    return buffer;
  };
}

/** Reads a file's rows and closes it. Each block lies in a buffer from `allocate`, and is the caller's to reuse. */
export async function* readBlocks(
  reader: ByteReader,
  dialect: Dialect,
  { maxRowBytes, tuning }: RowSizes,
  allocate: Allocate = Buffer.allocUnsafeSlow,
): AsyncGenerator<Block> {
  try {
    let opens: Block['opens'] = await skipPreamble(reader, dialect, maxRowBytes);
    let rest = Buffer.alloc(0);
    for (let atEnd = false; !atEnd; ) {
      const size = nextBlockSize(rest.length, tuning.blockBytes, maxRowBytes);
      const buffer = allocate(size + 1);
      let length = rest.copy(buffer);
      length += await reader.fill(buffer.subarray(length, size));
      atEnd = length < size;
      const { block, unused } = cutBlock(buffer, length, dialect, maxRowBytes, atEnd);
      if (!block.fault) rest = Buffer.from(unused);
      yield { ...block, opens };
      if (block.fault) return;
      opens = undefined;
    }
  } finally {
    await reader.close();
  }
}

/** Blocks are scanned apart, so an error knows only its line within one. This knows the rest. */
export class LineCounter {
  private file?: string;
  private line = 1;

  /** Call it for each block in order, before `leave` or `locate`. */
  enter({ opens }: Pick<Block, 'opens'>): void {
    if (opens) ({ file: this.file, line: this.line } = opens);
  }

  leave(lines: number): void {
    this.line += lines;
  }

  locate(error: unknown): unknown {
    if (!(error instanceof JoinError) || error.file !== undefined || error.line === undefined) return error;
    return JoinError.from({ ...error.toJSON(), file: this.file, line: this.line + error.line - 1 });
  }
}
