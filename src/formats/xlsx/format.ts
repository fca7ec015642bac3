// The format of Excel's workbooks. Its scanner does not read the workbook, but the JSON Lines that convert.ts has made of
// one sheet.
import type { ByteReader } from '../../storage/byte-reader.js';
import { type Block, readBlocks } from '../blocks.js';
import type { Format, Scanner, TypedSpec } from '../format.js';
import { lineCutter } from '../inner/format.js';
import { JsonScanner } from '../jsonl/scanner.js';
import { CELLS_OR_JSON } from '../spelling.js';
import { checkedRows } from './cell-writer.js';

export function format({ columns, sheets = [] }: TypedSpec): Format {
  const sheetOf = ({ name }: ByteReader) =>
    sheets.find(({ file }) => file === name) ?? { offset: 0, line: 1, columns: [] };
  return {
    async *blocks(reader, sizes, part) {
      const { offset, line, columns: own } = sheetOf(reader);
      const start = async () => {
        reader.skip((await reader.peek(offset)).length);
        return { ...lineCutter(reader.name, sizes.maxRowBytes), opens: { file: reader.name, line } };
      };
      for await (const block of readBlocks(reader, start, sizes, part?.allocate)) yield { ...block, detail: own };
    },
    scanner: (scan, reading, findings, kernel) =>
      new SheetScanner(columns.length, (own) => {
        const paths = own.map((column) => (column < 0 ? undefined : [String(column)]));
        return new JsonScanner(paths, scan, reading, findings, kernel);
      }),
    spelling: CELLS_OR_JSON,
    // Each cell's XML has its row's number, which only the assembler knows.
    writer: () => (rows) => checkedRows(rows, columns),
    assembler: () => new (require('./assembler.js') as typeof import('./assembler.js')).WorkbookAssembler(columns),
    header: () => Buffer.alloc(0),
  };
}

/** The workbooks of one table may have its columns in different places, so each order gets a JSON scanner of its own. */
class SheetScanner implements Scanner {
  private current?: { columns: string; scanner: JsonScanner };

  constructor(
    readonly widest: number,
    private readonly create: (columns: number[]) => JsonScanner,
  ) {}

  get lines(): number {
    return this.current?.scanner.lines ?? 0;
  }

  scan(block: Block) {
    return this.scannerOf(block).scan(block);
  }

  linesOfRows(block: Block): number[] {
    return this.scannerOf(block).linesOfRows(block);
  }

  private scannerOf({ detail }: Block): JsonScanner {
    const columns = detail as number[];
    if (this.current?.columns !== columns.join())
      this.current = { columns: columns.join(), scanner: this.create(columns) };
    return this.current.scanner;
  }
}
