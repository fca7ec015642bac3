// Turns a sheet's XML into rows of values.
import { JoinError } from '../../base/errors.js';
import type { Attributes, XmlListener } from './archive.js';
import { type Book, RichText, withoutEscapes } from './book.js';
import { durationOf, timestampOf } from './dates.js';
import { lettersOf, MOST_COLUMNS, MOST_ROWS } from './limits.js';
import { asCode, type NumberFormat, PLAIN } from './number-formats.js';

export interface Cell {
  /** From 0. */
  column: number;
  kind: 'string' | 'number' | 'boolean' | 'date' | 'time' | 'timestamp' | 'instant';
  text: string;
}

/** A row that holds a value. */
export interface SheetRow {
  /** From 1, as Excel shows it. */
  number: number;
  cells: Cell[];
}

type Value = [kind: Cell['kind'], text: string];

const RECALCULATE = 'Open the workbook in Excel or LibreOffice and save it, which calculates its formulas.';

export class SheetReader implements XmlListener {
  /** Those that the caller has not yet taken. */
  rows: SheetRow[] = [];
  private readonly inline = new RichText();
  private row: SheetRow = { number: 0, cells: [] };
  private column = -1;
  private cell?: Attributes;
  private value?: string;
  private isInValue = false;
  private hasFormula = false;
  private hasInline = false;
  /** The first formula that gave 0 or nothing, and whether any gave something else. */
  private firstIdle?: JoinError;
  private isCalculated = false;

  /** Unless it `checksFormulas`, one with no value counts as a cell of text. */
  constructor(
    private readonly book: Book,
    private readonly file: string,
    private readonly checksFormulas: boolean,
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
      const number = Number(attributes().r ?? this.row.number + 1);
      if (!(number > this.row.number && number <= MOST_ROWS)) throw new Error(`row ${number} is out of place`);
      this.row = { number, cells: [] };
      this.column = -1;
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
      const value = this.valueOfCell(this.cell);
      if (value) this.row.cells.push({ column: this.column, kind: value[0], text: value[1] });
      this.cell = undefined;
    } else if (name === 'row') {
      // Formulas that give "" are often filled down far below a table.
      if (this.row.cells.some(({ text }) => text !== '')) this.rows.push(this.row);
    } else this.inline.close(name);
  }

  /** XlsxWriter saves 0 for every formula. */
  finish(): void {
    if (this.firstIdle && !this.isCalculated) throw this.firstIdle;
  }

  private valueOfCell({ t: type = 'n', s: style = '0' }: Attributes): Value | undefined {
    const { book, value } = this;
    if (this.hasInline) return ['string', this.inline.take()];
    if (this.hasFormula) {
      const isUnsaved = value === undefined || (value === '' && type !== 'str');
      if (isUnsaved && this.checksFormulas) throw this.unsaved('has no saved value');
      if (isUnsaved) return ['string', '='];
      if (value !== '0' || !book.isUncalculated) this.isCalculated = true;
      else this.firstIdle ??= this.unsaved('was never calculated');
    }
    if (value === undefined || (value === '' && type !== 'str')) return undefined;
    if (type === 's') return ['string', book.strings.at(Number(value))];
    if (type === 'b') return ['boolean', String(value === '1' || value === 'true')];
    if (type === 'n') return numberAs(book.formats[Number(style)] ?? PLAIN, value, book.epoch);
    return type === 'd' ? isoAs(book.formats[Number(style)] ?? PLAIN, value) : ['string', withoutEscapes(value)];
  }

  private unsaved(fault: string): JoinError {
    const { number: line } = this.row;
    const reason = `the formula in ${lettersOf(this.column)}${line} ${fault}`;
    return new JoinError('BAD_ROW', reason, RECALCULATE, { file: this.file, line });
  }
}

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 0x41; at++) column = 26 * column + (reference.charCodeAt(at) & 0x1f);
  return column - 1;
}

function numberAs(format: NumberFormat, value: string, epoch: number): Value {
  const number = Number(value);
  if (!Number.isFinite(number)) return ['string', value];
  // Excel writes 1.1 as 1.1000000000000001.
  const text = /^-?[1-9]\d*$/.test(value) ? value : String(number);
  const { shows } = format;
  if (shows === 'number') return ['number', text];
  if (shows === 'code') return /^\d+$/.test(text) ? ['string', asCode(text, format.pattern)] : ['number', text];
  const timestamp = timestampOf(number, epoch);
  if (timestamp === undefined) return ['number', text];
  if (shows === 'duration' || (shows === 'time' && number < 0)) return ['string', durationOf(number)];
  return shows === 'time' && number < 1 ? ['time', timestamp.slice(11)] : isoAs(format, timestamp);
}

/** A format may hide a time of day, or a date, but they are still part of the value. */
function isoAs(format: NumberFormat, iso: string): Value {
  const text = iso.replace(/(\.\d*[1-9])0*(?=Z?$)|\.0*(?=Z?$)/, '$1');
  if (!text.includes('T')) return [text.includes(':') ? 'time' : 'date', text];
  if (format.shows === 'date' && /T00:00:00Z?$/.test(text)) return ['date', text.slice(0, 10)];
  if (text.endsWith('Z')) return ['instant', text];
  return format.shows === 'timestamp' && format.utc ? ['instant', `${text}Z`] : ['timestamp', text];
}
