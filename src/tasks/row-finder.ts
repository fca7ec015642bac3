// Finds where rows start in a large text file, so that several mappers can share it.
//
// The driver divides the file into ranges of equal length without reading it. Each mapper then moves both ends of its
// range back to the start of a row, going by the text just before them, and its neighbours do the same. In CSV, the
// start of a row depends on every quote before it, so such a boundary is only a good guess. A job that succeeds proves
// the guesses right, by induction: the first range starts with a row, and so does each next one, unless the range
// before it ends inside quotes, which fails its mapper. Only after such a failure is the file read from its beginning.
import { LF } from '../base/bytes.js';
import { type Cutter, countLines } from '../formats/blocks.js';
import { LONGEST_QUOTED_TSV_CELL, rowCutter } from '../formats/delimited/cut-rows.js';
import { withoutHeader } from '../formats/delimited/format.js';
import { peekHead } from '../formats/delimited/head.js';
import { rowsStart } from '../formats/delimited/header.js';
import type { FormatSpec } from '../formats/format.js';
import { lineCutter } from '../formats/inner/format.js';
import { ByteReader } from '../storage/byte-reader.js';
import type { ByteRange } from '../storage/file-system.js';
import type { Origin } from '../storage/source.js';

/**
 * A mapper reads this many bytes before a boundary. That is enough to see any open quote in tab-separated text, where a
 * quoted cell has a limited length.
 */
const NEARBY_BYTES = LONGEST_QUOTED_TSV_CELL + (1 << 16);
const READ_BYTES = 1 << 23;
const UTF16_MARKS = ['fffe', 'feff'];

export interface RowStart {
  offset: number;
  line: number;
}

export interface TextFile {
  file: Origin;
  format: FormatSpec;
  headerless?: boolean;
  maxRowBytes: number;
}

export class RowFinder {
  /**
   * Makes a finder of the starts of rows in one file. It has no `cutter` if the file cannot be divided among mappers.
   * `first` is where the file's first row starts.
   */
  private constructor(
    private readonly file: Origin,
    private readonly cutter?: Cutter,
    private readonly first: RowStart = { offset: 0, line: 1 },
  ) {}

  /**
   * Looks at the start of a file, and returns a `RowFinder` for it. A file can't be divided among mappers if it is
   * UTF-16, if its rows may end in a CR alone, or if its columns are in another order than the table's.
   */
  static async of({ file, format, headerless, maxRowBytes }: TextFile): Promise<RowFinder> {
    const reader = readerOf(file);
    if (UTF16_MARKS.includes((await reader.peek(2)).toString('hex'))) return new RowFinder(file);
    if (format.name !== 'delimited') return new RowFinder(file, lineCutter(file.name, Infinity));
    const dialect = headerless ? withoutHeader(format.dialect) : format.dialect;
    const head = await peekHead(reader, dialect.skip, maxRowBytes, dialect.comment);
    const { crEndsRows, columns, ...first } = rowsStart(head, dialect, file.name);
    if (crEndsRows || columns) return new RowFinder(file);
    return new RowFinder(file, rowCutter({ ...dialect, crEndsRows }, maxRowBytes, undefined), first);
  }

  /**
   * Returns the bytes of the whole rows that belong to the range that starts at `place`, which is a multiple of `step`.
   * If no boundary is found at the start of a range, that range is empty and the one before it reads on.
   */
  async rowsOf(place: number, step: number): Promise<ByteRange> {
    const { size = 0 } = this.file;
    const start = place === 0 ? 0 : await this.likelyBoundary(place, step);
    if (start === undefined) return { start: place, end: place };
    for (let next = place + step; next < size; next += step) {
      const end = await this.likelyBoundary(next, step);
      if (end !== undefined) return { start, end };
    }
    return { start, end: size };
  }

  /**
   * Returns, for each byte offset in `places`, the start of the last row that begins at or before it. This reads the
   * file up to the last offset.
   */
  async lastRowStarts(places: number[], onProgress?: (done: number, total: number) => void): Promise<RowStart[]> {
    const { cutter } = this;
    const found: RowStart[] = [];
    let { offset, line } = this.first;
    let rest: Buffer = Buffer.alloc(0);
    let isStuck = false;
    if (!cutter) return found;
    for (const end of places) {
      for (let at = offset + rest.length; at < end && !isStuck; at += READ_BYTES) {
        const text = Buffer.concat([rest, await this.read(at, Math.min(end, at + READ_BYTES))]);
        const block = cutter.cut(text, false);
        offset += block.bytes.length;
        line += countLines(block);
        rest = text.subarray(block.bytes.length);
        // The search stops at a malformed row, and leaves it to the mapper that gets the row to report it.
        isStuck = block.fault !== undefined;
        onProgress?.(offset, end);
      }
      found.push({ offset, line });
    }
    return found;
  }

  /**
   * Returns the likely start of the last row at or before `place`. It has to lie less than `step` before that offset,
   * so that a file's boundaries are always in order.
   */
  private async likelyBoundary(place: number, step: number): Promise<number | undefined> {
    const { cutter, first } = this;
    if (!cutter || place <= first.offset) return undefined;
    const start = Math.max(first.offset, place - NEARBY_BYTES);
    const text = await this.read(start, place);
    const lineStart = start === first.offset ? 0 : text.indexOf(LF) + 1;
    const { length } = cutter.cut(text.subarray(lineStart), false).bytes;
    const boundary = start + lineStart + length;
    return length > 0 && boundary > place - step ? boundary : undefined;
  }

  private async read(start: number, end: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, await readAt(this.file, start, bytes));
  }
}

async function readAt(file: Origin, start: number, into: Buffer): Promise<number> {
  const reader = await file.open({ start, end: start + into.length });
  return reader.fill(into).finally(reader.close);
}

/**
 * Returns a reader of the file that fetches no more than it is asked for. A decompressor may read ahead, so closing the
 * reader waits for the read that is under way, and ends the input for any later one.
 */
export function readerOf(file: Origin): ByteReader {
  let position = 0;
  let isClosed = false;
  let reading = Promise.resolve(0);
  const read = async (into: Buffer): Promise<number> => {
    if (isClosed) return 0;
    reading = readAt(file, position, into);
    const count = await reading;
    position += count;
    return count;
  };
  return new ByteReader(file.name, read, async () => {
    isClosed = true;
    await reading;
  });
}
