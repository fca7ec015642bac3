import code from '../../../build/xlsx.wasm';
import * as layout from './layout.js';

/** Each function returns the address in the window of the first element or row that it did not take. */
interface Functions {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  scanStrings(from: number): number;
  scanRows(from: number, limit: number): number;
  writeRows(to: number, columns: number): number;
}

/** The WebAssembly calls these functions for rare cells. Each returns the end of what it wrote, or 0 if it gave up. */
export interface Host {
  /**
   * Replaces a cell's stored text, which is spelled as a JSON string, with its value, and records what type inference
   * needs to know of it.
   */
  respellValue(type: number, style: number, start: number, end: number, summary: number): number;
  /** Copies in a shared string that is not held in WebAssembly memory. */
  loadString(index: number, to: number): number;
  /** Writes the XML of a cell, from the end of its cell reference (such as `B2`) on. */
  writeCell(column: number, start: number, end: number, to: number): number;
}

const PAGE_BYTES = 1 << 16;

let compiled: WebAssembly.Module | undefined;

/** An instance of the WebAssembly that is built from `assembly/`. Its user sets the host functions that it needs. */
export class SheetWasm {
  readonly functions: Functions;
  readonly bytes: Buffer;
  readonly words: Int32Array;
  host: Partial<Host> = {};

  constructor(stringBytes = 0) {
    const host: Host = {
      respellValue: (...values) => this.host.respellValue?.(...values) ?? 0,
      loadString: (...values) => this.host.loadString?.(...values) ?? 0,
      writeCell: (...values) => this.host.writeCell?.(...values) ?? 0,
    };
    compiled ??= new WebAssembly.Module(Buffer.from(code, 'base64'));
    this.functions = new WebAssembly.Instance(compiled, { host }).exports as Functions;
    const { memory } = this.functions;
    memory.grow(Math.ceil((layout.STRINGS + stringBytes) / PAGE_BYTES));
    this.bytes = Buffer.from(memory.buffer);
    this.words = new Int32Array(memory.buffer);
  }

  word(address: number): number {
    return this.words[address >> 2];
  }

  setWord(address: number, value: number): void {
    this.words[address >> 2] = value;
  }

  /** Writes as much of a text as fits, and notes its length in the 32-bit integer at `lengthAt`. */
  setText(address: number, room: number, lengthAt: number, text: string): void {
    this.setWord(lengthAt, this.bytes.write(text, address, room));
  }

  /** Copies bytes into the WebAssembly's input buffer, and ends them with a zero byte. */
  load(bytes: Uint8Array): void {
    this.bytes.fill(bytes, layout.WINDOW, layout.WINDOW + bytes.length)[layout.WINDOW + bytes.length] = 0;
  }

  /** Prepares to scan a piece of XML whose tags have this prefix. */
  loadXml(piece: Buffer, prefix: string): void {
    this.load(piece);
    this.setText(layout.PREFIX, layout.SHORT_TEXT_BYTES, layout.PREFIX_LENGTH, prefix);
  }

  /** The output of the last call into the WebAssembly. It is valid until the next call. */
  get output(): Buffer {
    return this.bytes.subarray(layout.OUTPUT, layout.OUTPUT + this.word(layout.OUTPUT_LENGTH));
  }
}
