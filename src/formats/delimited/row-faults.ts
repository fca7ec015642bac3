// Works out why a row of delimited text cannot be read, and what the user can do about it. A suspect row is parsed
// again under other rules for quotes and backslashes, so that the error can name the option that would read it.
import { CR, LF, QUOTE, TAB } from '../../base/bytes.js';
import { counted, shown } from '../../base/text.js';
import { MOST_COLUMNS } from '../../rules/columns.js';
import { type RowFault, tooLong } from '../blocks.js';
import type { Scan } from '../format.js';
import { BACKSLASH, CellReader, type RowStatus } from './cell-reader.js';
import { LONGEST_QUOTED_TSV_CELL } from './cut-rows.js';
import { type Dialect, isCsv, quotingOf } from './dialect.js';
import { escapeFault, SPARK } from './escape-styles.js';
import { footerFault } from './footers.js';

const QUOTE_REMEDY =
  'A quote inside a quoted cell is written twice (""). If quotes are just characters, give --literal-quotes.';

const GRAMMAR_FAULTS: Partial<Record<RowStatus, RowFault>> = {
  'open-quote': {
    reason: 'a quoted cell opens in this row and never closes',
    remedy: `Add the closing quote. ${QUOTE_REMEDY}`,
  },
  'text-after-quote': {
    reason: 'a quoted cell of this row has text after its closing quote',
    remedy: `Check that each quote closes. ${QUOTE_REMEDY}`,
  },
  'space-before-quote': {
    reason: 'a quoted cell of this row has a space before its opening quote, so the separator inside it would split it',
    remedy: 'Give --trim, or take the space out.',
  },
  'tab-among-spaces': {
    reason: 'this row holds a tab, but the rows before it are separated by spaces',
    remedy: 'Use one separator throughout. Names that hold spaces need tabs.',
  },
  'too-many-cells': {
    reason: `the row has more than ${MOST_COLUMNS} cells, which is the limit`,
    remedy: 'Check the separator, and that the file has line ends.',
  },
};

const quotedInTsv = (what: string): RowFault => ({
  reason: `a quoted cell holds a ${what}, which tab-separated text cannot carry`,
  remedy: 'Give mrjoin --csv-quotes to read it as one cell, or --literal-quotes if the quotes are just characters.',
});

/** Checks each row just after a `CellReader` has read it. */
export class RowChecker {
  private readonly cellsNeeded: number;
  /**
   * Readers with other rules for backslashes or quotes, which show whether a broken row would parse under those rules.
   */
  private readonly escaping?: CellReader;
  private readonly spark?: CellReader;
  private readonly quoting?: CellReader;
  private readonly other: CellReader;

  constructor(
    private readonly dialect: Dialect,
    private readonly scan: Scan,
    private readonly maxRowBytes: number,
    private readonly cells: CellReader,
  ) {
    this.cellsNeeded = Math.max(0, ...scan.key) + 1;
    this.other = new CellReader(dialect);
    if (dialect.backslash === undefined) this.escaping = new CellReader({ ...dialect, backslash: true });
    if (this.escaping && quotingOf(dialect) === 'csv') this.spark = new CellReader({ ...dialect, ...SPARK });
    if (dialect.delimiter === '\t' && quotingOf(dialect) === 'whole-cell') {
      this.quoting = new CellReader({ ...dialect, quoting: 'csv', trimsQuoted: false, comment: undefined });
    }
  }

  /** Returns the problem with a row that could not be parsed, or undefined if its status is not an error. */
  grammarFault(bytes: Buffer, status: RowStatus): RowFault | undefined {
    const fault = GRAMMAR_FAULTS[status];
    if (!fault || status === 'too-many-cells') return fault;
    return this.tornFault(bytes) ?? fault;
  }

  /** Returns a fault that suggests --escape, if the row would parse to the usual width under one of its styles. */
  private tornFault(bytes: Buffer): RowFault | undefined {
    const { escaping, spark, cells, dialect } = this;
    const [byBackslash, bySpark] = [escaping, spark].map(
      (reader) => reader?.read(bytes, cells.start) === 'row' && reader.count === (dialect.usualWidth ?? reader.count),
    );
    const whole = byBackslash ? escaping : bySpark ? spark : undefined;
    return whole && escapeFault(bytes.toString('latin1', whole.start, whole.end), { byBackslash, bySpark });
  }

  rowFault(bytes: Buffer): RowFault | undefined {
    const { cells, dialect, maxRowBytes } = this;
    if (cells.end - cells.start > maxRowBytes) return tooLong(maxRowBytes, quotingOf(dialect) === 'csv');
    return this.quoteFault(bytes) ?? this.backslashFault(bytes) ?? this.widthFault(bytes);
  }

  /** Detects a quoted TSV cell with a tab or a line break, as spreadsheets write, which plain TSV would split apart. */
  private quoteFault(bytes: Buffer): RowFault | undefined {
    const { cells, quoting } = this;
    if (!quoting) return undefined;
    for (let cell = 0; cell < cells.count; cell++) {
      const opening = cells.starts[cell];
      if (bytes[opening] !== QUOTE || cells.isQuoted(cell)) continue;
      const closing = quoting.closingQuote(bytes.subarray(0, opening + LONGEST_QUOTED_TSV_CELL), opening);
      if (bytes[closing] !== QUOTE || ![TAB, LF, CR].includes(bytes[closing + 1])) continue;
      if (closing < cells.end) {
        if (!this.isUsual(cells.count)) return quotedInTsv('tab');
      } else if (!this.isUsual(cells.count) || !this.isUsual(this.widthOfLineAt(bytes, closing))) {
        return quotedInTsv('line break');
      }
    }
    return undefined;
  }

  private isUsual(width: number): boolean {
    return width > 1 && (this.scan.mixed?.widths.includes(width) ?? width === this.dialect.usualWidth);
  }

  private widthOfLineAt(bytes: Buffer, place: number): number {
    const { cells, other } = this;
    for (let start = cells.next; ; start = other.next) {
      if (other.read(bytes, start) !== 'row' || other.next > place) return other.count;
    }
  }

  /**
   * Detects a row that was split at an escaped separator or line break. It or the next line then has an unusual width,
   * and reading backslashes as escapes repairs that.
   */
  private backslashFault(bytes: Buffer): RowFault | undefined {
    const { cells, escaping, other } = this;
    const { usualWidth } = this.dialect;
    if (!escaping || usualWidth === undefined) return undefined;
    if (cells.count !== usualWidth) return this.tornFault(bytes);
    const torn = bytes[cells.end - 1] === BACKSLASH ? this.tornFault(bytes) : undefined;
    if (!torn || escaping.next === cells.next) return undefined;
    other.read(bytes, cells.next);
    return other.isBlank || other.count === usualWidth ? undefined : torn;
  }

  private widthFault(bytes: Buffer): RowFault | undefined {
    const { cells, dialect, cellsNeeded } = this;
    const { width = Infinity, mixed } = this.scan;
    const { count } = cells;
    if (count === 1 && (dialect.usualWidth ?? 1) > 1) {
      const footer = footerFault(cells.text(0), dialect.usualWidth);
      if (footer) return footer;
    }
    if (mixed && count !== mixed.width)
      return mixed.widths.includes(count) ? undefined : sideFault(count, mixed.widths);
    const row = () => shown(bytes.toString('latin1', cells.start, Math.min(cells.end, cells.start + 500)));
    if (count < cellsNeeded) {
      return {
        reason: `the row has ${counted(count, 'cell')}, so it has no key column ${cellsNeeded}: ${row()}`,
        remedy: 'Check the key columns and the separator, or fix the row. To drop titles, give --skip or --comment.',
      };
    }
    for (let cell = width; cell < count; cell++) {
      if (cells.isEmpty(cell)) continue;
      return {
        reason: `the row has ${count} cells, but its table has ${width}: ${row()}`,
        remedy: tooWideRemedy(dialect),
      };
    }
    return undefined;
  }
}

const sideFault = (count: number, [left, right]: number[]): RowFault => ({
  reason: `the row has ${counted(count, 'cell')}, neither --left-width ${left} nor --right-width ${right}, so its side can't be told`,
  remedy: 'Check that each file ends with a line end, or name the files with --left and --right.',
});

function tooWideRemedy({ delimiter, header }: Dialect): string {
  const notes = header ? ' If the header is further down, give --skip or name the key column.' : '';
  if (isCsv(delimiter)) return `Put quotes round a cell that holds the separator.${notes}`;
  if (delimiter === '\t') return `Look for a tab inside a cell, or a name missing from the header.${notes}`;
  return 'Separate names that hold spaces with tabs, or pick the columns with --child and --parent.';
}
