// Copies a sheet's rows into a file of JSON Lines, and leaves out those that are not part of its table.
//
// The XML library reads the first rows, among which the header is looked for. After those, the scanner in WebAssembly
// takes every row that needs no decision. It hands back a row that may be a comment, a repeat of the header or a total,
// a row that a merged cell reaches, and any row whose XML is unusual.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import type { Shortcut } from './archive.js';
import type { Book } from './book.js';
import { jsonOf } from './cell-values.js';
import { ColumnTypes } from './column-types.js';
import { lettersOf, MOST_ROWS } from './limits.js';
import { covers, type MergeFiller } from './ranges.js';
import { RowScanner } from './row-scanner.js';
import { type CellRange, type SheetCell, SheetReader, type SheetRow } from './sheet.js';

/** The header is looked for in this many rows. Only rows that hold a value, and that --skip keeps, are counted. */
const HEAD_ROWS = 300;
const HEAD_BYTES = 4 << 20;

/** The options that decide which rows are dropped. */
export interface RowChoice {
  skip: number;
  comment?: string;
  mayHaveTitles: boolean;
  /**
   * Tests whether a row's texts are the column names. It is given only if the sheet is known to have a header, which is
   * then the first row of several cells that passes the test.
   */
  isHeader?: (names: string[]) => boolean;
}

/** What was learnt about a sheet while it was copied. */
export interface CopiedRows {
  /** The sheet's first rows, each with its place in the file. */
  head: (SheetRow & { offset: number })[];
  /** The last row of several cells that --comment dropped above the table. It may be the header. */
  comment?: SheetRow;
  merges: CellRange[];
  /** The numbers of the rows that were dropped as totals. */
  totals: number[];
  /** The number of rows that were dropped because they repeat the header. */
  repeats: number;
  /** The row number and the offset in the copy at which the sheet's first rows, which are kept in `head`, end. */
  rest: { number: number; offset: number };
  /** The kinds of value that each column holds in the rows after those in `head`. */
  types: ColumnTypes;
  /** The first column that holds a value, and the column after the last. */
  columns: [from: number, to: number];
}

const memberOf = (cell: SheetCell): string => `"${cell.column}":${jsonOf(cell)}`;

/**
 * Says whether a row starts with the comment prefix. As in CSV, a comma stands for each empty cell before the row's
 * first value, counting from the column `first`.
 */
const startsWith = ({ cells: [{ column, text }] }: SheetRow, first: number, comment: string): boolean =>
  `${','.repeat(Math.max(column - first, 0))}${text}`.startsWith(comment);

function checkFormulas({ number: line, cells }: SheetRow, file: string): void {
  for (const { column, fault } of cells) {
    if (!fault) continue;
    const remedy =
      'Open the workbook in Excel and save it. In LibreOffice, choose Data > Calculate > Recalculate Hard first.';
    throw new JoinError('BAD_ROW', `the formula in ${lettersOf(column)}${line} ${fault}`, remedy, { file, line });
  }
}

export class RowCopier implements Shortcut {
  readonly element = 'row';
  readonly reader: SheetReader;
  /** The JSON lines that have been made from rows, but that the caller has not yet written to the file. */
  readonly lines = new ByteBuffer();
  /** The total size in bytes of all the JSON lines that have been made so far. */
  size = 0;
  private readonly scanner: RowScanner;
  private readonly head: CopiedRows['head'] = [];
  private readonly types = new ColumnTypes();
  private readonly dropped: Pick<CopiedRows, 'comment' | 'totals' | 'repeats'> = { totals: [], repeats: 0 };
  private header?: string;
  private hasWideRow = false;
  private columns: CopiedRows['columns'] = [Infinity, 0];
  private rest?: CopiedRows['rest'];
  private lastFilledRow = 0;

  constructor(
    private readonly book: Book,
    private readonly file: string,
    private readonly choice: RowChoice,
    private readonly totals: CellRange[],
    private readonly filler?: MergeFiller,
  ) {
    this.reader = new SheetReader(book, file, (row) => this.add(row));
    this.scanner = new RowScanner(book, choice.comment);
  }

  load(piece: Buffer, prefix: string): void {
    this.book.strings.wasm.loadXml(piece, prefix);
  }

  take(at: number): number {
    const { lastRow } = this.reader;
    const scanned = this.scanner.scan(at, this.firstRowToDecide(), { lastRow, lastFilledRow: this.lastFilledRow });
    this.reader.lastRow = scanned.lastRow;
    this.lastFilledRow = scanned.lastFilledRow;
    this.append(scanned.lines);
    return scanned.next;
  }

  end(): CopiedRows {
    const { head, types, columns } = this;
    this.scanner.moveTypesTo(types);
    const [from, to] = types.range;
    return {
      head,
      ...this.dropped,
      merges: this.reader.merges,
      rest: this.rest ?? { number: this.lastFilledRow + 1, offset: this.size },
      types,
      columns: head.length > 0 ? [Math.min(columns[0], from), Math.max(columns[1], to)] : [0, 0],
    };
  }

  /** Returns the number of the first row that the WebAssembly scanner must leave to this class, unless it is empty. */
  private firstRowToDecide(): number {
    const { comment } = this.choice;
    // The WebAssembly takes no rows while the header may still come. Under --comment it also waits for the first row of
    // several cells, and takes none if the prefix could match empty cells, which count as commas.
    if (!this.rest || (comment !== undefined && !(this.hasWideRow && /^[^,]/.test(comment)))) return 0;
    const { lastRow } = this.reader;
    const totals = this.totals.filter(({ bottom }) => bottom > lastRow).map(({ top }) => top);
    return Math.min(MOST_ROWS + 1, this.filler?.nextTop(lastRow) ?? Infinity, ...totals);
  }

  private add(row: SheetRow): void {
    const { dropped, totals, hasWideRow } = this;
    const { skip, comment, mayHaveTitles } = this.choice;
    const { number } = row;
    const filled = this.filler?.fill(row) ?? row.cells;
    if (number <= skip) return;
    // Rows of one cell at the top are titles. They are not copied into the cells that they are merged across.
    const isTitle = !hasWideRow && mayHaveTitles && !this.rest && row.cells.length === 1;
    if (!isTitle) row.cells = filled;
    if (totals.some(({ top, bottom }) => number >= top && number <= bottom)) {
      dropped.totals.push(number);
      row.cells = row.cells.filter(({ column }) => !totals.some((own) => covers(own, number, column)));
      if (row.cells.length === 0) return;
    }
    if (comment !== undefined && startsWith(row, hasWideRow ? this.columns[0] : Infinity, comment)) {
      if (!hasWideRow && !isTitle) dropped.comment = row;
      return;
    }
    checkFormulas(row, this.file);
    const members = row.cells.map(memberOf).join();
    if (members === this.header) dropped.repeats++;
    else this.keep(row, members);
  }

  private keep(row: SheetRow, members: string): void {
    const { head, choice } = this;
    const { number, cells } = row;
    if (!this.header && !this.rest && cells.length > 1 && choice.isHeader?.(cells.map((cell) => cell.text))) {
      this.header = members;
      this.scanner.setHeader(members);
    }
    const gap = number - this.lastFilledRow - 1;
    const offset = this.size + gap;
    if (head.length === HEAD_ROWS || (offset > HEAD_BYTES && head.length > 1)) this.rest ??= { number, offset };
    if (this.rest) this.types.add(row);
    else head.push({ ...row, offset });
    // The titles above the first wide row do not count as columns of the table.
    if (!this.hasWideRow && cells.length > 1 && choice.mayHaveTitles && !this.rest) this.columns = [Infinity, 0];
    this.hasWideRow ||= cells.length > 1;
    this.columns[0] = Math.min(this.columns[0], cells[0].column);
    this.columns[1] = Math.max(this.columns[1], cells[cells.length - 1].column + 1);
    this.lastFilledRow = number;
    this.append(Buffer.from(`${'\n'.repeat(gap)}{${members}}\n`));
  }

  private append(bytes: Buffer): void {
    const { lines } = this;
    lines.reserve(bytes.length);
    lines.length += bytes.copy(lines.bytes, lines.length);
    this.size += bytes.length;
  }
}
