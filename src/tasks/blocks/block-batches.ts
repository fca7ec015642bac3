import { ByteBuffer } from '../../base/byte-buffer.js';
import { SLACK } from '../../base/bytes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { readEntries } from '../../operators/hash/partitioner.js';
import type { EntryBlock } from './block-format.js';

export type BatchesOf = (blocks: Iterable<EntryBlock>) => Generator<Rows>;

/** Reads blocks as batches of rows, where the kernel can reach them. Only one reading may be under way at a time. */
export function batchReader(kernel?: Kernel): BatchesOf {
  const entries = new ByteBuffer(kernel?.region(INPUT, INPUT_BYTES));
  const ownRows = new Rows();
  return function* (blocks) {
    for (const { bytes } of blocks) {
      entries.take();
      entries.reserve(bytes.length + SLACK);
      entries.bytes.set(bytes);
      ownRows.view = entries.view;
      const [rows, start] = kernel && entries.isHome ? [kernel.rows, kernel.address + INPUT] : [ownRows, 0];
      for (let at = start, end = start + bytes.length; at < end; ) {
        at = readEntries(rows, at, end, BATCH_ROWS);
        yield rows;
      }
    }
  };
}
