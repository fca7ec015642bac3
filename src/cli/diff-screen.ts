// Shows a diff's rows on a terminal, aligned and coloured.
//
// Rows are laid out a page at a time, so memory does not grow with the result. A column is as wide as its widest cell
// so far, up to a limit. A longer cell is shown whole, and pushes the rest of its own row to the right.
import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { LF } from '../base/bytes.js';
import { NULL_CELL, unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText, printable } from '../base/text.js';
import type { RowReceiver } from '../runners/execute.js';
import { type Sink, streamSink } from '../storage/sink.js';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

const STYLES: Record<string, Style> = { removed: 'red', added: 'green', changed: 'yellow' };
/**
 * When a diff lists changed cells, each row ends with the column's name, the old value and the new value. These are
 * their styles on a terminal.
 */
const CELL_STYLES: Style[] = ['bold', 'red', 'green'];

const PAGE = { rows: 1000, bytes: 1 << 20 };
const WIDEST_COLUMN = 40;
const GAP = 2;

/** Puts a cell in quotes if it starts or ends with a space, or is the word null, which would look like a real null. */
function shownText(cell: ByteText): string {
  const text = printable(fromByteText(unescapeCell(cell))).replaceAll('\n', '\\n');
  return /^\s|\s$|^null$/.test(text) ? `"${text}"` : text;
}

const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : stringWidth(text.slice(0, 8 * WIDEST_COLUMN));

export class DiffScreen implements RowReceiver {
  private header?: ByteText[];
  private page: ByteText[][] = [];
  private pageBytes = 0;
  /** The start of a row whose end has not come yet, as a chunk may end in the middle of a row. */
  private partial = '';
  private readonly widths: number[] = [];
  private readonly sink: Sink;

  /**
   * `givesRows` says that the diff writes whole rows, as under --rows. Otherwise each row describes one changed cell.
   */
  constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly givesRows: boolean,
  ) {
    this.sink = streamSink(stream, 'standard output');
  }

  start(header?: ByteText[]): void {
    this.header = header;
  }

  async write(bytes: Uint8Array): Promise<void> {
    const text = Buffer.from(bytes).toString('latin1');
    const end = bytes.lastIndexOf(LF);
    const lines = end < 0 ? [] : (this.partial + text.slice(0, end)).split('\n');
    this.partial = (end < 0 ? this.partial : '') + text.slice(end + 1);
    for (const line of lines) {
      this.pageBytes += line.length;
      if (this.page.push(line.split('\t')) >= PAGE.rows || this.pageBytes >= PAGE.bytes) await this.flush();
    }
  }

  /** Shows the rows that are waiting. A diff with no rows shows nothing, not even its header. */
  async flush(): Promise<void> {
    if (this.page.length === 0) return;
    const rows = this.page.map((cells) => this.styledCells(cells));
    if (this.header) rows.unshift(this.header.map((name) => [shownText(name), 'bold']));
    [this.header, this.page, this.pageBytes] = [undefined, [], 0];
    for (const row of rows) {
      for (const [column, [text]] of row.entries())
        this.widths[column] = Math.max(this.widths[column] ?? 0, Math.min(widthOf(text), WIDEST_COLUMN));
    }
    await this.sink.write(Buffer.from(rows.map((row) => this.lineOf(row)).join('')));
  }

  private styledCells(cells: ByteText[]): [text: string, style?: Style][] {
    const [change] = cells;
    const firstOwn = cells.length - (this.givesRows ? 1 : CELL_STYLES.length);
    if (change !== 'changed') cells.length = firstOwn;
    return cells.map((cell, column) => {
      if (cell === NULL_CELL) return ['null', 'dim'];
      const isValue = !this.givesRows && column > firstOwn;
      const style = column === 0 || change !== 'changed' ? STYLES[change] : CELL_STYLES[column - firstOwn];
      return [isValue && cell === '' ? '""' : shownText(cell), style];
    });
  }

  private lineOf(row: [text: string, style?: Style][]): string {
    const cells = row.map(([text, style], column) => {
      const padding = column === row.length - 1 ? 0 : GAP + Math.max(this.widths[column] - widthOf(text), 0);
      return (style && text ? styleText(style, text, { stream: this.stream }) : text) + ' '.repeat(padding);
    });
    return `${cells.join('')}\n`;
  }
}
