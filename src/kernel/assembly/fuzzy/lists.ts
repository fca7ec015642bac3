// Holds the addresses of the lists that make up a fuzzy join's index, and reads and writes their items.
// `operators/fuzzy/text-index.ts` says what each list holds.
import { SLOT_BYTES, SUMMARY_BITS } from '../../fuzzy';

let vocabulary = 0;
let slotCount = 0;
export let weights = 0;
export let postingStarts = 0;
export let postings = 0;
export let termStarts = 0;
export let terms = 0;
export let summaries = 0;

export function useTextIndex(
  vocabularyAt: i32,
  slots: i32,
  weightsAt: i32,
  postingStartsAt: i32,
  postingsAt: i32,
  termStartsAt: i32,
  termsAt: i32,
  summariesAt: i32,
): void {
  vocabulary = vocabularyAt;
  slotCount = slots;
  weights = weightsAt;
  postingStarts = postingStartsAt;
  postings = postingsAt;
  termStarts = termStartsAt;
  terms = termsAt;
  summaries = summariesAt;
}

export function itemOf(list: i32, index: i32): i32 {
  return load<i32>(list + (index << 2));
}

export function setItem(list: i32, index: i32, value: i32): void {
  store<i32>(list + (index << 2), value);
}

/** Adds `amount` to the integer at `index` in an array, and returns the new value. */
export function addToItem(list: i32, index: i32, amount: i32): i32 {
  const value = itemOf(list, index) + amount;
  setItem(list, index, value);
  return value;
}

export function weightOf(term: i32): i32 {
  return load<u16>(weights + (term << 1));
}

/** Returns which bit stands for a term in a text's summary, which is a small Bloom filter of the text's terms. */
export function bitOf(term: i32): i32 {
  return (((term * 0x61c88647) >>> 16) * SUMMARY_BITS) >>> 16;
}

/** Returns the address of the vocabulary's slot for a term's code, or of the empty slot where the code belongs. */
export function slotOf(code: u64): i32 {
  const mixed = (code ^ (code >> 31)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
  let index = i32(((mixed >> 32) * u64(slotCount)) >> 32);
  let held = load<u64>(vocabulary + index * SLOT_BYTES);
  while (held !== code && held !== 0) {
    index = index + 1 === slotCount ? 0 : index + 1;
    held = load<u64>(vocabulary + index * SLOT_BYTES);
  }
  return vocabulary + index * SLOT_BYTES;
}
