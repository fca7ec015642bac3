// Turns rows in the internal tab-separated `cells` format into the numbered rows of a sheet's XML. The WebAssembly
// writes nearly all of them, and cell-writer.ts writes the rare cells and the very long rows that it leaves.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf, LF } from '../../base/bytes.js';
import { type Column, type ColumnType, isNumber } from '../typed/types.js';
import { cellOf, rowOf } from './cell-writer.js';
import * as layout from './layout.js';
import { SheetWasm } from './wasm.js';

/** Rows are converted in batches of this size, whose XML stays in the processor's cache. */
const BATCH_BYTES = 1 << 17;

const CODES: Partial<Record<ColumnType['kind'], number>> = {
  boolean: layout.AS_BOOLEAN,
  date: layout.AS_DATE,
  time: layout.AS_TIME,
  timestamp: layout.AS_TIMESTAMP,
};

/** All sheets share one WebAssembly instance, which keeps nothing from one batch of rows to the next. */
let shared: SheetWasm | undefined;

export class SheetXml {
  /** The number of the last row that was written. The header is row 1. */
  lastRow = 1;
  private readonly codes: Uint8Array;
  private readonly unfinished = new ByteBuffer();

  constructor(private readonly columns: Column[]) {
    this.codes = Uint8Array.from(columns, ({ type }) =>
      isNumber(type) ? layout.AS_NUMBER : (CODES[type.kind] ?? layout.AS_OTHER),
    );
  }

  /** Yields the XML of the rows that end in these bytes. The caller must copy each piece before anything else runs. */
  *push(bytes: Uint8Array): Generator<Buffer> {
    const { unfinished } = this;
    unfinished.reserve(bytes.length);
    unfinished.length += bufferOf(bytes).copy(unfinished.bytes, unfinished.length);
    if (!bufferOf(bytes).includes(LF)) return;
    const rows = unfinished.take();
    const end = rows.lastIndexOf(LF) + 1;
    for (let at = 0; at < end; ) {
      const batch = rows.subarray(at, rows.lastIndexOf(LF, at + BATCH_BYTES) + 1);
      const { taken, xml } = this.usualRows(batch) ?? this.oneRow(rows.subarray(at, rows.indexOf(LF, at)));
      at += taken;
      yield xml;
    }
    unfinished.length = rows.copy(unfinished.bytes, 0, end);
  }

  /** Returns undefined if the batch is empty, or if the WebAssembly does not take its first row. */
  private usualRows(batch: Buffer) {
    if (batch.length === 0) return undefined;
    shared ??= new SheetWasm();
    const { columns } = this;
    const { bytes, functions } = shared;
    shared.host.writeCell = (column, start, end, to) =>
      to + bytes.write(cellOf(bytes.toString('utf8', start, end), columns[column]), to);
    shared.load(batch);
    bytes.set(this.codes, layout.CODES);
    shared.setWord(layout.LAST_ROW, this.lastRow);
    const taken = functions.writeRows(layout.WINDOW + batch.length, columns.length) - layout.WINDOW;
    this.lastRow = shared.word(layout.LAST_ROW);
    return taken > 0 ? { taken, xml: shared.output } : undefined;
  }

  private oneRow(row: Buffer) {
    return { taken: row.length + 1, xml: Buffer.from(rowOf(row.toString(), ++this.lastRow, this.columns)) };
  }
}
