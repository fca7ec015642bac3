// What a thread's writer sends to the file's assembler: some rows, as one finished page for each leaf.

/** A frame starts with its whole length and its number of rows, a word each. */
export const FRAME_HEADER_BYTES = 8;

/** What stands before each page of a frame, for the footer. */
export interface PageSummary {
  /** With the page's header. */
  storedBytes: number;
  size: number;
  entries: number;
  nulls: number;
  /** Of the values, if they are whole numbers. */
  least: bigint;
  greatest: bigint;
}

export const SUMMARY_BYTES = 32;

export function writeSummary(view: DataView, at: number, summary: PageSummary): void {
  const { storedBytes, size, entries, nulls, least, greatest } = summary;
  for (const [index, word] of [storedBytes, size, entries, nulls].entries()) view.setUint32(at + 4 * index, word);
  view.setBigInt64(at + 16, least);
  view.setBigInt64(at + 24, greatest);
}

export function readSummary(view: DataView, at: number): PageSummary {
  const [storedBytes, size, entries, nulls] = [0, 4, 8, 12].map((place) => view.getUint32(at + place));
  return { storedBytes, size, entries, nulls, least: view.getBigInt64(at + 16), greatest: view.getBigInt64(at + 24) };
}
