// The tasks that a thread can be told to run, by name.

import type { Chunk } from '../../operators/outputs.js';
import type { Task } from '../../operators/task.js';
import { Tally } from '../../rules/tally.js';
import * as hashTasks from '../../tasks/hash-tasks.js';

type Tasks = typeof hashTasks &
  typeof import('../../tasks/exchange-tasks.js') &
  typeof import('../../tasks/group-tasks.js') &
  typeof import('../../tasks/diff-tasks.js') &
  typeof import('../../tasks/ordered-tasks.js') &
  typeof import('../../tasks/one-to-one-tasks.js') &
  typeof import('../../tasks/graph-tasks.js') &
  typeof import('../../tasks/fuzzy-tasks.js') &
  typeof import('../../tasks/tree-tasks.js') &
  typeof import('../../tasks/write-task.js');

/**
 * The loaders of the modules that define tasks. They are tried in order, so a module is loaded only if those before it
 * lack the task.
 */
const MODULES: (() => object)[] = [
  () => hashTasks,
  () => require('../../tasks/write-task.js'),
  () => require('../../tasks/exchange-tasks.js'),
  () => require('../../tasks/group-tasks.js'),
  () => require('../../tasks/ordered-tasks.js'),
  () => require('../../tasks/graph-tasks.js'),
  () => require('../../tasks/diff-tasks.js'),
  () => require('../../tasks/one-to-one-tasks.js'),
  () => require('../../tasks/fuzzy-tasks.js'),
  () => require('../../tasks/tree-tasks.js'),
];

export type TaskName = keyof Tasks;
export type Setup<Name extends TaskName> = Parameters<Tasks[Name]>[0];
export type MorselOf<Name extends TaskName> = Parameters<ReturnType<Tasks[Name]>['take']>[0];
export type ResultOf<Name extends TaskName> =
  ReturnType<Tasks[Name]> extends Task<never, infer Result> ? Result : never;

export interface MorselResult<Result = unknown> {
  result: Result;
  lines: number;
}

/** A task that has been set up in this thread. */
export class RunningTask {
  readonly tally: Tally;
  private readonly task: Task<unknown, unknown>;

  /**
   * Sets up the task with the given name. Its setup and its work units reach the thread untyped, as `WorkerPool.run`
   * has already checked their types against the name.
   */
  constructor(name: TaskName, setup: Setup<TaskName>) {
    const tasks = MODULES.find((load) => name in load())?.() as Tasks;
    this.tally = new Tally(setup.job);
    this.task = (tasks[name] as (setup: unknown, tally: Tally) => Task<unknown, unknown>)(setup, this.tally);
  }

  *run(morsel: unknown): Generator<Chunk, MorselResult> {
    const { task } = this;
    yield* task.take(morsel) ?? [];
    yield* task.flush?.() ?? [];
    return { result: task.result?.(), lines: task.lines?.() ?? 0 };
  }
}
