// Sniffs the tables of each step of a chain. A table's header is found by the names in its key, so the items of --on
// are first divided between the step's two sides.
import type { ByteText } from '../base/text.js';
import { isTypedName } from '../formats/registry.js';
import { withHeaderImplied } from '../options/chain-spec.js';
import type { JoinSpec, TableSpec } from '../options/spec.js';
import type { TableNames } from '../rules/column-items.js';
import { type ColumnRef, columnsNamed } from '../rules/columns.js';
import { isOpenKey, type KeySide, keyOf } from '../rules/key-pairs.js';
import type { SourceColumn } from '../rules/plan-values.js';
import { isUnknownColumn } from './bind-items.js';
import { withKeyItems } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { withHeadersGuessed } from './cross-headers.js';
import type { TableInput } from './inputs.js';
import { withPairHint } from './pair-hint.js';
import { likelyNames, type SniffedTable, sniffTables } from './sniff-tables.js';

export class StepSniffer {
  /** `tables` is the caller's list of the tables that have been sniffed, which grows with each step. */
  constructor(
    private readonly inputs: TableInput[],
    private readonly naming: TableNames,
    private readonly tables: BoundTable<JoinSpec>[],
  ) {}

  /** Sniffs the first step's tables. Also returns the options that they were sniffed with, and their keys' items. */
  async sniffFirst(given: JoinSpec): Promise<{ spec: JoinSpec; sniffed: SniffedTable[]; items: ColumnRef[][] }> {
    const inputs = this.inputs.slice(0, given.tables.length);
    const numbers = [...inputs.keys()];
    const sides = await Promise.all(numbers.map((table) => this.sideOf(given, table, table)));
    const items = numbers.map((table) =>
      keyOf(given.keys[table], [sides[0], sides[Math.max(table, 1)]], Math.min(table, 1), this.naming),
    );
    const keyed = await Promise.all(numbers.map((table) => this.keyed(given, table, table, items[table])));
    const tables = given.isCross ? await withHeadersGuessed(inputs, keyed) : keyed;
    const spec = { ...given, tables };
    const sniffed = await sniffTables(inputs, spec).catch(async (error) => {
      if (!isUnknownColumn(error) || inputs.length > 2 || inputs.some(hasPipe)) throw error;
      const names = await Promise.all(inputs.map((input, table) => likelyNames(input, tables[table])));
      const keys = tables.map(({ key }) => key);
      throw withPairHint(error, given, keys, names);
    });
    return { spec, sniffed, items };
  }

  /**
   * Splits the key of a chain's next step, such as `a=b`, into the items for the result so far, whose columns have
   * these `names`, and the items for the right table. The returned `withHint` rethrows an error, with advice added if
   * it is about an unknown key column.
   */
  async keyItemsOfLater(given: JoinSpec, names: ByteText[]) {
    const table = this.tables.length;
    const left = { has: (name: ByteText) => columnsNamed(name, names).length > 0 };
    const sides = [left, await this.sideOf(given, 1, table)];
    const [leftItems, rightItems] = [0, 1].map((side) => keyOf(given.keys[side], sides, side, this.naming));
    const withHint = async (error: unknown): Promise<never> => {
      if (!isUnknownColumn(error) || hasPipe(this.inputs[table])) throw error;
      const rightNames = await likelyNames(this.inputs[table], given.tables[1]);
      throw withPairHint(error, given, [leftItems, rightItems], [names, rightNames]);
    };
    return { leftItems, rightItems, withHint };
  }

  /** Returns the next step's options, with the key and the header by which its right table is to be sniffed. */
  async withRightOptions(given: JoinSpec, items: ColumnRef[]): Promise<JoinSpec> {
    const table = this.tables.length;
    const right = await this.keyed(given, 1, table, items);
    const hasHeaders = this.tables.some(({ sniffed }) => sniffed.header);
    const [guessed] = given.isCross && !hasHeaders ? await withHeadersGuessed([this.inputs[table]], [right]) : [right];
    return { ...given, tables: [given.tables[0], hasHeaders ? withHeaderImplied(right) : guessed] };
  }

  /**
   * Sniffs the next step's right table. A table's header and encoding are judged by comparing it with another table,
   * which here is the earlier table that has the given column of the left key.
   */
  async sniffBeside({ table, column }: SourceColumn, spec: JoinSpec): Promise<SniffedTable> {
    const { input, sniffed, spec: earlier } = this.tables[table];
    const options = earlier.tables[earlier === this.tables[0].spec ? table : 1];
    const header = sniffed.header !== undefined;
    // The sniffer finds a header by looking for the key's names. So the earlier table is sniffed again with the key
    // that was used the first time, which makes it find the same header.
    const key = sniffed.dialect.header?.key ?? [sniffed.typed ? 0 : column];
    const partner = { ...options, key, keyIsGiven: true, header, headerSaid: header, headerIsImplied: false };
    const pair = { ...spec, keyForEachTable: false, tables: [partner, spec.tables[1]] };
    return (await sniffTables([input, this.inputs[this.tables.length]], pair))[1];
  }

  /**
   * Returns the options with which to sniff a table. With no equal key, its first compared column stands in for one.
   */
  private async keyed(spec: JoinSpec, place: number, table: number, items: ColumnRef[]): Promise<TableSpec> {
    const about = { table, input: this.inputs[table], naming: this.naming };
    if (items.length > 0) return withKeyItems(spec.tables[place], items, { ...about, option: '--on' });
    const [standIn = 0] = comparedColumns(spec, Math.min(place, 1));
    const options = { ...spec.tables[place], keyIsGiven: true };
    const keyed = await withKeyItems(options, [standIn], { ...about, option: conditionOption(spec) });
    return { ...keyed, keyIsComputed: keyed.keyIsComputed || spec.isCross };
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
}

/** Returns the items that an as-of, a range or a fuzzy join compares on one side. Other joins have none. */
export const comparedColumns = ({ ordered, fuzzy }: JoinSpec, side: number): ColumnRef[] =>
  (ordered ?? fuzzy)?.columns[side] ?? [];

export const conditionOption = ({ ordered }: JoinSpec): string => `--${ordered?.condition.kind ?? 'fuzzy'}`;

/** Tells whether the table comes from a pipe. An error then gets no hint, as rereading the table could block. */
const hasPipe = ({ sources }: TableInput): boolean => sources.some(({ repeatable }) => !repeatable);
