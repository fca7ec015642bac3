// Numbers the rows that the writers give, and compresses them into one sheet's part of a workbook as they come.
import { constants, crc32, deflateRawSync } from 'node:zlib';
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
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

/**
 * A sheet's XML is compressed whenever this many bytes have gathered. The first such piece decides how wide the columns
 * are.
 */
const MEASURED_BYTES = 1 << 19;

const MARK = ROW_NUMBER.charCodeAt(0);
const LONGEST_ROW_NUMBER = String(MOST_ROWS).length;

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
  /** The numbered rows that have not been packed yet. The first ones wait here until there are enough to measure. */
  private readonly rows = new ByteBuffer();

  constructor(private readonly columns: Column[]) {
    super();
    if (columns.length > MOST_COLUMNS) {
      throw pastLimit(`the result has ${figure(columns.length)} columns, and a workbook holds ${figure(MOST_COLUMNS)}`);
    }
    this.extent = { columns: columns.length, rows: 0 };
    this.addRows(headerRow(columns));
  }

  push(bytes: Uint8Array): Buffer[] {
    this.addRows(bytes);
    return this.rows.length < MEASURED_BYTES ? [] : this.packRows(false);
  }

  end(): Buffer[] {
    this.rows.appendText(sheetEnd(this.extent));
    return this.packRows(true);
  }

  /**
   * Appends rows of XML, one on each line. Each ROW_NUMBER placeholder becomes the row's number, and the line breaks
   * are dropped.
   */
  private addRows(xml: Uint8Array): void {
    const { extent, rows } = this;
    rows.reserve(LONGEST_ROW_NUMBER * xml.length);
    const { bytes } = rows;
    let { length } = rows;
    let digits = String(extent.rows + 1);
    for (let at = 0; at < xml.length; at++) {
      const byte = xml[at];
      if (byte === MARK) for (let digit = 0; digit < digits.length; digit++) bytes[length++] = digits.charCodeAt(digit);
      else if (byte === LF) digits = String(++extent.rows + 1);
      else bytes[length++] = byte;
    }
    rows.length = length;
    if (extent.rows > MOST_ROWS) {
      throw pastLimit(
        `the result has more than the ${figure(MOST_ROWS - 1)} rows that a workbook holds below its header`,
      );
    }
  }

  private packRows(isLast: boolean): Buffer[] {
    const rows = this.rows.take();
    const start = this.size === 0 && sheetStart(columnWidths(this.columns, rows.toString('latin1', 0, MEASURED_BYTES)));
    const pieces = [...(start ? [this.pack(Buffer.from(start), false)] : []), this.pack(rows, isLast)];
    if (this.size > LARGEST_PART) throw pastLimit("the result's sheet would be more than 4 GB of XML");
    return pieces;
  }
}
