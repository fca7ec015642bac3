// The ranges of a sheet that change what its rows hold: merged cells, and rows that the workbook declares to be totals.
import type { Archive } from './archive.js';
import { relationsOf } from './book.js';
import { MOST_COLUMNS } from './limits.js';
import { type CellRange, rangeOf, type SheetCell, type SheetRow } from './sheet.js';

export const covers = ({ top, bottom, left, right }: CellRange, row: number, column: number): boolean =>
  row >= top && row <= bottom && column >= left && column <= right;

/** Finds the totals rows of the sheet's tables, and the grand totals of its pivot tables. */
export async function totalsOf(archive: Archive, sheet: string): Promise<CellRange[]> {
  const totals: CellRange[] = [];
  for (const { type, part } of await relationsOf(archive, sheet)) {
    if (type !== 'table' && type !== 'pivotTable') continue;
    let reference = '';
    let count = 0;
    let isInRowItems = false;
    await archive.parseWhole(part, {
      open(name, attributes) {
        if (name === 'table' || name === 'location') reference ||= attributes().ref ?? '';
        if (name === 'table') count ||= Number(attributes().totalsRowCount ?? 0);
        if (name === 'rowItems' || name === 'colItems') isInRowItems = name === 'rowItems';
        if (name === 'i' && isInRowItems && attributes().t === 'grand') count++;
      },
    });
    if (!(count > 0)) continue;
    const range = rangeOf(reference);
    totals.push({ ...range, top: range.bottom - count + 1 });
  }
  return totals;
}

/** Copies the value of each merged range, which is stored in its first cell, into the other cells that it covers. */
export class MergeFiller {
  /** The ranges that the rows have not yet reached, ordered so that the next one is last. */
  private readonly waiting: CellRange[];
  private active: (CellRange & { value: SheetCell })[] = [];

  /** A title may be merged across many more columns than the table has, so no value is copied from column `end` on. */
  constructor(
    merges: CellRange[],
    private readonly end: number,
  ) {
    this.waiting = merges.toSorted((a, b) => b.top - a.top);
  }

  /** Returns the number of the first row, from this one on, that a merged range of cells may still reach. */
  nextTop(row: number): number {
    return this.active.some(({ bottom }) => bottom > row) ? row : (this.waiting.at(-1)?.top ?? Infinity);
  }

  /**
   * Returns the row's cells, with the value of each merged range copied into the cells that it covers. It must be
   * called, in order, for each non-empty row from `nextTop` on.
   */
  fill({ number, cells }: SheetRow): SheetCell[] {
    if (this.active.length === 0 && !((this.waiting.at(-1)?.top ?? Infinity) <= number)) return cells;
    const byColumn = new Map(cells.map((cell) => [cell.column, cell]));
    this.active = this.active.filter(({ bottom }) => bottom >= number);
    while ((this.waiting.at(-1)?.top ?? Infinity) <= number) {
      const range = this.waiting.pop() as CellRange;
      const value = range.top === number ? byColumn.get(range.left) : undefined;
      if (value) this.active.push({ ...range, value });
    }
    let copies = 0;
    for (const { left, right, value } of this.active) {
      for (let column = left; column <= right && column < this.end; column++) {
        if (++copies > MOST_COLUMNS) throw new Error(`its merged cells overlap in row ${number}`);
        byColumn.set(column, { ...value, column });
      }
    }
    return [...byColumn.values()].sort((a, b) => a.column - b.column);
  }
}
