// The work that threads do. A handler is set up once in each thread, and then takes one morsel after another.
import type { Tally } from '../../rules/tally.js';
import type { Handler } from './handler.js';
import * as hashHandlers from './hash-handlers.js';

/** A module is loaded only when the ones before it lack the handler. */
const MODULES = [
  () => hashHandlers,
  () => require('./partition-handlers.js') as typeof import('./partition-handlers.js'),
  () => require('./graph-handlers.js') as typeof import('./graph-handlers.js'),
  () => require('./range-handlers.js') as typeof import('./range-handlers.js'),
  () => require('./ordered-handlers.js') as typeof import('./ordered-handlers.js'),
];

type Handlers = typeof hashHandlers &
  Omit<typeof import('./partition-handlers.js'), 'pieceReader'> &
  typeof import('./graph-handlers.js') &
  typeof import('./range-handlers.js') &
  typeof import('./ordered-handlers.js');

export type HandlerName = keyof Handlers;
export type Setup<Name extends HandlerName> = Parameters<Handlers[Name]>[0];
export type MorselOf<Name extends HandlerName> = Parameters<ReturnType<Handlers[Name]>>[0];
export type ResultOf<Name extends HandlerName> =
  ReturnType<Handlers[Name]> extends Handler<never, infer Result> ? Result : never;

/** A setup and its morsels cross to the thread untyped; `WorkerPool.run` is where they are checked against the name. */
export function startHandler(name: HandlerName, setup: Setup<HandlerName>, tally: Tally): Handler<unknown, unknown> {
  const handlers = MODULES.find((load) => name in load())?.() as Handlers;
  return (handlers[name] as (setup: unknown, tally: Tally) => Handler<unknown, unknown>)(setup, tally);
}
