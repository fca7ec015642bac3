// Encodes a leaf's entries as pages: plain ones, or a dictionary and pages of its codes.

import type { Workspace } from './allocator.js';
import { type PageBounds, pageBounds } from './chunk-bounds.js';
import { BOOLEAN, BYTES, SLACK } from './codes.js';
import { chunkDictionary } from './dictionary.js';
import { cellsOf, type Entries, type Values } from './entries.js';
import { type Page, pageOf } from './page-builder.js';
import { bitsFor } from './pages.js';
import { rangeOf, rareParser } from './rare-values.js';
import type { Leaf } from './schema.js';
import { Misfit } from './shredder.js';

export interface PageSummary extends Page {
  /** A dictionary page has no entries. */
  entries: number;
  nulls: number;
  /** The page's least and greatest value. They are absent for a page of dictionary codes, or of nothing but nulls. */
  bounds?: PageBounds;
}

/** Takes a page, whose bytes are valid only during the call. */
export type AddPage = (page: PageSummary) => void;

/**
 * The range of a leaf column's entries that goes into one page. `firstValue` is the number of non-null entries before
 * that range, and `present` the number within it.
 */
interface Stretch {
  from: number;
  count: number;
  firstValue: number;
  present: number;
}

const PAGE_ENTRIES = 1 << 15;
const PAGE_BYTES = 1 << 20;

const [LEAST, GREATEST] = [-(2n ** 63n), 2n ** 63n - 1n];

export class LeafEncoder {
  /** The range of whole numbers that the leaf holds, as far as 64 bits reach. */
  private readonly low: bigint;
  private readonly high: bigint;
  private parse?: ReturnType<typeof rareParser>;

  constructor(readonly leaf: Leaf) {
    const range = rangeOf(leaf.type) ?? [LEAST, GREATEST];
    [this.low, this.high] = range.map((bound) => (bound < LEAST ? LEAST : bound > GREATEST ? GREATEST : bound));
  }

  /** Makes a dictionary page and pages of codes. If a dictionary does not pay, it makes nothing and returns false. */
  addCodedPages(space: Workspace, entries: Entries, add: AddPage): boolean {
    const { leaf } = this;
    const { wasm } = space.instance;
    // Most readers have no dictionaries of booleans.
    const dictionary = entries.present > 0 && leaf.kind !== BOOLEAN && chunkDictionary(space, entries, leaf.width);
    if (!dictionary) return false;
    const { cells, size, codes } = dictionary;
    const body = space.area();
    const start = body.fit(this.plainBytes(space, cells, size));
    const end = this.writeValues(space, { cells, count: size, form: entries.values.form }, start);
    const bounds = pageBounds(space, leaf, cells, start, size);
    add({ entries: 0, nulls: 0, bounds, ...pageOf(space, start, end, size, 'DICTIONARY') });
    for (const stretch of this.stretches(space, entries, () => true)) {
      const { count, firstValue, present } = stretch;
      const start = body.fit(levelBytes(count) + 3 * present);
      const values = this.writeLevels(space, entries, stretch, start);
      const end = wasm.writeCodes(codes + 2 * firstValue, present, Math.max(bitsFor(size - 1), 1), values);
      add({ entries: count, nulls: count - present, ...pageOf(space, start, end, count, 'RLE_DICTIONARY') });
    }
    return true;
  }

  addPlainPages(space: Workspace, entries: Entries, add: AddPage): void {
    const fits = ({ firstValue, present }: Stretch): boolean =>
      this.plainBytes(space, cellsOf(space.lend(), entries, firstValue, present), present) <= PAGE_BYTES;
    for (const stretch of this.stretches(space, entries, fits)) add(this.plainPage(space.lend(), entries, stretch));
  }

  /** Encodes a range of a leaf column's entries as one Parquet page in the PLAIN encoding. */
  plainPage(space: Workspace, entries: Entries, stretch: Stretch): PageSummary {
    const { count, firstValue, present } = stretch;
    const cells = cellsOf(space, entries, firstValue, present);
    const start = space.allocate(levelBytes(count) + this.plainBytes(space, cells, present));
    const values = this.writeLevels(space, entries, stretch, start);
    const end = this.writeValues(space, { cells, count: present, form: entries.values.form }, values);
    const bounds = present > 0 ? pageBounds(space, this.leaf, cells, values, present) : undefined;
    const { bytes, size } = pageOf(space, start, end, count, 'PLAIN');
    return { bytes, size, entries: count, nulls: count - present, bounds };
  }

  /** Returns the most bytes that these cells can take in Parquet's PLAIN encoding. */
  plainBytes({ instance }: Workspace, cells: number, count: number): number {
    const { width } = this.leaf;
    return width > 0 ? width * count : 4 * count + instance.wasm.totalLength(cells, count);
  }

  /** Writes values in Parquet's PLAIN encoding at the address `to`, and returns the address at which they end. */
  writeValues({ instance }: Workspace, { cells, count, form }: Values, to: number): number {
    const { width, scale, suffix } = this.leaf;
    const kind = form === 'stored' ? BYTES : this.leaf.kind;
    const { low, high } = this;
    instance.rare = this.parseRare;
    return instance.wasm.parseValues(kind, width, scale, suffix === 'Z', low, high, cells, count, to);
  }

  private readonly parseRare = (bytes: Buffer): Uint8Array => {
    const text = bytes.toString('latin1');
    this.parse ??= rareParser(this.leaf);
    const value = this.parse(text);
    if (!value) throw new Misfit(text);
    return value;
  };

  private writeLevels({ instance }: Workspace, entries: Entries, { from, count }: Stretch, start: number): number {
    const { wasm } = instance;
    const { repeat, level } = this.leaf;
    const to = repeat > 0 ? wasm.writeLevels(entries.repeats + from, count, bitsFor(repeat), start) : start;
    if (entries.levels) return wasm.writeLevels(entries.levels + from, count, bitsFor(level), to);
    return wasm.writeSameLevels(entries.present > 0 ? level : 0, count, to);
  }

  /**
   * Divides a leaf column's entries into pages that each begin at a row's start. A page that fails `fits` is halved.
   */
  private *stretches({ instance }: Workspace, entries: Entries, fits: (page: Stretch) => boolean): Generator<Stretch> {
    const { repeats, levels } = entries;
    let [from, firstValue, most] = [0, 0, PAGE_ENTRIES];
    while (from < entries.count) {
      let end = Math.min(from + most, entries.count);
      while (repeats && end < entries.count && instance.bytes[repeats + end] > 0) end++;
      const count = end - from;
      const present = levels
        ? instance.wasm.countLevels(levels + from, count, this.leaf.level)
        : entries.present && count;
      const stretch = { from, count, firstValue, present };
      if (most > 1 && !fits(stretch)) {
        most >>= 1;
        continue;
      }
      yield stretch;
      [from, firstValue, most] = [end, firstValue + present, Math.min(2 * most, PAGE_ENTRIES)];
    }
  }
}

/** Returns the most bytes that the repetition and definition levels of `count` entries can take in a page. */
const levelBytes = (count: number): number => 3 * count + SLACK;
