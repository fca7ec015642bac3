// Makes the batches of rows that the join takes from the values of a typed format. The batches lie in the memory of the
// WebAssembly kernel, if the join uses it.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { QUOTE, SPACE, TAB, textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { KeyPartReader, partOfText } from '../../rules/keys.js';
import { columnsOf, type Reading, type Scan } from '../format.js';
import { JSON_MARK, type Spelling, spellCell, unspellableFault } from '../spelling.js';

/** A cell whose start has this value is null. */
export const NO_VALUE = -1;

/** A batch of scanned rows ends once it has this many bytes, even if it has few rows. */
const BATCH_BYTES = 1 << 20;

/** The values of one row, by column. Each value is a range of bytes in its column's view. */
export class Cells {
  readonly views: DataView[];
  readonly starts: Int32Array;
  readonly ends: Int32Array;

  constructor(count: number) {
    this.views = new Array<DataView>(count).fill(new DataView(new ArrayBuffer(0)));
    this.starts = new Int32Array(count).fill(NO_VALUE);
    this.ends = new Int32Array(count);
  }

  set(column: number, view: DataView, start: number, end: number): void {
    this.views[column] = view;
    this.starts[column] = start;
    this.ends[column] = end;
  }
}

interface FieldPlan {
  columns: number[];
  spelling: Spelling;
  nullCell: string;
  /** A table with a 1 for each byte that needs quotes or an escape, so that its cell cannot simply be copied. */
  special: Uint8Array;
}

const CONTROLS = new Uint8Array(256).fill(1, 0, SPACE);

/**
 * Builds batches for a typed format's scanner. The scanner sets `cells` and calls `add` for each row, and calls `take`
 * when the builder is `full` and at the end of a block.
 */
export class BatchBuilder {
  /** The exact text of the current row's values, with no quotes or escapes. */
  readonly cells: Cells;
  /**
   * The current row's values as JSON without tabs or line breaks, if the scanner has it, for outputs that take JSON.
   */
  json?: Cells;
  private readonly copies: ByteBuffer;
  private readonly own = new Rows();
  private readonly fields: FieldPlan[];
  private readonly keyParts: KeyPartReader;

  constructor(
    private readonly scan: Scan,
    { rules }: Reading,
    private readonly kernel?: Kernel,
  ) {
    this.fields = scan.fields.map((field) => {
      const { spelling, nullCell = NULL_CELL } = field;
      const special = CONTROLS.slice();
      special[spelling.delimiter.charCodeAt(0)] = 1;
      if (spelling.style !== 'cells') special[QUOTE] = 1;
      return { columns: columnsOf(field, scan.width ?? 0), spelling, nullCell, special };
    });
    const used = [...scan.key, ...this.fields.flatMap(({ columns }) => columns)];
    this.cells = new Cells(used.reduce((most, column) => Math.max(most, column + 1), scan.width ?? 0));
    this.copies = new ByteBuffer(kernel?.region(INPUT, INPUT_BYTES));
    this.keyParts = new KeyPartReader(rules, NULL_CELL);
  }

  get count(): number {
    return this.own.count;
  }

  get full(): boolean {
    return this.own.count === BATCH_ROWS || this.copies.length >= BATCH_BYTES;
  }

  /** Adds the row that is in `cells` to the batch. `line` is the row's line within its block, for error messages. */
  add(line: number): void {
    const { copies } = this;
    const keyStart = copies.length;
    const isMatchable = this.appendKey();
    const start = copies.length;
    for (const field of this.fields) this.appendField(field, line);
    this.own.add(
      start,
      Math.max(start, copies.length - 1),
      isMatchable ? keyStart : NULL_KEY,
      Math.max(keyStart, start - 1),
    );
  }

  /** Returns the finished batch, which is valid until the next call of `add`. */
  take(): Rows {
    const { own, copies, kernel } = this;
    const isInKernel = kernel !== undefined && copies.isInGivenMemory;
    const rows = isInKernel ? kernel.rows.clear() : new Rows(copies.view);
    const base = isInKernel ? kernel.address + INPUT : 0;
    for (let row = 0; row < own.count; row++) {
      const keyStart = own.keyStarts[row] === NULL_KEY ? NULL_KEY : base + own.keyStarts[row];
      rows.add(base + own.starts[row], base + own.ends[row], keyStart, base + own.keyEnds[row]);
    }
    own.clear();
    copies.take();
    return rows;
  }

  private appendKey(): boolean {
    const { copies, keyParts } = this;
    const { views, starts, ends } = this.cells;
    for (const column of this.scan.key) {
      const view = views[column];
      const start = starts[column];
      const end = ends[column];
      if (start !== NO_VALUE && isPlain(view, start, end, CONTROLS) && keyParts.isUnchanged(view, start, end)) {
        copies.appendClosed(view, start, end, TAB);
        continue;
      }
      const part = start === NO_VALUE ? keyParts.read(NULL_CELL) : partOfText(textAt(view, start, end));
      if (part === null) return false;
      copies.appendText(part);
      copies.appendByte(TAB);
    }
    return true;
  }

  private appendField({ columns, spelling, nullCell, special }: FieldPlan, line: number): void {
    const { copies } = this;
    const json = spelling.takesJson ? this.json : undefined;
    const { views, starts, ends } = json ?? this.cells;
    const delimiter = spelling.delimiter.charCodeAt(0);
    for (const column of columns) {
      const view = views[column];
      const start = starts[column];
      const end = ends[column];
      if (start === NO_VALUE) {
        copies.appendText(nullCell);
      } else if (json) {
        copies.appendText(JSON_MARK);
        copies.append(view, start, end);
      } else if (start === end) {
        // An empty string is quoted in CSV to tell it from a null, as Postgres and DuckDB do.
        if (spelling.style === 'csv') copies.appendText('""');
      } else if (isPlain(view, start, end, special)) {
        copies.append(view, start, end);
      } else {
        const spelled = spellCell(textAt(view, start, end), spelling);
        if (spelled === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling), line });
        copies.appendText(spelled);
      }
      copies.appendByte(delimiter);
    }
    if (columns.length === 0) copies.appendByte(FIELD_SEPARATOR);
    else copies.bytes[copies.length - 1] = FIELD_SEPARATOR;
  }
}

function isPlain(view: DataView, start: number, end: number, special: Uint8Array): boolean {
  for (let at = start; at < end; at++) if (special[view.getUint8(at)] === 1) return false;
  return true;
}
