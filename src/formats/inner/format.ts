// The files between stages. A line is a row in flight, led by its key and a field separator where a stage will scan it.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf, findByte, LF, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, escapeCell, FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import { COPIES_END, INPUT, ROW_COUNT } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { noEscapes } from '../../rules/tally.js';
import { type Block, type Cutter, readBlocks, tooLong } from '../blocks.js';
import type { Format, FormatSpec, Scanner } from '../format.js';
import { CELLS } from '../spelling.js';
import type { Column } from '../typed/types.js';
import { CarriedScanner, everyLine } from './carried-scanner.js';

/** No key is a lone ESCAPE. */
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
  // Its rows were held to the limit when they were first scanned.
  blocks: (reader, sizes, part) =>
    readBlocks(reader, () => lineCutter(reader.name, Infinity), { ...sizes, maxRowBytes: Infinity }, part?.allocate),
  scanner: ({ keyCells }, reading, _findings, kernel) =>
    keyCells ? new CarriedScanner(keyCells, reading, kernel) : new KeyedLineScanner(kernel),
  spelling: CELLS,
  writer: () => (rows) => rows,
  header: (names) => Buffer.from(`${names.map(escapeCell).join('\t')}\n`, 'latin1'),
};

const cellTraits = () => require('../typed/cell-traits.js') as typeof import('../typed/cell-traits.js');

/** A result waits in this format for its types. Its writer notes the traits of the cells, from which the types follow. */
export const untypedFormat = (columns: Column[]): Format => ({
  ...innerFormat,
  writer: (_spelling, seen = noEscapes()) => cellTraits().traitWatcher(columns, seen.traits),
});

/** Returns the function that makes the lines of a file between stages ready for the writer of the result's format. */
export function resultReader(spec: FormatSpec): (lines: Buffer) => Buffer {
  return spec.name === 'inner' && spec.untyped ? cellTraits().respeller(spec.untyped) : keyDropper();
}

/** The start of a row's line. */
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

/** Takes the key off each line that has one. The result is valid until the next call. */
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

  /** Puts the bytes where the kernel can work on their rows, if they fit there. */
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
