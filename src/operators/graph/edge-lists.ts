import { hashBytes, sameBytes } from '../../base/bytes.js';
import { EDGE_SEED, TABLE_SEED } from '../../base/seeds.js';
import { BATCH, PICKED, WRITTEN } from '../../kernel/area.js';
import {
  BY_CHILD,
  ENTRY_KEY,
  HAS_ROOT_ROW,
  LINK_BYTES,
  LINK_CHILD,
  LINK_ENTRY,
  LINK_PARENT,
  NAME_BYTES,
  NAME_KEY,
  NAME_LINKS,
  NAME_ROWS,
  NAME_TAILS,
  NEXT_LINK,
  NO_LINK,
  SIDE,
} from '../../kernel/edges.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import { KernelSamples } from '../kernel-samples.js';
import { heapFor } from '../table-scanner.js';
import { Entry } from './entry.js';
import { firstText, textEnd, textStart } from './texts.js';

/** Of the largest partition. Each side's entry counts as a row. */
export interface PartitionSize {
  mostBytes: number;
  mostRows: number;
}

/** Leaves at least half of the slots free. */
const slotMask = (rows: number): number => -1 >>> Math.clz32(2 * rows + 1);

/** One partition's names, each with a list of its distinct edges on each side. Each thread has its own. */
export class EdgeLists {
  /** The entries are read to the start of these. */
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly kernel?: Kernel;
  readonly names: number;
  namesEnd = 0;
  /** Where the room that its owner asked for starts. */
  readonly spare: number;
  private readonly links: number;
  /** Two tables with open addressing: of names, and then of links. */
  private readonly slots: Int32Array;
  private mask = 0;
  private linksEnd = 0;

  static bytesFor({ mostBytes, mostRows }: PartitionSize): number {
    return 8 * Math.ceil(mostBytes / 8) + mostRows * (NAME_BYTES + LINK_BYTES) + 8 * (slotMask(mostRows) + 1);
  }

  constructor(
    size: PartitionSize & { kernel: boolean },
    spareBytes: number,
    private readonly hashMask: number,
    private readonly tally: Tally,
  ) {
    this.names = 8 * Math.ceil(size.mostBytes / 8);
    this.links = this.names + size.mostRows * NAME_BYTES;
    this.spare = EdgeLists.bytesFor(size);
    const heap = heapFor(this.spare + spareBytes, Number(size.kernel), tally);
    this.kernel = Kernel.of(heap, 0);
    this.bytes = Buffer.from(heap.buffer);
    this.view = new DataView(heap.buffer);
    this.slots = new Int32Array(heap.buffer, this.links + size.mostRows * LINK_BYTES, 2 * slotMask(size.mostRows) + 2);
  }

  /** Makes the lists of the entries that have been read, and tallies their names. */
  link(length: number, rows: number): void {
    const { kernel, names, links, slots } = this;
    this.mask = slotMask(rows);
    if (kernel) {
      this.namesEnd = kernel.wasm.linkEdges(0, length, names, links, slots.byteOffset, this.mask, this.hashMask);
      this.tally.counts.graph.edges += kernel.results[WRITTEN / 4];
      this.tallyNamesIn(kernel);
    } else {
      slots.fill(0, 0, 2 * (this.mask + 1));
      this.namesEnd = names;
      this.linksEnd = links;
      const entry = new Entry(this.view);
      for (let at = 0; at < length; at = entry.end) this.linkEntry(entry.read(at));
      this.tallyNames();
    }
  }

  firstLink(name: number, side: number): number {
    return this.view.getInt32(name + NAME_LINKS + 4 * side, true);
  }

  nextLink(link: number): number {
    return this.view.getInt32(link + NEXT_LINK, true);
  }

  private linkEntry({ start: entry, side, childKey: key, parentKey, keyEnd, child, parent, isRoot }: Entry): void {
    const { view } = this;
    const name = side === BY_CHILD ? this.nameOf(key, parentKey) : this.nameOf(parentKey, keyEnd);
    if (isRoot) {
      view.setInt32(name + HAS_ROOT_ROW, 1, true);
    } else {
      const rows = name + NAME_ROWS + 4 * side;
      view.setInt32(rows, view.getInt32(rows, true) + 1, true);
      const link = this.linkOf(name, side, entry, keyEnd);
      const isNew = view.getInt32(link + LINK_ENTRY, true) === entry;
      this.spell(link + LINK_CHILD, child, isNew);
      this.spell(link + LINK_PARENT, parent, isNew);
    }
  }

  private spell(place: number, text: number, isNew: boolean): void {
    const { view } = this;
    view.setInt32(place, isNew ? text : firstText(view, view.getInt32(place, true), text), true);
  }

  private nameOf(key: number, end: number): number {
    const { view, slots, mask } = this;
    let slot = hashBytes(view, key, end, TABLE_SEED) & this.hashMask & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (sameBytes(view, view.getInt32(slots[slot] + NAME_KEY, true), view, key, end - key)) return slots[slot];
    }
    const name = this.namesEnd;
    this.namesEnd += NAME_BYTES;
    for (let at = name; at < this.namesEnd; at += 4) view.setInt32(at, 0);
    view.setInt32(name + NAME_KEY, key, true);
    view.setInt32(name + NAME_TAILS, name + NAME_LINKS, true);
    view.setInt32(name + NAME_TAILS + 4, name + NAME_LINKS + 4, true);
    slots[slot] = name;
    return name;
  }

  private linkOf(name: number, side: number, entry: number, keyEnd: number): number {
    const { view, slots, mask } = this;
    const key = entry + ENTRY_KEY;
    let slot = (hashBytes(view, key, keyEnd, EDGE_SEED) + side) & this.hashMask & mask;
    for (; slots[mask + 1 + slot] !== 0; slot = (slot + 1) & mask) {
      const twin = slots[mask + 1 + slot];
      const other = view.getInt32(twin + LINK_ENTRY, true);
      if ((view.getUint8(other) & SIDE) === side && sameBytes(view, other + ENTRY_KEY, view, key, keyEnd - key))
        return twin;
    }
    const link = this.linksEnd;
    this.linksEnd += LINK_BYTES;
    view.setInt32(link + NEXT_LINK, NO_LINK, true);
    view.setInt32(link + LINK_ENTRY, entry, true);
    view.setInt32(view.getInt32(name + NAME_TAILS + 4 * side, true), link, true);
    view.setInt32(name + NAME_TAILS + 4 * side, link + NEXT_LINK, true);
    slots[mask + 1 + slot] = link;
    if (side === BY_CHILD) this.tally.counts.graph.edges++;
    return link;
  }

  private tallyNamesIn(kernel: Kernel): void {
    const { tally, names, namesEnd } = this;
    const { sides, graph } = tally.counts;
    const samples = new KernelSamples(kernel, [
      tally.unmatchedSample(0),
      tally.unmatchedSample(1),
      tally.matchedSample(),
    ]);
    const counts = kernel.words(PICKED);
    graph.names += (namesEnd - names) / NAME_BYTES;
    for (let from = names; from < namesEnd; from += BATCH * NAME_BYTES) {
      samples.makeRoom();
      kernel.wasm.tallyNames(from, Math.min(from + BATCH * NAME_BYTES, namesEnd));
      for (let side = 0; side < 2; side++) {
        sides[side].matched += counts[side];
        sides[side].unmatched += counts[2 + side];
      }
      graph.roots += counts[4];
      graph.parentsWithNoRow += counts[5];
    }
    samples.close();
  }

  private tallyNames(): void {
    const { view, tally, namesEnd } = this;
    const rows = [0, 0];
    for (let name = this.names; name < namesEnd; name += NAME_BYTES) {
      const key = view.getInt32(name + NAME_KEY, true);
      rows[0] = view.getInt32(name + NAME_ROWS, true);
      rows[1] = view.getInt32(name + NAME_ROWS + 4, true);
      tally.name(view, textStart(view, key), textEnd(view, key), rows, view.getUint8(name + HAS_ROOT_ROW) !== 0);
    }
  }
}
