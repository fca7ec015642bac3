// Binds expressions to the columns and other values that they read. It also gives the type, the null marker and a
// sample of any value, which the type checker needs.

import { NULL_CELL } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import { fromByteText } from '../base/text.js';
import { columnTypeOf, type Expression, type Input } from '../expressions/expression.js';
import { type ColumnSyntax, type Syntax, textOf } from '../expressions/syntax.js';
import type { Reading } from '../formats/format.js';
import { type ColumnType, commonType } from '../formats/typed/types.js';
import { suggest } from '../options/suggest.js';
import { type Derived, type PlanValue, type SourceColumn, sourceColumnsOf } from '../rules/plan-values.js';
import type { ValueOptions } from '../values/scale.js';
import type { BoundTable } from './bound-table.js';
import { isPadded, paddedError } from './false-rows.js';
import type { KeySource } from './key-parts.js';
import { tableMarker } from './prepared.js';
import { sampleValues } from './sample-values.js';

/** A value that an expression computes. The expression's inputs are numbered by their place in `inputs`. */
export interface Formula extends Derived {
  text: ByteText;
  expression: Expression;
}

export const isFormula = (value: PlanValue): value is Formula => value !== 'indicator' && 'expression' in value;

/**
 * A column that the join itself produces, and that is not read from a table: an aggregate of --agg, a fuzzy join's
 * score, or a column of a self-join.
 */
export interface AggColumn extends SourceColumn {
  aggregate: { name: ByteText; type?: ColumnType; sample(): Promise<ByteText[]> };
}

export const isAggColumn = (value: PlanValue): value is AggColumn => value !== 'indicator' && 'aggregate' in value;

/**
 * Resolves the names in an expression. An alias that --select gives to an expression resolves to that expression's
 * syntax tree.
 */
export interface NameResolver {
  find(column: ColumnSyntax): PlanValue | Syntax;
  /** The options that say how text is read as a time. */
  times: ValueOptions;
}

type Sample = Awaited<ReturnType<typeof sampleValues>>;

const isSyntax = (found: PlanValue | Syntax): found is Syntax => found !== 'indicator' && 'source' in found;

export const isSourceColumn = (value: PlanValue): value is SourceColumn => value !== 'indicator' && 'table' in value;

export const isSameValue = (a: PlanValue, b: PlanValue): boolean =>
  a === b || (isSourceColumn(a) && isSourceColumn(b) && a.table === b.table && a.column === b.column);

/** Returns the index of a column or an expression in `values`, after appending it if it is not there yet. */
export function placeIn(values: PlanValue[], value: PlanValue): number {
  const place = values.findIndex((other) => isSameValue(value, other));
  return place < 0 ? values.push(value) - 1 : place;
}

/**
 * Returns the syntax tree of an expression that is a single column reference, with a name resolver that resolves this
 * reference to `value`.
 */
export const referenceTo = (value: PlanValue, option = ''): [Syntax, NameResolver] => [
  { kind: 'column', name: 0, args: [], source: { text: '', option }, start: 0, end: 0 },
  { find: () => value, times: {} },
];

export class Formulas {
  /**
   * Whether any expression has been bound. If one has, it may use --time-format and --time-zone, so those options are
   * not refused as unused.
   */
  areInUse = false;

  constructor(
    private readonly tables: BoundTable[],
    private readonly reading: Reading,
    private readonly scope: Scope,
    /** The conditions of each table that have been bound so far. */
    private readonly filters: Formula[][] = [],
  ) {}

  /** Returns the type of a column or an expression. Columns of CSV and TSV have no type, and give undefined. */
  typeOf(value: PlanValue): ColumnType | undefined {
    if (isFormula(value)) return columnTypeOf(value.expression);
    if (value === 'indicator') return undefined;
    if (isAggColumn(value)) return value.aggregate.type;
    if (isSourceColumn(value)) return this.tables[value.table].sniffed.types?.[value.column];
    const type = commonType(sourceColumnsOf(value).map((cell) => this.typeOf(cell)));
    return type.fromText ? undefined : type;
  }

  /**
   * Returns the text that stands for a null in a column. A column that --update changes uses the left table's null
   * marker.
   */
  markerOf(value: PlanValue): ByteText {
    if (isFormula(value) || value === 'indicator' || isAggColumn(value)) return NULL_CELL;
    const { sniffed, spec } = this.tables[sourceColumnsOf(value)[0].table];
    return tableMarker(sniffed, spec);
  }

  /**
   * Returns some of the first cells of a column or an expression that are not null, with the file and line of the
   * first.
   */
  async sample(value: PlanValue): Promise<Sample> {
    if (value === 'indicator') return { cells: ['both'], place: {} };
    if (isAggColumn(value)) return { cells: await value.aggregate.sample(), place: {} };
    if (isSourceColumn(value))
      return sampleValues(await this.filtered(value.table), value.column, this.reading, this.scope);
    const samples: Sample[] = [];
    for (const input of isFormula(value) ? value.inputs : sourceColumnsOf(value))
      samples.push(await this.sample(input));
    const place = samples.find(({ cells }) => cells.length > 0)?.place ?? {};
    if (!isFormula(value)) return { cells: samples.flatMap(({ cells }) => cells), place };
    // The expression is evaluated on rows made from its columns' samples. Each sample leaves out its nulls, so a row
    // may mix cells of different real rows. That is good enough to tell whether it gives numbers, times or text.
    const count = Math.max(1, ...samples.map(({ cells }) => cells.length));
    const rows = Array.from({ length: count }, (_, row) =>
      samples.map(({ cells }) => (row < cells.length ? cells[row] : NULL_CELL)),
    );
    const { valuesOf } = await import('../expressions/cell-writer.js');
    return { cells: valuesOf(value.expression, rows).filter((cell) => cell !== null), place };
  }

  /** Returns the table with only those of its first rows that meet its own conditions, if any of them do. */
  private async filtered(table: number): Promise<BoundTable> {
    const own = this.tables[table];
    let { sample } = own.sniffed;
    for (const { expression, inputs } of this.filters[table] ?? []) {
      const { valuesOf } = await import('../expressions/cell-writer.js');
      const rows = sample.map(({ cells }) =>
        inputs.flatMap(sourceColumnsOf).map(({ column }) => cells[column] ?? NULL_CELL),
      );
      const outcomes = valuesOf(expression, rows);
      sample = sample.filter((_, row) => outcomes[row] === 'true');
    }
    return sample.length > 0 ? { ...own, sniffed: { ...own.sniffed, sample } } : own;
  }

  keySource(value: PlanValue, label: string): KeySource {
    return { label, type: this.typeOf(value), sample: async () => (await this.sample(value)).cells };
  }

  /** Describes a column to the type checker, and adds it to `inputs`, the list of values that the expression reads. */
  inputFor(value: PlanValue, inputs: PlanValue[]): Input {
    return {
      input: placeIn(inputs, value),
      type: this.typeOf(value),
      nullMarker: this.markerOf(value),
      sample: async () => (await this.sample(value)).cells,
    };
  }

  async bind(given: Syntax, names: NameResolver, kind: 'value' | 'condition' = 'value'): Promise<Formula> {
    const { checkCondition, checkExpression } = await import('../expressions/check.js');
    const inputs: PlanValue[] = [];
    const { syntax, scope } = this.scopeOf(given, names, inputs);
    const expression = await (kind === 'value' ? checkExpression : checkCondition)(syntax, scope);
    return { inputs, expression, text: textOf(given) };
  }

  /**
   * Wraps a plain column in an expression that only reads it. A value that is already an expression is returned as it
   * is.
   */
  async asFormula(value: PlanValue): Promise<Formula> {
    if (isFormula(value)) return value;
    return this.bind(...referenceTo(value));
  }

  /**
   * Tells whether an expression must trim a column because its file has a space after each separator. In `1, open`, no
   * cell is equal to 'open', so such a file is refused unless --trim is given.
   */
  private needsTrimming(value: PlanValue, name: ByteText): boolean {
    const padded = sourceColumnsOf(value).find(
      ({ table, column }) => column > 0 && isPadded(this.tables[table].sniffed),
    );
    if (!padded) return false;
    const { input, sniffed, spec } = this.tables[padded.table];
    if (spec.rules.trim) return true;
    throw paddedError(input.sources[0].name, sniffed, fromByteText(name));
  }

  /**
   * Resolves the column names in the expression `given`, and returns the rewritten syntax tree with a scope in which
   * the type checker looks them up. Each column that the checker looks up is added to `inputs`.
   */
  scopeOf(given: Syntax, names: NameResolver, inputs: PlanValue[]) {
    this.areInUse = true;
    const values = new Map<Syntax, PlanValue>();
    const standingFor = (node: Syntax, value: PlanValue): Syntax => {
      // An expression reads a key column that --coalesce has merged as one cell. If the merged tables have different
      // null markers, it reads a `coalesce` of their separate cells instead.
      const parts = value !== 'indicator' && 'values' in value ? value.values : [];
      if (new Set(sourceColumnsOf(value).map((cell) => this.markerOf(cell))).size > 1 && parts.length > 0)
        return { ...node, kind: 'call', name: 'coalesce', args: parts.map((part) => standingFor(node, part)) };
      const own = { ...node };
      values.set(own, value);
      return own;
    };
    const resolved = (node: Syntax, parent?: Syntax): Syntax => {
      if (node.kind !== 'column') return { ...node, args: node.args.map((arg) => resolved(arg, node)) };
      let found: PlanValue | Syntax;
      try {
        found = names.find(node);
      } catch {
        // An unknown name is left for the type checker, whose error also points to the name's place in the expression.
        return node;
      }
      if (isSyntax(found)) return resolved(found, parent);
      const own = standingFor(node, found);
      const isTrimmed = parent?.kind === 'call' && parent.name === 'trim';
      const trims = !isTrimmed && node.end > 0 && this.needsTrimming(found, textOf(node));
      return trims ? { ...node, kind: 'call', name: 'trim', args: [own] } : own;
    };
    const column = (node: ColumnSyntax): Input =>
      this.inputFor(values.get(node) ?? (names.find(node) as PlanValue), inputs);
    const { timeFormat, timeZone } = names.times;
    const note = (text: string): void => void this.tables[0].sniffed.notes.push(text);
    return { syntax: resolved(given), scope: { column, timeFormat, timeZone, suggest, note } };
  }
}
