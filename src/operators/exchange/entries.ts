// Turns rows into the entries that partitions hold, and back. An entry is a row and its key, laid out as
// `kernel/entries.ts` describes. The kernel converts the rows that lie in its own memory, and this module takes the
// rest.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyShared, viewOf } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import { INPUT, INPUT_BYTES, NULL_KEYS, ROW_COUNT } from '../../kernel/area.js';
import { LONG_ENTRY, LONG_HEADER_BYTES, SHORT_BITS, SHORT_MASK } from '../../kernel/entries.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Spool } from './exchange.js';

export function appendEntry({ view, starts, ends, keyStarts, keyEnds }: Rows, row: number, out: ByteBuffer): void {
  const [start, key] = [starts[row], keyStarts[row]];
  const length = ends[row] - start;
  const keyOffset = key === NULL_KEY ? NULL_KEY : key >= start && keyEnds[row] <= ends[row] ? key - start : length;
  const keyEnd = key === NULL_KEY ? NULL_KEY : keyOffset + keyEnds[row] - key;
  out.reserve(LONG_HEADER_BYTES);
  if (key !== NULL_KEY && Math.max(length, keyEnd) <= SHORT_MASK) {
    out.view.setInt32(out.length, length | (keyOffset << SHORT_BITS) | (keyEnd << (2 * SHORT_BITS)), true);
    out.length += 4;
  } else {
    for (const word of [LONG_ENTRY, length, keyOffset, keyEnd]) {
      out.view.setInt32(out.length, word, true);
      out.length += 4;
    }
  }
  out.append(view, start, ends[row]);
  if (keyEnd > length) out.append(view, key, keyEnds[row]);
}

/** Adds the entry at the offset `entry` of the batch's view to the batch, and returns where the next entry starts. */
export function readEntry(rows: Rows, entry: number): number {
  const { view } = rows;
  const header = view.getInt32(entry, true);
  const isLong = header === LONG_ENTRY;
  const start = entry + (isLong ? LONG_HEADER_BYTES : 4);
  const end = start + (isLong ? view.getInt32(entry + 4, true) : header & SHORT_MASK);
  const keyOffset = isLong ? view.getInt32(entry + 8, true) : (header >> SHORT_BITS) & SHORT_MASK;
  const keyEnd = start + (isLong ? view.getInt32(entry + 12, true) : header >> (2 * SHORT_BITS));
  rows.add(start, end, keyOffset === NULL_KEY ? NULL_KEY : start + keyOffset, keyEnd);
  return Math.max(end, keyEnd);
}

/** Gives a spool's rows in batches, each valid until the next. Only one spool may be read at a time. */
export type SpoolReader = (spool: Spool) => Generator<Rows>;

/**
 * Makes a function that reads a spool in batches. The batches lie in the kernel's memory, unless their rows are too
 * long for that.
 */
export function spoolReader(kernel: Kernel, blockBytes: number): SpoolReader {
  const { rows, results, wasm } = kernel;
  const input = kernel.region(INPUT, INPUT_BYTES);
  const [buffer, ownRows] = [new ByteBuffer(input), new Rows()];

  function* batchesInKernel(length: number): Generator<Rows> {
    for (let at = input.byteOffset, end = at + length; at < end; ) {
      at = wasm.readEntries(at, end);
      [rows.count, rows.nullKeys] = [results[ROW_COUNT / 4], results[NULL_KEYS / 4]];
      yield rows;
    }
  }

  function* batchesOfLargeBlock(bytes: Uint8Array): Generator<Rows> {
    ownRows.view = viewOf(bytes);
    for (let from = 0, to = 0; from < bytes.length; from = to) {
      for (ownRows.clear(); to < bytes.length && ownRows.count < BATCH_ROWS; ) to = readEntry(ownRows, to);
      if (to - from > input.length) yield ownRows;
      else {
        copyShared(bytes.subarray(from, to), input);
        yield* batchesInKernel(to - from);
      }
    }
  }

  return function* (spool) {
    for (const { bytes } of spool.blocks(buffer, blockBytes)) {
      yield* bytes.buffer === input.buffer ? batchesInKernel(bytes.length) : batchesOfLargeBlock(bytes);
    }
  };
}
