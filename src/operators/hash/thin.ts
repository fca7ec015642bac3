// --right-keep in a hash table: one record of each key stays, and the others leave it and its pages.
import {
  COUNT,
  ENTRY_BYTES,
  ID,
  KEY,
  KEY_LENGTH,
  NEXT,
  NO_RECORD,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  ROW_LENGTH,
} from '../../kernel/records.js';
import type { Keeper } from '../keep.js';
import type { Arena } from './arena.js';
import type { HashTables } from './build-table.js';

/** In place of a record's id. */
const DROPPED = -1;

/** Chooses for the keys whose first rows are in these pages. Threads may do so for different pages at once. */
export function chooseRecords(tables: HashTables, table: number, pages: number[], keeper: Keeper): void {
  const { arena } = tables;
  for (const page of pages) {
    for (let row = 0, count = arena.word(page + PAGE_ROWS); row < count; row++) {
      const entry = page + PAGE_ENTRIES + ENTRY_BYTES * row;
      const head = arena.word(entry + 4) & ~NULL_KEY_FLAG;
      if (arena.word(head + COUNT) > 1) tables.replaceHead(table, arena.word(entry), keepOne(arena, head, keeper));
    }
  }
}

function keepOne(arena: Arena, head: number, keeper: Keeper): number {
  let kept = NO_RECORD;
  for (let record = head; record !== NO_RECORD; record = arena.word(record + NEXT)) {
    const start = record + KEY + arena.word(record + KEY_LENGTH);
    const wins = keeper.prefers(arena.view, start, start + arena.word(record + ROW_LENGTH), record === head);
    const loser = wins ? kept : record;
    if (loser !== NO_RECORD) arena.setWord(loser + ID, DROPPED);
    if (wins) kept = record;
  }
  arena.setWord(kept + NEXT, NO_RECORD);
  arena.setWord(kept + COUNT, 1);
  return kept;
}

/** Once every key has been chosen for. Returns how many rows went. */
export function dropOtherRecords(arena: Arena, pages: number[]): number {
  let dropped = 0;
  for (const page of pages) {
    const first = page + PAGE_ENTRIES;
    let to = first;
    for (let from = first, end = first + ENTRY_BYTES * arena.word(page + PAGE_ROWS); from < end; from += ENTRY_BYTES) {
      if (arena.word((arena.word(from + 4) & ~NULL_KEY_FLAG) + ID) === DROPPED) {
        dropped++;
        continue;
      }
      arena.setWord(to, arena.word(from));
      arena.setWord(to + 4, arena.word(from + 4));
      to += ENTRY_BYTES;
    }
    arena.setWord(page + PAGE_ROWS, (to - first) / ENTRY_BYTES);
  }
  return dropped;
}
