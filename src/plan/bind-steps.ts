// Sniffs a chain's tables one step after another, and finds the columns that each step's options speak of.

import { JoinError, usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import { conjunctsOf } from '../expressions/syntax.js';
import type { Reading } from '../formats/format.js';
import { isTypedName } from '../formats/registry.js';
import { withHeaderImplied } from '../options/chain-spec.js';
import type { ChainSpec, JoinSpec, TableSpec } from '../options/spec.js';
import { inStep } from '../options/steps.js';
import { suggest } from '../options/suggest.js';
import { type ColumnRef, columnsNamed } from '../rules/columns.js';
import { givesLeftAlone, keepsUnmatchedRows } from '../rules/join-types.js';
import { isOpenKey, type KeySide, keyOf } from '../rules/key-pairs.js';
import {
  type Cell,
  type Column,
  cellsOf,
  ResultColumns,
  type TableShape,
  type Value,
} from '../rules/result-columns.js';
import { checkIsKey, columnOrExpression, isUnknownColumn } from './bind-items.js';
import { namesInResult } from './bind-result.js';
import { TableColumns, withKeyItems } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { withHeadersGuessed } from './cross-headers.js';
import type { Formula } from './formulas.js';
import { Formulas, isAggColumn, isFormula } from './formulas.js';
import { scoreOfTable } from './fuzzy-score.js';
import type { TableInput } from './inputs.js';
import { widthOf } from './measure-width.js';
import { withPairHint } from './pair-hint.js';
import type { StepAggregates } from './prepare-aggregates-step.js';
import { likelyNames, type SniffedTable, sniffTables } from './sniff-tables.js';

export interface BoundStep {
  spec: JoinSpec;
  /** The number of the step's first right table, counted through the whole chain. */
  firstRight: number;
  /** The parts of each input's key. */
  keys: Value[][];
  /** What an as-of, a range or a fuzzy condition compares in each input. */
  orderedValues: Value[][];
  /** The columns of each input by which --right-keep min: or max: chooses. */
  keptBy: Cell[][];
  aggregates?: StepAggregates;
  /** The columns of the step's left side, where that is the result so far. */
  left?: { values: Value[]; names: ByteText[] };
}

export const rightTablesOf = ({ spec, firstRight }: BoundStep): number[] =>
  spec.tables.slice(1).map((_, right) => firstRight + right);

export interface BoundChain {
  tables: BoundTable[];
  steps: BoundStep[];
  /** Absent if the result is each table's whole row, however many cells that has. */
  columns?: ResultColumns;
  /** For each table, the conditions of --left-where or --right-where. */
  filters: Formula[][];
  formulas: Formulas;
}

/** `needsColumns` says whether the output must have the same columns in every row. */
export async function bindSteps(
  chain: ChainSpec,
  inputs: TableInput[],
  needsColumns: (first: SniffedTable) => boolean,
  reading: Reading,
  scope: Scope,
): Promise<BoundChain> {
  const binder = new Binder(chain, inputs, needsColumns, reading, scope);
  for (const [number, spec] of chain.steps.entries()) {
    const { name } = inputs[binder.tables.length || 1];
    await (number === 0 ? binder.bindFirst(spec) : binder.bindLater(spec)).catch((error) => {
      if (chain.firstWith === undefined) throw error;
      inStep(number + 1, name, () => {
        throw error;
      });
    });
  }
  const { indicator } = chain.steps[0];
  if (indicator !== undefined) binder.columns?.addIndicator(indicator);
  return binder;
}

class Binder implements BoundChain {
  readonly tables: BoundTable<JoinSpec>[] = [];
  readonly steps: BoundStep[] = [];
  readonly filters: Formula[][] = [];
  readonly formulas: Formulas;
  columns?: ResultColumns;

  constructor(
    private readonly chain: ChainSpec,
    private readonly inputs: TableInput[],
    private readonly needsColumns: (first: SniffedTable) => boolean,
    private readonly reading: Reading,
    private readonly scope: Scope,
  ) {
    this.formulas = new Formulas(this.tables, reading, scope, this.filters);
  }

  async bindFirst(given: JoinSpec): Promise<void> {
    const inputs = this.inputs.slice(0, given.tables.length);
    const numbers = [...inputs.keys()];
    const sides = await Promise.all(numbers.map((table) => this.sideOf(given, table, table)));
    const items = numbers.map((table) =>
      keyOf(given.keys[table], [sides[0], sides[Math.max(table, 1)]], Math.min(table, 1), this.chain.naming),
    );
    const keyed = await Promise.all(numbers.map((table) => this.keyed(given, table, table, items[table])));
    const tables = given.isCross ? await withHeadersGuessed(inputs, keyed) : keyed;
    const spec = { ...given, tables };
    const sniffed = await sniffTables(inputs, spec).catch(async (error) => {
      if (!isUnknownColumn(error) || inputs.length > 2 || inputs.some(hasPipe)) throw error;
      const names = await Promise.all(inputs.map((input, table) => likelyNames(input, tables[table])));
      throw withPairHint(
        error,
        given,
        tables.map(({ key }) => key),
        names,
      );
    });
    const bound = [];
    for (const table of numbers) bound.push(await this.addTable(sniffed[table], spec, table, items[table]));
    const keys = bound.map(({ key }) => key);
    const [orderedValues, keptBy] = [bound.map((own) => own.orderedValues), bound.map((own) => own.keptBy)];
    this.steps.push({ spec, firstRight: 1, keys, orderedValues, keptBy, aggregates: bound[1].aggregates });

    const inResult = givesLeftAlone(spec.type) ? sniffed.slice(0, 1) : sniffed;
    const hasNames = inResult.some(({ names }) => names !== undefined);
    if (!isShaped(spec) && !hasNames && !this.chain.naming.isChain && !this.needsColumns(sniffed[0])) return;
    const [first, ...rights] = await this.shapesOf(spec, numbers, plainParts(keys));
    this.columns = new ResultColumns(first, this.chain.naming, suggest);
    this.columns.join(
      rights,
      spec.type,
      spec.agg ? {} : spec,
      differingColumns(spec, items[0].length > 0 ? tables[0].key : []),
    );
    this.addScore(spec, 1);
  }

  async bindLater(given: JoinSpec): Promise<void> {
    const { naming } = this.chain;
    const columns = this.columns as ResultColumns;
    const table = this.tables.length;
    const { names } = columns;
    const sides = [
      { has: (name: ByteText) => columnsNamed(name, names).length > 0 },
      await this.sideOf(given, 1, table),
    ];
    const [leftItems, rightItems] = [0, 1].map((side) => keyOf(given.keys[side], sides, side, naming));
    const explained = async (error: unknown): Promise<never> => {
      if (!isUnknownColumn(error) || hasPipe(this.inputs[table])) throw error;
      const rightNames = await likelyNames(this.inputs[table], given.tables[1]);
      throw withPairHint(error, given, [leftItems, rightItems], [names, rightNames]);
    };
    const leftKey = await this.inResultSoFar(leftItems, '--on', given).catch(explained);
    const leftValues = await this.inResultSoFar(comparedColumns(given, 0), conditionOption(given), given);

    const right = await this.keyed(given, 1, table, rightItems);
    const hasHeaders = this.tables.some(({ sniffed }) => sniffed.header);
    const [guessed] = given.isCross && !hasHeaders ? await withHeadersGuessed([this.inputs[table]], [right]) : [right];
    const spec = { ...given, tables: [given.tables[0], hasHeaders ? withHeaderImplied(right) : guessed] };
    const [partner = { table: 0, column: 0 }] = [...leftKey, ...leftValues]
      .flatMap(({ value }) => cellsOf(value))
      .filter((cell) => !isAggColumn(cell));
    const own = await this.addTable(await this.sniffBeside(partner, spec).catch(explained), spec, 1, rightItems);
    const keys = [leftKey.map(({ value }) => value), own.key];
    this.steps.push({
      spec,
      firstRight: table,
      keys,
      orderedValues: [leftValues.map(({ value }) => value), own.orderedValues],
      keptBy: [[], own.keptBy],
      aggregates: own.aggregates,
      left: { values: columns.columns.map(({ value }) => value), names },
    });
    const parts = plainParts(keys);
    const leftColumns = parts.map((part) => leftKey[part] as Column);
    const rights = await this.shapesOf(spec, [table], parts);
    columns.join(rights, spec.type, spec.agg ? {} : spec, differingColumns(spec, leftItems), leftColumns);
    this.addScore(spec, table);
  }

  private addScore({ fuzzy, type }: JoinSpec, table: number): void {
    if (fuzzy && !givesLeftAlone(type)) this.columns?.addScore(scoreOfTable(table));
  }

  /** Returns the options with which to sniff a table. With no equal key, its first ordered column stands in for one. */
  private async keyed(spec: JoinSpec, place: number, table: number, items: ColumnRef[]): Promise<TableSpec> {
    const about = { table, input: this.inputs[table], naming: this.chain.naming };
    if (items.length > 0) return withKeyItems(spec.tables[place], items, { ...about, option: '--on' });
    const [standIn = 0] = comparedColumns(spec, Math.min(place, 1));
    const options = { ...spec.tables[place], keyIsGiven: true };
    const keyed = await withKeyItems(options, [standIn], { ...about, option: conditionOption(spec) });
    return { ...keyed, keyIsComputed: keyed.keyIsComputed || spec.isCross };
  }

  /** Adds a table that has been sniffed, and binds what its step says of it. `place` is 0 for a left table. */
  private async addTable(sniffed: SniffedTable, spec: JoinSpec, place: number, items: ColumnRef[]) {
    const table = this.tables.length;
    const side = Math.min(place, 1);
    const bound: BoundTable<JoinSpec> = {
      input: this.inputs[table],
      sniffed: items.length > 0 ? sniffed : { ...sniffed, key: [] },
      spec,
    };
    this.tables.push(bound);
    const own = new TableColumns(table, bound, this.chain.naming, this.formulas);
    const key = await own.keyOf(items, spec.tables[place]);
    const orderedValues: Value[] = [];
    for (const item of comparedColumns(spec, side)) orderedValues.push(await own.valueOf(item, conditionOption(spec)));
    this.filters.push([]);
    for (const syntax of spec.filters[side].flatMap(conjunctsOf))
      this.filters[table].push(await this.formulas.bind(syntax, own, 'condition'));
    const isTyped = this.needsColumns(this.tables[0].sniffed);
    const aggregates =
      side > 0 && spec.agg
        ? await (await import('./prepare-aggregates-step.js')).bindAgg(spec.agg, table, own, this.formulas, isTyped)
        : undefined;
    const { column = 0, columns = [] } = (side > 0 && spec.keep) || {};
    const isOneName = columns.length > 1 && columnsNamed(String(column), sniffed.names ?? []).length > 0;
    return { key, orderedValues, aggregates, keptBy: (isOneName ? [column] : columns).map((item) => own.cellOf(item)) };
  }

  /** Returns each item's column in the result so far, or the value of the expression that it is. */
  private async inResultSoFar(items: ColumnRef[], option: string, spec: JoinSpec): Promise<Pick<Column, 'value'>[]> {
    const columns = this.columns as ResultColumns;
    const found = [];
    for (const item of items) {
      const own = columnOrExpression<Pick<Column, 'value'>>(
        item,
        option,
        () => columns.find(item, option),
        async (syntax) => ({ value: await this.formulas.bind(checkIsKey(syntax), namesInResult(columns, spec, [])) }),
      );
      found.push(await own.catch(inResultSoFar));
    }
    return found;
  }

  /** Headers and encodings are judged beside another table's, here that which the left key comes from. */
  private async sniffBeside({ table, column }: Cell, spec: JoinSpec): Promise<SniffedTable> {
    const { input, sniffed, spec: earlier } = this.tables[table];
    const options = earlier.tables[earlier === this.steps[0].spec ? table : 1];
    const header = sniffed.header !== undefined;
    // Its header is found as it was before, by its own key.
    const key = sniffed.dialect.header?.key ?? [sniffed.typed ? 0 : column];
    const partner = { ...options, key, keyIsGiven: true, header, headerSaid: header, headerIsImplied: false };
    const pair = { ...spec, keyForEachTable: false, tables: [partner, spec.tables[1]] };
    return (await sniffTables([input, this.inputs[this.tables.length]], pair))[1];
  }

  private async sideOf(spec: JoinSpec, place: number, table: number): Promise<KeySide> {
    const input = this.inputs[table];
    const options = spec.tables[place];
    const names = spec.keys.some(isOpenKey) ? await likelyNames(input, options) : [];
    const has = (name: ByteText): boolean => columnsNamed(name, names).length > 0;
    const isTyped = isTypedName(input.format);
    // In a typed table, `user.id` may reach inside the column `user`.
    return { table, has: (name) => has(name) || (isTyped && !name.includes('=') && has(name.split('.')[0])) };
  }

  /** `parts` are those of the key that --coalesce and --update may merge. */
  private async shapesOf(spec: JoinSpec, tables: number[], parts: number[]): Promise<TableShape[]> {
    const { naming, aliases } = this.chain;
    // A later step may want any column, so the widest row counts even if --select has no use for it.
    const measured = naming.isChain || spec.where.length > 0 || spec.groupBy ? { ...spec, select: undefined } : spec;
    const shapes: TableShape[] = [];
    for (const table of tables) {
      const { input, sniffed } = this.tables[table];
      if (spec.update) checkHasNames(input, sniffed);
      const aggregates = table > 0 ? this.steps.at(-1)?.aggregates : undefined;
      if (aggregates) {
        shapes.push({ ...aggregates.shape, alias: aliases[table], prefix: spec.prefix });
        continue;
      }
      const isInResult = table === 0 || !givesLeftAlone(spec.type);
      shapes.push({
        width: isInResult ? await widthOf(table, sniffed, input, measured, this.reading, this.scope) : 0,
        key: parts.map((part) => sniffed.key[part]),
        names: sniffed.names && [...sniffed.names, ...(sniffed.nested ?? [])],
        alias: aliases[table],
        prefix: table > 0 ? spec.prefix : undefined,
        tableName: spec.prefixTables ? naming.names[table] : undefined,
      });
    }
    return shapes;
  }
}

/** The left columns of a step's condition whose cells may differ from the right ones in the same result row. */
const differingColumns = (spec: JoinSpec, leftKey: ColumnRef[]): ColumnRef[] => [
  ...(keepsUnmatchedRows(spec.type, 0) ? leftKey : []),
  ...comparedColumns(spec, 0),
];

const comparedColumns = ({ ordered, fuzzy }: JoinSpec, side: number): ColumnRef[] =>
  (ordered ?? fuzzy)?.columns[side] ?? [];

const conditionOption = ({ ordered }: JoinSpec): string => `--${ordered?.condition.kind ?? 'fuzzy'}`;

/** Whether an option speaks of the result's columns, so that every row has to have the same ones. */
function isShaped(spec: JoinSpec): boolean {
  const { pad, coalesce, update, prefixTables, fuzzy, where, select, drop, fill, indicator, agg, groupBy } = spec;
  const hasFlag = Boolean(pad || coalesce || update || prefixTables || fuzzy);
  return hasFlag || where.length > 0 || (select ?? drop ?? fill ?? indicator ?? agg ?? groupBy) !== undefined;
}

/** Returns the parts of a key that no side computes. A computed part is no column, so it has none to be merged with. */
const plainParts = (keys: Value[][]): number[] =>
  [...keys[0].keys()].filter((part) => !keys.some((key) => isFormula(key[part])));

/** A hint rereads the table, which would block on a pipe. */
const hasPipe = ({ sources }: TableInput): boolean => sources.some(({ repeatable }) => !repeatable);

function inResultSoFar(error: unknown): never {
  if (!isUnknownColumn(error)) throw error;
  throw JoinError.from({ ...error.toJSON(), reason: `in the result so far, ${error.reason}` });
}

function checkHasNames({ name }: TableInput, { names, empty }: SniffedTable): void {
  if (names || empty) return;
  throw usageError(
    `--update matches columns by name, and ${name} has no header`,
    'Give --header if it has one, or name its columns with --left-names or --right-names.',
  );
}
