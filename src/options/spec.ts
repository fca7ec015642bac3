// The types of a job's specs. A spec holds options that have been parsed and checked, before any file is opened. The
// planner and the runners read specs, and never the raw options.

import type { ByteText } from '../base/text.js';
import type { Syntax } from '../expressions/syntax.js';
import type { ReadOptions } from '../formats/delimited/sniff.js';
import type { FormatName } from '../formats/registry.js';
import type { TableNames } from '../rules/column-items.js';
import type { ColumnRef } from '../rules/columns.js';
import type { JoinType } from '../rules/join-types.js';
import type { KeyItems } from '../rules/key-pairs.js';
import type { KeyRules } from '../rules/keys.js';
import type { Shaping } from '../rules/result-columns.js';
import type { Ancestry } from '../rules/rounds.js';
import type { ValueOptions } from '../values/scale.js';
import type { AggregateSpec } from './aggregate-spec.js';
import type { Writing } from './common-spec.js';
import type { FuzzySpec } from './fuzzy-spec.js';
import type { OrderedSpec } from './ordered-spec.js';
import type { PlainOptions } from './plain-options.js';
import type { SelfJoinResult } from './self-join-result.js';

/** What the options say about one table. */
export interface TableSpec extends ReadOptions, PlainOptions<'table'> {
  format?: FormatName;
  /**
   * The --left- or --right- flags that were given for this table, keyed by their option, as in `{ skip: '--left-skip'
   * }`.
   */
  ownFlags?: Record<string, string>;
  /** No option said that this table has a header, but an option named a column, which implies headers in all tables. */
  headerIsImplied?: boolean;
  /** False if no option gives this table's key, in which case `key` is the default. */
  keyIsGiven: boolean;
  /** The key is an expression. `key` then holds only the columns that are used to detect the header. */
  keyIsComputed?: boolean;
  /** In a self-join, --parent was given. */
  parentIsGiven?: boolean;
  /** The job fails if this table repeats a key, as under --validate. */
  unique?: boolean;
  unmatchedPath?: string;
  /** The HTML or Excel report shows a sample of this table's unmatched rows. */
  isSampled?: boolean;
}

interface CommonSpec {
  tables: TableSpec[];
  rules: KeyRules;
  /** The options that say how key values are read. `compare` is set only if --compare is meant for the key. */
  keyValues: ValueOptions;
  /** The text of --null, which replaces each format's default null marker in every table and in the result. */
  nullMarker?: ByteText;
  /** The path of -o. It is absent if the rows go to a stream. */
  outputPath?: string;
  writing: Writing;
  /** Whether the job collects example keys for the report. */
  diagnose: boolean;
}

/**
 * One step of a chain, together with the whole run's options. After the first step, `tables[0]` is the result so far.
 */
export interface JoinSpec extends CommonSpec, Shaping, AggregateSpec, PlainOptions<'step'> {
  kind: 'join';
  type: JoinType;
  /** --on was given once for each table, which may have been meant as one composite key. */
  keyForEachTable: boolean;
  /**
   * Each table's key as the user typed it. The table's `key` holds the parsed form of that text, which is overridden if
   * a column has exactly that text as its name.
   */
  keys: KeyItems[];
  /** Whether this is a cross join, which runs as an inner join on a key of no columns. */
  isCross: boolean;
  /** The conditions of --left-where and of --right-where. Only a chain's first step has --left-where conditions. */
  filters: [left: Syntax[], right: Syntax[]];
  /** The conditions of --where. */
  where: Syntax[];
  /** The columns that the step's conditions and aggregates read, which imply headers if they are given by name. */
  mentioned: ColumnRef[];
  ordered?: OrderedSpec;
  fuzzy?: FuzzySpec;
  /**
   * The value of --right-keep. `column` is all the text after `min:` or `max:`, and `columns` is that text split at its
   * commas. The list is used unless the table has a column with the whole text as its name.
   */
  keep?: { which: 'first' | 'last' | 'min' | 'max'; column?: ColumnRef; columns: ColumnRef[]; values: ValueOptions };
  prefix?: ByteText;
  fill?: ByteText;
}

export interface ChainSpec {
  steps: JoinSpec[];
  naming: TableNames;
  /** The name that --as gave to each table, if any. */
  aliases: (ByteText | undefined)[];
  /** The index of the first step that comes from a --with. It is absent if there is no --with. */
  firstWith?: number;
}

export interface SelfJoinSpec extends CommonSpec, SelfJoinResult {
  kind: 'self-join';
  ancestry: Ancestry;
  /** The child and the parent as they were given. Each may be an expression. */
  items: ColumnRef[];
  /** The result's column names, which are written only if the result has a header. */
  names: string[];
  /** --child or --parent was given. */
  picksColumns: boolean;
}

export type Spec = JoinSpec | SelfJoinSpec;
