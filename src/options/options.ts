// The options of a job, as programs give them. The command line has the same ones, in kebab case.
import type { Writable } from 'node:stream';
import type { Progress } from '../base/scope.js';
import type { JoinTypeSpelling } from '../rules/join-types.js';

/** A path, folder, glob or `hdfs://` URL; `-` for standard input; or a stream of the table's text. */
export type Input = string | AsyncIterable<Uint8Array | string> | NamedStream;

/** The name goes in messages, and its ending (`.csv`, `.gz`) counts as a file's does. */
export interface NamedStream {
  name: string;
  stream: AsyncIterable<Uint8Array | string>;
}

/** Numbers from 1 or header names, with commas between them: `'id'`, `2`, `'year,month'`. */
export type Columns = string | number;

/** Bytes, or text such as `'512m'`. */
export type Size = string | number;

export const STRATEGIES = ['auto', 'broadcast', 'partition', 'repartition'] as const;
export const RUNNERS = ['local', 'hadoop'] as const;
export const OUTPUT_FORMATS = ['csv', 'tsv'] as const;

export interface CommonOptions {
  header?: boolean;
  delimiter?: string;
  encoding?: string;
  skip?: number;
  comment?: string;
  literalQuotes?: boolean;
  csvQuotes?: boolean;
  escape?: 'backslash';
  maxRowSize?: Size;

  trim?: boolean;
  ignoreCase?: boolean;
  numeric?: boolean;
  null?: string;

  /** Where `run()` writes the rows. A stream is not ended. */
  output?: string | Writable;
  outputFormat?: (typeof OUTPUT_FORMATS)[number];
  overwrite?: boolean;
  sorted?: boolean;
  /** A file for the report, as JSON. */
  report?: string;
  /** Leave near misses and other examples out of the report, unless it goes to a file. */
  quiet?: boolean;

  strategy?: (typeof STRATEGIES)[number];
  memory?: Size;
  threads?: number;
  tempDir?: string;

  runner?: (typeof RUNNERS)[number];
  /** Hadoop job properties, as `-D` gives them. */
  properties?: Record<string, string>;
  reducers?: number;
  node?: string;
  nodeArchive?: string;

  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface JoinOptions extends CommonOptions {
  type?: JoinTypeSpelling;
  /** The key of every table, or a list with one key for each table. */
  on?: Columns | Columns[];
  leftOn?: Columns;
  rightOn?: Columns;
  matchNulls?: boolean;

  leftHeader?: boolean;
  rightHeader?: boolean;
  leftDelimiter?: string;
  rightDelimiter?: string;
  leftEncoding?: string;
  rightEncoding?: string;
  leftSkip?: number;
  rightSkip?: number;
  leftNames?: string;
  rightNames?: string;
  leftLiteralQuotes?: boolean;
  rightLiteralQuotes?: boolean;
  leftCsvQuotes?: boolean;
  rightCsvQuotes?: boolean;
  leftEscape?: 'backslash';
  rightEscape?: 'backslash';

  select?: Columns;
  pad?: boolean;
  coalesce?: boolean;

  validate?: '1:1' | '1:m' | 'm:1' | 'm:m';
  unmatchedLeft?: string;
  unmatchedRight?: string;
}

export interface SelfJoinOptions extends CommonOptions {
  child?: Columns;
  parent?: Columns;
  via?: boolean;
  distinct?: boolean;
  depth?: number;
  closure?: boolean;
}

export type Request =
  | { kind: 'join'; inputs: Input[]; options: JoinOptions }
  | { kind: 'self-join'; inputs: [Input]; options: SelfJoinOptions };
