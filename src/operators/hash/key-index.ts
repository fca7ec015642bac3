import { copyBytes, firstMark, hashBytes, marksOf, sameBytes } from '../../base/bytes.js';
import { BATCH, FIELDS, ID, INDEX_SEED, KEY_LENGTH, LINE_WORDS, NOT_FOUND } from './arena.js';
import { touch } from './prefetch.js';

/** Thrown when what is being held outgrows its memory. The runner then changes strategy. */
export class OutOfRoom extends Error {}

/** Byte offsets into the arena are 32-bit integers. */
export const LARGEST_ARENA = 2 ** 31 - 2 ** 20;

/** The words before it stay zero, as the fields of NOT_FOUND. */
const FIRST_PLACE = FIELDS + 2;
const MOST_LOAD = 0.7;

/** All that another thread or task needs to read an index. */
export interface IndexImage {
  words: Int32Array;
  /**
   * Open addressing, in groups of four slots. First come the tags, a word for each group, with a byte of each key's
   * hash or 0 for a free slot. The slots follow, with the entries.
   */
  tagsAt: number;
  groups: number;
  top: number;
  size: number;
  fieldCount: number;
  hashMask: number;
}

const groupsFor = (keys: number): number => 2 ** Math.ceil(Math.log2(Math.max(keys, 8) / MOST_LOAD / 4));
const tableWords = (groups: number): number => 5 * groups;
const tagOf = (hash: number): number => hash >>> 24 || 1;
/** Slots fill from a group's first, so a search ends at a group whose last is free. */
const hasRoom = (tags: number): boolean => tags >>> 24 === 0;

export interface Room {
  bytes: number;
  /** Memory that the owner will need later, for each key. */
  bytesPerKey: number;
  /** Memory of at least `arenaBytes`, if the arena is to lie there. */
  memory?: SharedArrayBuffer;
}

/** With some to spare, for the smallest table and for reads that overshoot. */
export const arenaBytes = ({ bytes }: Room): number => 4 * Math.ceil(Math.min(bytes, LARGEST_ARENA) / 4) + 256;

/**
 * Byte strings in one shared arena, each with an id and a few integers. An entry is a place in `words`; records that
 * the owner allocates next lie beside it, so that finding a key also fetches its first row.
 */
export class KeyIndex {
  readonly words: Int32Array;
  readonly view: DataView;
  size: number;
  /** For each key of the prepared batch, the first entry with its tag. */
  private readonly entries = new Int32Array(BATCH);
  private readonly hashes = new Int32Array(BATCH);
  private readonly places = new Int32Array(BATCH);
  /** The same words, one cache line on. */
  private readonly nextLines: Int32Array;
  private readonly fieldCount: number;
  private readonly hashMask: number;
  private tags!: Int32Array;
  private slots!: Int32Array;
  private top: number;

  constructor(
    image: IndexImage,
    private readonly room: Room = { bytes: 0, bytesPerKey: 0 },
  ) {
    this.words = image.words;
    this.view = new DataView(image.words.buffer, image.words.byteOffset, image.words.byteLength);
    this.nextLines = image.words.subarray(LINE_WORDS);
    this.useTable(image.tagsAt, image.groups);
    this.top = image.top;
    this.size = image.size;
    this.fieldCount = image.fieldCount;
    this.hashMask = image.hashMask;
  }

  /** The system gives pages to the arena only as they are written, so its size is a bound and not a cost. */
  static create(room: Room, fieldCount: number, expectedKeys: number, hashMask: number): KeyIndex {
    const bytes = arenaBytes(room);
    const words = new Int32Array(room.memory ?? new SharedArrayBuffer(bytes), 0, bytes / 4);
    const index = new KeyIndex({ words, tagsAt: 0, groups: 0, top: 0, size: 0, fieldCount, hashMask }, room);
    index.clear(expectedKeys);
    return index;
  }

  get image(): IndexImage {
    const { words, tags, top, size, fieldCount, hashMask } = this;
    const tagsAt = (tags.byteOffset - words.byteOffset) / 4;
    return { words, tagsAt, groups: tags.length, top, size, fieldCount, hashMask };
  }

  get bytesUsed(): number {
    return 4 * this.top + this.size * this.room.bytesPerKey;
  }

  clear(expectedKeys: number): void {
    this.top = FIRST_PLACE;
    this.size = 0;
    this.newTable(groupsFor(Math.min(expectedKeys, this.room.bytes / 128)));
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
    const place = this.take(wordCount + ((end - start + 3) >> 2));
    copyBytes(from, start, end - start, this.view, 4 * (place + wordCount));
    return place;
  }

  /** Throws unless the index, and `otherBytes` beside it, are within the room that was given. */
  checkRoom(otherBytes = 0): void {
    if (this.bytesUsed + otherBytes > this.room.bytes) throw new OutOfRoom();
  }

  /** Hashes up to BATCH keys, and pulls what they lead to into the cache. */
  prepare(view: DataView, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    const { places, entries } = this;
    const count = to - from;
    this.hashKeys(view, starts, ends, from, count);
    touch(this.tags, places, count);
    this.matchTags(count);
    touch(this.slots, places, count);
    this.readSlots(count);
    touch(this.words, entries, count);
    touch(this.nextLines, entries, count);
  }

  /** The entry of the key at place `i` of the prepared batch, or NOT_FOUND. */
  find(i: number, view: DataView, start: number, end: number): number {
    const likely = this.entries[i];
    if (likely === NOT_FOUND || this.holds(likely, view, start, end)) return likely;
    return this.search(this.hashes[i], view, start, end);
  }

  /** The same, but a key that is new gets an entry, with its fields zero. */
  findOrAdd(i: number, view: DataView, start: number, end: number): number {
    const likely = this.entries[i];
    if (likely !== NOT_FOUND && this.holds(likely, view, start, end)) return likely;
    return this.addHashed(this.hashes[i], view, start, end);
  }

  /** For a key that is in no batch. */
  add(view: DataView, start: number, end: number): number {
    return this.addHashed(hashBytes(view, start, end, INDEX_SEED) & this.hashMask, view, start, end);
  }

  private take(wordCount: number): number {
    const place = this.top;
    this.top += wordCount;
    if (this.top >= this.nextLines.length) throw new OutOfRoom();
    return place;
  }

  private newTable(groups: number): void {
    this.useTable(this.take(tableWords(groups)), groups);
    this.tags.fill(0);
    this.slots.fill(NOT_FOUND);
  }

  private useTable(tagsAt: number, groups: number): void {
    this.tags = this.words.subarray(tagsAt, tagsAt + groups);
    this.slots = this.words.subarray(tagsAt + groups, tagsAt + tableWords(groups));
  }

  /** Leaves each key's group in `places`. */
  private hashKeys(view: DataView, starts: Int32Array, ends: Int32Array, from: number, count: number): void {
    const { hashes, places, hashMask } = this;
    const mask = this.tags.length - 1;
    for (let i = 0; i < count; i++) {
      const start = starts[from + i];
      const hash = start < 0 ? 0 : hashBytes(view, start, ends[from + i], INDEX_SEED) & hashMask;
      hashes[i] = hash;
      places[i] = hash & mask;
    }
    places.fill(0, count, count + 3);
  }

  /** Turns each group into the first slot with the key's tag, or else a free one beside the one that it would get. */
  private matchTags(count: number): void {
    const { hashes, places, tags } = this;
    const mask = tags.length - 1;
    for (let i = 0; i < count; i++) {
      let group = places[i];
      let marks = marksOf(tags[group], tagOf(hashes[i]));
      while (marks === 0 && !hasRoom(tags[group])) {
        group = (group + 1) & mask;
        marks = marksOf(tags[group], tagOf(hashes[i]));
      }
      places[i] = 4 * group + (marks === 0 ? 3 : firstMark(marks));
    }
  }

  private readSlots(count: number): void {
    const { entries, places, slots } = this;
    for (let i = 0; i < count; i++) entries[i] = slots[places[i]];
  }

  private addHashed(hash: number, view: DataView, start: number, end: number): number {
    const { words, fieldCount } = this;
    const known = this.search(hash, view, start, end);
    if (known !== NOT_FOUND) return known;
    const entry = this.allocate(FIELDS + fieldCount, view, start, end);
    words[entry + ID] = this.size++;
    words[entry + KEY_LENGTH] = end - start;
    for (let field = 0; field < fieldCount; field++) words[entry + FIELDS + field] = 0;
    this.insert(hash, entry);
    if (this.size > MOST_LOAD * this.slots.length) this.grow();
    return entry;
  }

  private holds(entry: number, view: DataView, start: number, end: number): boolean {
    return (
      this.words[entry + KEY_LENGTH] === end - start &&
      sameBytes(view, start, this.view, this.keyStart(entry), end - start)
    );
  }

  /** Equal tags prove nothing, so the search goes on past them. */
  private search(hash: number, view: DataView, start: number, end: number): number {
    const { tags, slots } = this;
    const mask = tags.length - 1;
    for (let group = hash & mask; ; group = (group + 1) & mask) {
      for (let marks = marksOf(tags[group], tagOf(hash)); marks !== 0; marks &= marks - 1) {
        const entry = slots[4 * group + firstMark(marks)];
        if (this.holds(entry, view, start, end)) return entry;
      }
      if (hasRoom(tags[group])) return NOT_FOUND;
    }
  }

  private insert(hash: number, entry: number): void {
    const { tags } = this;
    let group = hash & (tags.length - 1);
    while (!hasRoom(tags[group])) group = (group + 1) & (tags.length - 1);
    const place = firstMark(marksOf(tags[group], 0));
    tags[group] |= tagOf(hash) << (8 * place);
    this.slots[4 * group + place] = entry;
  }

  private grow(): void {
    const { tags, slots, view, hashMask } = this;
    this.checkRoom(4 * tableWords(2 * tags.length));
    this.newTable(2 * tags.length);
    for (const entry of slots) {
      if (entry === NOT_FOUND) continue;
      this.insert(hashBytes(view, this.keyStart(entry), this.keyEnd(entry), INDEX_SEED) & hashMask, entry);
    }
  }
}
