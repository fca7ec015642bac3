// The lines in which partial states lie between two stages.
//
// A line starts with a field separator, so that nothing takes a file's first bytes for a signature. Then come the group's
// key and its state, each led by its length, so that reading them takes no search.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import type { GroupTable } from './group-table.js';
import { appendBytes, StateReader } from './state-codec.js';

/** Appends a line for each group, and clears the table. */
export function appendStateLines(table: GroupTable, out: ByteBuffer, state = new ByteBuffer()): void {
  const { keys, starts } = table.keys;
  for (let group = 0; group < table.count; group++) {
    state.length = 0;
    table.appendState(group, state);
    out.appendByte(FIELD_SEPARATOR);
    appendBytes(out, keys.view, starts[group], starts[group + 1]);
    appendBytes(out, state.view, 0, state.length);
    out.appendByte(LF);
  }
  table.clear();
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
