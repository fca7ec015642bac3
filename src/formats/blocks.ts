// A text file in blocks of whole rows: the unit that threads and tasks work on.
import { CR, LF } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { collectGarbage, HUGE_BYTES } from '../base/garbage.js';
import type { ByteText } from '../base/text.js';
import { DEFAULT_MAX_ROW_BYTES, type RowSizes } from '../base/tuning.js';
import type { ByteReader } from '../storage/byte-reader.js';

/** What is wrong with a row. */
export interface RowFault {
  reason: string;
  remedy: string;
}

export interface Block {
  /** Whole rows, the last with its line end. */
  bytes: Uint8Array;
  /** How many bytes after them, in the same buffer, are lines that a check of the last rows may have to see. */
  lookahead?: number;
  /** Set on the first block of a file. */
  opens?: { file: string; line: number };
  crEndsRows?: boolean;
  /** Of the row that follows the block. */
  fault?: RowFault;
  /** For each of the table's columns, its place in this file's rows, or -1 if the file lacks it. */
  columns?: number[];
  /** The values of the file's partition columns. */
  partition?: (ByteText | null)[];
  /** A scanner may set this while it reads the block, to spare others a pass over the bytes that it has read. */
  isAsciiSoFar?: boolean;
  /** What else its format's scanner needs, as plain data. */
  detail?: unknown;
}

/** Finds where the rows of one file end. */
export interface Cutter {
  opens: Block['opens'];
  /** `bytes` start with a row. Unless they end the file, they may end inside one. */
  cut(bytes: Buffer, atEnd: boolean): Block;
}

export const tooLong = (maxRowBytes: number, mayBeInQuotes: boolean): RowFault => ({
  reason: `the row that starts here is longer than ${maxRowBytes} bytes`,
  remedy: `${mayBeInQuotes ? 'Look for a quote that never closes' : 'Check that the file has line ends'}, or raise --max-row-size.`,
});

/** Parts the first `filled` bytes into a block and the rest. The buffer has a byte to spare, for a last line end. */
export function cutBlock(cutter: Cutter, buffer: Buffer, filled: number, atEnd: boolean) {
  let length = filled;
  if (atEnd && length > 0 && buffer[length - 1] !== LF) buffer[length++] = LF;
  const block = cutter.cut(buffer.subarray(0, length), atEnd);
  return { block, unused: buffer.subarray(block.bytes.length, length) };
}

/** Outgrown buffers are freed late, so they grow in few steps, and the last goes straight to `enough`. */
export const nextReadSize = (size: number, enough: number): number => (8 * size > enough ? enough : 4 * size);

/** Grows while a row does not end, so that it is not scanned again and again, but stops just past the limit. */
export function nextBlockSize(unused: number, usual: number, maxRowBytes: number): number {
  const likely = Math.min(maxRowBytes, Math.max(DEFAULT_MAX_ROW_BYTES, unused + (unused >>> 2)));
  return Math.max(usual, nextReadSize(unused, Math.max(likely, unused) + usual + 2));
}

export type Allocate = (size: number) => Buffer;

/** For a caller that is done with each block before it asks for the next. */
export function oneBuffer(): Allocate {
  let buffer = Buffer.alloc(0);
  return (size) => {
    if (buffer.length < size) buffer = Buffer.allocUnsafeSlow(size);
    return buffer;
  };
}

/** Reads a file's rows and closes it. Each block lies in a buffer from `allocate`, which may give that one again. */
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
      // It may lie in the same buffer.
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
