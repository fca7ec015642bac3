// Reads one leaf's pages, one at a time, into lists of cells.
import type { CompressionCodec } from 'hyparquet';
import { viewOf } from '../../base/bytes.js';
import type { Area, Workspace } from './allocator.js';
import type { CellList } from './cell-list.js';
import * as codes from './codes.js';
import { checkPageSize, Unreadable } from './faults.js';
import type { ByteSpan } from './functions.js';
import type { Instance } from './instance.js';
import { MOST_DIGITS } from './leaf-types.js';
import { rebase } from './legacy-times.js';
import * as pages from './pages.js';
import { type PlainValues, toPlain } from './plain-values.js';
import { rareSpeller } from './rare-values.js';
import type { Leaf } from './schema.js';

const NOTHING = -1;

/** Returns the length of the longest text that a value of the leaf can have. */
export const textBytesOf = ({ kind, scale, suffix }: Leaf): number =>
  suffix.length + (kind === codes.WIDE_DECIMAL ? MOST_DIGITS + 4 : kind <= codes.DECIMAL ? 22 + scale : 40);

/**
 * A receiver for a leaf's values as they are read: its dictionary, indexes into that, and the values of plain pages.
 */
export type ValueList = Pick<CellList, 'setDictionary' | 'lookUp' | 'take'>;

export class LeafReader {
  /** The addresses of the definition and repetition levels of the entries that were read last, a 32-bit word each. */
  readonly levels: number;
  readonly repeats: number;
  private readonly instance: Instance;
  private readonly levelRuns: number;
  private readonly repeatRuns: number;
  private readonly indexRuns: number;
  private readonly cells: number;
  private readonly suffix: ByteSpan;
  private readonly page: Area;
  private readonly decoded: Area;
  private readonly text: Area;
  /** The number of entries left in the current page. If `plain` is absent, the page's values are dictionary indexes. */
  private left = 0;
  private plain?: PlainValues;

  constructor(
    readonly leaf: Leaf,
    private stored: Uint8Array,
    private readonly codec: CompressionCodec,
    private readonly lists: ValueList[],
    private readonly space: Workspace,
  ) {
    this.instance = space.instance;
    this.levels = space.allocate(4 * space.batchRows);
    this.repeats = space.allocate(leaf.repeat > 0 ? 4 * space.batchRows : 0);
    this.cells = space.allocate(space.batchRows * codes.CELL_BYTES);
    this.levelRuns = space.allocate(3 * codes.RUNS_BYTES);
    this.repeatRuns = this.levelRuns + codes.RUNS_BYTES;
    this.indexRuns = this.repeatRuns + codes.RUNS_BYTES;
    this.suffix = [space.allocate(leaf.suffix.length), leaf.suffix.length];
    this.instance.bytes.write(leaf.suffix, this.suffix[0], 'latin1');
    this.page = space.area();
    this.decoded = space.area();
    this.text = space.area();
    if (leaf.kind === codes.BOOLEAN) {
      const values = space.allocate(2 * codes.CELL_BYTES);
      space.area().holdTexts(['false', 'true'], values);
      for (const list of lists) list.setDictionary(values, 2);
    }
  }

  /**
   * Returns how many of the column's entries can be read in one batch from the current page, or zero after the last.
   */
  available(): number {
    while (this.left === 0 && this.stored.length > 0) this.turnPage();
    return Math.min(this.left, this.space.batchRows);
  }

  /** Reads `count` entries, passes the values of those that are not null to the lists, and returns their number. */
  read(count: number): number {
    const { leaf, cells, plain } = this;
    const { wasm } = this.instance;
    this.left -= count;
    if (leaf.repeat > 0) this.readLevels(this.repeatRuns, this.repeats, count, leaf.repeat);
    const present = leaf.level > 0 ? this.readLevels(this.levelRuns, this.levels, count, leaf.level) : count;
    if (plain) {
      this.findValues(plain, cells, present, this.text);
      for (const list of this.lists) list.take(cells, present);
    } else {
      wasm.readRuns(this.indexRuns, cells, present);
      for (const list of this.lists) list.lookUp(cells, present);
    }
    return present;
  }

  /** Skips some entries without decoding their values. The leaf must not be repeated. */
  skip(entries: number): void {
    const { wasm } = this.instance;
    for (let wanted = entries; wanted > 0; ) {
      if (this.available() === 0) throw new Unreadable('there are fewer values than rows');
      const { leaf, plain } = this;
      const count = Math.min(wanted, this.left);
      let present = leaf.level > 0 ? wasm.skipRuns(this.levelRuns, count, leaf.level) : count;
      if (!plain) wasm.skipRuns(this.indexRuns, present, NOTHING);
      for (; plain && present > 0; present -= this.space.batchRows) {
        plain.at = wasm.findCells(
          plain.at,
          plain.end,
          plain.width,
          this.cells,
          Math.min(present, this.space.batchRows),
        );
      }
      this.left -= count;
      wanted -= count;
    }
  }

  private readLevels(runs: number, list: number, count: number, highest: number): number {
    this.instance.wasm.readRuns(runs, list, count);
    return this.instance.wasm.countEqual(list, count, highest);
  }

  /** Lists the next `count` plain values as cells of text. */
  private findValues(plain: PlainValues, cells: number, count: number, text: Area): void {
    const { instance, leaf } = this;
    plain.at = instance.wasm.findCells(plain.at, plain.end, plain.width, cells, count);
    if (leaf.kind === codes.BYTES) return;
    if (leaf.legacy) {
      const view = viewOf(instance.bytes);
      for (let cell = 0; cell < count; cell++)
        rebase(view, instance.cell(cells, cell)[0], leaf.width, leaf.scale, leaf.legacy);
    }
    instance.rare = rareSpeller(leaf);
    const to = text.fit(count * textBytesOf(leaf));
    instance.wasm.formatValues(leaf.kind, leaf.scale, cells, count, to, ...this.suffix);
  }

  private turnPage(): void {
    const { stored, space } = this;
    const header = pages.readPageHeader(stored);
    const area = header.kind === 'dictionary' ? space.area() : this.page;
    const page = pages.loadPage(header, stored, this.codec, area, space);
    this.stored = stored.subarray(header.headerBytes + header.storedBytes);
    if (header.kind === 'dictionary') this.readDictionary(header, page, area);
    else if (header.entries > 0) this.openData(header, page);
  }

  /** Reads a dictionary page. A block of small row groups has a dictionary for each, which replaces the one before. */
  private readDictionary({ entries, encoding }: pages.PageHeader, [at, end]: pages.Stretch, page: Area): void {
    const { leaf, space } = this;
    const isPlain = encoding === 'PLAIN' || encoding === 'PLAIN_DICTIONARY';
    if (!isPlain || leaf.kind === codes.BOOLEAN) throw pages.unknownEncoding(encoding);
    if (entries * (leaf.width || 4) > end - at) throw new Unreadable('a dictionary page is too short for its entries');
    checkPageSize(entries * codes.CELL_BYTES);
    const values = space.allocate(entries * codes.CELL_BYTES);
    this.findValues({ at, end, width: leaf.width }, values, entries, space.area());
    if (leaf.kind !== codes.BYTES) page.release();
    for (const list of this.lists) list.setDictionary(values, entries);
  }

  private openData(header: pages.PageHeader, page: pages.Stretch): void {
    const { leaf, instance, indexRuns } = this;
    const { wasm } = instance;
    const { encoding, entries } = header;
    const { repeats, levels, values } = pages.partsOfPage(header, page, leaf, instance.bytes);
    const [at, end] = values;
    const openLevels = (runs: number) => wasm.openRuns(runs, ...levels, pages.bitsFor(leaf.level));
    wasm.openRuns(this.repeatRuns, ...repeats, pages.bitsFor(leaf.repeat));
    openLevels(this.levelRuns);
    this.left = entries;
    this.plain = undefined;
    if (leaf.kind === codes.BOOLEAN) {
      if (encoding === 'PLAIN' || at === end) wasm.openBits(indexRuns, at, end);
      else if (encoding === 'RLE') wasm.openRuns(indexRuns, ...pages.measuredPart(values, instance.bytes), 1);
      else throw pages.unknownEncoding(encoding);
    } else if (encoding === 'PLAIN' || at === end) {
      this.plain = { at, end, width: leaf.width };
    } else if (pages.usesDictionary(header)) {
      wasm.openRuns(indexRuns, at + 1, end, instance.bytes[at]);
    } else {
      openLevels(indexRuns);
      const present = wasm.skipRuns(indexRuns, entries, leaf.level);
      this.plain =
        present === 0
          ? { at, end, width: leaf.width }
          : toPlain(encoding, values, present, leaf, this.decoded, this.space);
    }
  }
}
