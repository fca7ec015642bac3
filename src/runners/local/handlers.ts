// The work that threads do. A handler is set up once in each thread, and then takes one morsel after another.
import type { Tally } from '../../rules/tally.js';
import { joinEdges, numberNames, partitionEdges, walk } from './graph-handlers.js';
import type { Handler } from './handler.js';
import { index, load, probe, sweep, thin } from './hash-handlers.js';
import { joinPartition, partition } from './partition-handlers.js';

const HANDLERS = {
  load,
  index,
  thin,
  probe,
  sweep,
  partition,
  joinPartition,
  partitionEdges,
  joinEdges,
  numberNames,
  walk,
};

/** Those of --sorted, and of as-of and range joins, are loaded when one is met. */
type Handlers = typeof HANDLERS & typeof import('./range-handlers.js') & typeof import('./ordered-handlers.js');

export type HandlerName = keyof Handlers;
export type Setup<Name extends HandlerName> = Parameters<Handlers[Name]>[0];
export type MorselOf<Name extends HandlerName> = Parameters<ReturnType<Handlers[Name]>>[0];
export type ResultOf<Name extends HandlerName> =
  ReturnType<Handlers[Name]> extends Handler<never, infer Result> ? Result : never;

/** A setup and its morsels cross to the thread untyped; `WorkerPool.run` is where they are checked against the name. */
export function startHandler(name: HandlerName, setup: Setup<HandlerName>, tally: Tally): Handler<unknown, unknown> {
  const handlers = (
    name in HANDLERS ? HANDLERS : { ...require('./range-handlers.js'), ...require('./ordered-handlers.js') }
  ) as Handlers;
  return (handlers[name] as (setup: unknown, tally: Tally) => Handler<unknown, unknown>)(setup, tally);
}
