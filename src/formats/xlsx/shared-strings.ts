// A workbook's table of shared strings, which any cell may refer to by number.
//
// Each string is stored as JSON spells it, without the quotes, so that the scanner only has to copy it. The first
// strings are held in the WebAssembly's memory, with their text at one end of the space and their index at the other.
// Those that do not fit go to temporary files. Writers list strings in the order of their first use, so the strings
// that are used most are held, and the others are mostly read in order.
import type { Scope } from '../../base/scope.js';
import type { Shortcut } from './archive.js';
import * as layout from './layout.js';
import { PagedFile } from './paged-file.js';
import { SheetWasm } from './wasm.js';

export class SharedStrings implements Shortcut {
  readonly element = 'si';
  /**
   * The WebAssembly instance that holds the shared strings, and that must therefore also scan the workbook's sheets.
   */
  readonly wasm: SheetWasm;
  private readonly index: number;
  private count = 0;
  private held = 0;
  /**
   * The temporary files for the shared strings that do not fit in memory. `offsets` has a double for the start of each
   * string in `texts`, and one for the end of the last.
   */
  private spilled?: { texts: PagedFile; offsets: PagedFile };

  constructor(
    heldBytes: number,
    private readonly scope: Scope,
  ) {
    const room = Math.min(heldBytes, layout.MOST_HELD_BYTES) & ~3;
    this.wasm = new SheetWasm(room);
    this.index = layout.STRINGS + room;
    this.wasm.setWord(layout.STRING_INDEX, this.index);
    this.wasm.setWord(this.index, layout.STRINGS);
  }

  get heldBytes(): number {
    return this.startOf(this.held) - layout.STRINGS + 4 * this.held;
  }

  load(piece: Buffer, prefix: string): void {
    this.wasm.loadXml(piece, prefix);
  }

  take(at: number): number {
    const { wasm } = this;
    const next = wasm.functions.scanStrings(layout.WINDOW + at) - layout.WINDOW;
    this.addAll(wasm.output, wasm.words.subarray(layout.CELLS >> 2, (layout.CELLS >> 2) + wasm.word(layout.COUNT)));
    return next;
  }

  add(text: string): void {
    // Half of a surrogate pair becomes U+FFFD, as it does in any UTF-8.
    const json = Buffer.from(JSON.stringify(text.replace(/\p{Surrogate}/gu, '\ufffd')).slice(1, -1));
    this.addAll(json, [json.length]);
  }

  /** Returns a string as it is stored. The bytes are valid until the next call. */
  bytesAt(index: number): Buffer {
    if (!(Number.isInteger(index) && index >= 0 && index < this.count))
      throw new Error('a cell names a string that it does not have');
    if (!this.spilled || index < this.held)
      return this.wasm.bytes.subarray(this.startOf(index), this.startOf(index + 1));
    const offsets = this.spilled.offsets.read(8 * (index - this.held), 16);
    const start = offsets.readDoubleLE(0);
    return this.spilled.texts.read(start, offsets.readDoubleLE(8) - start);
  }

  at(index: number): string {
    return JSON.parse(`"${this.bytesAt(index)}"`);
  }

  /** Frees the temporary files. */
  close(): void {
    this.spilled?.texts.close();
    this.spilled?.offsets.close();
  }

  private startOf(index: number): number {
    return this.wasm.word(this.index - 4 * index);
  }

  /** Adds strings that lie end to end in `texts`. */
  private addAll(texts: Buffer, ends: Int32Array | number[]): void {
    const { wasm, index } = this;
    const start = this.startOf(this.held);
    this.count += ends.length;
    if (!this.spilled && start + texts.length <= index - 4 * this.count) {
      wasm.bytes.set(texts, start);
      for (let at = 0; at < ends.length; at++) wasm.setWord(index - 4 * ++this.held, start + ends[at]);
      wasm.setWord(layout.HELD_STRINGS, this.held);
      return;
    }
    if (!this.spilled) {
      this.spilled = { texts: new PagedFile(this.scope), offsets: new PagedFile(this.scope) };
      this.spilled.offsets.append(new Uint8Array(8));
    }
    const before = this.spilled.texts.size;
    this.spilled.offsets.append(new Uint8Array(new Float64Array(ends).map((end) => before + end).buffer));
    this.spilled.texts.append(texts);
  }
}
