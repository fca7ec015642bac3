// A job as the library's callers give it.
import type { CamelCase, Definition, FormNames, OptionName, SideForms } from './forms.js';
import type { Program } from './table.js';

/** A path, folder, glob or `hdfs://` URL; `-` for standard input; or a stream of the table's text. */
export type Input = string | AsyncIterable<Uint8Array | string> | NamedStream;

/** The name goes in messages, and its ending (`.csv`, `.gz`) counts as a file's does. */
export interface NamedStream {
  name: string;
  stream: AsyncIterable<Uint8Array | string>;
}

type ValueOf<Name extends OptionName> = NonNullable<Definition<Name>['value']['typed']>;

/** A list has a value for each table, so one table's own form takes none. */
type OneValueOf<Name extends OptionName> = Exclude<ValueOf<Name>, unknown[]>;

type InLibrary = { [Name in OptionName]: Definition<Name> extends { only: 'command line' } ? never : Name }[OptionName];

export type LibraryOptions<In extends Program> = {
  [Name in InLibrary as CamelCase<Extract<FormNames<Name, In>, Name>>]?: ValueOf<Name>;
} & { [Name in InLibrary as CamelCase<SideForms<Name, In>>]?: OneValueOf<Name> };

// The build writes these two out as interfaces, with each option's help as its comment.
export type JoinOptions = LibraryOptions<'join'>;
export type SelfJoinOptions = LibraryOptions<'self-join'>;

export type CommonOptions = Pick<JoinOptions, keyof JoinOptions & keyof SelfJoinOptions>;

/** The options that describe one table, under their names in the table of options. */
export type TableOptions = {
  [Name in InLibrary as [SideForms<Name, 'join'>] extends [never] ? never : CamelCase<Name>]?: OneValueOf<Name>;
};

export type Request =
  | { kind: 'join'; inputs: Input[]; options: JoinOptions }
  | { kind: 'self-join'; inputs: [Input]; options: SelfJoinOptions };
