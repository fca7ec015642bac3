// Puts a workbook's parts into a zip file, one sheet after another, and hands the file's bytes on as they come.
import { crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import type { Assembler } from '../format.js';
import type { Column } from '../typed/types.js';
import { type Extent, leadingParts, sheetPart, trailingParts } from './parts.js';
import { SheetPacker } from './sheet-packer.js';

const DEFLATE = 8;

/**
 * An entry whose size follows its data must say so by bit 3 of its flags. The zip library sets that bit in the entry's
 * own header but not in the directory, and calamine refuses a file in which the two differ. The library shifts this
 * value left by one, and adds it to both.
 */
const SIZE_FOLLOWS = 4;

/** A workbook's zip file while it is being written. Each public method returns the bytes of the file that are ready. */
export class WorkbookZip {
  private readonly ready: Uint8Array[] = [];
  private readonly zip = new Zip((error, bytes) => {
    if (error) throw error;
    this.ready.push(bytes);
  });
  private readonly ended: (Extent & { name: string })[] = [];
  /** The zip file's entry for the sheet that is being written. */
  private entry?: ZipInputFile;

  constructor(sheets: number) {
    this.addParts(leadingParts(Array.from({ length: sheets }, (_, sheet) => sheetPart(sheet))));
  }

  /**
   * Adds a compressed piece of the current sheet. No bytes are returned before the first piece, so a job that fails
   * early writes nothing.
   */
  add(piece: Uint8Array): Uint8Array[] {
    this.sheetEntry().ondata?.(null, piece as Uint8Array<ArrayBuffer>, false);
    return this.ready.splice(0);
  }

  /** Adds the compressed XML that the packer still holds to the zip file, and ends the sheet's entry in it. */
  async *endSheet(name: string, packer: SheetPacker): AsyncGenerator<Uint8Array> {
    for await (const piece of packer.end()) yield* this.add(piece);
    endEntry(this.sheetEntry(), packer, Buffer.alloc(0));
    this.entry = undefined;
    this.ended.push({ name, ...packer.extent });
  }

  end(): Uint8Array[] {
    this.addParts(trailingParts(this.ended));
    this.zip.end();
    return this.ready.splice(0);
  }

  private sheetEntry(): ZipInputFile {
    this.entry ??= this.addEntry(sheetPart(this.ended.length));
    return this.entry;
  }

  private addParts(parts: [name: string, xml: string][]): void {
    for (const [name, xml] of parts) {
      const bytes = Buffer.from(xml);
      endEntry(this.addEntry(name), { size: bytes.length, crc: crc32(bytes) }, deflateRawSync(bytes));
    }
  }

  private addEntry(filename: string): ZipInputFile {
    // Every zip entry gets the same modification time, so that the same rows always give the same file.
    const entry = { filename, size: 0, crc: 0, compression: DEFLATE, flag: SIZE_FOLLOWS, mtime: new Date(2000, 0, 1) };
    this.zip.add(entry);
    return entry;
  }
}

function endEntry(entry: ZipInputFile, { size, crc }: { size: number; crc: number }, lastPiece: Buffer): void {
  Object.assign(entry, { size, crc }).ondata?.(null, lastPiece as Uint8Array<ArrayBuffer>, true);
}

/** Makes a workbook of one sheet, which needs no temporary file. */
export class WorkbookAssembler implements Assembler {
  private readonly zip = new WorkbookZip(1);
  private readonly packer: SheetPacker;

  constructor(columns: Column[]) {
    this.packer = new SheetPacker(columns);
  }

  async *push(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
    for await (const piece of this.packer.push(bytes)) yield* this.zip.add(piece);
  }

  async *end(): AsyncGenerator<Uint8Array> {
    yield* this.zip.endSheet('Sheet1', this.packer);
    yield* this.zip.end();
  }
}
