// A Swiss table that numbers a self-join's names.

import { copyBytes, firstMark, hashBytes, marksOf, sameBytes } from '../../base/bytes.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { LARGEST_ARENA } from '../../kernel/heap.js';
import { OutOfRoom } from '../out-of-room.js';
import { PREFETCH_BATCH, prefetch } from './prefetch.js';

// The places of an entry's words, before the name's bytes.
const ID = 0;
const KEY_LENGTH = 1;
/** The first word that is the owner's to use. */
export const OWN_WORDS = 2;

export const NOT_FOUND = 0;

/** A cache line. The words go on for this much after the last entry, so reads may pass its end. */
const LINE_WORDS = 16;

/** A first table takes at most about a tenth of the budget, however many keys are expected. */
const BUDGET_PER_EXPECTED_KEY = 128;

/** The words before it stay zero, as the fields of NOT_FOUND. */
const FIRST_PLACE = OWN_WORDS + 2;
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
  ownWords: number;
  hashMask: number;
}

const groupsFor = (keys: number): number => 2 ** Math.ceil(Math.log2(Math.max(keys, 8) / MOST_LOAD / 4));
const tableWords = (groups: number): number => 5 * groups;
const tagOf = (hash: number): number => hash >>> 24 || 1;
/** Slots fill from a group's first, so a search ends at a group whose last is free. */
const hasRoom = (tags: number): boolean => tags >>> 24 === 0;

export interface MemoryBudget {
  bytes: number;
  /** Memory that the owner will need later, for each key. */
  bytesPerKey: number;
}

/** With some to spare, for the smallest table and for reads that overshoot. */
const arenaBytes = ({ bytes }: MemoryBudget): number => 4 * Math.ceil(Math.min(bytes, LARGEST_ARENA) / 4) + 256;

/**
 * Byte strings in shared memory, each with an id and a few words for the owner. An entry is a place in `words`.
 */
export class NameIndex {
  readonly words: Int32Array;
  readonly view: DataView;
  size: number;
  /** For each key of the prepared batch, the first entry with its tag. */
  private readonly entries = new Int32Array(PREFETCH_BATCH);
  private readonly hashes = new Int32Array(PREFETCH_BATCH);
  private readonly places = new Int32Array(PREFETCH_BATCH);
  /** The same words, one cache line on. */
  private readonly nextLines: Int32Array;
  private readonly ownWords: number;
  private readonly hashMask: number;
  private tags!: Int32Array;
  private slots!: Int32Array;
  private top: number;

  constructor(
    image: IndexImage,
    private readonly budget: MemoryBudget = { bytes: 0, bytesPerKey: 0 },
  ) {
    this.words = image.words;
    this.view = new DataView(image.words.buffer, image.words.byteOffset, image.words.byteLength);
    this.nextLines = image.words.subarray(LINE_WORDS);
    this.useTable(image.tagsAt, image.groups);
    this.top = image.top;
    this.size = image.size;
    this.ownWords = image.ownWords;
    this.hashMask = image.hashMask;
  }

  /** The system gives pages to the arena only as they are written, so its size is a bound and not a cost. */
  static create(budget: MemoryBudget, ownWords: number, expectedKeys: number, hashMask: number): NameIndex {
    const bytes = arenaBytes(budget);
    const words = new Int32Array(new SharedArrayBuffer(bytes), 0, bytes / 4);
    const index = new NameIndex({ words, tagsAt: 0, groups: 0, top: 0, size: 0, ownWords, hashMask }, budget);
    index.clear(expectedKeys);
    return index;
  }

  get image(): IndexImage {
    const { words, tags, top, size, ownWords, hashMask } = this;
    const tagsAt = (tags.byteOffset - words.byteOffset) / 4;
    return { words, tagsAt, groups: tags.length, top, size, ownWords, hashMask };
  }

  get bytesUsed(): number {
    return 4 * this.top + this.size * this.budget.bytesPerKey;
  }

  clear(expectedKeys: number): void {
    this.top = FIRST_PLACE;
    this.size = 0;
    this.newTable(groupsFor(Math.min(expectedKeys, this.budget.bytes / BUDGET_PER_EXPECTED_KEY)));
  }

  id(entry: number): number {
    return this.words[entry + ID];
  }

  keyStart(entry: number): number {
    return 4 * (entry + OWN_WORDS + this.ownWords);
  }

  keyEnd(entry: number): number {
    return this.keyStart(entry) + this.words[entry + KEY_LENGTH];
  }

  /** MemoryBudget for `wordCount` integers and then a copy of some bytes. */
  private allocate(wordCount: number, from: DataView, start: number, end: number): number {
    const place = this.take(wordCount + ((end - start + 3) >> 2));
    copyBytes(from, start, end - start, this.view, 4 * (place + wordCount));
    return place;
  }

  /** Throws unless the index, and `otherBytes` beside it, are within the budget that was given. */
  checkRoom(otherBytes = 0): void {
    if (this.bytesUsed + otherBytes > this.budget.bytes) throw new OutOfRoom();
  }

  /** Hashes up to PREFETCH_BATCH keys, and pulls what they lead to into the cache. */
  prepare(view: DataView, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    const { places, entries } = this;
    const count = to - from;
    this.hashKeys(view, starts, ends, from, count);
    prefetch(this.tags, places, count);
    this.matchTags(count);
    prefetch(this.slots, places, count);
    this.readSlots(count);
    prefetch(this.words, entries, count);
    prefetch(this.nextLines, entries, count);
  }

  /** The entry of the key at place `i` of the prepared batch. A key that is new gets one, with the owner's words zero. */
  findOrAdd(i: number, view: DataView, start: number, end: number): number {
    const likely = this.entries[i];
    if (likely !== NOT_FOUND && this.holds(likely, view, start, end)) return likely;
    return this.addHashed(this.hashes[i], view, start, end);
  }

  /** For a key that is in no batch. */
  add(view: DataView, start: number, end: number): number {
    return this.addHashed(hashBytes(view, start, end, TABLE_SEED) & this.hashMask, view, start, end);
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
      const hash = start < 0 ? 0 : hashBytes(view, start, ends[from + i], TABLE_SEED) & hashMask;
      hashes[i] = hash;
      places[i] = hash & mask;
    }
    places.fill(0, count, count + 3);
  }

  /** Replaces each group in `places` by the key's likely slot: the first with its tag, or else a free one. */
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
    const { words, ownWords } = this;
    const known = this.search(hash, view, start, end);
    if (known !== NOT_FOUND) return known;
    const entry = this.allocate(OWN_WORDS + ownWords, view, start, end);
    words[entry + ID] = this.size++;
    words[entry + KEY_LENGTH] = end - start;
    for (let field = 0; field < ownWords; field++) words[entry + OWN_WORDS + field] = 0;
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
      this.insert(hashBytes(view, this.keyStart(entry), this.keyEnd(entry), TABLE_SEED) & hashMask, entry);
    }
  }
}
