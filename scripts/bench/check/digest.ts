import { closeSync, openSync, readSync, rmSync } from 'node:fs';
import type { Format } from '../data/tables';
import { saveAsCsv } from '../peers/excel';
import { runSql } from './sql';

/** Stands for a file's rows in any order. Row hashes are added, so a doubled row doesn't cancel out. */
export interface Digest {
  rows: number;
  sum: string;
}

interface DigestOptions {
  /** For TSV only. */
  ignoredLeadingCells?: number | undefined;
  chunkBytes?: number;
}

const TAB = 9;
const NEWLINE = 10;
const QUOTE = 34;
const COMMA = 44;
const EACH_BYTE = 0x01010101;

export function digestFile(path: string, format: Format, options: DigestOptions = {}): Digest {
  if (format === 'parquet') return digestAsCsv(path, byDuckDb('read_parquet'));
  if (format === 'jsonl') return digestAsCsv(path, byDuckDb('read_ndjson'));
  if (path.endsWith('.xlsx')) return digestAsCsv(path, saveAsCsv);
  const { ignoredLeadingCells = 0, chunkBytes = 2 ** 20 } = options;
  const sum = new RowSum();
  const file = openSync(path, 'r');
  try {
    let buffer = Buffer.alloc(chunkBytes);
    let held = 0;
    for (;;) {
      if (held === buffer.length) buffer = Buffer.concat([buffer], 2 * held);
      const read = readSync(file, buffer, held, buffer.length - held, null);
      if (read === 0) break;
      const bytes = buffer.subarray(0, held + read);
      const used = format === 'csv' ? addCsvRows(bytes, sum) : addTsvRows(bytes, ignoredLeadingCells, sum);
      held = bytes.copy(buffer, 0, used);
    }
    // Bytes after the last line end are a cut-off row, which must not pass unseen.
    if (held > 0) sum.add(held, held);
    return sum.digest();
  } finally {
    closeSync(file);
  }
}

/** DuckDB reads the file with this function, and its rows count as the text that DuckDB gives them. */
const byDuckDb = (reader: string) => (path: string, copy: string) =>
  runSql(`COPY (FROM ${reader}('${path}')) TO '${copy}' (FORMAT csv)`);

function digestAsCsv(path: string, save: (path: string, copy: string) => unknown): Digest {
  const copy = `${path}.csv`;
  try {
    save(path, copy);
    return digestFile(copy, 'csv');
  } finally {
    rmSync(copy, { force: true });
  }
}

/** Says how the rows differ from those expected, if they do. */
export function differenceOf(actual: Digest, expected: Digest): string | undefined {
  if (actual.rows !== expected.rows) return `${actual.rows} rows where ${expected.rows} were expected`;
  return actual.sum === expected.sum ? undefined : 'the right number of rows, but some differ';
}

/** Adds the whole rows, four bytes at a time, and returns where the first unfinished one starts. */
function addTsvRows(bytes: Buffer, ignoredLeadingCells: number, sum: RowSum): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    let at = start;
    for (let cells = 0; cells < ignoredLeadingCells && at < end; at++) if (bytes[at] === TAB) cells++;
    let low = end - at;
    let high = low;
    while (at < end) {
      const isWord = at + 4 <= end;
      const value = isWord ? words.getInt32(at, true) : words.getUint8(at);
      low = stirLow(low, value);
      high = stirHigh(high, value);
      at += isWord ? 4 : 1;
    }
    sum.add(low, high);
    start = end + 1;
  }
  return start;
}

/**
 * As `addTsvRows`, but on the cells' values, since tools differ in which cells they quote. The bytes that are left
 * once the quoting is gone are packed into words, so a row hashes the same whether they were read by one or by four.
 */
function addCsvRows(bytes: Buffer, sum: RowSum): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length;
  let start = 0;
  let isQuoted = false;
  let low = 1;
  let high = 1;
  let pending = 0;
  let pendingBits = 0;
  for (let at = 0; at < end; at++) {
    const otherStop = isQuoted ? COMMA : NEWLINE;
    for (; at + 4 < end; at += 4) {
      const word = words.getInt32(at, true);
      if (holdsEither(word, QUOTE, otherStop)) break;
      low = stirLow(low, pending | (word << pendingBits));
      high = stirHigh(high, pending | (word << pendingBits));
      // Two shifts, because a shift by 32 does nothing.
      pending = (word >>> 1) >>> (31 - pendingBits);
    }

    const byte = bytes[at] as number;
    if (byte === QUOTE) {
      if (isQuoted && bytes[at + 1] === QUOTE) at++;
      else if (isQuoted || at === start || bytes[at - 1] === COMMA) {
        isQuoted = !isQuoted;
        continue;
      }
    } else if (byte === COMMA && isQuoted) {
      // This tells a comma inside a cell from the end of one.
      low = stirLow(low, pendingBits + 1);
      high = stirHigh(high, pendingBits + 1);
    } else if (byte === NEWLINE && !isQuoted) {
      pending |= NEWLINE << pendingBits;
      sum.add(stirLow(low, pending), stirHigh(high, pending));
      low = 1;
      high = 1;
      pending = 0;
      pendingBits = 0;
      start = at + 1;
      continue;
    }
    pending |= byte << pendingBits;
    pendingBits = (pendingBits + 8) & 31;
    if (pendingBits === 0) {
      low = stirLow(low, pending);
      high = stirHigh(high, pending);
      pending = 0;
    }
  }
  return start;
}

/** XOR turns the wanted byte into a zero, and only a zero byte gains its top bit when 1 is taken from it. */
function holdsEither(word: number, first: number, second: number): boolean {
  const a = word ^ Math.imul(first, EACH_BYTE);
  const b = word ^ Math.imul(second, EACH_BYTE);
  return ((((a - EACH_BYTE) & ~a) | ((b - EACH_BYTE) & ~b)) & (EACH_BYTE << 7)) !== 0;
}

function stirLow(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function stirHigh(hash: number, value: number): number {
  const product = Math.imul(hash + value, 0x85ebca6b);
  return product ^ (product >>> 13);
}

class RowSum {
  private rows = 0;
  private readonly halves = new Int32Array(2);

  /** The last stir keeps two rows that swap their endings from adding up to the same sum. */
  add(low: number, high: number): void {
    this.rows++;
    this.halves[0] = (this.halves[0] as number) + stirLow(low, high);
    this.halves[1] = (this.halves[1] as number) + stirHigh(high, low);
  }

  digest(): Digest {
    return { rows: this.rows, sum: Buffer.from(this.halves.buffer).toString('hex') };
  }
}
