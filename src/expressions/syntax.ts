// Defines the syntax tree of an expression, before its columns are looked up and its types are checked.
import { type ErrorCode, JoinError } from '../base/errors.js';
import { type ByteText, fromByteText } from '../base/text.js';
import type { ColumnRef } from '../rules/columns.js';

/** A stretch of the text that was given to an option. */
export interface Span {
  source: { text: ByteText; option: string };
  start: number;
  end: number;
}

/** A type as a cast names it, such as `decimal(12, 2)`. The name is in lower case. */
export interface TypeName extends Span {
  name: string;
  sizes: number[];
}

interface Node extends Span {
  args: Syntax[];
}

export interface ColumnSyntax extends Node {
  kind: 'column';
  /** The column as --select would take it: a name such as `right.price`, or for `#3` the index 2. */
  name: ColumnRef;
}

export interface LiteralSyntax extends Node {
  kind: 'literal';
  type: 'null' | 'boolean' | 'number' | 'text';
  text: ByteText;
}

/**
 * A function, an aggregate or an operator, by its name in lower case. The operators are `+ - * / % || = != < <= > >=`,
 * `negate`, `and`, `or`, `not`, `is null`, `is distinct from`, `in`, `between`, `like`, `ilike`, `interval` (a count
 * and a unit) and `case` (conditions and values in turn, then the value of `else`). A negated form such as `not in` is
 * parsed as a `not` around the plain one.
 */
export interface CallSyntax extends Node {
  kind: 'call';
  name: string;
  /** True if the call has a star in place of arguments, as in `count(*)`. */
  star?: boolean;
  distinct?: boolean;
}

export interface CastSyntax extends Node {
  kind: 'cast';
  to: TypeName;
  isTry: boolean;
}

export type Syntax = ColumnSyntax | LiteralSyntax | CallSyntax | CastSyntax;

const AGGREGATES = ['count', 'sum', 'avg', 'min', 'max', 'string_agg', 'first', 'last'];

export const isAggregate = (syntax: Syntax): boolean => syntax.kind === 'call' && AGGREGATES.includes(syntax.name);

export const textOf = ({ source, start, end }: Span): ByteText => source.text.slice(start, end);

/** Returns a node of the syntax tree and all the nodes below it, in the order of the text. */
export const nodesOf = (syntax: Syntax): Syntax[] => [syntax, ...syntax.args.flatMap(nodesOf)];

export const columnsIn = (syntax: Syntax): ColumnSyntax[] => nodesOf(syntax).filter((node) => node.kind === 'column');

/** Splits a condition at each outer `and`. */
export const conjunctsOf = (syntax: Syntax): Syntax[] =>
  syntax.kind === 'call' && syntax.name === 'and' ? syntax.args.flatMap(conjunctsOf) : [syntax];

/** Joins one or more conditions with `and`. They may come from different options. */
export const allOf = (conditions: Syntax[]): Syntax => {
  const { source, start, end } = conditions[0];
  return conditions.length === 1 ? conditions[0] : { kind: 'call', name: 'and', args: conditions, source, start, end };
};

/** An error message shows about this many characters of the expression on each side of the mistake. */
const CONTEXT = 50;

/** Returns an error that shows the expression, with carets under the span. */
export function mistake(span: Span, reason: string, remedy: string, code: ErrorCode = 'USAGE'): JoinError {
  const { source, start, end } = span;
  const signsOf = (from: number, to?: number) => [...fromByteText(source.text.slice(from, to)).replace(/\p{C}/gu, ' ')];
  const [before, marked, after] = [signsOf(0, start), signsOf(start, end), signsOf(end)];
  const lead = before.length > CONTEXT ? ['…', ...before.slice(-CONTEXT)] : before;
  const rest = [...marked, ...after];
  const line = [...lead, ...rest.slice(0, 2 * CONTEXT), rest.length > 2 * CONTEXT ? '…' : ''].join('');
  const carets = ' '.repeat(lead.length) + '^'.repeat(Math.min(Math.max(marked.length, 1), 2 * CONTEXT));
  return new JoinError(code, `${source.option}: ${reason}\n    ${line}\n    ${carets}`, remedy);
}
