// The columns of a result, as one table after another is joined to it, and what they are called.
import { JoinError, usageError } from '../base/errors.js';
import { type ByteText, counted, shown } from '../base/text.js';
import { foldCase } from '../values/text.js';
import {
  type ColumnSpan,
  NO_NAMES,
  parseColumn,
  parseSpan,
  type Qualified,
  splitQualifier,
  splitRenaming,
  type TableNames,
} from './column-items.js';
import { type ColumnRef, columnsNamed, isName, listColumns, resolveColumn, type Suggest } from './columns.js';
import { givesLeftAlone, type JoinType, keepsUnmatchedRows, sideName } from './join-types.js';

/** Tables are numbered through a whole chain. */
export interface Cell {
  table: number;
  column: number;
}

/** The score of the fuzzy join whose right table has this number. */
export interface ScoreCell extends Cell {
  isScore: true;
}

export const SCORE = 'score';

/** A key under --coalesce. It has a value for each input of its step, and is that of the first that has a row. */
export interface Merged {
  step: number;
  values: Value[];
}

/** A value that is worked out from others, as by an expression. */
export interface Derived {
  inputs: Value[];
}

/** A left column that --update may replace. Its inputs are the left value and the right cell. */
export interface Updated extends Derived {
  step: number;
  name: ByteText;
}

export type Value = Cell | Merged | Derived | Updated | 'indicator';

/** Returns the cells of the user's tables that a value comes from. */
export function cellsOf(value: Value): Cell[] {
  if (value === 'indicator') return [];
  return 'table' in value ? [value] : ('values' in value ? value.values : value.inputs).flatMap(cellsOf);
}

/** Returns the values that a merged key is the first of. Any other value stands for itself. */
export const partsOf = (value: Value): Value[] =>
  value !== 'indicator' && 'values' in value ? value.values.flatMap(partsOf) : [value];

/** An item of --select that is an expression. */
export interface ComputedColumn {
  value: Value;
  name: ByteText;
  isRenamed: boolean;
}

export interface Column {
  table: number;
  /** In its table, after any --right-prefix, and in the result. */
  ownName: ByteText;
  name: ByteText;
  value: Value;
  /** Under --coalesce, a right key's column is another name for the left one. */
  sameAs?: Column;
  /** Under --update, this right column has gone into the left one of its name. */
  isCorrection?: boolean;
}

const standing = (column: Column): Column => (column.sameAs ? standing(column.sameAs) : column);

export interface TableShape {
  width: number;
  key: number[];
  /** Those beyond `width` are columns that only a name reaches. */
  names?: ByteText[];
  /** The value of each column, where those are not the table's own cells, as under --agg. */
  values?: Value[];
  /** What --as and --right-prefix said. */
  alias?: ByteText;
  prefix?: ByteText;
  /** Under --prefix-tables, each column but the key starts with this name. */
  tableName?: ByteText;
}

export interface Shaping {
  select?: ColumnRef[];
  drop?: ColumnRef[];
  coalesce?: boolean;
  update?: boolean;
  indicator?: ByteText;
}

interface Picked {
  column: Column;
  name: ByteText;
  isRenamed?: boolean;
}

/** What other tools take in a list of columns. */
const PATTERNS: [RegExp, hint: string][] = [
  [/\*/, 'A * stands alone, or after a table as in left.*'],
  [/^ *[-!]/, 'To leave a column out, give --drop.'],
  [/\w(:|\.\.)\w|^\d+-$/, 'A range is of numbers, such as 3-5.'],
];

export class ResultColumns {
  /** The result so far. */
  columns: Column[];
  private readonly tables: { shape: TableShape; columns: Column[]; isInResult: boolean }[] = [];
  private steps = 0;
  /** Names by which a condition has taken a left column, and which now match a right column more exactly. */
  private readonly ambiguous = new Map<ByteText, Column[]>();
  /** Names that --agg or --tree gave although a left column has them, each with the name that the new column got instead. */
  private readonly shadowed = new Map<ByteText, ByteText>();

  constructor(
    first: TableShape,
    private readonly naming: TableNames = NO_NAMES,
    private readonly suggest?: Suggest,
  ) {
    this.columns = this.addTable(first, true).slice(0, first.width);
  }

  get names(): ByteText[] {
    return this.columns.map(({ name }) => name);
  }

  /**
   * Adds a step's right tables. The first step's left key is that of the first table. `compared` has the step's own
   * words for those left columns whose cells may differ from the right cells beside them.
   */
  join(
    rights: TableShape[],
    type: JoinType,
    { coalesce, update }: Shaping = {},
    compared: ColumnRef[] = [],
    leftKey = this.keyOf(0),
  ): void {
    const step = this.steps++;
    const first = this.tables.length;
    const added = rights.flatMap((shape) => this.addTable(shape, !givesLeftAlone(type)).slice(0, shape.width));
    if (givesLeftAlone(type)) return;
    const keys = [leftKey, ...rights.map((_, right) => this.keyOf(first + right))];
    if (coalesce || update) mergeKeys(keys, step, keepsUnmatchedRows(type, 1));
    const merged = new Set(coalesce || update ? keys.slice(1).flat() : []);
    if (update) for (const column of this.update(added, merged, step)) merged.add(column);
    const columns = [...this.columns, ...added.filter((column) => !merged.has(column))];
    const names = this.distinct(columns.map(asInResult), ({ table }) => (table < first ? 0 : table));
    for (const name of compared.filter(isName)) {
      const [[before], [after]] = [columnsNamed(name, this.names), columnsNamed(name, names)];
      if (before !== undefined && before !== after) this.ambiguous.set(name, [columns[before], columns[after]]);
    }
    for (const [index, column] of columns.entries()) {
      const isAggregate = column.table >= first && this.tables[column.table].shape.values !== undefined;
      if (isAggregate && column.name !== names[index]) this.shadowed.set(column.name, names[index]);
      column.name = names[index];
    }
    this.columns = columns;
  }

  /** Gives each left column the value of the right one of its name, and returns those right columns. */
  private update(rights: Column[], keys: Set<Column>, step: number): Column[] {
    const { names } = this;
    const updated = new Set<Column>();
    return rights.filter((right) => {
      const lefts = keys.has(right) ? [] : columnsNamed(right.ownName, names).map((place) => this.columns[place]);
      const [left] = lefts;
      if (!left) return false;
      if (lefts.length > 1 || updated.has(left)) {
        throw usageError(
          `--update finds more than one ${lefts.length > 1 ? 'left' : 'right'} column named ${shown(right.ownName)}`,
          'Give them different names, in the file or with --left-names or --right-names.',
        );
      }
      left.value = { step, name: left.name, inputs: [left.value, right.value] };
      updated.add(left);
      right.isCorrection = true;
      return true;
    });
  }

  /** Adds a fuzzy join's score. A table's own column of that name makes way for it, but an earlier score does not. */
  addScore(value: ScoreCell): void {
    const { table } = value;
    for (const column of this.columns) {
      if (foldCase(column.name) !== SCORE || 'isScore' in Object(column.value)) continue;
      const suffix = this.tables[column.table].shape.alias ?? sideName(Number(column.table === table));
      column.name = freeName(`${column.name}_${suffix}`, (name) => this.names.includes(name));
      column.ownName = column.name;
    }
    const column = { table, ownName: SCORE, name: SCORE, value };
    this.columns = [...this.columns, column];
    column.name = this.distinct(this.columns.map(asInResult), (own) => Number(own === column))[this.columns.length - 1];
  }

  /** Adds the column of --indicator, once every step has been joined. */
  addIndicator(name: ByteText): void {
    if (name === '' || this.names.includes(name)) {
      throw usageError(`--indicator needs a name that no column has, and got ${shown(name)}`, 'Choose another.');
    }
    this.columns = [...this.columns, { table: 0, ownName: name, name, value: 'indicator' }];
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
  findRenamed(source: ByteText): Value {
    return this.find(parseColumn(source), '--select').value;
  }

  /** One column of the result so far, or of one of its tables. */
  find(item: ColumnRef, option: string): Column {
    this.checkIsClear(item, option);
    return standing(this.pickOne(item, option));
  }

  /** `--on symbol` takes a left `Symbol`, so a later `symbol` may mean that too, unless `others` has the left column. */
  private checkIsClear(item: ColumnRef, option: string, others: ColumnRef[] = []): void {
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

  private pickOne(item: ColumnRef, option: string): Column {
    const picked = this.pick(item, option);
    if (picked.length === 1) return picked[0].column;
    throw usageError(`${option} has ${shown(String(item))} where one column belongs`, 'Name each column.');
  }

  /** The result's columns and their names, as the options shape it. With `ignoresCase`, `ID` and `id` are one name. */
  shaped(
    { select, drop = [] }: Shaping,
    ignoresCase = false,
    computed = new Map<ColumnRef, ComputedColumn>(),
    option = '--select',
  ): { values: Value[]; names: ByteText[]; isRenamed: boolean } {
    const last = this.columns.find(({ value }) => value === 'indicator');
    const dropped = new Set(drop.flatMap((item) => this.pick(item, '--drop')).map(({ column }) => column));
    const sources = select?.map((item) => (isName(item) && splitRenaming(item)?.source) || item) ?? [];
    for (const item of sources) this.checkIsClear(item, option, sources);
    const pickOrCompute = (item: ColumnRef): Picked[] => {
      const own = computed.get(item);
      if (!own) return this.pickAndRename(item, option);
      return [{ ...own, column: { ...own, table: this.tables.length - 1, ownName: own.name } }];
    };
    const chosen = select?.flatMap(pickOrCompute) ?? this.columns.map(asInResult);
    if (last && !chosen.some(({ column }) => column === last)) chosen.push(asInResult(last));
    const kept = chosen.filter(({ column }) => !dropped.has(column));
    if (kept.length === 0) throw usageError('--drop leaves no column', 'Keep one at least.');
    checkNewNames(kept);
    return {
      values: kept.map(({ column }) => standing(column).value),
      names: this.distinct(kept, ({ table }) => table, ignoresCase),
      isRenamed: kept.some(({ isRenamed }) => isRenamed),
    };
  }

  private addTable(shape: TableShape, isInResult: boolean): Column[] {
    const { width, key, names = [], alias, prefix = '', tableName } = shape;
    const table = this.tables.length;
    const columns = Array.from({ length: Math.max(width, names.length) }, (_, column) => {
      const name =
        tableName === undefined || key.includes(column)
          ? prefix + (names[column] ?? `${alias ?? sideName(table)}_${column + 1}`)
          : `${tableName}_${names[column] ?? column + 1}`;
      return { table, ownName: name, name, value: shape.values?.[column] ?? { table, column } };
    });
    this.tables.push({ shape, columns, isInResult });
    return columns;
  }

  /** A table with no rows may be narrower than its key. */
  private keyOf(table: number): Column[] {
    const { shape, columns } = this.tables[table];
    return shape.key.map((column) => columns[column] ?? { table, ownName: '', name: '', value: { table, column } });
  }

  private pickAndRename(item: ColumnRef, option = '--select'): Picked[] {
    const renaming = isName(item) && !this.has(item) ? splitRenaming(item) : undefined;
    if (!renaming) return this.pick(item, option);
    return [{ column: this.pickOne(parseColumn(renaming.source), option), name: renaming.name, isRenamed: true }];
  }

  /** A column that is asked for by its name in the result keeps that name. Any other has its own. */
  private pick(item: ColumnRef, option: string): Picked[] {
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
  private unprefixed(name: ByteText): Column | undefined {
    const found = this.tables.flatMap(({ shape, columns, isInResult }) =>
      isInResult && shape.tableName ? columnsNamed(name, shape.names ?? []).map((place) => columns[place]) : [],
    );
    return found.length === 1 ? found[0] : undefined;
  }

  private unlisted(name: ByteText): Column | undefined {
    const columns = this.tables.flatMap(({ shape, columns, isInResult }) =>
      isInResult ? columns.slice(shape.width) : [],
    );
    // The library's tables of objects offer any name as a column of nulls, which must not hide a slip.
    const isSlip = !name.includes('.') && this.suggest?.(name, this.names) !== undefined;
    return isSlip ? undefined : columns.find(({ ownName }) => ownName === name);
  }

  private pickFromTable(qualified: Qualified, option: string): Column[] {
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
        `${option} picks from ${shown(qualifier)}, but each step has a right table`,
        `Give the table's name in its place: ${known.join(', ')}.`,
      );
    }
    const called = this.naming.isChain ? shown(qualifier) : `the ${sideName(tables[0])} table`;
    throw usageError(
      `${option} asks for a column of ${called}, which is not in this result`,
      this.naming.isChain && table === undefined
        ? 'A step has only the tables before it on its left.'
        : 'Semi and anti joins give left columns alone. Tables count from 1.',
    );
  }

  /** A name that an earlier table has gets `_right`, or what --as said, and then a number until it is free. */
  private distinct(picked: Picked[], ownerOf: (column: Column) => number, ignoresCase = false): ByteText[] {
    const compared = (name: ByteText): ByteText => (ignoresCase ? foldCase(name) : name);
    const taken = new Set(picked.map(({ name }) => compared(name)));
    const firstOwner = new Map<ByteText, number>();
    for (const { column, name } of picked) {
      firstOwner.set(compared(name), Math.min(ownerOf(column), firstOwner.get(compared(name)) ?? Infinity));
    }
    return picked.map(({ column, name }) => {
      if (firstOwner.get(compared(name)) === ownerOf(column)) return name;
      const suffixed = `${name}_${this.tables[column.table].shape.alias ?? 'right'}`;
      const free = freeName(suffixed, (own) => taken.has(compared(own)));
      taken.add(compared(free));
      return free;
    });
  }
}

/** Adds a number to the name, if that is needed to make it free. */
function freeName(name: ByteText, isTaken: (name: ByteText) => boolean): ByteText {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}${number}`;
  return free;
}

const asInResult = (column: Column): Picked => ({ column, name: column.name });
const asInTable = (column: Column): Picked => ({ column, name: column.ownName });

/** `left.price` is the updated value, so comparing it with `right.price` would silently find no change. */
function withoutCorrections(columns: Column[], option: string): Column[] {
  if (columns.length !== 1 || !columns[0].isCorrection) return columns.filter(({ isCorrection }) => !isCorrection);
  throw usageError(
    `${option} asks for the right table's ${shown(columns[0].ownName)}, which --update has merged into the left one`,
    'Give the name alone for the updated value. To see the old and the new value side by side, leave --update out.',
  );
}

function within({ first, last }: ColumnSpan, columns: Column[], hint: string): Column[] {
  if (last === undefined) return columns;
  if (last < first) throw usageError(`the range ${first + 1}-${last + 1} runs backwards`, 'Give the lower end first.');
  if (last < columns.length) return columns.slice(first, last + 1);
  throw new JoinError('UNKNOWN_COLUMN', `there is no column ${last + 1}`, hint);
}

/** `keys` has each input's key. Where the left always has a row, its cell will do. */
function mergeKeys(keys: Column[][], step: number, mayLackLeft: boolean): void {
  const parts = keys[0].map((_, part) => keys.map((key) => key[part]));
  const merged = parts.map((columns) => columns.map(({ value }) => value));
  // A column that is in a key twice goes by its first part.
  for (const [part, columns] of [...parts.entries()].reverse()) {
    const [left] = columns;
    for (const column of columns) {
      column.value = mayLackLeft ? { step, values: merged[part] } : merged[part][0];
      column.sameAs = column !== left && keys[0].indexOf(left) === part ? left : undefined;
    }
  }
}

function checkNewNames(picked: Picked[]): void {
  const clash = picked.find((own) => own.isRenamed && picked.some((other) => other !== own && other.name === own.name));
  if (clash)
    throw usageError(`--select gives two columns the name ${shown(clash.name)}`, 'Rename or drop one of them.');
}
