// A job's options once they have been checked, with no file at hand. Nothing below the library sees the raw options.
import type { ByteText } from '../base/text.js';
import type { ReadOptions } from '../formats/delimited/sniff.js';
import type { JoinType } from '../rules/join-types.js';
import type { KeyRules } from '../rules/keys.js';
import type { Shaping } from '../rules/layout.js';
import type { Ancestry } from '../rules/rounds.js';

/** What the options say about one table. */
export interface TableSpec extends ReadOptions {
  /** Its header was not asked for, but follows from a name that was given for another table. */
  headerIsImplied?: boolean;
  /** False if no option names its key, and `key` is the default. */
  keyIsGiven: boolean;
  /** What --header, --no-header or their --left- and --right- forms said outright. False if it has `names`. */
  headerSaid?: boolean;
  /** --no-header was given, so its first row is data however it looks. */
  startsWithData?: boolean;
  /** The names of its columns, for a table with no header line. */
  names?: ByteText[];
  /** A quoted cell may hold separators and line breaks, even under a tab. */
  csvQuotes?: boolean;
  /** A backslash escapes the next byte. False after `--escape none`, and absent if nothing was said. */
  backslash?: boolean;
  /** --trim was given, so spaces around a quoted cell are no part of it. */
  trim?: boolean;
  encoding?: string;
  /** A repeated key fails the job. */
  unique?: boolean;
  unmatchedPath?: string;
}

interface CommonSpec {
  tables: TableSpec[];
  rules: KeyRules;
  /** The marker of every table and of the result, in place of each format's own. */
  nullMarker?: ByteText;
  /** Absent if the rows go to a stream. */
  outputPath?: string;
  outputFormat?: 'csv' | 'tsv';
  /** Collect example keys for the report. */
  diagnose: boolean;
}

export interface JoinSpec extends CommonSpec, Shaping {
  kind: 'join';
  type: JoinType;
  pad?: boolean;
  /** --on was given once for each table, which may have been meant as one composite key. */
  keyForEachTable: boolean;
}

export interface SelfJoinSpec extends CommonSpec {
  kind: 'self-join';
  ancestry: Ancestry;
  /** The result's names, should it have a header. */
  names: string[];
  /** --child or --parent was given. */
  picksColumns: boolean;
}

export type Spec = JoinSpec | SelfJoinSpec;
