// Keeps the best rows that a fuzzy search has met so far, in a binary heap whose first item is the worst of them. A
// candidate packs its score and its row into one number, which is higher for a higher score, and among equal scores for
// an earlier row.
import { ROW_BITS, ROW_MASK } from '../../fuzzy';
import { itemOf } from './lists';

let firstRows = 0;
let heads = 0;
let nextRows = 0;
let found = 0;
export let marks = 0;

let wanted = 0;
let window = 0;
export let foundCount = 0;
/** The lowest score with which a row can still be kept. It only rises during a search. */
export let least = 0;

export function useSearchLists(firstRowsAt: i32, headsAt: i32, nextRowsAt: i32, marksAt: i32, foundAt: i32): void {
  firstRows = firstRowsAt;
  heads = headsAt;
  nextRows = nextRowsAt;
  marks = marksAt;
  found = foundAt;
}

export function startSearch(wantedRows: i32, leastScore: i32, scoreWindow: i32): void {
  wanted = wantedRows;
  least = leastScore;
  window = scoreWindow;
  foundCount = 0;
}

function candidateAt(place: i32): f64 {
  return load<f64>(found + (place << 3));
}

function candidateOf(score: i32, row: i32): f64 {
  return f64((i64(score) << ROW_BITS) | (ROW_MASK - row));
}

function isKept(candidate: f64): bool {
  return foundCount < wanted || candidate > candidateAt(0);
}

/**
 * Says whether a fuzzy search could still keep this right-table text among its best matches with a score of 0. If not,
 * neither could it keep a later text with the same join key.
 */
export function hasRoomForZero(text: i32): bool {
  return least === 0 && isKept(candidateOf(0, itemOf(firstRows, text)));
}

/** Offers each row that has a given text to the heap of best rows, with that text's score. */
export function offer(text: i32, score: i32): void {
  if (score < least) return;
  for (let row = itemOf(heads, text); row >= 0; row = itemOf(nextRows, row)) {
    const candidate = candidateOf(score, row);
    if (!isKept(candidate)) return;
    if (foundCount < wanted) push(candidate);
    else replaceWorst(candidate);
    least = max(least, score - window);
    if (foundCount === wanted) least = max(least, i32(i64(candidateAt(0)) >> ROW_BITS));
  }
}

function push(candidate: f64): void {
  let place = foundCount++;
  for (; place > 0 && candidateAt((place - 1) >> 1) > candidate; place = (place - 1) >> 1)
    store<f64>(found + (place << 3), candidateAt((place - 1) >> 1));
  store<f64>(found + (place << 3), candidate);
}

function replaceWorst(candidate: f64): void {
  let place = 0;
  for (let child = 1; child < foundCount; child = 2 * place + 1) {
    if (child + 1 < foundCount && candidateAt(child + 1) < candidateAt(child)) child++;
    if (candidateAt(child) > candidate) break;
    store<f64>(found + (place << 3), candidateAt(child));
    place = child;
  }
  store<f64>(found + (place << 3), candidate);
}
