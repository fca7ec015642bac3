// Goes through a chain's steps in order, and resolves the names in each step's options to columns. A later step's names
// may refer to any column of the result so far, so the result's columns are built up along the way.

import { JoinError, usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { conjunctsOf } from '../expressions/syntax.js';
import type { Reading } from '../formats/format.js';
import type { ChainSpec, JoinSpec } from '../options/spec.js';
import { inStep } from '../options/steps.js';
import { suggest } from '../options/suggest.js';
import type { ResultColumn, TableShape } from '../rules/column-finder.js';
import { type ColumnRef, columnsNamed } from '../rules/columns.js';
import { givesLeftAlone, keepsUnmatchedRows } from '../rules/join-types.js';
import { type PlanValue, sourceColumnsOf } from '../rules/plan-values.js';
import { ResultColumns } from '../rules/result-columns.js';
import { checkIsKey, columnOrExpression, isUnknownColumn } from './bind-items.js';
import { namesInResult } from './bind-result.js';
import { TableColumns } from './bind-table.js';
import type { BoundChain, BoundStep } from './bound-chain.js';
import type { BoundTable } from './bound-table.js';
import type { Formula } from './formulas.js';
import { Formulas, isAggColumn, isFormula } from './formulas.js';
import { scoreOfTable } from './fuzzy-score.js';
import type { TableInput } from './inputs.js';
import { widthOf } from './measure-width.js';
import { comparedColumns, conditionOption, StepSniffer } from './sniff-steps.js';
import type { SniffedTable } from './sniff-tables.js';
import { allNamesOf } from './sniffed.js';

/**
 * Sniffs and binds all the steps of a chain. `needsColumns` says whether the output must have the same columns in every
 * row.
 */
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
  private readonly sniffer: StepSniffer;

  constructor(
    private readonly chain: ChainSpec,
    private readonly inputs: TableInput[],
    private readonly needsColumns: (first: SniffedTable) => boolean,
    private readonly reading: Reading,
    private readonly scope: Scope,
  ) {
    this.formulas = new Formulas(this.tables, reading, scope, this.filters);
    this.sniffer = new StepSniffer(inputs, chain.naming, this.tables);
  }

  async bindFirst(given: JoinSpec): Promise<void> {
    const { spec, sniffed, items } = await this.sniffer.sniffFirst(given);
    const numbers = [...sniffed.keys()];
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
      differingColumns(spec, items[0].length > 0 ? spec.tables[0].key : []),
    );
    this.addScore(spec, 1);
  }

  async bindLater(given: JoinSpec): Promise<void> {
    const columns = this.columns as ResultColumns;
    const table = this.tables.length;
    const { names } = columns;
    const { leftItems, rightItems, withHint } = await this.sniffer.keyItemsOfLater(given, names);
    const leftKey = await this.inResultSoFar(leftItems, '--on', given).catch(withHint);
    const leftValues = await this.inResultSoFar(comparedColumns(given, 0), conditionOption(given), given);

    const spec = await this.sniffer.withRightOptions(given, rightItems);
    const [partner = { table: 0, column: 0 }] = [...leftKey, ...leftValues]
      .flatMap(({ value }) => sourceColumnsOf(value))
      .filter((cell) => !isAggColumn(cell));
    const own = await this.addTable(await this.sniffer.sniffBeside(partner, spec).catch(withHint), spec, 1, rightItems);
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
    const leftColumns = parts.map((part) => leftKey[part] as ResultColumn);
    const rights = await this.shapesOf(spec, [table], parts);
    columns.join(rights, spec.type, spec.agg ? {} : spec, differingColumns(spec, leftItems), leftColumns);
    this.addScore(spec, table);
  }

  private addScore({ fuzzy, type }: JoinSpec, table: number): void {
    if (fuzzy && !givesLeftAlone(type)) this.columns?.addScore(scoreOfTable(table));
  }

  /**
   * Adds a sniffed table to the chain, and binds its key, its filters and its aggregates. `place` is the table's place
   * in its step, which is 0 for the left table.
   */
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
    const orderedValues: PlanValue[] = [];
    for (const item of comparedColumns(spec, side)) orderedValues.push(await own.valueOf(item, conditionOption(spec)));
    this.filters.push([]);
    for (const syntax of spec.filters[side].flatMap(conjunctsOf))
      this.filters[table].push(await this.formulas.bind(syntax, own, 'condition'));
    const isTyped = this.needsColumns(this.tables[0].sniffed);
    const aggregates =
      side > 0 && spec.agg
        ? await (await import('./aggregates/agg-step.js')).bindAgg(spec.agg, table, own, this.formulas, isTyped)
        : undefined;
    const { column = 0, columns = [] } = (side > 0 && spec.keep) || {};
    const isOneName = columns.length > 1 && columnsNamed(String(column), sniffed.names ?? []).length > 0;
    return {
      key,
      orderedValues,
      aggregates,
      keptBy: (isOneName ? [column] : columns).map((item) => own.columnOf(item)),
    };
  }

  /** Resolves each item to a column of the result so far, or else binds it as an expression over those columns. */
  private async inResultSoFar(
    items: ColumnRef[],
    option: string,
    spec: JoinSpec,
  ): Promise<Pick<ResultColumn, 'value'>[]> {
    const columns = this.columns as ResultColumns;
    const found = [];
    for (const item of items) {
      const own = columnOrExpression<Pick<ResultColumn, 'value'>>(
        item,
        option,
        () => columns.find(item, option),
        async (syntax) => ({ value: await this.formulas.bind(checkIsKey(syntax), namesInResult(columns, spec, [])) }),
      );
      found.push(await own.catch(sayInResultSoFar));
    }
    return found;
  }

  /**
   * Returns the width, the key and the column names of each of these tables. `parts` lists the parts of the key that
   * --coalesce and --update may merge.
   */
  private async shapesOf(spec: JoinSpec, tables: number[], parts: number[]): Promise<TableShape[]> {
    const { naming, aliases } = this.chain;
    // A later step, --where or --group-by may read any column. A table with no header is then measured in full, even if
    // --select picks only its first columns.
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
        names: allNamesOf(sniffed),
        alias: aliases[table],
        prefix: table > 0 ? spec.prefix : undefined,
        tableName: spec.prefixTables ? naming.names[table] : undefined,
      });
    }
    return shapes;
  }
}

/**
 * Returns the left columns of a step's join condition whose cells may differ from the right cells in the same result
 * row.
 */
const differingColumns = (spec: JoinSpec, leftKey: ColumnRef[]): ColumnRef[] => [
  ...(keepsUnmatchedRows(spec.type, 0) ? leftKey : []),
  ...comparedColumns(spec, 0),
];

/** Tells whether any option works on the result's columns, in which case every row must have the same columns. */
function isShaped(spec: JoinSpec): boolean {
  const { pad, coalesce, update, prefixTables, fuzzy, where, select, drop, fill, indicator, agg, groupBy } = spec;
  const hasFlag = Boolean(pad || coalesce || update || prefixTables || fuzzy);
  return hasFlag || where.length > 0 || (select ?? drop ?? fill ?? indicator ?? agg ?? groupBy) !== undefined;
}

/** Returns the parts of a key that are plain columns in every table. Only those can be merged by --coalesce. */
const plainParts = (keys: PlanValue[][]): number[] =>
  [...keys[0].keys()].filter((part) => !keys.some((key) => isFormula(key[part])));

function sayInResultSoFar(error: unknown): never {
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
