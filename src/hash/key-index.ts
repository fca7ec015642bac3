import { copyBytes, hashBytes, sameBytes } from '../join/bytes.js';

/** Thrown when what is being held outgrows its memory. The runner then changes strategy. */
export class OutOfRoom extends Error {}

/** Byte offsets into the arena are 32-bit integers. */
export const LARGEST_ARENA = 2 ** 31 - 2 ** 20;

/** Keys are looked up this many at a time. */
export const BATCH = 256;

export const NOT_FOUND = 0;

const ID = 0;
const KEY_LENGTH = 1;
/** The place of an entry's first field that is the owner's to use. */
export const FIELDS = 2;
const MOST_LOAD = 0.7;
const SEED = 1;

/** All that another thread or task needs to read an index. */
export interface IndexImage {
  words: Int32Array;
  /** Open addressing: pairs of a hash and an entry. */
  slots: Int32Array;
  top: number;
  size: number;
  fieldCount: number;
  hashMask: number;
}

export const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));

const slotsFor = (keys: number): number => 2 * 2 ** Math.ceil(Math.log2(Math.max(keys, 8) / MOST_LOAD));

export interface Room {
  bytes: number;
  /** Memory that the owner will need later, for each key. */
  bytesPerKey: number;
}

/**
 * Byte strings in one shared arena, each with an id and a few integers. An entry is a place in `words`; records that
 * the owner allocates next lie beside it, so that finding a key also fetches its first row.
 */
export class KeyIndex {
  readonly words: Int32Array;
  readonly view: DataView;
  size: number;
  /** For each key of the prepared batch, the first entry with its hash. */
  private readonly entries = new Int32Array(BATCH);
  /** The sum of words that were read only to pull them into the cache; kept so that the reads are. */
  touched = 0;
  private readonly hashes = new Int32Array(BATCH);
  private readonly fieldCount: number;
  private readonly hashMask: number;
  private slots: Int32Array;
  private top: number;

  constructor(
    image: IndexImage,
    private readonly room: Room = { bytes: 0, bytesPerKey: 0 },
  ) {
    this.words = image.words;
    this.view = new DataView(image.words.buffer, image.words.byteOffset, image.words.byteLength);
    this.slots = image.slots;
    this.top = image.top;
    this.size = image.size;
    this.fieldCount = image.fieldCount;
    this.hashMask = image.hashMask;
  }

  /** The system gives pages to the arena only as they are written, so its size is a bound and not a cost. */
  static create(room: Room, fieldCount: number, expectedKeys: number, hashMask: number): KeyIndex {
    const words = sharedInts(Math.ceil(Math.min(room.bytes, LARGEST_ARENA) / 4) + FIELDS);
    const slots = sharedInts(slotsFor(Math.min(expectedKeys, room.bytes / 128)));
    return new KeyIndex({ words, slots, top: FIELDS, size: 0, fieldCount, hashMask }, room);
  }

  get image(): IndexImage {
    const { words, slots, top, size, fieldCount, hashMask } = this;
    return { words, slots, top, size, fieldCount, hashMask };
  }

  get bytesUsed(): number {
    return 4 * this.top + this.slots.byteLength + this.size * this.room.bytesPerKey;
  }

  clear(): void {
    this.slots.fill(0);
    this.top = FIELDS;
    this.size = 0;
  }

  id(entry: number): number {
    return this.words[entry + ID];
  }

  keyStart(entry: number): number {
    return 4 * (entry + FIELDS + this.fieldCount);
  }

  keyEnd(entry: number): number {
    return this.keyStart(entry) + this.words[entry + KEY_LENGTH];
  }

  /** Room for `wordCount` integers and then a copy of some bytes. */
  allocate(wordCount: number, from: DataView, start: number, end: number): number {
    const place = this.top;
    this.top += wordCount + ((end - start + 3) >> 2);
    if (this.top > this.words.length) throw new OutOfRoom();
    copyBytes(from, start, end - start, this.view, 4 * (place + wordCount));
    return place;
  }

  /** Throws unless the index, and `otherBytes` beside it, are within the room that was given. */
  checkRoom(otherBytes = 0): void {
    if (this.bytesUsed + otherBytes > this.room.bytes) throw new OutOfRoom();
  }

  /**
   * Hashes up to BATCH keys and reads the memory that they lead to. The reads do not depend on each other, so the
   * processor overlaps their cache misses, which one lookup after another would wait for in turn.
   */
  prepare(view: DataView, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    this.hashKeys(view, starts, ends, from, to - from);
    this.touchSlots(to - from);
    this.matchHashes(to - from);
    this.touchEntries(to - from);
  }

  /** The entry of the key at place `i` of the prepared batch, or NOT_FOUND. */
  find(i: number, view: DataView, start: number, end: number): number {
    const likely = this.entries[i];
    if (likely === NOT_FOUND || this.holds(likely, view, start, end)) return likely;
    return this.slots[this.slotOf(this.hashes[i], view, start, end) + 1];
  }

  /** The same, but a key that is new gets an entry, with its fields zero. */
  findOrAdd(i: number, view: DataView, start: number, end: number): number {
    return this.addHashed(this.hashes[i], view, start, end);
  }

  /** For a key that is in no batch. */
  add(view: DataView, start: number, end: number): number {
    return this.addHashed(hashBytes(view, start, end, SEED) & this.hashMask, view, start, end);
  }

  private hashKeys(view: DataView, starts: Int32Array, ends: Int32Array, from: number, count: number): void {
    const { hashes, hashMask } = this;
    for (let i = 0; i < count; i++) {
      hashes[i] = starts[from + i] < 0 ? 0 : hashBytes(view, starts[from + i], ends[from + i], SEED) & hashMask;
    }
  }

  private touchSlots(count: number): void {
    const { hashes, slots } = this;
    const mask = slots.length - 2;
    let touched = 0;
    for (let i = 0; i < count; i++) touched ^= slots[(hashes[i] << 1) & mask];
    this.touched = touched;
  }

  private matchHashes(count: number): void {
    const { hashes, entries, slots } = this;
    const mask = slots.length - 2;
    for (let i = 0; i < count; i++) {
      let slot = (hashes[i] << 1) & mask;
      while (slots[slot] !== hashes[i] && slots[slot + 1] !== NOT_FOUND) slot = (slot + 2) & mask;
      entries[i] = slots[slot + 1];
    }
  }

  private touchEntries(count: number): void {
    const { entries, words } = this;
    const last = words.length - 1;
    let touched = 0;
    for (let i = 0; i < count; i++) touched ^= words[entries[i]] ^ words[Math.min(entries[i] + 16, last)];
    this.touched = touched;
  }

  private addHashed(hash: number, view: DataView, start: number, end: number): number {
    const { slots, words, fieldCount } = this;
    const slot = this.slotOf(hash, view, start, end);
    if (slots[slot + 1] !== NOT_FOUND) return slots[slot + 1];
    const entry = this.allocate(FIELDS + fieldCount, view, start, end);
    words[entry + ID] = this.size++;
    words[entry + KEY_LENGTH] = end - start;
    for (let field = 0; field < fieldCount; field++) words[entry + FIELDS + field] = 0;
    slots[slot] = hash;
    slots[slot + 1] = entry;
    if (2 * this.size > MOST_LOAD * slots.length) this.grow();
    return entry;
  }

  private holds(entry: number, view: DataView, start: number, end: number): boolean {
    return (
      this.words[entry + KEY_LENGTH] === end - start &&
      sameBytes(view, start, this.view, this.keyStart(entry), end - start)
    );
  }

  /** The key's slot, or the free one where it belongs. Equal hashes prove nothing, so the search goes on past them. */
  private slotOf(hash: number, view: DataView, start: number, end: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const entry = slots[slot + 1];
      if (entry === NOT_FOUND || (slots[slot] === hash && this.holds(entry, view, start, end))) return slot;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.checkRoom(2 * old.byteLength);
    const slots = sharedInts(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === NOT_FOUND) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== NOT_FOUND) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
