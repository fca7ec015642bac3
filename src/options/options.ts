// The types of a job's tables and options, as the library passes them to the runners. The option types are derived from
// the table of options.
import type { Column } from '../formats/typed/types.js';
import type { CamelCase, Definition, FormNames, OptionName, SideForms, StepSideForms } from './forms.js';
import type { Program } from './table.js';

/** A path, folder, glob or `hdfs://` URL; `-` for standard input; or a stream of the table's text. */
export type TextInput = string | AsyncIterable<Uint8Array | string> | NamedStream;

/** A table that the library has converted from a Buffer, from objects or from another job. */
type MadeInput = (NamedStream | { name: string; bytes: Uint8Array }) & { format?: 'jsonl'; types?: Column[] };

export type Input = TextInput | MadeInput;

/** A stream with a name for messages. The name's ending, such as `.csv` or `.gz`, gives its format and compression. */
export interface NamedStream {
  name: string;
  stream: AsyncIterable<Uint8Array | string>;
}

export type ValueOf<Name extends OptionName> = NonNullable<Definition<Name>['value']['typed']>;

/**
 * The type of the value of an option's --left- or --right- variant. It is never an array, which only the unprefixed
 * option takes, to give each table its own value.
 */
type OneValueOf<Name extends OptionName> = Exclude<ValueOf<Name>, readonly unknown[]>;

type InLibrary = { [Name in OptionName]: Definition<Name> extends { only: 'command line' } ? never : Name }[OptionName];

type InSteps = { [Name in InLibrary]: Definition<Name> extends { step: string } ? Name : never }[InLibrary];

/**
 * The array that the library accepts in place of a text with commas. In `on`, an array means one key for each table
 * instead.
 */
type ListFor<Name extends OptionName> = Definition<Name>['value'] extends { commas: true }
  ? readonly OneValueOf<Name>[]
  : never;

/**
 * The types of the options that have no left or right prefix. Unless `Lists` is `never`, a comma-separated option also
 * accepts an array. The runners pass `never`, because the library has turned each array into text.
 */
type UnsidedOptions<Names extends OptionName, In extends Program, Lists> = {
  [Name in Names as CamelCase<Extract<FormNames<Name, In>, Name>>]?:
    | ValueOf<Name>
    | (Name extends 'on' ? never : ListFor<Name> & Lists);
};

export type OptionsOf<In extends Program, Lists = never> = UnsidedOptions<Exclude<InLibrary, 'with'>, In, Lists> & {
  [Name in InLibrary as CamelCase<SideForms<Name, In>>]?: OneValueOf<Name> | (ListFor<Name> & Lists);
};

export type OptionsOfStep<Lists = never> = UnsidedOptions<InSteps, 'join', Lists> & {
  [Name in InSteps as CamelCase<StepSideForms<Name>>]?: OneValueOf<Name> | (ListFor<Name> & Lists);
};

/** One step of a chain: the table of a --with, and only the options that were given after it. */
export type StepOptions = OptionsOfStep & { table: Input };

export type JoinOptions = OptionsOf<'join'> & { with?: StepOptions[] };
export type SelfJoinOptions = OptionsOf<'self-join'>;

export type CommonOptions = Pick<JoinOptions, keyof JoinOptions & keyof SelfJoinOptions>;

/** The options that describe one table, under their names in the table of options. */
export type TableOptions = {
  [Name in InLibrary as [SideForms<Name, 'join'>] extends [never] ? never : CamelCase<Name>]?: OneValueOf<Name>;
};

export type DiffRequest = { kind: 'diff'; inputs: Input[]; options: JoinOptions & OptionsOf<'diff'> };

export type Request =
  | DiffRequest
  | { kind: 'join'; inputs: Input[]; options: JoinOptions }
  | { kind: 'self-join'; inputs: [Input]; options: SelfJoinOptions };
