// Numbers the rows that the writers give, and packs them into a zip file as they come.
import { constants, crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import { bufferOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { figure } from '../../base/text.js';
import type { Assembler } from '../format.js';
import type { Column } from '../typed/types.js';
import { headerRow, ROW_NUMBER } from './cell-writer.js';
import { MOST_COLUMNS, MOST_ROWS } from './limits.js';
import { FIXED_PARTS, SHEET_END, SHEET_PART, sheetStart } from './parts.js';

const DEFLATE = 8;
/** Beyond this a zip file needs extensions that not every spreadsheet reads. */
const LARGEST_PART = 2 ** 32 - 2 ** 20;

const pastLimit = (reason: string): JoinError =>
  new JoinError('OUTPUT_REFUSED', reason, 'Write CSV or Parquet, or make the result smaller.');

export class WorkbookAssembler implements Assembler {
  private readonly ready: Uint8Array[] = [];
  private readonly zip = new Zip((error, bytes) => {
    if (error) throw error;
    this.ready.push(bytes);
  });
  private readonly sheet: ZipInputFile;
  /** That of the row that is being written. */
  private rowNumber = 1;

  constructor(columns: Column[]) {
    if (columns.length > MOST_COLUMNS) {
      throw pastLimit(`the result has ${figure(columns.length)} columns, and a workbook holds ${figure(MOST_COLUMNS)}`);
    }
    for (const [name, xml] of FIXED_PARTS) pack(this.addPart(name), Buffer.from(xml), true);
    this.sheet = this.addPart(SHEET_PART);
    pack(this.sheet, Buffer.from(sheetStart(columns)), false);
    this.addRows(headerRow(columns));
  }

  push(bytes: Uint8Array): Uint8Array[] {
    // Nothing is written before the first row, so that a job that fails early writes nothing.
    if (bytes.length === 0) return [];
    this.addRows(bufferOf(bytes));
    return this.ready.splice(0);
  }

  end(): Uint8Array[] {
    pack(this.sheet, Buffer.from(SHEET_END), true);
    this.zip.end();
    return this.ready.splice(0);
  }

  private addPart(filename: string): ZipInputFile {
    // With a fixed time, the same rows give the same bytes.
    const part = { filename, size: 0, crc: 0, compression: DEFLATE, mtime: new Date(2000, 0, 1) };
    this.zip.add(part);
    return part;
  }

  private addRows(xml: Buffer): void {
    const lines = xml.toString('latin1').split('\n');
    const numbered = lines.map((line, index) => line.replaceAll(ROW_NUMBER, String(this.rowNumber + index)));
    this.rowNumber += lines.length - 1;
    if (this.rowNumber > MOST_ROWS + 1) {
      throw pastLimit(
        `the result has more than the ${figure(MOST_ROWS - 1)} rows that a workbook holds below its header`,
      );
    }
    pack(this.sheet, Buffer.from(numbered.join(''), 'latin1'), false);
    if (this.sheet.size > LARGEST_PART) throw pastLimit("the result's sheet would be more than 4 GB of XML");
  }
}

/** Pieces that are deflated apart, and flushed, make one stream when they are put end to end. */
function pack(part: ZipInputFile, xml: Buffer, isLast: boolean): void {
  part.size += xml.length;
  part.crc = crc32(xml, part.crc);
  const packed = deflateRawSync(xml, { level: 2, finishFlush: isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH });
  part.ondata?.(null, packed, isLast);
}
