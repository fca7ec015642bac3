// A hash table of names with a union-find over them, for the rounds of --components. It holds only bytes and numbers,
// and is emptied and filled again, so that millions of names leave no garbage.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, grown, hashBytes, sameBytes } from '../../base/bytes.js';
import { Span } from './span.js';

// The indexes of the 32-bit fields in a name's record. Beside its text, each name has a label, which is a second text,
// and a value, which is a number. The caller decides what both mean.
const START = 0;
const LENGTH = 1;
const RANK = 2;
/** The name's parent in the union-find, or NONE for a root. */
const UP = 3;
const LABEL = 4;
const LABEL_LENGTH = 5;
const LABEL_ROOM = 6;
const VALUE = 7;
const WORDS = 8;

export const NONE = -1;

/**
 * The most bytes of memory that a name takes beyond its text and its label. It takes that many just after the hash
 * table's lists have doubled in size.
 */
export const NAME_OVERHEAD = 80;

export const bytesOfName = ({ length }: Span): number => 2 * length + NAME_OVERHEAD;

/**
 * The first seed of the hash that gives names their pseudo-random order. It is above all the seeds that are used to
 * split partitions, so that the two hashes are independent.
 */
const FIRST_RANK_SEED = 1000;

export class NameSets {
  /** The number of names. Their ids count from 0. */
  size = 0;
  private readonly texts = new ByteBuffer();
  private words: Int32Array = new Int32Array(8 * WORDS);
  /** The hash table's slots, each with an id plus one, or 0 if it is free. At least half of them are free. */
  private slots = new Int32Array(16);
  private readonly name = new Span();
  private readonly label = new Span();

  constructor(private readonly round: number) {}

  get bytes(): number {
    return this.texts.length + this.size * NAME_OVERHEAD;
  }

  clear(): this {
    if (this.size > 0) this.slots.fill(0);
    this.size = this.texts.length = 0;
    return this;
  }

  /**
   * Returns a name's place in a pseudo-random order. The order changes in each round, so that no input is consistently
   * bad.
   */
  rankOf({ view, start, end }: Span): number {
    return hashBytes(view, start, end, FIRST_RANK_SEED + this.round) | 0;
  }

  /** Returns a name's id, or NONE if the name is not in the table. */
  find(name: Span): number {
    return this.slots[this.slotOf(name, this.rankOf(name))] - 1;
  }

  /** Returns a name's id. A new name is added as a set of its own, with a value of 0 and no label. */
  idOf(name: Span): number {
    if (2 * this.size === this.slots.length) this.grow();
    const { texts, words, slots } = this;
    const rank = this.rankOf(name);
    const slot = this.slotOf(name, rank);
    if (slots[slot] > 0) return slots[slot] - 1;
    const at = this.size * WORDS;
    words[at + START] = texts.length;
    words[at + LENGTH] = name.length;
    words[at + RANK] = rank;
    words[at + UP] = words[at + LABEL] = NONE;
    words[at + LABEL_ROOM] = words[at + VALUE] = 0;
    texts.append(name.view, name.start, name.end);
    slots[slot] = ++this.size;
    return this.size - 1;
  }

  /**
   * Returns the name that has an id. The result is valid until the table changes, or until the next call with the same
   * `into`.
   */
  nameOf(id: number, into = this.name): Span {
    const start = this.words[id * WORDS + START];
    return into.set(this.texts.view, start, start + this.words[id * WORDS + LENGTH]);
  }

  hasLabel(id: number): boolean {
    return this.words[id * WORDS + LABEL] !== NONE;
  }

  /** Returns a name's label. The result is valid until the next call, or until the table changes. */
  labelOf(id: number): Span {
    const start = this.words[id * WORDS + LABEL];
    return this.label.set(this.texts.view, start, start + this.words[id * WORDS + LABEL_LENGTH]);
  }

  /**
   * Sets a name's label. The label's space at least doubles when it is outgrown, so repeated changes waste little
   * memory.
   */
  setLabel(id: number, { view, start, length }: Span): void {
    const { texts, words } = this;
    const at = id * WORDS;
    if (!this.hasLabel(id) || length > words[at + LABEL_ROOM]) {
      const room = Math.max(length, 2 * words[at + LABEL_ROOM]);
      texts.reserve(room);
      words[at + LABEL] = texts.length;
      words[at + LABEL_ROOM] = room;
      texts.length += room;
    }
    copyBytes(view, start, length, texts.view, words[at + LABEL]);
    words[at + LABEL_LENGTH] = length;
  }

  /** Sets a name's label, unless the name already has one that comes earlier in byte order. */
  offerLabel(id: number, label: Span): void {
    if (!this.hasLabel(id) || label.compare(this.labelOf(id)) < 0) this.setLabel(id, label);
  }

  valueAt(id: number): number {
    return this.words[id * WORDS + VALUE];
  }

  setValue(id: number, value: number): void {
    this.words[id * WORDS + VALUE] = value;
  }

  /** Unites the sets of two names. The root of the united set is its name with the lowest `rankOf`. */
  unite(one: number, other: number): void {
    const { words } = this;
    const a = this.rootOf(one);
    const b = this.rootOf(other);
    if (a === b) return;
    if (words[a * WORDS + RANK] <= words[b * WORDS + RANK]) words[b * WORDS + UP] = a;
    else words[a * WORDS + UP] = b;
  }

  /**
   * Returns the root of the id's set. It shortens the path as it goes (path halving), so that later searches are
   * faster.
   */
  rootOf(id: number): number {
    const { words } = this;
    let at = id;
    for (; words[at * WORDS + UP] !== NONE; at = words[at * WORDS + UP]) {
      const grandparent = words[words[at * WORDS + UP] * WORDS + UP];
      if (grandparent !== NONE) words[at * WORDS + UP] = grandparent;
    }
    return at;
  }

  /** Returns the slot that has the name, or else the free one where it belongs. */
  private slotOf({ view, start, length }: Span, rank: number): number {
    const { texts, words, slots } = this;
    let slot = rank & (slots.length - 1);
    for (; slots[slot] > 0; slot = (slot + 1) & (slots.length - 1)) {
      const at = (slots[slot] - 1) * WORDS;
      const mayBeSame = words[at + RANK] === rank && words[at + LENGTH] === length;
      if (mayBeSame && sameBytes(view, start, texts.view, words[at + START], length)) break;
    }
    return slot;
  }

  private grow(): void {
    this.words = grown(this.words, 2 * this.words.length);
    this.slots = new Int32Array(2 * this.slots.length);
    for (let id = 0; id < this.size; id++)
      this.slots[this.slotOf(this.nameOf(id), this.words[id * WORDS + RANK])] = id + 1;
  }
}
