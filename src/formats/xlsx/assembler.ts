// Puts a workbook's parts into a zip file, one sheet after another, and hands the file's bytes on as they come.
import { Zip, type ZipInputFile } from 'fflate';
import type { Assembler } from '../format.js';
import type { Column } from '../typed/types.js';
import { type Extent, leadingParts, sheetPart, trailingParts } from './parts.js';
import { PackedPart, SheetPacker } from './sheet-packer.js';

const DEFLATE = 8;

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
   * Adds compressed pieces of the current sheet. No bytes are returned before the first piece, so a job that fails
   * early writes nothing.
   */
  add(pieces: Uint8Array[]): Uint8Array[] {
    for (const piece of pieces) this.sheetEntry().ondata?.(null, piece as Uint8Array<ArrayBuffer>, false);
    return pieces.length > 0 ? this.ready.splice(0) : [];
  }

  endSheet(name: string, packer: SheetPacker): Uint8Array[] {
    endEntry(this.sheetEntry(), packer, Buffer.concat(packer.end()));
    this.entry = undefined;
    this.ended.push({ name, ...packer.extent });
    return this.ready.splice(0);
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
      const part = new PackedPart();
      endEntry(this.addEntry(name), part, part.pack(Buffer.from(xml), true));
    }
  }

  private addEntry(filename: string): ZipInputFile {
    // With a fixed time, the same rows give the same bytes.
    const entry = { filename, size: 0, crc: 0, compression: DEFLATE, mtime: new Date(2000, 0, 1) };
    this.zip.add(entry);
    return entry;
  }
}

function endEntry(entry: ZipInputFile, { size, crc }: PackedPart, lastPiece: Buffer): void {
  Object.assign(entry, { size, crc }).ondata?.(null, lastPiece as Uint8Array<ArrayBuffer>, true);
}

/** Makes a workbook of one sheet, which needs no temporary file. */
export class WorkbookAssembler implements Assembler {
  private readonly zip = new WorkbookZip(1);
  private readonly packer: SheetPacker;

  constructor(columns: Column[]) {
    this.packer = new SheetPacker(columns);
  }

  push(bytes: Uint8Array): Uint8Array[] {
    return this.zip.add(this.packer.push(bytes));
  }

  end(): Uint8Array[] {
    return [...this.zip.endSheet('Sheet1', this.packer), ...this.zip.end()];
  }
}
