import { ByteBuffer } from '../../base/byte-buffer.js';
import { TAB, textAt } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Table } from '../../rules/job.js';
import { KeyPartReader, type KeyRules } from '../../rules/keys.js';

/** Gives each row its key: the row's own bytes where they already are the key, and otherwise a copy. */
export class KeyBuilder {
  private readonly parts: KeyPartReader;
  private readonly partCount: number;
  private readonly adjacent: boolean;
  private readonly copies = new ByteBuffer();

  constructor(table: Table, rules: KeyRules) {
    this.parts = new KeyPartReader(rules, table);
    this.partCount = table.key.length;
    this.adjacent = table.key.every((column, part) => column === table.key[0] + part);
  }

  /** `cells` has the start and end of each row's key cells. The rows' key ranges span them. */
  build(rows: Rows, cells: Int32Array): void {
    if (!(this.adjacent && this.useInPlace(rows, cells))) this.copy(rows, cells);
  }

  private useInPlace(rows: Rows, cells: Int32Array): boolean {
    const { parts, partCount } = this;
    const { view, count } = rows;
    for (let row = 0; row < count; row++) {
      for (let slot = row * partCount * 2; slot < (row + 1) * partCount * 2; slot += 2) {
        if (parts.isPlain(view, cells[slot], cells[slot + 1])) continue;
        if (parts.read(textAt(view, cells[slot], cells[slot + 1])) !== null) return false;
        rows.keyStarts[row] = NULL_KEY;
        rows.nullKeys++;
        break;
      }
    }
    return true;
  }

  private copy(rows: Rows, cells: Int32Array): void {
    const { copies } = this;
    copies.length = 0;
    rows.nullKeys = 0;
    for (let row = 0; row < rows.count; row++) {
      const start = copies.length;
      const matchable = this.appendKey(rows.view, cells, row);
      rows.keyStarts[row] = matchable ? start : NULL_KEY;
      rows.keyEnds[row] = copies.length - 1;
      if (!matchable) rows.nullKeys++;
    }
    rows.keyView = copies.view;
  }

  private appendKey(view: DataView, cells: Int32Array, row: number): boolean {
    const { copies, parts, partCount } = this;
    for (let slot = row * partCount * 2; slot < (row + 1) * partCount * 2; slot += 2) {
      if (parts.isPlain(view, cells[slot], cells[slot + 1])) {
        copies.appendClosed(view, cells[slot], cells[slot + 1], TAB);
        continue;
      }
      const part = parts.read(textAt(view, cells[slot], cells[slot + 1]));
      if (part === null) return false;
      copies.appendText(part);
      copies.appendByte(TAB);
    }
    return true;
  }
}
