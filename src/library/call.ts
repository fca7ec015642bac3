// A job as the library's callers give it.
import type { OptionsOf, OptionsOfStep, Request } from '../options/options.js';
import { isRecord } from '../options/value-types.js';
import type { ColumnPairs } from './key-types.js';
import { isTable, type Table } from './table.js';

type AllStepOptions = Omit<OptionsOfStep<unknown>, 'on'> & {
  on?: OptionsOfStep['on'] | ColumnPairs;
  /** The step's right table. */
  table: Table;
};
type AllJoinOptions = Omit<OptionsOf<'join', unknown>, 'fill' | 'on'> & {
  on?: OptionsOfStep['on'] | ColumnPairs;
  with?: readonly StepOptions[];
  fill?: string | number;
};
type AllSelfJoinOptions = OptionsOf<'self-join', unknown>;
type AllDiffOptions = Omit<OptionsOf<'diff', unknown>, 'on'> & { on?: OptionsOfStep['on'] | ColumnPairs };

// The build writes these out as interfaces, with each option's help as its comment.
export type StepOptions = AllStepOptions;
export type JoinOptions = AllJoinOptions;
export type SelfJoinOptions = AllSelfJoinOptions;
export type DiffOptions = AllDiffOptions;

export type ChainOptions = JoinOptions & { with: readonly StepOptions[] };

export type NoOthers<Given, Allowed> = { [Name in Exclude<keyof Given, keyof Allowed>]: never };

/** A type parameter would take any further property, such as a misspelled option. */
export type Known<Options> = Options &
  NoOthers<Options, JoinOptions> &
  (Options extends { with: infer Steps }
    ? { with: { [At in keyof Steps]: NoOthers<Steps[At], StepOptions> } }
    : unknown);

/** Not yet checked. */
export interface Call {
  kind: Request['kind'];
  inputs: readonly unknown[];
  options: unknown;
}

/** An array is a list of tables, unless another table follows it or it has the rows that a chain starts from. */
export function joinCall(first: unknown, second: unknown, third: unknown): Call {
  const isChain = third === undefined && isRecord(second) && 'with' in second && !isTable(second);
  const isList = Array.isArray(first) && third === undefined && !isTable(second) && (!isChain || isTable(first[0]));
  if (isList) return { kind: 'join', inputs: first, options: second ?? {} };
  return { kind: 'join', inputs: isChain ? [first] : [first, second], options: isChain ? second : (third ?? {}) };
}
