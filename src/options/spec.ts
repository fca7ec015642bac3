// A job's options once they have been checked, with no file at hand. Nothing below the library sees the raw options.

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
  /** The flags that were given for this table alone, by their plain names. */
  ownFlags?: Record<string, string>;
  /** Its header was not asked for, but follows from a name that was given for another table. */
  headerIsImplied?: boolean;
  /** False if no option names its key, and `key` is the default. */
  keyIsGiven: boolean;
  /** The key is an expression. `key` then holds only the columns that header detection goes by. */
  keyIsComputed?: boolean;
  /** In a self-join, --parent was given. */
  parentIsGiven?: boolean;
  /** A repeated key fails the job. */
  unique?: boolean;
  unmatchedPath?: string;
  /** The report's page or sheet shows some of the table's unmatched rows. */
  isSampled?: boolean;
}

interface CommonSpec {
  tables: TableSpec[];
  rules: KeyRules;
  /** How times in a key are read. It has `compare` only if that option describes the keys. */
  keyValues: ValueOptions;
  /** The marker of every table and of the result, in place of each format's own. */
  nullMarker?: ByteText;
  /** Absent if the rows go to a stream. */
  outputPath?: string;
  writing: Writing;
  /** Collect example keys for the report. */
  diagnose: boolean;
}

/** One step, with the options of the whole run. In a later step, the first table stands for the result so far. */
export interface JoinSpec extends CommonSpec, Shaping, AggregateSpec, PlainOptions<'step'> {
  kind: 'join';
  type: JoinType;
  /** --on was given once for each table, which may have been meant as one composite key. */
  keyForEachTable: boolean;
  /** For each table. Its `key` is what they mean unless its names say otherwise. */
  keys: KeyItems[];
  /** The type is `cross`, which is an inner join on a key of no columns. */
  isCross: boolean;
  /** The conditions of --left-where and of --right-where. Only the first step has any of the former. */
  filters: [left: Syntax[], right: Syntax[]];
  /** The conditions of --where. */
  where: Syntax[];
  /** The columns that the step's conditions and aggregates read, which may show that the tables have headers. */
  mentioned: ColumnRef[];
  ordered?: OrderedSpec;
  fuzzy?: FuzzySpec;
  /** `column` is all the text after `min:` or `max:`. It is read as the list `columns` unless a column has that very name. */
  keep?: { which: 'first' | 'last' | 'min' | 'max'; column?: ColumnRef; columns: ColumnRef[]; values: ValueOptions };
  prefix?: ByteText;
  fill?: ByteText;
}

export interface ChainSpec {
  steps: JoinSpec[];
  naming: TableNames;
  /** By table: what --as said. */
  aliases: (ByteText | undefined)[];
  /** The first step that --with gave, if any did. */
  firstWith?: number;
}

export interface SelfJoinSpec extends CommonSpec, SelfJoinResult {
  kind: 'self-join';
  ancestry: Ancestry;
  /** The child and the parent as they were given. Each may be an expression. */
  items: ColumnRef[];
  /** The result's names, should it have a header. */
  names: string[];
  /** --child or --parent was given. */
  picksColumns: boolean;
}

export type Spec = JoinSpec | SelfJoinSpec;
