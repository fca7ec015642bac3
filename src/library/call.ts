// A job as the library's callers give it.
import type { Input, OptionsOf, OptionsOfStep, Request } from '../options/options.js';
import { isRecord } from '../options/value-types.js';

type AllStepOptions = OptionsOfStep<unknown> & {
  /** The step's right table. */
  table: Input;
};
type AllJoinOptions = OptionsOf<'join', unknown> & { with?: readonly StepOptions[] };
type AllSelfJoinOptions = OptionsOf<'self-join', unknown>;

// The build writes these three out as interfaces, with each option's help as its comment.
export type StepOptions = AllStepOptions;
export type JoinOptions = AllJoinOptions;
export type SelfJoinOptions = AllSelfJoinOptions;

/** Not yet checked. */
export interface Call {
  kind: Request['kind'];
  inputs: readonly unknown[];
  options: unknown;
}

export function joinCall(first: unknown, second: unknown, third: unknown): Call {
  if (Array.isArray(first)) return { kind: 'join', inputs: first, options: second ?? {} };
  const isChain = third === undefined && isRecord(second) && 'with' in second;
  return { kind: 'join', inputs: isChain ? [first] : [first, second], options: isChain ? second : (third ?? {}) };
}
