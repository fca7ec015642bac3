// Finds the columns of a result that an item of an option refers to: by name, by number, by a range such as `3-5`, or
// after a table's name as in `left.id`. A column that has the item's exact name always wins over the other readings.
import { JoinError, usageError } from '../base/errors.js';
import { type ByteText, counted, shown } from '../base/text.js';
import {
  type ColumnSpan,
  parseColumn,
  parseSpan,
  type Qualified,
  splitQualifier,
  splitRenaming,
  type TableNames,
} from './column-items.js';
import { type ColumnRef, columnsNamed, isName, listColumns, resolveColumn, type Suggest } from './columns.js';
import { sideName } from './join-types.js';
import type { PlanValue } from './plan-values.js';

export interface ResultColumn {
  table: number;
  /** In its table, after any --right-prefix, and in the result. */
  ownName: ByteText;
  name: ByteText;
  value: PlanValue;
  /** Under --coalesce, a right key's column is another name for the left one. */
  sameAs?: ResultColumn;
  /** Under --update, this right column has gone into the left one of its name. */
  isCorrection?: boolean;
}

export const canonicalColumn = (column: ResultColumn): ResultColumn =>
  column.sameAs ? canonicalColumn(column.sameAs) : column;

export interface TableShape {
  width: number;
  key: number[];
  /** Those beyond `width` are columns that only a name reaches. */
  names?: ByteText[];
  /** The value of each column, where those are not the table's own cells, as under --agg. */
  values?: PlanValue[];
  /** What --as and --right-prefix said. */
  alias?: ByteText;
  prefix?: ByteText;
  /** Under --prefix-tables, each column but the key starts with this name. */
  tableName?: ByteText;
}

export interface Picked {
  column: ResultColumn;
  name: ByteText;
  isRenamed?: boolean;
}

/** What other tools take in a list of columns. */
const PATTERNS: [RegExp, hint: string][] = [
  [/\*/, 'A * stands alone, or after a table as in left.*'],
  [/^ *[-!]/, 'To leave a column out, give --drop.'],
  [/\w(:|\.\.)\w|^\d+-$/, 'A range of columns is given by their numbers, such as 3-5.'],
];

/** Looks up columns in the tables that its subclass, `ResultColumns`, has added. */
export class ColumnFinder {
  /** The result so far. */
  columns: ResultColumn[] = [];
  protected readonly tables: { shape: TableShape; columns: ResultColumn[]; isInResult: boolean }[] = [];
  /** Names by which a condition has taken a left column, and which now match a right column more exactly. */
  protected readonly ambiguous = new Map<ByteText, ResultColumn[]>();
  /** Names that --agg or --tree gave although a left column has them, each with the name that the new column got instead. */
  protected readonly shadowed = new Map<ByteText, ByteText>();

  constructor(
    private readonly naming: TableNames,
    private readonly suggest?: Suggest,
  ) {}

  get names(): ByteText[] {
    return this.columns.map(({ name }) => name);
  }

  /** Whether some column is called just like the item, which is then not taken apart, whatever signs it holds. */
  has(item: ByteText): boolean {
    const { tables = [], rest = '' } = splitQualifier(item, this.naming) ?? {};
    const own = tables.flatMap((table) => this.tables[table]?.shape.names ?? []);
    return columnsNamed(item, this.names).length + columnsNamed(rest, own).length > 0;
  }

  /** Throws if the item of --select picks no column. */
  checkItem(item: ColumnRef): void {
    this.pickAndRename(item);
  }

  /** Returns the value that stands before the `as` of an item of --select. */
  findRenamed(source: ByteText): PlanValue {
    return this.find(parseColumn(source), '--select').value;
  }

  /** One column of the result so far, or of one of its tables. */
  find(item: ColumnRef, option: string): ResultColumn {
    this.checkIsClear(item, option);
    return canonicalColumn(this.pickOne(item, option));
  }

  /** `--on symbol` takes a left `Symbol`, so a later `symbol` may mean that too, unless `others` has the left column. */
  protected checkIsClear(item: ColumnRef, option: string, others: ColumnRef[] = []): void {
    const aggregate = isName(item) ? this.shadowed.get(item) : undefined;
    if (aggregate !== undefined && !others.includes(aggregate)) {
      throw usageError(
        `${option} has ${shown(String(item))}, which is the name of both a table's own column and one that the join adds`,
        `Write left.${item} for the table's column, or ${aggregate} for the added one.`,
      );
    }
    const [left, right] = (isName(item) && this.ambiguous.get(item)) || [];
    if (!left || others.includes(left.name)) return;
    throw usageError(
      `${option} has ${shown(right.name)}, which the join has used for both ${shown(left.name)} on its left and ${shown(right.name)} on its right`,
      `Give ${shown(left.name)} for the left column, or ${shown(`${right.table + 1}.${right.ownName}`)} for the right one.`,
    );
  }

  private pickOne(item: ColumnRef, option: string): ResultColumn {
    const picked = this.pick(item, option);
    if (picked.length === 1) return picked[0].column;
    throw usageError(
      `${option} has ${shown(String(item))} in a place that takes exactly one column`,
      'Name each column.',
    );
  }

  protected pickAndRename(item: ColumnRef, option = '--select'): Picked[] {
    const renaming = isName(item) && !this.has(item) ? splitRenaming(item) : undefined;
    if (!renaming) return this.pick(item, option);
    return [{ column: this.pickOne(parseColumn(renaming.source), option), name: renaming.name, isRenamed: true }];
  }

  /** A column that is asked for by its name in the result keeps that name. Any other has its own. */
  protected pick(item: ColumnRef, option: string): Picked[] {
    const { columns, names, suggest } = this;
    if (!isName(item)) return [asInTable(columns[resolveColumn(item, names)])];
    if (columnsNamed(item, names).length === 0) {
      const span = parseSpan(item);
      if (span) return within(span, columns, listColumns(names)).map(span.last === undefined ? asInResult : asInTable);
      const unlisted = this.unprefixed(item) ?? this.unlisted(item);
      if (unlisted) return [asInTable(unlisted)];
      const qualified = splitQualifier(item, this.naming);
      if (qualified) return withoutCorrections(this.pickFromTable(qualified, option), option).map(asInTable);
      const hint = PATTERNS.find(([pattern]) => pattern.test(item))?.[1];
      if (hint)
        throw new JoinError('UNKNOWN_COLUMN', `no column is named ${shown(item)}`, `${hint} ${listColumns(names)}`);
    }
    return [asInResult(columns[resolveColumn(item, names, undefined, suggest)])];
  }

  /** Under --prefix-tables, the name that a column has in its table will do, if no other table has it. */
  private unprefixed(name: ByteText): ResultColumn | undefined {
    const found = this.tables.flatMap(({ shape, columns, isInResult }) =>
      isInResult && shape.tableName ? columnsNamed(name, shape.names ?? []).map((place) => columns[place]) : [],
    );
    return found.length === 1 ? found[0] : undefined;
  }

  private unlisted(name: ByteText): ResultColumn | undefined {
    const columns = this.tables.flatMap(({ shape, columns, isInResult }) =>
      isInResult ? columns.slice(shape.width) : [],
    );
    // The library's tables of objects offer any name as a column of nulls, which must not hide a slip.
    const isSlip = !name.includes('.') && this.suggest?.(name, this.names) !== undefined;
    return isSlip ? undefined : columns.find(({ ownName }) => ownName === name);
  }

  private pickFromTable(qualified: Qualified, option: string): ResultColumn[] {
    const table = this.tableOf(qualified, option);
    const { shape, columns } = this.tables[table];
    const { names, width } = shape;
    const hint = names ? listColumns(names) : `It has ${counted(width, 'column')} and no header.`;
    const span = columnsNamed(qualified.rest, names ?? []).length === 0 && parseSpan(qualified.rest);
    if (span) return within(span, columns.slice(0, width), hint);
    const column = parseColumn(qualified.rest);
    if (names) return [columns[resolveColumn(column, names, undefined, this.suggest)]];
    if (!isName(column) && column < width) return [columns[column]];
    const reason = `the ${sideName(table)} table has no column ${isName(column) ? shown(column) : column + 1}`;
    throw new JoinError('UNKNOWN_COLUMN', reason, hint);
  }

  private tableOf({ qualifier, tables }: Qualified, option: string): number {
    const joined = tables.filter((table) => table < this.tables.length);
    const [table] = joined;
    if (joined.length === 1 && this.tables[table].isInResult) return table;
    if (joined.length > 1) {
      throw usageError(
        `${option} picks from ${shown(qualifier)}, which is the name of tables ${joined.map((own) => own + 1).join(' and ')}`,
        'Give each a name of its own with --as NAME.',
      );
    }
    if (tables.length === 0) {
      const known = this.naming.names.filter((name) => name !== undefined).map(shown);
      throw usageError(
        `${option} picks from ${shown(qualifier)}, which is unclear in a chain, where each step has a right table`,
        `Give the table's name in its place: ${known.join(', ')}.`,
      );
    }
    const called = this.naming.isChain ? shown(qualifier) : `the ${sideName(tables[0])} table`;
    throw usageError(
      `${option} asks for a column of ${called}, which is not in this result`,
      this.naming.isChain && table === undefined
        ? 'A step has only the tables before it on its left.'
        : "Semi and anti joins give only the left table's columns. Tables count from 1.",
    );
  }
}

export const asInResult = (column: ResultColumn): Picked => ({ column, name: column.name });
const asInTable = (column: ResultColumn): Picked => ({ column, name: column.ownName });

/** `left.price` is the updated value, so comparing it with `right.price` would silently find no change. */
function withoutCorrections(columns: ResultColumn[], option: string): ResultColumn[] {
  if (columns.length !== 1 || !columns[0].isCorrection) return columns.filter(({ isCorrection }) => !isCorrection);
  throw usageError(
    `${option} asks for the right table's ${shown(columns[0].ownName)}, which --update has merged into the left one`,
    'Give the name alone for the updated value. To see the old and the new value side by side, leave --update out.',
  );
}

function within({ first, last }: ColumnSpan, columns: ResultColumn[], hint: string): ResultColumn[] {
  if (last === undefined) return columns;
  if (last < first) throw usageError(`the range ${first + 1}-${last + 1} runs backwards`, 'Give the lower end first.');
  if (last < columns.length) return columns.slice(first, last + 1);
  throw new JoinError('UNKNOWN_COLUMN', `there is no column ${last + 1}`, hint);
}
