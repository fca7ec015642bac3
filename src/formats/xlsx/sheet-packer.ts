// Numbers the rows that the writers give, and compresses them into one sheet's part of a workbook as they come.
import { constants, crc32, deflateRawSync } from 'node:zlib';
import { bufferOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { figure } from '../../base/text.js';
import type { Assembler } from '../format.js';
import type { Column } from '../typed/types.js';
import { headerRow, ROW_NUMBER } from './cell-writer.js';
import { columnWidths } from './column-widths.js';
import { MOST_COLUMNS, MOST_ROWS } from './limits.js';
import { type Extent, sheetEnd, sheetStart } from './parts.js';

/** Beyond this a zip file needs extensions that not every spreadsheet reads. */
const LARGEST_PART = 2 ** 32 - 2 ** 20;

/** This much of a sheet's XML is held back, and decides how wide its columns are. */
const MEASURED_BYTES = 1 << 19;

const pastLimit = (reason: string): JoinError =>
  new JoinError('OUTPUT_REFUSED', reason, 'Write CSV or Parquet, or make the result smaller.');

/** A part of a zip file, with the size and the checksum of what has been packed so far. */
export class PackedPart {
  size = 0;
  crc = 0;

  /** Pieces that are deflated apart, and flushed, make one stream when they are put end to end. */
  pack(text: Buffer, isLast: boolean): Buffer {
    this.size += text.length;
    this.crc = crc32(text, this.crc);
    return deflateRawSync(text, { level: 2, finishFlush: isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH });
  }
}

export class SheetPacker extends PackedPart implements Assembler {
  readonly extent: Extent;
  /** The first rows, until there are enough to measure. */
  private held?: string;

  constructor(private readonly columns: Column[]) {
    super();
    if (columns.length > MOST_COLUMNS) {
      throw pastLimit(`the result has ${figure(columns.length)} columns, and a workbook holds ${figure(MOST_COLUMNS)}`);
    }
    this.extent = { columns: columns.length, rows: 0 };
    this.held = this.numbered(headerRow(columns));
  }

  push(bytes: Uint8Array): Buffer[] {
    if (bytes.length === 0) return [];
    const xml = this.numbered(bufferOf(bytes));
    if (this.held === undefined || this.held.length + xml.length >= MEASURED_BYTES) return [this.packRows(xml, false)];
    this.held += xml;
    return [];
  }

  end(): Buffer[] {
    return [this.packRows(sheetEnd(this.extent), true)];
  }

  private numbered(xml: Buffer): string {
    const { extent } = this;
    const lines = xml.toString('latin1').split('\n');
    const numbered = lines.map((line, index) => line.replaceAll(ROW_NUMBER, String(extent.rows + 1 + index)));
    extent.rows += lines.length - 1;
    if (extent.rows > MOST_ROWS) {
      throw pastLimit(
        `the result has more than the ${figure(MOST_ROWS - 1)} rows that a workbook holds below its header`,
      );
    }
    return numbered.join('');
  }

  private packRows(rows: string, isLast: boolean): Buffer {
    let xml = rows;
    if (this.held !== undefined) {
      xml = this.held + rows;
      xml = sheetStart(columnWidths(this.columns, xml.slice(0, MEASURED_BYTES))) + xml;
      this.held = undefined;
    }
    const packed = this.pack(Buffer.from(xml, 'latin1'), isLast);
    if (this.size > LARGEST_PART) throw pastLimit("the result's sheet would be more than 4 GB of XML");
    return packed;
  }
}
