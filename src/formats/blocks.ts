// Reads a text file as blocks of whole rows, which are the unit that threads and tasks work on.
//
// Each read fills a buffer, the format's cutter finds the last row end in it, and the bytes after that start the next
// block. The buffer grows only for a row that is longer than it. Lines are not counted here, so reading stays cheap.
import { CR, LF } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { collectGarbage, HUGE_BYTES } from '../base/garbage.js';
import type { ByteText } from '../base/text.js';
import { DEFAULT_MAX_ROW_BYTES, type RowSizes } from '../base/tuning.js';
import type { ByteReader } from '../storage/byte-reader.js';

/** A problem with a row, before its file and line are known. */
export interface RowFault {
  reason: string;
  remedy: string;
}

export interface Block {
  /** The block's rows, all of them whole. The last one includes its line end. */
  bytes: Uint8Array;
  /** The number of bytes after the block's rows, in the same buffer, that a check of its last rows may have to read. */
  lookahead?: number;
  /** The file's name and the number of the block's first line. Only the first block of a file has them. */
  opens?: { file: string; line: number };
  crEndsRows?: boolean;
  /** A problem with the row that follows the block. The scanner throws it after reading the block's own rows. */
  fault?: RowFault;
  /** The position in this file's rows of each of the table's columns, or -1 where the file lacks the column. */
  columns?: number[];
  /** The values of the file's partition columns. */
  partition?: (ByteText | null)[];
  /** Whether all bytes scanned so far are ASCII. A scanner may set this as it reads, to save others from checking. */
  isAsciiSoFar?: boolean;
  /** Anything else that the format's scanner needs to know about the block, as plain data. */
  detail?: unknown;
}

/** Finds where the rows of one file end. */
export interface Cutter {
  opens: Block['opens'];
  /** Returns the block of whole rows at the start of `bytes`, which may end inside a row unless they end the file. */
  cut(bytes: Buffer, atEnd: boolean): Block;
}

export const tooLong = (maxRowBytes: number, mayBeInQuotes: boolean): RowFault => ({
  reason: `the row that starts here is longer than ${maxRowBytes} bytes`,
  remedy: `${mayBeInQuotes ? 'Look for a quote that never closes' : 'Check that the file has line ends'}, or raise --max-row-size.`,
});

/**
 * Splits a buffer's first `filled` bytes into a block and the rest. The buffer needs a spare byte for a final line end.
 */
export function cutBlock(cutter: Cutter, buffer: Buffer, filled: number, atEnd: boolean) {
  let length = filled;
  if (atEnd && length > 0 && buffer[length - 1] !== LF) buffer[length++] = LF;
  const block = cutter.cut(buffer.subarray(0, length), atEnd);
  return { block, unused: buffer.subarray(block.bytes.length, length) };
}

/** Returns the next size for a buffer that was too small. It grows in few steps, as old buffers are freed only late. */
export const nextReadSize = (size: number, enough: number): number => (8 * size > enough ? enough : 4 * size);

/**
 * Returns how many bytes to read for the next block. The size grows while a row does not end, so that the row is not
 * scanned again and again, but it stops just past the limit on a row's size.
 */
export function nextBlockSize(unused: number, usual: number, maxRowBytes: number): number {
  const likely = Math.min(maxRowBytes, Math.max(DEFAULT_MAX_ROW_BYTES, unused + (unused >>> 2)));
  return Math.max(usual, nextReadSize(unused, Math.max(likely, unused) + usual + 2));
}

export type Allocate = (size: number) => Buffer;

/**
 * Returns an allocator that reuses one buffer, for a caller that is done with each block before it asks for the next.
 */
export function oneBuffer(): Allocate {
  let buffer = Buffer.alloc(0);
  return (size) => {
    if (buffer.length < size) buffer = Buffer.allocUnsafeSlow(size);
    return buffer;
  };
}

/** Reads a file as blocks, and closes it. Each block lies in a buffer from `allocate`, which may reuse its buffers. */
export async function* readBlocks(
  reader: ByteReader,
  start: () => Promise<Cutter> | Cutter,
  { maxRowBytes, tuning }: RowSizes,
  allocate: Allocate = Buffer.allocUnsafeSlow,
): AsyncGenerator<Block> {
  try {
    const cutter = await start();
    let { opens } = cutter;
    let rest: Buffer = Buffer.alloc(0);
    let collectedAt = 0;
    for (let atEnd = false; !atEnd; ) {
      const size = nextBlockSize(rest.length, tuning.blockBytes, maxRowBytes);
      const buffer = allocate(size + 1);
      let length = rest.length;
      // The previous block's leftover bytes may lie in this same buffer, which needs a copy that allows overlap.
      if (buffer.buffer === rest.buffer) rest.copy(buffer);
      else if (length > 0) buffer.fill(rest, 0, length);
      length += await reader.fill(buffer.subarray(length, size));
      atEnd = length < size;
      const { block, unused } = cutBlock(cutter, buffer, length, atEnd);
      rest = unused;
      if (length > Math.max(HUGE_BYTES, 2 * collectedAt)) {
        collectedAt = length;
        await collectGarbage();
      }
      if (block.bytes.length === 0 && !block.fault && !atEnd) continue;
      yield { ...block, opens };
      if (block.fault) return;
      opens = undefined;
    }
  } finally {
    await reader.close();
  }
}

export function countLines({ bytes, crEndsRows }: Block): number {
  let lines = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === LF || (crEndsRows && bytes[at] === CR && bytes[at + 1] !== LF)) lines++;
  }
  return lines;
}

/**
 * Gives errors their file and line. Blocks are scanned independently, so a scanner knows only the line within its
 * block.
 */
export class LineCounter {
  private file?: string;
  private line = 1;

  /** Moves the line counter to the start of a block. Call this for each block in order, before `leave` or `locate`. */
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
