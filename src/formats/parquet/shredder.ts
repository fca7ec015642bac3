// Splits the JSON of a list, a map or a struct into the levels and values of its leaf columns, as Parquet stores them.
// The column's type guides the parsing.
import type { ByteText } from '../../base/text.js';
import type { Leaf, StoredColumn } from './schema.js';

interface LeafEntries {
  repeats: number[];
  levels: number[];
  /** The text of each entry that has a value. */
  texts: ByteText[];
}

/** The error for a text that is not a value of its column's type. */
export class Misfit extends Error {
  constructor(readonly text: ByteText) {
    super('a value does not fit its type');
  }
}

const WORD = /[\w+.-]+/y;

/**
 * Splits the rows of one nested column into the entries of its leaves. This class parses JSON itself, because
 * `JSON.parse` would round numbers, and merge or reorder a map's keys.
 */
export class Shredder {
  readonly entries: Map<Leaf, LeafEntries>;
  private json = '';
  private at = 0;

  constructor(private readonly column: StoredColumn) {
    this.entries = new Map(column.leaves.map((leaf) => [leaf, { repeats: [], levels: [], texts: [] }]));
  }

  addRow(json: ByteText): void {
    this.readWhole(json, this.column, 0, 0);
  }

  private readWhole(json: ByteText, shape: StoredColumn, outerLevel: number, repeat: number): void {
    const outer = { json: this.json, at: this.at };
    this.json = json;
    this.at = 0;
    this.read(shape, outerLevel, repeat);
    if (this.at < json.length) throw new Misfit(json);
    ({ json: this.json, at: this.at } = outer);
  }

  private read(shape: StoredColumn, outerLevel: number, repeat: number): void {
    const { type, parts, level } = shape;
    if (this.skip('null')) {
      if (level === outerLevel) throw new Misfit(this.json);
      this.add(shape, outerLevel, repeat);
    } else if (parts.length === 0) {
      this.add(shape, level, repeat, this.json[this.at] === '"' ? this.string() : this.word());
    } else if (type.kind === 'struct') {
      this.readFields(shape, repeat);
    } else {
      this.readItems(shape, repeat);
    }
  }

  /** Reads a struct. A value from a file with a narrower type may lack some fields, or have them in another order. */
  private readFields({ parts, level }: StoredColumn, repeat: number): void {
    const unread = [...parts];
    this.expect('{');
    do {
      const name = this.string();
      const place = unread.findIndex((part) => part.name === name);
      if (place < 0) throw new Misfit(this.json);
      this.expect(':');
      this.read(unread.splice(place, 1)[0], level, repeat);
    } while (this.skip(','));
    this.expect('}');
    for (const part of unread) this.readWhole('null', part, level, repeat);
  }

  private readItems(shape: StoredColumn, firstRepeat: number): void {
    const { parts, level } = shape;
    const isMap = shape.type.kind === 'map';
    this.expect(isMap ? '{' : '[');
    if (this.skip(isMap ? '}' : ']')) {
      this.add(shape, level, firstRepeat);
      return;
    }
    let repeat = firstRepeat;
    do {
      if (isMap) this.readKey(parts[0], repeat);
      this.read(parts[Number(isMap)], level + 1, repeat);
      repeat = shape.repeat;
    } while (this.skip(','));
    this.expect(isMap ? '}' : ']');
  }

  private readKey(key: StoredColumn, repeat: number): void {
    const text = this.string();
    if (key.parts.length === 0) this.add(key, key.level, repeat, text);
    else this.readWhole(text, key, key.level, repeat);
    this.expect(':');
  }

  private add({ leaves }: StoredColumn, level: number, repeat: number, text?: ByteText): void {
    for (const leaf of leaves) {
      const { repeats, levels, texts } = this.entries.get(leaf) as LeafEntries;
      repeats.push(repeat);
      levels.push(level);
      if (text !== undefined) texts.push(text);
    }
  }

  private skip(signs: string): boolean {
    const isNext = this.json.startsWith(signs, this.at);
    if (isNext) this.at += signs.length;
    return isNext;
  }

  private expect(signs: string): void {
    if (!this.skip(signs)) throw new Misfit(this.json);
  }

  private word(): ByteText {
    WORD.lastIndex = this.at;
    if (!WORD.test(this.json)) throw new Misfit(this.json);
    const word = this.json.slice(this.at, WORD.lastIndex);
    this.at = WORD.lastIndex;
    return word;
  }

  private string(): ByteText {
    const { json, at: start } = this;
    this.expect('"');
    let hasEscapes = false;
    for (; this.at < json.length && json[this.at] !== '"'; this.at++) {
      if (json[this.at] !== '\\') continue;
      hasEscapes = true;
      this.at++;
    }
    this.expect('"');
    return hasEscapes ? (JSON.parse(json.slice(start, this.at)) as ByteText) : json.slice(start + 1, this.at - 1);
  }
}
