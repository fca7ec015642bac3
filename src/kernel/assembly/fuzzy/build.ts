// Builds the inverted index of a fuzzy join, in three passes. The first numbers the terms and counts the texts that
// have each. The second writes each term's postings, the list of those texts. The third sorts the postings by how much
// of each text's weight lies in that term and lighter ones, which lets a search stop early. search.ts explains the
// search.
import { COUNTS, LEVELS, ROW_BITS, SLOT_TERM, SLOT_TEXT, SUMMARY_BYTES, SUMMARY_WEIGHT, TERM_CODES } from '../../fuzzy';
import { area } from '../bytes';
import {
  addToItem,
  bitOf,
  itemOf,
  postingStarts,
  postings,
  setItem,
  slotOf,
  summaries,
  termStarts,
  terms,
  weightOf,
  weights,
} from './lists';
import { listCodes, sharesOf } from './terms';

/** A list with fewer postings than this is sorted faster by insertion sort than by counting sort. */
const FEW_POSTINGS = 24;

let knownTerms = 0;

export function addTerms(text: i32, words: i32, length: i32, frequencies: i32): i32 {
  const end = listCodes(words, length);
  let next = itemOf(termStarts, text);
  for (let at = area + TERM_CODES; at < end; at += 8) {
    const code = load<u64>(at);
    const slot = slotOf(code);
    const lastText = load<i32>(slot, SLOT_TEXT);
    if (lastText === text + 1) continue;
    if (lastText === 0) {
      store<u64>(slot, code);
      store<i32>(slot, knownTerms, SLOT_TERM);
      store<u16>(weights + (knownTerms++ << 1), sharesOf(code));
    }
    store<i32>(slot, text + 1, SLOT_TEXT);
    const term = load<i32>(slot, SLOT_TERM);
    setItem(terms, next++, term);
    addToItem(postingStarts, term, 1);
    if (frequencies !== 0) addToItem(frequencies, term, 1);
  }
  setItem(termStarts, text + 1, next);
  return knownTerms;
}

export function writePostings(textCount: i32, termCount: i32, rests: i32): void {
  // Running sums turn each term's count into the end of its list. Filling each list backwards then leaves its start
  // there.
  for (let term = 1; term <= termCount; term++) addToItem(postingStarts, term, itemOf(postingStarts, term - 1));
  for (let text = textCount - 1; text >= 0; text--) {
    const summary = summaries + text * SUMMARY_BYTES;
    let total = 0;
    for (let at = itemOf(termStarts, text), end = itemOf(termStarts, text + 1); at < end; at++) {
      const term = itemOf(terms, at);
      const bit = bitOf(term);
      setItem(summary, bit >> 5, itemOf(summary, bit >> 5) | (1 << bit));
      setItem(postings, addToItem(postingStarts, term, -1), text);
      total += weightOf(term);
    }
    store<i32>(summary, total, SUMMARY_WEIGHT);
    setItem(rests, 2 * text, total);
    setItem(rests, 2 * text + 1, total);
  }
}

export function rankPostings(order: i32, termCount: i32, rests: i32, groupEnds: i32, spare: i32): void {
  for (let place = 0; place < termCount; place++) {
    const term = itemOf(order, place);
    const weight = weightOf(term);
    const end = itemOf(postingStarts, term + 1);
    for (let at = itemOf(postingStarts, term); at < end; ) {
      const first = at;
      const groupEnd = itemOf(groupEnds, itemOf(postings, at));
      for (; at < end && itemOf(postings, at) < groupEnd; at++) {
        const text = itemOf(postings, at);
        const total = f64(itemOf(rests, 2 * text + 1));
        const passed = total - f64(addToItem(rests, 2 * text, -weight) + weight);
        setItem(postings, at, (min(i32((LEVELS * passed) / total), LEVELS - 1) << ROW_BITS) | text);
      }
      if (at - first < FEW_POSTINGS) sortByInsertion(first, at);
      else sortByCounting(first, at, spare);
    }
  }
}

function sortByInsertion(from: i32, to: i32): void {
  for (let next = from + 1; next < to; next++) {
    const posting = itemOf(postings, next);
    let at = next;
    for (; at > from && u32(itemOf(postings, at - 1)) > u32(posting); at--)
      setItem(postings, at, itemOf(postings, at - 1));
    setItem(postings, at, posting);
  }
}

function sortByCounting(from: i32, to: i32, spare: i32): void {
  const ends = area + COUNTS;
  for (let level = 0; level < LEVELS; level++) setItem(ends, level, 0);
  for (let at = from; at < to; at++) {
    setItem(spare, at - from, itemOf(postings, at));
    addToItem(ends, itemOf(postings, at) >>> ROW_BITS, 1);
  }
  for (let level = 1; level < LEVELS; level++) addToItem(ends, level, itemOf(ends, level - 1));
  for (let at = to - from - 1; at >= 0; at--) {
    const posting = itemOf(spare, at);
    setItem(postings, from + addToItem(ends, posting >>> ROW_BITS, -1), posting);
  }
}
