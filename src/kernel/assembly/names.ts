// Counts the names of a self-join's partition for the report, and turns them into that partition's part of the graph. A
// name with one parent and no other spelling needs only two words. Any other name gets a fork, a list of its edges.
// `../graph.ts` has the layout.
import { PICKED, SAMPLE_BYTES, SAMPLE_HIGHEST, SAMPLES } from '../area';
import {
  BY_CHILD,
  BY_PARENT,
  ENTRY_KEY,
  FLAG_BITS,
  HAS_ROOT_ROW,
  LINK_CHILD,
  LINK_ENTRY,
  LINK_PARENT,
  NAME_BYTES,
  NAME_KEY,
  NAME_LINKS,
  NAME_ROWS,
  NEXT_LINK,
  NO_LINK,
} from '../edges';
import { CHILD_TEXT, EDGE_WORDS, NO_PARENT, NODE_WORDS, PARENT, PARENT_TEXT, SPELLED_AS_KEY, TEXT, UP } from '../graph';
import { area, copy, sameBytes } from './bytes';
import { mayBeWanted, offerKey } from './samples';
import { textEnd, textStart } from './texts';

/**
 * Counts and samples up to a batch of names for the report. PICKED gets six counts: the matched rows of each side, the
 * unmatched rows of each side, the roots, and the parents that have no row of their own.
 */
export function tallyNames(from: i32, end: i32): void {
  let matched = i32x4.splat(0);
  let all = i32x4.splat(0);
  let roots = 0;
  let withNoParent = 0;
  for (let name = from; name < end; name += NAME_BYTES) {
    const isParent = i32(load<i32>(name, NAME_ROWS + 4 * BY_PARENT) > 0);
    const isChild = i32(load<i32>(name, NAME_ROWS + 4 * BY_CHILD) > 0);
    const rows = v128.load64_zero(name, NAME_ROWS);
    all = i32x4.add(all, rows);
    matched = i32x4.add(matched, v128.and(rows, i32x4.splat(-(isParent & isChild))));
    withNoParent += 1 - isChild;
    roots += (1 - isChild) & load<i32>(name, HAS_ROOT_ROW);
    const sample = area + SAMPLES + SAMPLE_BYTES * (isChild + (isParent & isChild));
    const start = inline.always(textStart(load<i32>(name, NAME_KEY)));
    const keyEnd = inline.always(textEnd(load<i32>(name, NAME_KEY)));
    const isWanted = inline.always(mayBeWanted(start, keyEnd, load<i32>(sample, SAMPLE_HIGHEST)));
    // A root has no parent on purpose, so it is left out of the sample of parents that are missing.
    if (isWanted & (isChild | (isParent & ~load<i32>(name, HAS_ROOT_ROW)))) offerKey(sample, start, keyEnd);
  }
  v128.store(area + PICKED, matched);
  v128.store(area + PICKED + 8, i32x4.sub(all, matched));
  store<i32>(area + PICKED, roots, 16);
  store<i32>(area + PICKED, withNoParent - roots, 20);
}

// These variables say where the partition's texts and lists of edges start, and how long each is so far.
let texts = 0;
let textBytes = 0;
let forks = 0;
let forkWords = 0;

function keep(text: i32): i32 {
  const place = textBytes;
  textBytes = inline.always(copy(texts + place, text, inline.always(textEnd(text)) - text)) - texts;
  return place;
}

function spelling(text: i32, key: i32, asKey: i32): i32 {
  return text === key || sameBytes(text, key, textEnd(text) - text) ? asKey : keep(text);
}

function rowOf(link: i32): i32 {
  return load<i32>(load<i32>(link, LINK_ENTRY)) >>> FLAG_BITS;
}

function upOf(first: i32, ownText: i32): i32 {
  if (first === NO_LINK) return NO_PARENT;
  const fork = forks + 4 * forkWords;
  let edge = fork + 4;
  for (let link = first; link !== NO_LINK; link = load<i32>(link, NEXT_LINK), edge += 4 * EDGE_WORDS) {
    const key = load<i32>(link, LINK_ENTRY) + ENTRY_KEY;
    const parentKey = inline.always(textEnd(key));
    store<i32>(edge, rowOf(link), 4 * PARENT);
    store<i32>(edge, inline.always(spelling(load<i32>(link, LINK_CHILD), key, ownText)), 4 * CHILD_TEXT);
    store<i32>(edge, inline.always(spelling(load<i32>(link, LINK_PARENT), parentKey, SPELLED_AS_KEY)), 4 * PARENT_TEXT);
  }
  const isPlain =
    load<i32>(fork + 4, 4 * CHILD_TEXT) === ownText && load<i32>(fork + 4, 4 * PARENT_TEXT) === SPELLED_AS_KEY;
  const edges = (edge - fork - 4) / (4 * EDGE_WORDS);
  if (isPlain && edges === 1) return load<i32>(fork + 4, 4 * PARENT);
  store<i32>(fork, edges);
  const up = -2 - forkWords;
  forkWords = (edge - forks) >> 2;
  return up;
}

/**
 * Writes one partition's share of a self-join's graph as four lists: nodes, forks (the edges of names with several
 * parents), parents and the names' texts. PICKED gets the lengths of the last three, and the number of names that are
 * parents.
 */
export function numberNames(from: i32, end: i32, nodes: i32, forksAt: i32, parents: i32, textsAt: i32): void {
  texts = textsAt;
  textBytes = 0;
  forks = forksAt;
  forkWords = 0;
  let parentsEnd = parents;
  let parentCount = 0;
  for (let id = 0, name = from; name < end; id++, name += NAME_BYTES) {
    const text = inline.always(keep(load<i32>(name, NAME_KEY)));
    const node = nodes + 4 * NODE_WORDS * id;
    store<i32>(node, text, 4 * TEXT);
    store<i32>(node, inline.always(upOf(load<i32>(name, NAME_LINKS + 4 * BY_CHILD), text)), 4 * UP);
    let link = load<i32>(name, NAME_LINKS + 4 * BY_PARENT);
    parentCount += i32(link !== NO_LINK);
    for (; link !== NO_LINK; link = load<i32>(link, NEXT_LINK), parentsEnd += 8) {
      store<i32>(parentsEnd, rowOf(link));
      store<i32>(parentsEnd, id, 4);
    }
  }
  store<i32>(area + PICKED, forkWords);
  store<i32>(area + PICKED, (parentsEnd - parents) >> 2, 4);
  store<i32>(area + PICKED, textBytes, 8);
  store<i32>(area + PICKED, parentCount, 12);
}
