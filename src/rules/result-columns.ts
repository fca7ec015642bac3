// Keeps the list of a result's columns as one table after another is joined to it. It applies --coalesce and --update
// to that list, and at the end --select and --drop.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { foldCase } from '../values/text.js';
import {
  asInResult,
  ColumnFinder,
  canonicalColumn,
  type Picked,
  type ResultColumn,
  type TableShape,
} from './column-finder.js';
import { NO_NAMES, splitRenaming, type TableNames } from './column-items.js';
import { type ColumnRef, columnsNamed, isName, type Suggest } from './columns.js';
import { givesLeftAlone, type JoinType, keepsUnmatchedRows, sideName } from './join-types.js';
import { type PlanValue, SCORE, type ScoreColumn } from './plan-values.js';
import { checkNewNames, distinctNames, freeName } from './result-names.js';

/** An item of --select that is an expression. */
export interface ComputedColumn {
  value: PlanValue;
  name: ByteText;
  isRenamed: boolean;
}

export interface Shaping {
  select?: ColumnRef[];
  drop?: ColumnRef[];
  coalesce?: boolean;
  update?: boolean;
  indicator?: ByteText;
}

export class ResultColumns extends ColumnFinder {
  private steps = 0;

  constructor(first: TableShape, naming: TableNames = NO_NAMES, suggest?: Suggest) {
    super(naming, suggest);
    this.columns = this.addTable(first, true).slice(0, first.width);
  }

  /**
   * Adds the columns of a join step's right tables to the result. `compared` has those left columns of the join
   * condition, as the user named them, whose cells may differ from the right table's in a result row, as in a left or
   * an as-of join. `leftKey` defaults to the first table's key.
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
    const names = distinctNames(columns.map(asInResult), this.tables, ({ table }) => (table < first ? 0 : table));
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

  /**
   * Applies --update by pairing each right column with the left column of the same name. Returns the right columns that
   * were paired.
   */
  private update(rights: ResultColumn[], keys: Set<ResultColumn>, step: number): ResultColumn[] {
    const { names } = this;
    const updated = new Set<ResultColumn>();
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

  /** Adds a fuzzy join's score. A table's own column of that name is renamed, but an earlier step's score is not. */
  addScore(value: ScoreColumn): void {
    const { table } = value;
    // A column that is merged into another is not in the result, but --select can still pick it by its table.
    const ofTables = this.tables.flatMap(({ shape, columns }) => columns.slice(0, shape.width));
    for (const column of new Set([...this.columns, ...ofTables])) {
      if ('isScore' in Object(column.value)) continue;
      if (foldCase(column.name) === SCORE) {
        const suffix = this.tables[column.table].shape.alias ?? sideName(Number(column.table === table));
        column.name = freeName(`${column.name}_${suffix}`, (name) => this.names.includes(name));
      }
      if (foldCase(column.ownName) === SCORE) column.ownName = column.name;
    }
    const column = { table, ownName: SCORE, name: SCORE, value };
    this.columns = [...this.columns, column];
    column.name = distinctNames(this.columns.map(asInResult), this.tables, (own) => Number(own === column))[
      this.columns.length - 1
    ];
  }

  /** Adds the column of --indicator, once every step has been joined. */
  addIndicator(name: ByteText): void {
    if (name === '' || this.names.includes(name)) {
      throw usageError(`--indicator needs a name that no column has, and got ${shown(name)}`, 'Choose another.');
    }
    this.columns = [...this.columns, { table: 0, ownName: name, name, value: 'indicator' }];
  }

  /**
   * Returns the result's columns and their names after --select and --drop. With `ignoresCase`, `ID` and `id` count as
   * the same name.
   */
  shaped(
    { select, drop = [] }: Shaping,
    ignoresCase = false,
    computed = new Map<ColumnRef, ComputedColumn>(),
    option = '--select',
  ): { values: PlanValue[]; names: ByteText[]; isRenamed: boolean } {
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
    if (kept.length === 0) throw usageError('--drop leaves no column', 'Keep at least one column.');
    checkNewNames(kept);
    return {
      values: kept.map(({ column }) => canonicalColumn(column).value),
      names: distinctNames(kept, this.tables, ({ table }) => table, ignoresCase),
      isRenamed: kept.some(({ isRenamed }) => isRenamed),
    };
  }

  private addTable(shape: TableShape, isInResult: boolean): ResultColumn[] {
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

  /**
   * Returns a table's key columns. An empty table may have fewer columns than its key refers to, and gets unnamed ones
   * for the rest.
   */
  private keyOf(table: number): ResultColumn[] {
    const { shape, columns } = this.tables[table];
    return shape.key.map((column) => columns[column] ?? { table, ownName: '', name: '', value: { table, column } });
  }
}

/**
 * Merges the key columns of a step's tables for --coalesce. If every result row has a left row, the left key alone
 * gives the value.
 */
function mergeKeys(keys: ResultColumn[][], step: number, mayLackLeft: boolean): void {
  const parts = keys[0].map((_, part) => keys.map((key) => key[part]));
  const merged = parts.map((columns) => columns.map(({ value }) => value));
  // The key's columns are merged from last to first. If one column occurs twice in the key, the merge for its first
  // occurrence is then the one that stays.
  for (const [part, columns] of [...parts.entries()].reverse()) {
    const [left] = columns;
    for (const column of columns) {
      column.value = mayLackLeft ? { step, values: merged[part] } : merged[part][0];
      column.sameAs = column !== left && keys[0].indexOf(left) === part ? left : undefined;
    }
  }
}
