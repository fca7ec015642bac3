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
  /**
   * `ownName` is the column's name in its own table, with any prefix. `name` is its name in the result, which may have
   * a suffix to make it unique.
   */
  ownName: ByteText;
  name: ByteText;
  value: PlanValue;
  /** For a right key column under --coalesce, the left key column that it has been merged into. */
  sameAs?: ResultColumn;
  /** Whether --update has merged this right column into the left column of the same name. */
  isCorrection?: boolean;
}

export const canonicalColumn = (column: ResultColumn): ResultColumn =>
  column.sameAs ? canonicalColumn(column.sameAs) : column;

export interface TableShape {
  width: number;
  key: number[];
  /**
   * The names of the columns. Names beyond `width` are paths inside nested columns, such as `user.id`, which `*` does
   * not include.
   */
  names?: ByteText[];
  /** What each column holds, if the columns are computed and not read from the table, as those of --agg are. */
  values?: PlanValue[];
  /** The table's name from --as, and the prefix for its columns from --right-prefix. */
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

/** Patterns that other tools accept in a list of columns, each with a hint on what to write here instead. */
const PATTERNS: [RegExp, hint: string][] = [
  [/\* *(exclude|except)\b/i, 'To leave a column out, give --drop.'],
  [/\*/, 'A * stands alone, or after a table as in left.*'],
  [/^ *[-!]/, 'To leave a column out, give --drop.'],
  [/\w(:|\.\.)\w|^\d+-$/, 'A range of columns is given by their numbers, such as 3-5.'],
];

/** Finds the columns of a join's result by name or number. Its subclass, `ResultColumns`, adds each table's columns. */
export class ColumnFinder {
  /** The columns of the result, after the steps that have been joined so far. */
  columns: ResultColumn[] = [];
  protected readonly tables: { shape: TableShape; columns: ResultColumn[]; isInResult: boolean }[] = [];
  /**
   * Names that a join condition used for a left column by ignoring letter case, and that now match a right column
   * exactly. Each has both columns.
   */
  protected readonly ambiguous = new Map<ByteText, ResultColumn[]>();
  /**
   * The names of columns that --agg or --tree added and that a left column already had. Each maps to the name that the
   * added column got instead.
   */
  protected readonly shadowed = new Map<ByteText, ByteText>();

  constructor(
    private readonly naming: TableNames,
    private readonly suggest?: Suggest,
  ) {}

  get names(): ByteText[] {
    return this.columns.map(({ name }) => name);
  }

  /**
   * Tells whether the whole item is a column's name. Such an item is not parsed further, even if it looks like an
   * expression.
   */
  has(item: ByteText): boolean {
    const { tables = [], rest = '' } = splitQualifier(item, this.naming) ?? {};
    const own = tables.flatMap((table) => this.tables[table]?.shape.names ?? []);
    return columnsNamed(item, this.names).length + columnsNamed(rest, own).length > 0;
  }

  /** Throws if the item of --select picks no column. */
  checkItem(item: ColumnRef): void {
    this.pickAndRename(item);
  }

  /** Returns the column that an item of --select renames, given the text before its `as`. */
  findRenamed(source: ByteText): PlanValue {
    return this.find(parseColumn(source), '--select').value;
  }

  /** Returns the one column that an item refers to, in the result so far or in one of its tables. */
  find(item: ColumnRef, option: string): ResultColumn {
    this.checkIsClear(item, option);
    return canonicalColumn(this.pickOne(item, option));
  }

  /**
   * Refuses a name that could mean two columns. For example, `--on symbol` matches a left `Symbol`, so a later `symbol`
   * may mean either table's. The name is allowed if `others` picks the other column too.
   */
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

  /**
   * Returns the columns that an item picks. A column that is picked by its name in the result, or by `*`, keeps that
   * name. Any other gets the name that it has in its table.
   */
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

  /** Under --prefix-tables, finds a column by its name without the prefix, if only one table has that name. */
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
    // A table of objects passed to the library accepts any column name, and gives nulls for one that no object has. A
    // name that is close to a real column's name is treated as a typo instead.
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

/**
 * Leaves out the right columns that --update has merged, and refuses one that is picked alone. `left.price` is the
 * updated value, so comparing it with `right.price` would silently find no change.
 */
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
