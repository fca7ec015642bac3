// This module describes the arguments of `join`, `selfJoin` and `diff` as a caller gives them, before they are checked.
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

// The build turns these four option types into interfaces, with each option's help text as its comment.
export type StepOptions = AllStepOptions;
export type JoinOptions = AllJoinOptions;
export type SelfJoinOptions = AllSelfJoinOptions;
export type DiffOptions = AllDiffOptions;

export type ChainOptions = JoinOptions & { with: readonly StepOptions[] };

export type NoOthers<Given, Allowed> = { [Name in Exclude<keyof Given, keyof Allowed>]: never };

/** Rejects unknown options, such as a misspelled one, which a generic type parameter would otherwise accept. */
export type Known<Options> = Options &
  NoOthers<Options, JoinOptions> &
  (Options extends { with: infer Steps }
    ? { with: { [At in keyof Steps]: NoOthers<Steps[At], StepOptions> } }
    : unknown);

/** The tables and options of one library call, before they have been checked. */
export interface Call {
  kind: Request['kind'];
  inputs: readonly unknown[];
  options: unknown;
}

/**
 * Works out which overload of `join` was called. An array as the first argument is a list of tables, unless a second
 * table follows it, or it holds the rows that a chain starts from.
 */
export function joinCall(first: unknown, second: unknown, third: unknown): Call {
  const isChain = third === undefined && isRecord(second) && 'with' in second && !isTable(second);
  const isList = Array.isArray(first) && third === undefined && !isTable(second) && (!isChain || isTable(first[0]));
  if (isList) return { kind: 'join', inputs: first, options: second ?? {} };
  return { kind: 'join', inputs: isChain ? [first] : [first, second], options: isChain ? second : (third ?? {}) };
}
