// What a thread's writer sends to the file's assembler: some rows, as one finished page for each leaf.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { ByteText } from '../../base/text.js';

/** A frame starts with its whole length and its number of rows, a word each. */
export const FRAME_HEADER_BYTES = 8;

/** What stands before each page of a frame, for the footer. */
export interface PageSummary {
  /** With the page's header. */
  storedBytes: number;
  size: number;
  entries: number;
  nulls: number;
  /** The least and the greatest of the values, if they are whole numbers. */
  least: bigint;
  greatest: bigint;
  /** The least and the greatest of the values, if they are strings. Only their first bytes are kept. */
  texts: ByteText[];
}

/** The footer's bounds of strings are cut to this length, as other writers cut them. */
export const LONGEST_BOUND = 64;
/** A summary keeps one byte more than that, which tells whether a string is longer. */
export const SUMMARY_TEXT_BYTES = LONGEST_BOUND + 1;

const NUMBER_BYTES = 32;
export const SUMMARY_BYTES = NUMBER_BYTES + 2 * (1 + SUMMARY_TEXT_BYTES);

/** Each of the two texts follows a byte that holds its length. */
const textStart = (at: number, index: number): number => at + NUMBER_BYTES + index * (1 + SUMMARY_TEXT_BYTES) + 1;

export function writeSummary({ view, bytes }: ByteBuffer, at: number, summary: PageSummary): void {
  const { storedBytes, size, entries, nulls, least, greatest, texts } = summary;
  for (const [index, word] of [storedBytes, size, entries, nulls].entries()) view.setUint32(at + 4 * index, word);
  view.setBigInt64(at + 16, least);
  view.setBigInt64(at + 24, greatest);
  for (const [index, text] of texts.entries()) {
    bytes[textStart(at, index) - 1] = bytes.write(text, textStart(at, index), 'latin1');
  }
}

export function readSummary({ view, bytes }: ByteBuffer, at: number): PageSummary {
  const [storedBytes, size, entries, nulls] = [0, 4, 8, 12].map((place) => view.getUint32(at + place));
  const [least, greatest] = [16, 24].map((place) => view.getBigInt64(at + place));
  const texts = [textStart(at, 0), textStart(at, 1)].map((start) =>
    bytes.toString('latin1', start, start + bytes[start - 1]),
  );
  return { storedBytes, size, entries, nulls, least, greatest, texts };
}
