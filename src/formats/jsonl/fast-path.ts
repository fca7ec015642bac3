// Wraps an instance of the WebAssembly for JSON Lines. It processes ordinary lines, a buffer at a time, and leaves
// unusual ones to the TypeScript code.
import code from '../../../build/jsonl.wasm';
import { LF } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import * as layout from './layout.js';

interface Functions {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  addEntry(entry: number, parent: number, node: number, key: number, length: number): void;
  surveyRows(from: number, to: number): number;
  scanRows(from: number, to: number, keys: number, cells: number, matchesNulls: boolean, base: number): number;
  writeRows(from: number, to: number, columns: number): number;
}

/** One step in the list that tells the WebAssembly fast path how to write a row. The list has a step for each cell. */
export interface Step {
  text: ByteText;
  style: number;
  node?: number;
  delimiter?: number;
  closer?: number;
}

/** The range of a block's whole lines that has been copied into the WebAssembly's memory. */
export interface Window {
  start: number;
  end: number;
}

let compiled: WebAssembly.Module | undefined;

export const nodeAddress = (node: number): number => layout.NODES + node * layout.NODE_BYTES;

export class FastPath {
  readonly bytes: Buffer;
  private readonly words: Int32Array;
  private textsEnd = layout.TEXTS;
  private entries = 0;

  private constructor(readonly wasm: Functions) {
    wasm.memory.grow(Math.ceil(layout.MEMORY_BYTES / 2 ** 16));
    this.bytes = Buffer.from(wasm.memory.buffer);
    this.words = new Int32Array(wasm.memory.buffer);
  }

  static create(): FastPath {
    compiled ??= new WebAssembly.Module(Buffer.from(code, 'base64'));
    return new FastPath(new WebAssembly.Instance(compiled, {}).exports as Functions);
  }

  word(address: number): number {
    return this.words[address >> 2];
  }

  setWord(address: number, value: number): void {
    this.words[address >> 2] = value;
  }

  list(index: number, count: number): Int32Array {
    const start = (layout.LISTS >> 2) + index * layout.BATCH;
    return this.words.subarray(start, start + count);
  }

  get output(): Buffer {
    return this.bytes.subarray(layout.OUTPUT, layout.OUTPUT + this.word(layout.OUTPUT_LENGTH));
  }

  /** Copies in as many whole lines as fit, which may be none. */
  load(bytes: Buffer, start: number, most = layout.WINDOW_BYTES): Window {
    const room = Math.min(most, layout.WINDOW_BYTES);
    const end = Math.max(start, bytes.lastIndexOf(LF, start + room - 1) + 1);
    if (end > start) this.bytes.fill(bytes.subarray(start, end), layout.WINDOW, layout.WINDOW + end - start);
    return { start, end };
  }

  /**
   * Registers one way in which a JSON key is written, or returns false if there is no room. Without a node in the tree
   * of keys, the key's values are skipped.
   */
  addKey(parent: number, spelling: ByteText, node?: number): boolean {
    const key = this.entries < layout.MOST_ENTRIES ? this.addText(`${spelling}"`) : undefined;
    if (key === undefined) return false;
    const entry = layout.ENTRIES + this.entries++ * layout.ENTRY_BYTES;
    this.wasm.addEntry(
      entry,
      nodeAddress(parent),
      node === undefined ? 0 : nodeAddress(node),
      key,
      spelling.length + 1,
    );
    return true;
  }

  /**
   * Stores the steps by which the WebAssembly fast path writes a row's cells, or returns false if there is no room. It
   * must be called before `addKey`.
   */
  setProgram(steps: Step[]): boolean {
    this.textsEnd = layout.TEXTS;
    if (steps.length > layout.MOST_STEPS) return false;
    return steps.every(({ text, style, node = 0, delimiter = 0, closer = 0 }, index) => {
      const address = this.addText(text);
      const words = [nodeAddress(node), style, delimiter, closer, address ?? 0, text.length];
      this.words.set(words, (layout.STEPS + index * layout.STEP_BYTES) >> 2);
      return address !== undefined;
    });
  }

  private addText(text: ByteText): number | undefined {
    const address = this.textsEnd;
    if (address + text.length > layout.TEXTS_END) return undefined;
    this.textsEnd += this.bytes.write(text, address, 'latin1');
    return address;
  }
}
