// A checked expression: typed, plain data that travels in the job to threads and tasks.
import type { ByteText } from '../base/text.js';
import { type ColumnType, DOUBLE, INT64, NO_VALUES, STRING } from '../formats/typed/types.js';
import type { TimeOptions } from '../values/times.js';
import type { ColumnSyntax, Syntax } from './syntax.js';

/** The kinds of value that expressions compute with. Integers are decimals whose scale is 0. */
export type Kind = 'null' | 'boolean' | 'text' | 'decimal' | 'double' | 'date' | 'timestamp' | 'time' | 'interval';

export interface Type {
  kind: Kind;
  /** A decimal's digits after the point. It is absent if each value has its own, as numbers read from text do. */
  scale?: number;
  /** The time is an instant, which is held and spelled in UTC. */
  zoned?: boolean;
  /** The type of a typed column, or the type that a cast names. A typed result keeps it. */
  column?: ColumnType;
}

export interface Expression {
  /** `column`, `literal`, `cast`, or the name of an operator or a function. */
  op: string;
  type: Type;
  args: Expression[];
  /** A column's field in the row, and the text that stands for null there. */
  input?: number;
  nullMarker?: ByteText;
  /** A literal's value, as a cell would spell it. A null has none. */
  text?: ByteText;
}

/** Where an expression finds a column at run time. */
export interface Input {
  /** The number of the row's field that holds the cell. */
  input: number;
  /** A column of CSV or TSV has no type. */
  type?: ColumnType;
  nullMarker: ByteText;
  /** Returns the cells of the first rows, without their escapes. Nulls may be among them. */
  sample(): Promise<ByteText[]>;
}

/** What the planner knows about the names in an expression. */
export interface Scope extends TimeOptions {
  /** Finds a column, or throws a `JoinError`, to which the checker adds a caret. */
  column(syntax: ColumnSyntax): Input | Promise<Input>;
  /** Is asked about every node first. It may give a field that holds the node's value, such as an aggregate's. */
  standIn?(syntax: Syntax): Input | undefined | Promise<Input | undefined>;
}

/** Returns the fields that an expression reads, each once. */
export const inputsOf = ({ input, args }: Expression): number[] =>
  input === undefined ? [...new Set(args.flatMap(inputsOf))] : [input];

/** Returns the same expression for rows whose fields lie elsewhere. */
export const withInputs = (expression: Expression, move: (input: number) => number): Expression =>
  expression.input === undefined
    ? { ...expression, args: expression.args.map((arg) => withInputs(arg, move)) }
    : { ...expression, input: move(expression.input) };

/** Returns the type of an expression's column in a typed result. */
export function columnTypeOf({ type }: Expression): ColumnType {
  const { kind, scale, zoned = false, column } = type;
  if (column) return column;
  if (kind === 'decimal') return scale === 0 ? INT64 : { kind, precision: 38, scale: scale ?? 0 };
  if (kind === 'timestamp' || kind === 'time') return { kind, unit: 'us', utc: zoned };
  if (kind === 'interval') return { kind: 'duration', unit: 'us' };
  return kind === 'text' ? STRING : kind === 'double' ? DOUBLE : kind === 'null' ? NO_VALUES : { kind };
}
