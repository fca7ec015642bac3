// Works out the type of each of a sheet's columns from the values that it holds.
import { BOOLEAN, STRING } from '../jsonl/layout.js';
import { merged, nothingSeen, type Seen, seeNumber, typeOf } from '../jsonl/seen.js';
import { type ColumnType, commonType, NO_VALUES } from '../typed/types.js';
import type { Value } from './cell-values.js';
import { DATE, INSTANT, TIME, TIMESTAMP } from './layout.js';
import type { SheetRow } from './sheet.js';

/** Each kind of value but a number has one bit in `Seen.kinds`, and one type. */
const KINDS: Record<Exclude<Value['kind'], 'number'>, { bit: number; type: ColumnType }> = {
  string: { bit: STRING, type: { kind: 'string' } },
  boolean: { bit: BOOLEAN, type: { kind: 'boolean' } },
  date: { bit: DATE, type: { kind: 'date' } },
  time: { bit: TIME, type: { kind: 'time', unit: 'ms', utc: false } },
  timestamp: { bit: TIMESTAMP, type: { kind: 'timestamp', unit: 'ms', utc: false } },
  instant: { bit: INSTANT, type: { kind: 'timestamp', unit: 'ms', utc: true } },
};

export function seeValue(seen: Seen, { kind, text }: Value): Seen {
  seen.textBytes += text.length;
  if (kind === 'number') seeNumber(seen, text);
  else seen.kinds |= KINDS[kind].bit;
  return seen;
}

/** Sums up the kinds of value that each column holds in some rows of a sheet, to infer the columns' types. */
export class ColumnTypes {
  rowCount = 0;
  private readonly columns: (Seen | undefined)[] = [];

  add({ cells }: SheetRow): this {
    this.rowCount++;
    for (const cell of cells) this.columns[cell.column] = seeValue(this.columns[cell.column] ?? nothingSeen(), cell);
    return this;
  }

  merge(column: number, seen: Seen): void {
    this.columns[column] = merged(this.columns[column] ?? nothingSeen(), seen);
  }

  hasValues(column: number): boolean {
    return this.columns[column] !== undefined;
  }

  /** The first column that holds a value, and the column after the last. */
  get range(): [from: number, to: number] {
    return this.columns.length > 0 ? [this.columns.findIndex(Boolean), this.columns.length] : [Infinity, 0];
  }

  /** Returns the type and the size of a column whose values lie in several runs of rows. */
  static merged(runs: (readonly [types: ColumnTypes, column: number])[]): { type: ColumnType; textBytes: number } {
    const seen = runs.flatMap(([types, column]) => types.columns[column] ?? []).reduce(merged, nothingSeen());
    const numbers = typeOf({ ...seen, kinds: seen.kinds & ~(STRING | BOOLEAN) });
    const others = Object.values(KINDS).flatMap(({ bit, type }) => (seen.kinds & bit ? type : []));
    return { type: seen.kinds === 0 ? NO_VALUES : commonType([numbers, ...others]), textBytes: seen.textBytes };
  }
}
