// Turns a sheet's XML into rows of values, as the XML library parses it.
import { tooLarge } from './archive.js';
import { type Book, RichText, withoutEscapes } from './book.js';
import { isoAs, numberAs, textAs, type Value } from './cell-values.js';
import { MOST_COLUMNS, MOST_ROWS } from './limits.js';
import { PLAIN } from './number-formats.js';
import type { Attributes, XmlListener } from './xml-parser.js';

export interface SheetCell extends Value {
  /** Columns count from 0. */
  column: number;
  /** What is wrong with the cell's formula. That is an error only if the cell's row is part of the table. */
  fault?: string;
}

/** A row of a sheet that has at least one cell with a value. */
export interface SheetRow {
  /** Rows count from 1, as Excel shows them. */
  number: number;
  cells: SheetCell[];
}

/** A rectangle of cells. Rows count from 1 and columns from 0, and both ends are part of it. */
export interface CellRange {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

const MOST_MERGES = 2_000_000;

export class SheetReader implements XmlListener {
  /** The number of the last row that was begun. A caller that reads some rows by other means has to update it. */
  lastRow = 0;
  /** A sheet lists its merged cells after its last row. */
  readonly merges: CellRange[] = [];
  private readonly inline = new RichText();
  private row: SheetRow = { number: 0, cells: [] };
  private column = -1;
  private cell?: Attributes;
  private value?: string;
  private isInValue = false;
  private hasFormula = false;
  private hasInline = false;

  constructor(
    private readonly book: Book,
    private readonly file: string,
    private readonly onRow: (row: SheetRow) => void,
  ) {}

  open(name: string, attributes: () => Attributes): void {
    if (name === 'c') {
      this.cell = attributes();
      const column = this.cell.r ? columnOf(this.cell.r) : this.column + 1;
      if (column <= this.column || column >= MOST_COLUMNS) throw new Error(`row ${this.row.number} has a stray cell`);
      this.column = column;
      this.value = undefined;
      this.hasFormula = false;
      this.hasInline = false;
    } else if (name === 'row') {
      const number = Number(attributes().r ?? this.lastRow + 1);
      if (!(number > this.lastRow && number <= MOST_ROWS)) throw new Error(`row ${number} is out of place`);
      this.row = { number, cells: [] };
      this.lastRow = number;
      this.column = -1;
    } else if (name === 'mergeCell') {
      const count = this.merges.push(rangeOf(attributes().ref ?? ''));
      if (count > MOST_MERGES) throw tooLarge(this.file, 'the sheet has more than 2,000,000 merged ranges');
    } else if (!this.cell) return;
    else if (name === 'v') {
      this.isInValue = true;
      this.value = '';
    } else if (name === 'f') this.hasFormula = true;
    else if (name === 'is') this.hasInline = true;
    else this.inline.open(name);
  }

  text(text: string): void {
    if (this.isInValue) this.value += text;
    else this.inline.add(text);
  }

  close(name: string): void {
    if (name === 'v') this.isInValue = false;
    else if (name === 'c' && this.cell) {
      this.addCell(this.cell);
      this.cell = undefined;
    } else if (name === 'row') {
      // A row of empty strings counts as empty, because formulas that give "" are often filled down far below a table.
      if (this.row.cells.some(({ text }) => text !== '')) this.onRow(this.row);
    } else this.inline.close(name);
  }

  private addCell(attributes: Attributes): void {
    const { column } = this;
    const fault = this.hasFormula && !this.hasInline ? this.faultOfFormula(attributes.t) : undefined;
    const value = fault ? undefined : this.valueOfCell(attributes);
    if (fault) this.row.cells.push({ column, kind: 'string', text: '=', fault });
    else if (value) this.row.cells.push({ column, kind: value.kind, text: value.text });
  }

  /** Detects a formula that was never calculated. openpyxl saves no value for one, and XlsxWriter saves 0. */
  private faultOfFormula(type?: string): string | undefined {
    const { value } = this;
    if (value === undefined || (value === '' && type !== 'str')) return 'has no saved value';
    return value === '0' && this.book.isUncalculated ? 'was never calculated' : undefined;
  }

  private valueOfCell({ t: type = 'n', s: style = '0' }: Attributes): Value | undefined {
    const { book, value } = this;
    const format = book.formats[Number(style)] ?? PLAIN;
    if (this.hasInline) return textAs(format, this.inline.take());
    if (value === undefined || (value === '' && type !== 'str')) return undefined;
    if (type === 's') return textAs(format, book.strings.at(Number(value)));
    if (type === 'b') return { kind: 'boolean', text: String(value === '1' || value === 'true') };
    if (type !== 'n' && type !== 'd') return { kind: 'string', text: withoutEscapes(value) };
    return type === 'n' ? numberAs(format, value, book.epoch) : isoAs(format, value, book.epoch);
  }
}

/** Reads a reference such as `B2:D7` or `B2`. LibreOffice writes whole rows as `4:4`, and whole columns as `A:B`. */
export function rangeOf(reference: string): CellRange {
  const [whole, first, top, last = first, bottom = top] =
    /^([A-Z]{0,3})(\d*)(?::([A-Z]{0,3})(\d*))?$/i.exec(reference.replaceAll('$', '')) ?? [];
  if (!whole) throw new Error('a merged cell or a table has no proper range');
  const [left, right] = first ? [columnOf(first), columnOf(last)] : [0, MOST_COLUMNS - 1];
  return { top: Number(top || 1), bottom: Number(bottom || MOST_ROWS), left, right };
}

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 0x41; at++) column = 26 * column + (reference.charCodeAt(at) & 0x1f);
  return column - 1;
}
