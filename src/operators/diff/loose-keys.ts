// Makes sure that rows which a diff may find equal get the same key, where a join's keys would still tell them apart.
//
// That happens in two ways. The tables may spell a null differently, as an empty cell of CSV equals both a null and an
// empty string of Parquet. And in a diff with no key, the key is made of all cells, but numbers with a tolerance, truth
// values, lists and objects have several spellings that are equal. Such parts of the key are left empty. The rows of a
// key are compared cell by cell in any case, so this only brings more of them together.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, sameBytes, TAB, viewOf } from '../../base/bytes.js';
import { NULL_CELL } from '../../base/escapes.js';
import { Rows } from '../../base/rows.js';
import type { Scanner } from '../../formats/format.js';
import { TEXT_RANK } from '../../kernel/scales.js';
import type { ComparedColumn } from '../../rules/diff/comparison.js';
import { keyPartOf, partOfText } from '../../rules/keys.js';
import { PartNormaliser } from '../../rules/part-normaliser.js';
import type { DiffJob } from '../job.js';
import { mapBatches } from '../map-batches.js';
import { withOneField } from './computed-keys.js';

/** Says whether a non-empty part of a diff's key has to be emptied, because equal cells may spell it differently. */
type Test = (view: DataView, start: number, end: number) => boolean;

function testOf({ diff, rules, tables }: DiffJob, table: number, part: number): Test | undefined {
  const { tolerance, isTruthValue, isNested } =
    diff.key.length === 0 ? diff.columns[part] : ({} as Partial<ComparedColumn>);
  if (isTruthValue || isNested) return () => true;
  // If both tables are text with the same null marker, their scanners have already found every null in the key, so no
  // spelling of null has to be looked for here.
  const findsNulls = tables.every(
    ({ nullMarker, computing }) => !computing?.key && nullMarker !== NULL_CELL && nullMarker === tables[0].nullMarker,
  );
  const normaliser = new PartNormaliser(rules, keyPartOf(rules, part), table, NULL_CELL);
  const words = (findsNulls ? [] : diff.nullWords).map((word) =>
    viewOf(Buffer.from(normaliser.normalise(partOfText(word)) ?? '', 'latin1')),
  );
  if (words.length === 0 && !tolerance) return undefined;
  return (view, start, end) => {
    const first = view.getUint8(start);
    if (tolerance && (rules.ranked ? first !== TEXT_RANK : first >= MINUS && first <= NINE)) return true;
    for (const word of words)
      if (word.byteLength === end - start && sameBytes(word, 0, view, start, end - start)) return true;
    return false;
  };
}

/** The canonical spelling of a number starts with a byte between `-` and `9`. */
const [MINUS, NINE] = [0x2d, 0x39];

/**
 * Wraps the scanner of a diff's table, so that each row's cells form one field, and any part of its key that equal rows
 * may spell differently is left empty.
 */
export function withLooseKeys(given: Scanner, job: DiffJob, table: number): Scanner {
  const scanner = withOneField(given, job.tables[table]);
  const tests = job.tables[table].key.map((_, part) => testOf(job, table, part));
  if (!tests.some(Boolean)) return scanner;
  const [copies, copied] = [new ByteBuffer(), new Rows()];

  /**
   * Returns whether the row's key has a part that must be emptied because equal rows may spell it differently. With
   * `into`, it appends the resulting key and a tab there.
   */
  function loosen({ view, keyStarts, keyEnds }: Rows, row: number, into?: ByteBuffer): boolean {
    let isLoosened = false;
    for (let part = 0, start = keyStarts[row]; part < tests.length; part++) {
      const end = findByte(TAB, view, start, keyEnds[row]);
      const isLoose = end > start && tests[part]?.(view, start, end) === true;
      into?.appendClosed(view, start, isLoose ? start : end, TAB);
      isLoosened ||= isLoose;
      start = end + 1;
    }
    return isLoosened;
  }

  return mapBatches(scanner, (rows) => {
    let first = 0;
    while (first < rows.count && !loosen(rows, first)) first++;
    if (first === rows.count) return rows;
    copies.length = 0;
    copied.clear();
    for (let row = 0; row < rows.count; row++) {
      const keyStart = copies.length;
      loosen(rows, row, copies);
      const start = copies.length;
      copies.append(rows.view, rows.starts[row], rows.ends[row]);
      copied.add(start, copies.length, keyStart, start - 1);
    }
    copied.view = copies.view;
    return copied;
  });
}
