// This module is the package's entry point. The library never prints, exits or installs a signal handler.
import type { OptionsOf } from '../options/options.js';
import type { Suggestions } from '../plan/suggest/suggest-keys.js';
import {
  type ChainOptions,
  type DiffOptions,
  type JoinOptions,
  joinCall,
  type Known,
  type NoOthers,
  type SelfJoinOptions,
} from './call.js';
import type { ComponentRow, TotalRow } from './graph-types.js';
import { Job } from './job.js';
import type { ChainKeys, JoinKeys, ListKeys } from './key-types.js';
import type { Chained, Joined, JoinedList } from './row-types.js';
import { NamedTable, type Rows, type Table, type TableOptions } from './table.js';
import type { TreeRow } from './tree-types.js';

export { type ErrorCode, JoinError } from '../base/errors.js';
export type { Progress } from '../base/scope.js';
export type { NamedStream, TextInput as Input } from '../options/options.js';
export type { Columns, Size } from '../options/value-types.js';
export type { Suggestion } from '../plan/suggest/suggestion.js';
export type { ComponentsReport } from '../rules/components.js';
export type { GraphCounts } from '../rules/counts.js';
export type { DiffReport, SampleChange } from '../rules/diff/diff-report.js';
export type { CloseSecond, FuzzyPair, FuzzyReport } from '../rules/fuzzy/fuzzy-tally.js';
export type { JoinType } from '../rules/join-types.js';
export type { NearMiss } from '../rules/near-misses.js';
export type { Cycles, MinMatch, Report, SampleRows, SideReport, UnmatchedKeys } from '../rules/report.js';
export { TooFewMatchesError } from '../rules/too-few-matches.js';
export type { DiffOptions, JoinOptions, SelfJoinOptions, StepOptions } from './call.js';
export type { Decimal } from './computed-types.js';
export type { ColumnPairs } from './key-types.js';
export type { Row, TextRow } from './row-types.js';
export type { Job, NamedTable, Rows, Suggestions, Table, TableOptions };

export type SuggestOptions = OptionsOf<'suggest', unknown>;

/** Joins two or more tables on one key. */
export function join<Tables extends readonly [] | readonly Table[], const Options extends JoinOptions = object>(
  tables: Tables,
  options?: Known<Options> & ListKeys<Tables, Options>,
): Job<JoinedList<Tables, Options>>;
/** Joins one table to that of each step in turn. */
export function join<First extends Table, const Options extends ChainOptions>(
  table: First,
  options: Known<Options> & ChainKeys<First, Options>,
): Job<Chained<First, Options>>;
/** Joins two tables. Nothing is read until the job is iterated, run or explained. */
export function join<Left extends Table, Right extends Table, const Options extends JoinOptions = object>(
  left: Left,
  right: Right,
  options?: Known<Options> & JoinKeys<Left, Right, Options>,
): Job<Joined<Left, Right, Options>>;
export function join(first: unknown, second?: unknown, third?: unknown): Job<unknown> {
  return new Job(joinCall(first, second, third));
}

/** Gives each row of a table of `child parent` edges its root, depth, path and number of descendants. */
export function selfJoin<Edges extends Table, const Options extends SelfJoinOptions & { tree: true }>(
  edges: Edges,
  options: Options & NoOthers<Options, SelfJoinOptions>,
): Job<TreeRow<Edges, Options>>;
/** Finds the connected components of a table of edges, and labels each name with the first name of its component. */
export function selfJoin<Edges extends Table, const Options extends SelfJoinOptions & { components: true }>(
  edges: Edges,
  options: Options & NoOthers<Options, SelfJoinOptions>,
): Job<ComponentRow<Edges, Options>>;
/** Computes the total quantity of each child in each of its ancestors, as in a bill of materials. */
export function selfJoin<Edges extends Table, const Options extends SelfJoinOptions & { multiply: string | number }>(
  edges: Edges,
  options: Options & NoOthers<Options, SelfJoinOptions>,
): Job<TotalRow<Edges, Options>>;
/** Finds the grandparents or ancestors in a table of `child parent` edges. */
export function selfJoin(edges: Table, options?: SelfJoinOptions): Job;
export function selfJoin(edges: Table, options: SelfJoinOptions = {}): Job<unknown> {
  return new Job({ kind: 'self-join', inputs: [edges], options });
}

/** Lists the rows that were added, removed or changed between two tables. The report's `diff` has their counts. */
export function diff(oldTable: Table, newTable: Table, options: DiffOptions = {}): Job {
  return new Job({ kind: 'diff', inputs: [oldTable, newTable], options });
}

/** Ranks the keys that two tables may join on, by their values and names. Large tables are sampled. */
export async function suggest(left: Table, right: Table, options: SuggestOptions = {}): Promise<Suggestions> {
  return (await import('./suggest.js')).suggestForProgram([left, right], options);
}

/** Attaches a name to a table of objects, a buffer or a job, or declares the columns of a table of objects. */
export function table<Content extends Rows | Uint8Array, const Name extends string = string>(
  content: Content,
  options: TableOptions<Name>,
): NamedTable<Content, NoInfer<Name>> {
  return new NamedTable(content, options);
}
