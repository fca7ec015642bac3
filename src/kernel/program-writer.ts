import type { ByteText } from '../base/text.js';
import { PROGRAM_BYTES } from './area.js';

/** A list or a text in the kernel's memory, given by its address and its length. */
export type Span = [address: number, length: number];

/**
 * Builds a program, the block of data that tells a kernel loop what to do: a header, then the lists and texts it points
 * to.
 */
export class ProgramWriter {
  private readonly words: number[];

  constructor(
    private readonly address: number,
    headerBytes: number,
  ) {
    this.words = Array(headerBytes / 4).fill(0);
  }

  set(place: number, value: number | Span): this {
    for (const [index, word] of [value].flat().entries()) this.words[place / 4 + index] = word;
    return this;
  }

  /**
   * Appends a list whose entries are each one 32-bit integer or several, and returns its address and its number of
   * entries.
   */
  list(entries: (number | number[])[]): Span {
    const span: Span = [this.address + 4 * this.words.length, entries.length];
    for (const word of entries.flat()) this.words.push(word);
    return span;
  }

  text(text: ByteText): Span {
    const words = new Int32Array(Math.ceil(text.length / 4));
    Buffer.from(words.buffer).write(text, 'latin1');
    return [this.list([...words])[0], text.length];
  }

  /**
   * Returns the block of settings as 32-bit integers, or undefined if they are too many for the kernel, as with
   * thousands of scattered columns.
   */
  finish(): Int32Array | undefined {
    return 4 * this.words.length > PROGRAM_BYTES ? undefined : Int32Array.from(this.words);
  }
}
