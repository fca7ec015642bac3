// Binds the expressions that hold aggregates, for --agg and --group-by alike.
//
// Such an expression is checked in two parts. Each aggregate's argument is an expression over the rows of a group. The
// rest is an expression over the group's own row, which has the fields of its key and then a field for each aggregate.
import { NULL_CELL } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { checkExpression, checkNumber, checkOrdered, checkText } from '../../expressions/check.js';
import { columnTypeOf, type Expression, type Input, type Scope, textBehind } from '../../expressions/expression.js';
import { type CallSyntax, isAggregate, mistake, nodesOf, type Syntax, textOf } from '../../expressions/syntax.js';
import { type ColumnType, DOUBLE, INT64, LATE_DECIMAL, MOST_DECIMAL_DIGITS } from '../../formats/typed/types.js';
import type { Aggregate } from '../../operators/aggregate/grouping.js';
import type { PlanValue } from '../../rules/plan-values.js';
import type { Formulas, NameResolver } from '../formulas.js';

/** An expression over the row of a group. `field` is set if the expression is just one key or one aggregate. */
export interface GroupExpression {
  expression: Expression;
  field?: Input;
}

export interface Grouped {
  /** The number of fields that a group's key takes at the start of the group's row. */
  keyFields: number;
  /** Whether the rows of a group have an order, as a left row's partners do. `first` and `last` need one. */
  isOrdered: boolean;
  /** Whether the output has types. If so, `min` and `max` give the parsed values, and not their original text. */
  isTyped: boolean;
  /**
   * If the subexpression `node` is one of the keys that rows are grouped by, returns the field of the group's row that
   * holds this key. `scope` looks up the columns in `node`.
   */
  keyOf?(node: Syntax, scope: Scope): Input | undefined;
  /** Returns the error for a column that is neither inside an aggregate nor part of the group's key. */
  strayColumn(node: Syntax): Error;
}

const COUNT_OF_ROWS: Aggregate = { name: 'count' };

export class AggregateCalls {
  readonly aggregates = [COUNT_OF_ROWS];
  /** The values that are read from the rows of a group. */
  readonly inputs: PlanValue[] = [];

  constructor(
    private readonly formulas: Formulas,
    private readonly grouped: Grouped,
  ) {}

  /** The number of fields in the row of a group. */
  get fields(): number {
    return this.grouped.keyFields + this.aggregates.length;
  }

  async bind(given: Syntax, names: NameResolver): Promise<GroupExpression> {
    const { grouped } = this;
    const { syntax, scope } = this.formulas.scopeOf(given, names, this.inputs);
    let field: Input | undefined;
    let stray: Syntax | undefined;
    const standIn = async (node: Syntax): Promise<Input | undefined> => {
      const own = isAggregate(node) ? await this.bindCall(node as CallSyntax, scope) : grouped.keyOf?.(node, scope);
      if (node === syntax) field = own;
      if (!own && node.kind === 'column') stray ??= node;
      return own;
    };
    // A column outside any aggregate is reported only after the type check. For `median(total)`, the unknown function
    // is the more helpful error.
    const expression = await checkExpression(syntax, { ...scope, standIn });
    if (stray) throw grouped.strayColumn(stray);
    return { expression, field };
  }

  /** Returns the field of the group's row that holds the aggregate. Identical calls share one field. */
  fieldOf(aggregate: Aggregate): Input {
    const { aggregates, formulas, inputs } = this;
    const found = aggregates.findIndex((other) => JSON.stringify(other) === JSON.stringify(aggregate));
    const input = this.grouped.keyFields + (found < 0 ? aggregates.push(aggregate) - 1 : found);
    const kept = aggregate.shown ?? aggregate.value;
    const sample = async (): Promise<ByteText[]> =>
      kept ? (await formulas.sample({ inputs, expression: kept, text: '' } as PlanValue)).cells : [];
    return { input, type: this.typeOf(aggregate), nullMarker: NULL_CELL, sample };
  }

  /**
   * Returns the type of an aggregate's result. A cell of CSV or TSV that is only picked, as by `first`, still has no
   * type.
   */
  private typeOf({ name, value, shown }: Aggregate): ColumnType | undefined {
    if (!value || name === 'count' || name === 'count distinct') return INT64;
    const { kind, scale } = value.type;
    if (name === 'avg' || (name === 'sum' && kind === 'double')) return DOUBLE;
    if (name === 'sum') return scale ? { kind: 'decimal', precision: MOST_DECIMAL_DIGITS, scale } : LATE_DECIMAL;
    if (name === 'string_agg') return { kind: 'string', late: false };
    const { input } = shown ?? value;
    return input === undefined ? columnTypeOf(shown ?? value) : this.formulas.typeOf(this.inputs[input]);
  }

  private async bindCall(call: CallSyntax, scope: Scope): Promise<Input> {
    const { isOrdered, isTyped } = this.grouped;
    const { name, args, distinct } = call;
    checkCall(call, isOrdered);
    if (call.star) return this.fieldOf(COUNT_OF_ROWS);
    if (name === 'sum' || name === 'avg') return this.fieldOf({ name, value: await checkNumber(args[0], scope) });
    if (name === 'min' || name === 'max') {
      const value = await checkOrdered(args[0], scope);
      return this.fieldOf({ name, value, shown: isTyped ? undefined : textBehind(value) });
    }
    if (name === 'string_agg') {
      const value = await checkText(args[0], scope);
      return this.fieldOf({ name, value, separator: separatorOf(call), sortsValues: !isOrdered });
    }
    const own = name === 'first' || name === 'last' ? name : distinct ? 'count distinct' : 'count';
    return this.fieldOf({ name: own, value: await checkExpression(args[0], scope) });
  }
}

/** Refuses an item of --agg that has no aggregate in it. */
export function checkHasAggregate(syntax: Syntax): void {
  if (nodesOf(syntax).some(isAggregate)) return;
  throw mistake(syntax, 'this holds no aggregate', 'Give one such as count(*), or give the expression to --select.');
}

function checkCall(call: CallSyntax, isOrdered: boolean): void {
  const { name, args, star, distinct } = call;
  const example = name === 'string_agg' ? "string_agg(tag, ';')" : `${name}(total)`;
  if (star ? name !== 'count' || distinct : args.length < 1 || args.length > (name === 'string_agg' ? 2 : 1)) {
    const takes =
      name === 'string_agg' ? 'a value and a separator' : name === 'count' ? 'one value, or *' : 'one value';
    throw mistake(call, `${name} takes ${takes}`, `Write it as in ${example}.`);
  }
  if (distinct && name !== 'count') throw mistake(call, 'only count takes distinct', `Write it as in ${example}.`);
  if (!isOrdered && (name === 'first' || name === 'last')) {
    throw mistake(
      call,
      `the rows of a group have no order, so they have no ${name}`,
      `Give min or max. Only --agg has ${name}.`,
    );
  }
  const inner = args.flatMap(nodesOf).find(isAggregate);
  if (inner) {
    const remedy = `Give ${textOf(inner)} a name with --agg, and use that name under --group-by.`;
    throw mistake(inner, 'an aggregate cannot be inside another', remedy);
  }
}

function separatorOf({ args: [, separator] }: CallSyntax): ByteText {
  if (!separator) return ',';
  if (separator.kind === 'literal' && separator.type === 'text') return separator.text;
  throw mistake(separator, 'the separator must be text in single quotes', "Write it as in string_agg(tag, ';').");
}

/**
 * Returns the expression that gives the output cell for an item of --agg or of a grouped --select. An item that is just
 * one group key or one aggregate is copied as text, without being parsed.
 */
export const writtenForm = ({ expression, field }: GroupExpression): Expression =>
  field ? { op: 'column', type: { kind: 'text' }, args: [], input: field.input, nullMarker: NULL_CELL } : expression;
