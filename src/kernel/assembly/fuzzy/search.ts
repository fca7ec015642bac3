// Finds the right table's texts that are most like a query. The result is exactly that of scoring every text.
//
// A score is the weight of the terms that two texts share, divided by the geometric mean of their total weights. The
// search takes the query's terms from the heaviest to the lightest, and goes through the postings of each. A text is
// judged at the first term that it shares with the query, so it can share no more than either text has left from that
// term on. Three bounds follow from that, and each is compared with the lowest score that can still be kept:
//
// 1. The search ends when the query has too little weight left. This is the prefix filter of AllPairs.
// 2. A term's postings are sorted by the share of its weight that each text has left, so only their start is read.
// 3. A text's summary shows terms that it certainly lacks. Nearly all texts fail here, and are never scored.
import {
  COUNTS,
  LEVELS,
  PERFECT,
  QUERY_TERMS,
  QUERY_WORDS,
  ROW_BITS,
  ROW_MASK,
  SLOT_TERM,
  SUMMARY_BITS,
  SUMMARY_BYTES,
  SUMMARY_WEIGHT,
  TERM_CODES,
  UNKNOWN_WEIGHT,
} from '../../fuzzy';
import { area } from '../bytes';
import { foundCount, hasRoomForZero, least, marks, offer, startSearch } from './best';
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
} from './lists';
import { listCodes, sharesOf } from './terms';

/**
 * A fuzzy search has a mark for each term, which holds the term's weight if the query has it. The mark gets this value
 * once the search has been through all the texts that contain the term.
 */
const PASSED = 0x8000;

/** With up to this many texts to search, scoring them all is quicker than using the index. */
const FEW_TEXTS = 16;

/**
 * In a fuzzy search, the weight of the query's terms at each bit of a text's Bloom filter is rounded down to at most
 * this many units, so that it fits four bits.
 */
const MOST_UNITS = 15;
/**
 * In a fuzzy search, each indexed text has a small Bloom filter of its terms. Four bit planes with the same layout
 * store the rounded weights of the query's terms, one binary digit in each. So four population counts add up the weight
 * of the query's terms that a text lacks.
 */
const PLANES = COUNTS + 4 * SUMMARY_BITS;

/**
 * The end of the list of those terms of a fuzzy query that occur in the index. Each term is packed with its weight into
 * one number, so that sorting the list puts the heaviest first.
 */
let termsEnd = 0;
/**
 * The number of the index term that matches the fuzzy query's whole text, or -1 if the right table has no such text.
 */
let wholeTerm = -1;
/**
 * `total` is the weight of all the query's terms, and `rest` that of the indexed terms that are still to be searched.
 */
let total = 0;
let rest = 0;

export function searchTexts(length: i32, from: i32, to: i32, wanted: i32, leastScore: i32, window: i32): i32 {
  startSearch(wanted, leastScore, window);
  readQuery(length);
  if (wholeTerm >= 0) {
    for (let at = firstPosting(wholeTerm, from), end = firstPosting(wholeTerm, to); at < end; at++)
      offer(itemOf(postings, at) & ROW_MASK, PERFECT);
    mark(wholeTerm, PASSED);
  }
  if (to - from > FEW_TEXTS) searchPostings(from, to);
  else for (let text = from; text < to; text++) judge(text);
  for (let text = from; text < to && hasRoomForZero(text); text++) if (overlapOf(text) === 0) offer(text, 0);

  if (wholeTerm >= 0) mark(wholeTerm, 0);
  for (let at = area + QUERY_TERMS; at < termsEnd; at += 8) mark(load<i32>(at), 0);
  return foundCount;
}

function mark(term: i32, value: i32): void {
  store<u16>(marks + (term << 1), value);
}

function markOf(term: i32): i32 {
  return load<u16>(marks + (term << 1));
}

/** Marks and lists the query's terms, and adds up their weights. */
function readQuery(length: i32): void {
  const codes = area + TERM_CODES;
  const end = listCodes(area + QUERY_WORDS, length);
  const whole = slotOf(load<u64>(codes));
  wholeTerm = load<u64>(whole) === 0 ? -1 : load<i32>(whole, SLOT_TERM);
  termsEnd = area + QUERY_TERMS;
  rest = 0;
  let unknownEnd = codes;
  for (let at = codes + 8; at < end; at += 8) {
    const slot = slotOf(load<u64>(at));
    const term = load<i32>(slot, SLOT_TERM);
    if (load<u64>(slot) === 0) {
      store<u64>(unknownEnd, load<u64>(at));
      unknownEnd += 8;
    } else if (markOf(term) === 0) {
      mark(term, weightOf(term));
      rest += weightOf(term);
      store<u64>(termsEnd, (u64(PASSED - weightOf(term)) << 32) | u64(term));
      termsEnd += 8;
    }
  }
  sortNumbers(codes, unknownEnd);
  total = rest;
  for (let at = codes; at < unknownEnd; at += 8)
    if (at === codes || load<u64>(at) !== load<u64>(at - 8)) total += UNKNOWN_WEIGHT * sharesOf(load<u64>(at));
}

/** Sorts 64-bit numbers by Shell sort, which amounts to a plain insertion sort for the few terms of a name. */
function sortNumbers(start: i32, end: i32): void {
  let gap = 8;
  while (32 * gap < end - start) gap = 3 * gap + 8;
  for (; gap > 0; gap = (gap - 8) / 3) {
    for (let next = start + gap; next < end; next += 8) {
      const number = load<u64>(next);
      let at = next;
      for (; at - gap >= start && load<u64>(at - gap) > number; at -= gap) store<u64>(at, load<u64>(at - gap));
      store<u64>(at, number);
    }
  }
}

/**
 * Binary-searches a term's postings for the first whose text number is at least `text`. Postings are in order only from
 * one join key to the next, so `text` must be the first text of its key.
 */
function firstPosting(term: i32, text: i32): i32 {
  let low = itemOf(postingStarts, term);
  let high = itemOf(postingStarts, term + 1);
  if (text === 0) return low;
  if ((itemOf(postings, high - 1) & ROW_MASK) < text) return high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((itemOf(postings, middle) & ROW_MASK) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

function searchPostings(from: i32, to: i32): void {
  const first = area + QUERY_TERMS;
  if (termsEnd === first) return;
  sortNumbers(first, termsEnd);
  const unit = (weightOf(load<i32>(first)) + MOST_UNITS - 1) / MOST_UNITS;
  for (let word = 0; word < SUMMARY_BITS + SUMMARY_BYTES; word++) setItem(area + COUNTS, word, 0);
  for (let at = first; at < termsEnd; at += 8) addToPlanes(load<i32>(at), 1, unit);
  for (let at = first; at < termsEnd && f64(rest) >= leastWeight(); at += 8) {
    const term = load<i32>(at);
    scanPostings(firstPosting(term, from), firstPosting(term, to), unit);
    mark(term, PASSED);
    rest -= weightOf(term);
    addToPlanes(term, -1, unit);
  }
}

/** Returns the least weight that a text must share with the query to be kept. It allows for the rounding of scores. */
function leastWeight(): f64 {
  const score = f64(max(least - 1, 0)) / PERFECT;
  return score * score * f64(total);
}

function addToPlanes(term: i32, sign: i32, unit: i32): void {
  const bit = bitOf(term);
  const units = min(addToItem(area + COUNTS, bit, sign * weightOf(term)) / unit, MOST_UNITS);
  for (let plane = 0; plane < 4; plane++) {
    const word = 4 * plane + (bit >> 5);
    setItem(area + PLANES, word, (itemOf(area + PLANES, word) & ~(1 << bit)) | (((units >> plane) & 1) << bit));
  }
}

function scanPostings(from: i32, to: i32, unit: i32): void {
  const planes = area + PLANES;
  let needed = leastWeight();
  let lastLevel = i32(LEVELS * (1 - needed / f64(rest)));
  for (let at = from; at < to; at++) {
    const posting = itemOf(postings, at);
    if (posting >>> ROW_BITS > lastLevel) return;
    const address = summaries + (posting & ROW_MASK) * SUMMARY_BYTES;
    const low = ~load<u64>(address);
    const high = ~load<u32>(address, 8);
    const lacked =
      unitsIn(planes, low, high) +
      2 * unitsIn(planes + 16, low, high) +
      4 * unitsIn(planes + 32, low, high) +
      8 * unitsIn(planes + 48, low, high);
    const shared = f64(rest - unit * lacked);
    if (shared * shared < needed * f64(load<i32>(address, SUMMARY_WEIGHT))) continue;
    judge(posting & ROW_MASK);
    needed = leastWeight();
    lastLevel = i32(LEVELS * (1 - needed / f64(rest)));
  }
}

/** Counts the bits that are set both in the 96-bit mask at `plane` and in the 96 bits of `low` and `high`. */
function unitsIn(plane: i32, low: u64, high: u32): i32 {
  return i32(popcnt(load<u64>(plane) & low)) + i32(popcnt(load<u32>(plane, 8) & high));
}

/**
 * Returns the weight that a text shares with the query, or -1 if the text was already considered at an earlier term.
 */
function overlapOf(text: i32): i32 {
  let overlap = 0;
  for (let at = itemOf(termStarts, text), end = itemOf(termStarts, text + 1); at < end; at++) {
    const weight = markOf(itemOf(terms, at));
    if (weight === PASSED) return -1;
    overlap += weight;
  }
  return overlap;
}

function judge(text: i32): void {
  const overlap = overlapOf(text);
  if (overlap <= 0) return;
  const weight = load<i32>(summaries + text * SUMMARY_BYTES, SUMMARY_WEIGHT);
  const score = i32((PERFECT * f64(overlap)) / sqrt(f64(total) * f64(weight)) + 0.5);
  offer(text, max(1, min(score, PERFECT - 1)));
}
