// A workbook whose sheets get their rows at the same time. A zip file holds one part after another, so each sheet is
// compressed into a temporary file, and those are copied into the workbook at the end.
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { Sink } from '../../storage/sink.js';
import { piecesOf } from '../../storage/spooled.js';
import type { Column } from '../typed/types.js';
import { WorkbookZip } from './assembler.js';
import { SheetPacker } from './sheet-packer.js';

/** A sheet that waits in a temporary file. It takes rows in the internal tab-separated `cells` format. */
export class PendingSheet implements Sink {
  readonly packer: SheetPacker;

  constructor(
    columns: Column[],
    readonly file: ScratchFile,
  ) {
    this.packer = new SheetPacker(columns);
  }

  async write(bytes: Uint8Array): Promise<void> {
    for await (const piece of this.packer.push(bytes)) this.file.append(piece);
  }
}

/** Gives the bytes of a workbook with these sheets. Each piece is valid until the next. */
export async function* workbookOf(sheets: [name: string, sheet: PendingSheet][]): AsyncGenerator<Uint8Array> {
  const zip = new WorkbookZip(sheets.length);
  for (const [name, { packer, file }] of sheets) {
    for (const piece of piecesOf(file)) yield* zip.add(piece);
    yield* zip.endSheet(name, packer);
  }
  yield* zip.end();
}
