// Adds to each scanned row the cells that its file does not store: partition values, and nulls for missing columns.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, findByte, TAB, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { SPLICED, SPLICED_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { KeyPartReader, type KeyRules } from '../../rules/keys.js';
import { spellCell, unspellableFault } from '../spelling.js';
import { type Constant, SCANNED, type Splices } from './part-scan.js';

type Values = (ByteText | null)[];

/**
 * A template that adds the cells which a file does not store, such as partition values, to a scanned key or row. Those
 * cells are its fixed text, and it has a gap for each part of the key or row that the scanner gives.
 */
class Template {
  readonly fixedBytes: number;
  /** The template's fixed text before each of its gaps, and then its text after the last gap. */
  private readonly texts: DataView[];
  private readonly lengths: number[];

  /**
   * Builds a template from fixed texts and SCANNED symbols, which mark its gaps. `separator` is the byte between the
   * parts of the scanned key or row that will fill the gaps.
   */
  constructor(
    items: (ByteText | typeof SCANNED)[],
    private readonly separator: number,
  ) {
    const texts = [''];
    for (const item of items) {
      if (item === SCANNED) texts.push('');
      else texts[texts.length - 1] += item;
    }
    // Gaps at the end with only the separator between them become one gap, which saves searching for that separator.
    while (texts.length > 2 && texts.at(-2) === String.fromCharCode(separator)) texts.splice(-2, 1);
    this.texts = texts.map((text) => viewOf(Buffer.from(text, 'latin1')));
    this.lengths = texts.map(({ length }) => length);
    this.fixedBytes = texts.join('').length;
  }

  /**
   * Writes the template into `to` at `place`, and fills its gaps with the parts of the scanned key or row that lies in
   * `from` between `start` and `end`. Returns the end of the output.
   */
  fill(from: DataView, start: number, end: number, to: DataView, place: number): number {
    const { texts, lengths } = this;
    const gaps = texts.length - 1;
    let at = place;
    for (let gap = 0, next = start; gap < gaps; gap++) {
      const pieceEnd = gap === gaps - 1 ? end : findByte(this.separator, from, next, end);
      copyBytes(texts[gap], 0, lengths[gap], to, at);
      at += lengths[gap];
      copyBytes(from, next, pieceEnd - next, to, at);
      at += pieceEnd - next;
      next = pieceEnd + 1;
    }
    copyBytes(texts[gaps], 0, lengths[gaps], to, at);
    return at + lengths[gaps];
  }
}

export class Splicer {
  private readonly keyParts: KeyPartReader;
  private readonly hasScannedKey: boolean;
  private readonly copies = new ByteBuffer();
  private readonly ownRows = new Rows();

  constructor(
    private readonly splices: Splices,
    private readonly nullMarker: ByteText,
    rules: KeyRules,
    private readonly kernel?: Kernel,
  ) {
    this.keyParts = new KeyPartReader(rules, nullMarker);
    this.hasScannedKey = splices.key.includes(SCANNED);
  }

  *splice(batches: Iterable<Rows>, values: Values): Generator<Rows> {
    const key = this.keyTemplate(values);
    const row = this.rowTemplate(values);
    for (const rows of batches) yield this.spliceBatch(rows, key, row);
  }

  /**
   * Returns the template that adds a file's partition values to the join keys of its rows. Returns undefined if a
   * partition value or a missing column makes all those keys null.
   */
  private keyTemplate(values: Values): Template | undefined {
    const items: (ByteText | typeof SCANNED)[] = [];
    for (const part of this.splices.key) {
      const item = part === SCANNED ? part : this.keyParts.read(constantOf(part, values) ?? this.nullMarker);
      if (item === null) return undefined;
      items.push('\t', item);
    }
    return new Template(items.slice(1), TAB);
  }

  private rowTemplate(values: Values): Template {
    const items = this.splices.row.map((item) => {
      if (typeof item !== 'object') return item;
      const { spelling, nullCell = NULL_CELL } = item.field;
      const value = constantOf(item, values);
      const spelled = value === null ? nullCell : spellCell(value, spelling);
      if (spelled === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling), line: 1 });
      return spelled;
    });
    return new Template(items, FIELD_SEPARATOR);
  }

  private spliceBatch(scanned: Rows, key: Template | undefined, row: Template): Rows {
    const { kernel, copies, hasScannedKey } = this;
    const { count, view, starts, ends, keyStarts, keyEnds } = scanned;
    let size = count * (row.fixedBytes + (key?.fixedBytes ?? 0));
    for (let at = 0; at < count; at++) {
      size += ends[at] - starts[at] + (keyStarts[at] === NULL_KEY ? 0 : keyEnds[at] - keyStarts[at]);
    }
    // The kernel can join only rows that lie in its own batch, so the spliced rows are put back into that batch if they
    // fit.
    const staysInKernel = scanned === kernel?.rows && size <= SPLICED_BYTES;
    const rows = staysInKernel ? scanned : this.ownRows;
    if (!staysInKernel) {
      copies.reserve(size);
      rows.view = copies.view;
    }
    let place = staysInKernel ? kernel.address + SPLICED : 0;
    rows.clear();
    for (let at = 0; at < count; at++) {
      const isMatchable = key !== undefined && !(hasScannedKey && keyStarts[at] === NULL_KEY);
      const start = isMatchable ? key.fill(view, keyStarts[at], keyEnds[at], rows.view, place) : place;
      const end = row.fill(view, starts[at], ends[at], rows.view, start);
      rows.add(start, end, isMatchable ? place : NULL_KEY, start);
      place = end;
    }
    return rows;
  }
}

const constantOf = ({ partition }: Constant, values: Values): ByteText | null =>
  partition === undefined ? null : values[partition];
