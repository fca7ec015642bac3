// Makes one sheet's part of a workbook from rows, as they come.
//
// Compressing is most of the work, so the sheet's XML is cut into pieces that Node's pool of threads deflates side by
// side. Each piece but the last ends in a flush, so the pieces make one valid stream when they are put end to end. The
// cuts fall at fixed offsets, so the same rows always give the same bytes.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { JoinError } from '../../base/errors.js';
import { figure } from '../../base/text.js';
import type { Assembler } from '../format.js';
import type { Column } from '../typed/types.js';
import { headerRow } from './cell-writer.js';
import { columnWidths } from './column-widths.js';
import { MOST_COLUMNS, MOST_ROWS } from './limits.js';
import { type Extent, sheetEnd, sheetStart } from './parts.js';
import { SheetXml } from './sheet-xml.js';

/** Beyond this a zip file needs extensions that not every spreadsheet reads. */
const LARGEST_PART = 2 ** 32 - 2 ** 20;

/**
 * A sheet's XML is compressed in pieces of this size. The columns' widths are chosen from the rows of the first piece.
 */
const PIECE_BYTES = 1 << 19;
/** Up to this many pieces of XML are queued for compression, which keeps the four threads of Node's pool busy. */
const PIECES_AHEAD = 6;

const deflate = promisify(deflateRaw);

/** Buffers whose pieces have been deflated. Fresh memory would cost as much as filling it does. */
const spareBuffers: Buffer[] = [];

const pastLimit = (reason: string): JoinError =>
  new JoinError('OUTPUT_REFUSED', reason, 'Write CSV or Parquet, or make the result smaller.');

export class SheetPacker implements Assembler {
  /** The size and the checksum of the XML that has been packed so far. */
  size = 0;
  crc = 0;
  private readonly xml: SheetXml;
  /** The deflated pieces that have not been given out yet, in order. */
  private readonly pending: Promise<Buffer>[] = [];
  private piece: Buffer = Buffer.allocUnsafeSlow(PIECE_BYTES);
  private filled = 0;

  constructor(private readonly columns: Column[]) {
    if (columns.length > MOST_COLUMNS) {
      throw pastLimit(`the result has ${figure(columns.length)} columns, and a workbook holds ${figure(MOST_COLUMNS)}`);
    }
    this.xml = new SheetXml(columns);
    this.append(headerRow(columns));
  }

  get extent(): Extent {
    return { columns: this.columns.length, rows: this.xml.lastRow };
  }

  async *push(bytes: Uint8Array): AsyncGenerator<Buffer> {
    for (const xml of this.xml.push(bytes)) {
      if (this.xml.lastRow > MOST_ROWS) {
        throw pastLimit(
          `the result has more than the ${figure(MOST_ROWS - 1)} rows that a workbook holds below its header`,
        );
      }
      this.append(xml);
      yield* this.pending.splice(0, this.pending.length - PIECES_AHEAD);
    }
  }

  async *end(): AsyncGenerator<Buffer> {
    this.append(Buffer.from(sheetEnd(this.extent)));
    this.packPiece(constants.Z_FINISH);
    yield* this.pending.splice(0);
  }

  private append(xml: Buffer): void {
    for (let at = 0; at < xml.length; ) {
      if (this.filled === PIECE_BYTES) this.packPiece(constants.Z_SYNC_FLUSH);
      const count = xml.copy(this.piece, this.filled, at);
      this.filled += count;
      at += count;
    }
  }

  private packPiece(finishFlush: number): void {
    const { piece, filled } = this;
    if (this.size === 0) {
      const start = sheetStart(columnWidths(this.columns, piece.toString('latin1', 0, filled)));
      this.pack(Buffer.from(start), constants.Z_SYNC_FLUSH);
    }
    const recycle = () => spareBuffers.length < PIECES_AHEAD && spareBuffers.push(piece);
    this.pack(piece.subarray(0, filled), finishFlush).then(recycle, recycle);
    this.piece = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(PIECE_BYTES);
    this.filled = 0;
  }

  private pack(xml: Buffer, finishFlush: number): Promise<Buffer> {
    this.size += xml.length;
    if (this.size > LARGEST_PART) throw pastLimit("the result's sheet would be more than 4 GB of XML");
    this.crc = crc32(xml, this.crc);
    // The deflated XML nearly always fits one chunk of this size, so zlib need not wait for this thread to take chunks.
    const packed = deflate(xml, { level: 2, finishFlush, chunkSize: PIECE_BYTES / 4 });
    this.pending.push(packed);
    return packed;
  }
}
