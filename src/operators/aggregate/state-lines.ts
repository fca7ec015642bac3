// The lines in which partial aggregates lie between two stages.
//
// A line starts with a field separator, so that nothing takes a file's first bytes for a signature. Then come the
// lengths of the group's key and of its state, so that reading takes no search, and then those two.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { copyShared, LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { GroupTable } from './group-table.js';
import { appendWhole, StateReader } from './state-codec.js';

/** Appends a line for each group, and clears the table. */
export function appendStateLines(table: GroupTable, out: ByteBuffer): void {
  for (const { count, view, ends, keyStarts, keyEnds } of table.takeStates()) {
    for (let row = 0; row < count; row++) {
      out.appendByte(FIELD_SEPARATOR);
      appendWhole(out, keyEnds[row] - keyStarts[row]);
      appendWhole(out, ends[row] - keyEnds[row]);
      out.appendClosed(view, keyStarts[row], ends[row], LF);
    }
  }
}

/**
 * Returns a scanner for lines of partial aggregates. It uses the kernel's batch, unless a block is too large for the
 * kernel's memory.
 */
export function stateLineScanner(kernel?: Kernel) {
  const [ownRows, reader] = [new Rows(), new StateReader()];

  function readBatch(rows: Rows, end: number): Rows {
    for (rows.clear(); reader.at < end && rows.count < BATCH_ROWS; reader.at++) {
      reader.at++;
      const keyLength = reader.whole() | 0;
      const length = keyLength + (reader.whole() | 0);
      const key = reader.at;
      reader.at += length;
      rows.add(key + keyLength, reader.at, key, key + keyLength);
    }
    return rows;
  }

  return {
    lines: 0,
    *scan({ bytes }: Block): Generator<Rows> {
      const home = bytes.length <= INPUT_BYTES ? kernel : undefined;
      ownRows.view = viewOf(bytes);
      const rows = home?.rows ?? ownRows;
      reader.view = rows.view;
      reader.at = home ? copyShared(bytes, home.region(INPUT, INPUT_BYTES)).byteOffset : 0;
      for (const end = reader.at + bytes.length; reader.at < end; ) yield readBatch(rows, end);
    },
  };
}
