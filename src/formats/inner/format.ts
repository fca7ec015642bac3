// The format of the temporary files that one stage of a job writes for the next. Each line is one row, with an internal
// field separator between its groups of cells. If a later stage scans the file, the line starts with the row's key and
// that separator.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf, findByte, LF, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, escapeCell, FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import { COPIES_END, INPUT, ROW_COUNT } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { noEscapes } from '../../rules/counts.js';
import { type Block, type Cutter, readBlocks, tooLong } from '../blocks.js';
import type { Format, FormatSpec, Scanner } from '../format.js';
import { CELLS } from '../spelling.js';
import type { Column } from '../typed/types.js';
import { CarriedScanner, everyLine } from './carried-scanner.js';

/** The byte that is written for a null key. A real key never consists of ESCAPE alone. */
const NULL_KEY_MARK = ESCAPE;

export const lineCutter = (file: string, maxLineBytes: number): Cutter => ({
  opens: { file, line: 1 },
  cut(bytes) {
    const end = bytes.lastIndexOf(LF) + 1;
    const fault = bytes.length - end > maxLineBytes + 1 ? tooLong(maxLineBytes, false) : undefined;
    return { bytes: bytes.subarray(0, end), fault };
  },
});

export const innerFormat: Format = {
  // No limit on a row's size applies here, because the rows were checked when they were first scanned.
  blocks: (reader, sizes, part) =>
    readBlocks(reader, () => lineCutter(reader.name, Infinity), { ...sizes, maxRowBytes: Infinity }, part?.allocate),
  scanner: ({ keyCells }, reading, _findings, kernel) =>
    keyCells ? new CarriedScanner(keyCells, reading, kernel) : new KeyedLineScanner(kernel),
  spelling: CELLS,
  writer: () => (rows) => rows,
  header: (names) => Buffer.from(`${names.map(escapeCell).join('\t')}\n`, 'latin1'),
};

const cellTraits = () => require('../typed/cell-traits.js') as typeof import('../typed/cell-traits.js');

/**
 * Returns the format in which a result waits until its types are settled. Its writer sums up each column's cells, and
 * the types are later chosen from those summaries.
 */
export const untypedFormat = (columns: Column[]): Format => ({
  ...innerFormat,
  writer: (_spelling, seen = noEscapes()) => cellTraits().traitWatcher(columns, seen.traits),
});

/**
 * Returns the function that prepares lines from a stage's temporary file for the writer of the result's format. It
 * removes their keys, or respells the cells of columns whose types were inferred after the last row.
 */
export function resultReader(spec: FormatSpec): (lines: Buffer) => Buffer {
  return spec.name === 'inner' && spec.untyped ? cellTraits().respeller(spec.untyped) : keyDropper();
}

/** Appends the start of a row's line: its key, or the mark for a null key, and a field separator. */
export function appendKey({ view, keyStarts, keyEnds }: Rows, row: number, out: ByteBuffer): void {
  if (keyStarts[row] === NULL_KEY) out.appendByte(NULL_KEY_MARK);
  else out.append(view, keyStarts[row], keyEnds[row]);
  out.appendByte(FIELD_SEPARATOR);
}

export function appendKeyedLines(rows: Rows, out: ByteBuffer): void {
  for (let row = 0; row < rows.count; row++) {
    appendKey(rows, row, out);
    out.appendClosed(rows.view, rows.starts[row], rows.ends[row], LF);
  }
}

/** Returns a function that removes the key from each line that has one. Its result is valid until its next call. */
function keyDropper(): (lines: Buffer) => Buffer {
  const out = new ByteBuffer();
  return (lines) => {
    if (!lines.includes(FIELD_SEPARATOR)) return lines;
    const view = viewOf(lines);
    for (let start = 0, end = 0; start < lines.length; start = end) {
      end = lines.indexOf(LF, start) + 1;
      out.append(view, lines.indexOf(FIELD_SEPARATOR, start) + 1, end);
    }
    return out.take();
  };
}

class KeyedLineScanner implements Scanner {
  lines = 0;
  readonly widest = 0;
  private readonly ownRows = new Rows();

  constructor(private readonly kernel?: Kernel) {}

  *scan(block: Block): Generator<Rows> {
    const bytes = bufferOf(block.bytes);
    const view = viewOf(bytes);
    const { kernel } = this;
    const { rows, base } = this.place(bytes);
    this.lines = 0;
    for (let start = 0; start < bytes.length; ) {
      rows.clear();
      if (kernel && rows === kernel.rows) {
        start = kernel.wasm.scanKeyedLines(base + start, base + bytes.length) - base;
        rows.count = kernel.results[ROW_COUNT / 4];
        this.lines += rows.count;
      }
      for (; start < bytes.length && rows.count < BATCH_ROWS; this.lines++) {
        const end = findByte(LF, view, start, bytes.length);
        const keyEnd = findByte(FIELD_SEPARATOR, view, start, end);
        if (keyEnd === end) {
          throw new JoinError('BAD_ROW', 'a temporary file is damaged', 'Run it again.', { line: this.lines + 1 });
        }
        const isNull = keyEnd === start + 1 && bytes[start] === NULL_KEY_MARK;
        rows.add(base + keyEnd + 1, base + end, isNull ? NULL_KEY : base + start, base + keyEnd);
        start = end + 1;
      }
      yield rows;
    }
  }

  linesOfRows(block: Block): number[] {
    return everyLine(block);
  }

  /**
   * Copies a block into the kernel's memory if it fits there. Returns the batch to fill, and the offset of the bytes in
   * it.
   */
  private place(bytes: Buffer): { rows: Rows; base: number } {
    const { kernel, ownRows } = this;
    if (kernel && bytes.length > 0 && bytes.length <= COPIES_END - INPUT) {
      kernel.region(INPUT, bytes.length).fill(bytes);
      return { rows: kernel.rows, base: kernel.address + INPUT };
    }
    ownRows.view = viewOf(bytes);
    return { rows: ownRows, base: 0 };
  }
}
