// Finds a header of several rows, and makes one row of it. Taking a row of data for a header would lose that row, so the
// next row joins the header only if the sheet shows one of these signs:
//
//   - a cell is merged down into that row, and the row names a group's columns or holds text where data has numbers;
//   - a cell is merged across a group of columns, which that row names one by one, and the row is unlike those of data;
//   - the rows have the shape that pandas gives to columns of several levels, with the index's names in a last row.
import { covers } from './ranges.js';
import type { CellRange, SheetCell, SheetRow } from './sheet.js';

/** The header may start in any of this many first rows, because titles and notes may stand above it. */
const CANDIDATES = 30;
const TALLEST = 8;

/** A header of several rows, combined into one. `top` is the number of its first row, and `number` that of its last. */
export interface TallHeader extends SheetRow {
  top: number;
}

/**
 * Returns the sheet's header if it has several rows. `hasKey` tests whether a list of names includes the key's columns.
 * Without that test, the header can only start at the top of the table.
 */
export function tallHeaderOf(
  head: SheetRow[],
  allMerges: CellRange[],
  hasKey?: (names: string[]) => boolean,
): TallHeader | undefined {
  const end = head.slice(0, CANDIDATES + TALLEST).at(-1)?.number ?? 0;
  const merges = allMerges.filter(({ top }) => top <= end);
  const isCopy = (row: number, { column }: SheetCell): boolean =>
    merges.some((range) => covers(range, row, column) && (row > range.top || column > range.left));
  const rows = head
    .slice(0, CANDIDATES + TALLEST)
    .map(({ number, cells }) => ({ number, cells: cells.filter((cell) => cell.text !== '' && !isCopy(number, cell)) }))
    .filter(({ cells }) => cells.length > 0);
  const sheet = { merges, data: head.slice(-3) };
  const fits = ({ cells }: SheetRow): boolean => hasKey?.(cells.map(({ text }) => text)) ?? true;

  for (const [start, first] of rows.slice(0, CANDIDATES).entries()) {
    const below = rows.slice(start + 1, start + TALLEST);
    // A row of one cell is a title. But if a row below starts further left, the cell names a group of columns.
    const isTitle = first.cells.length === 1 && below.every(({ cells }) => cells[0].column >= first.cells[0].column);
    const levels = [first];
    for (const [at, next] of below.entries()) {
      if (isTitle || !continues(levels, next, below.slice(at + 1), sheet)) break;
      levels.push(next);
    }
    if (levels.length > 1) {
      const names = below[levels.length - 1];
      const choices = [joined(levels, merges)];
      if (names && namesIndex(levels, names, merges)) choices.unshift(withIndexNames(choices[0], names));
      const header = choices.find(fits);
      if (header) return header;
    }
    if (fits(first) && (hasKey || first.cells.length > 1)) return undefined;
  }
  return undefined;
}

const cellAt = ({ cells }: SheetRow, column: number): SheetCell | undefined =>
  cells.find((cell) => cell.column === column);

const isText = ({ kind }: SheetCell): boolean => kind === 'string';

/** Says whether `next` belongs to the header whose rows so far are `levels`. `data` has some rows from far below. */
function continues(
  levels: SheetRow[],
  next: SheetRow,
  below: SheetRow[],
  { merges, data }: { merges: CellRange[]; data: SheetRow[] },
): boolean {
  const last = levels[levels.length - 1];
  if (next.number !== last.number + 1) return false;
  const own = merges.filter(
    ({ top, bottom }) => top >= levels[0].number && top <= last.number && bottom >= last.number,
  );
  const reachesDown = own.some(({ bottom }) => bottom > last.number);
  const hasGroup = own.some(
    ({ left, right }) => next.cells.filter(({ column }) => column >= left && column <= right).length > 1,
  );
  const later = data.filter(({ number }) => number > next.number);
  const namesFigures = next.cells.some((cell) => {
    const values = later.flatMap((row) => cellAt(row, cell.column) ?? []);
    return isText(cell) && values.length > 0 && !isText(values[values.length - 1]);
  });
  // A number or a date below a name that is not merged suggests a row of data.
  const hasFigure = next.cells.some(
    (cell) => !isText(cell) && !own.some((range) => covers(range, last.number, cell.column)),
  );
  if (reachesDown) return hasGroup || (!hasFigure && (namesFigures || next.cells.every(isText)));
  const startsLeft = next.cells[0].column < levels[0].cells[0].column && isText(next.cells[0]);
  const lacksIndex = later.some(({ cells }) => cells[0].column < Math.min(next.cells[0].column, last.cells[0].column));
  // A name that is not over a group of columns is often not merged down, and then has an empty cell below it.
  const plain = last.cells.filter(({ column }) => !own.some((range) => covers(range, last.number, column)));
  const fillsPlain = (row: SheetRow): boolean => plain.some(({ column }) => cellAt(row, column));
  const fillsOnlyGroups = next.cells.every(isText) && !fillsPlain(next) && later.length > 0 && later.every(fillsPlain);
  if (hasGroup) return startsLeft || lacksIndex || fillsOnlyGroups || (namesFigures && !hasFigure);
  return lacksIndex && below.some((row, at) => namesIndex([...levels, next, ...below.slice(0, at)], row, merges));
}

/**
 * Says whether this is the row in which pandas writes the names of its index, below a header of several rows
 * (`levels`). Such a row has text only to the left of the columns that those rows name.
 */
function namesIndex(levels: SheetRow[], { number, cells }: SheetRow, merges: CellRange[]): boolean {
  const last = levels[levels.length - 1];
  const edge = cells[cells.length - 1].column;
  return (
    number === last.number + 1 &&
    cells.every((cell, at) => isText(cell) && cell.column === edge - cells.length + 1 + at) &&
    // If the header's rows have labels of their own, pandas puts those in the column of the index's last name.
    levels.every((level) => level.cells[0].column >= edge && cellAt(level, edge + 1)) &&
    !merges.some(({ top, bottom }) => top >= levels[0].number && top <= last.number && bottom > top)
  );
}

/** Each column's name is the texts above it, from the top down, with a space between them. */
function joined(levels: SheetRow[], merges: CellRange[]): TallHeader {
  const words = new Map<number, string[]>();
  const lastColumn = Math.max(...levels.map(({ cells }) => cells[cells.length - 1].column));
  for (const { number, cells } of levels) {
    for (const { column, text } of cells) {
      const range = merges.find(({ top, left }) => top === number && left === column);
      for (let at = column; at <= Math.min(range?.right ?? column, lastColumn); at++) {
        words.set(at, [...(words.get(at) ?? []), text.trim()]);
      }
    }
  }
  const cells = [...words].map(([column, texts]): SheetCell => ({ column, kind: 'string', text: texts.join(' ') }));
  return {
    top: levels[0].number,
    number: levels[levels.length - 1].number,
    cells: cells.sort((a, b) => a.column - b.column),
  };
}

function withIndexNames({ top, cells }: TallHeader, names: SheetRow): TallHeader {
  const edge = names.cells[names.cells.length - 1].column;
  return { top, number: names.number, cells: [...names.cells, ...cells.filter(({ column }) => column > edge)] };
}
