// The lines in which partial states lie between two stages.
//
// A line starts with a field separator, so that nothing takes a file's first bytes for a signature. Then come the group's
// key and its state, each led by its length, so that reading them takes no search.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import type { GroupTable } from './group-table.js';
import { appendBytes, StateReader } from './state-codec.js';

/** Appends a line for each group, and clears the table. */
export function appendStateLines(table: GroupTable, out: ByteBuffer): void {
  for (const { count, view, starts, ends, keyStarts, keyEnds } of table.takeStates()) {
    for (let row = 0; row < count; row++) {
      out.appendByte(FIELD_SEPARATOR);
      appendBytes(out, view, keyStarts[row], keyEnds[row]);
      appendBytes(out, view, starts[row], ends[row]);
      out.appendByte(LF);
    }
  }
}

export function stateLineScanner() {
  const [rows, reader] = [new Rows(), new StateReader()];
  return {
    lines: 0,
    *scan({ bytes }: Block): Generator<Rows> {
      rows.view = viewOf(bytes);
      reader.view = rows.view;
      for (reader.at = 0; reader.at < bytes.length; ) {
        for (rows.clear(); reader.at < bytes.length && rows.count < BATCH_ROWS; reader.at++) {
          reader.at++;
          const key = reader.bytes();
          const keyEnd = reader.at;
          rows.add(reader.bytes(), reader.at, key, keyEnd);
        }
        yield rows;
      }
    },
  };
}
