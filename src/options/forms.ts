// Lists the flags, or forms, by which each of mrjoin's commands takes its options. --skip, --left-skip and --right-skip
// are three forms of one option.
import { OPTIONS, type OptionDefinition, type Program } from './table.js';

export const PROGRAM_NAMES: Record<Program, string> = {
  join: 'mrjoin join',
  'self-join': 'mrjoin self-join',
  diff: 'mrjoin diff',
  suggest: 'mrjoin suggest',
  map: 'mrjoin-map',
  reduce: 'mrjoin-reduce',
};

const SIDES = ['left', 'right'] as const;
export type Side = (typeof SIDES)[number];

export interface Form {
  /** The form's long flag without its leading dashes, such as `left-skip`. */
  name: string;
  option: OptionDefinition;
  /** The option's name in the table of options, such as `skip`. */
  base: string;
  side?: Side;
  /** In a chain, this form applies to the step of the --with that precedes it. */
  inStep: boolean;
}

type Table = typeof OPTIONS;
export type OptionName = keyof Table;
export type Definition<Name extends OptionName> = Table[Name];

type Has<List, Item> = List extends readonly (infer Member)[] ? (Item extends Member ? true : false) : false;

type PlainForm<Name extends OptionName, In> = Table[Name] extends { sides: { only: true } }
  ? never
  : Has<Table[Name]['programs'], In> extends true
    ? Name
    : never;

export type SideForms<Name extends OptionName, In> = Table[Name] extends { sides: { programs: infer Programs } }
  ? Has<Programs, In> extends true
    ? Table[Name] extends { sides: { last: true } }
      ? `${Name}-${Side}`
      : `${Side}-${Name}`
    : never
  : never;

/**
 * The names by which one command takes an option, such as `skip`, `leftSkip` and `rightSkip`. This is the type-level
 * counterpart of `formsOf`.
 */
export type FormNames<Name extends OptionName, In extends Program> = PlainForm<Name, In> | SideForms<Name, In>;

/**
 * The --left- and --right- variants of an option that one step of a chained join takes. A step reads no left file, so
 * it has no --left- input options.
 */
export type StepSideForms<Name extends OptionName> = Table[Name] extends { group: 'Input' }
  ? Exclude<SideForms<Name, 'join'>, `left-${string}`>
  : SideForms<Name, 'join'>;

type Caller = 'command line' | 'library';

const madeForms = new Map<string, readonly Form[]>();

export function formsOf(program: Program, caller: Caller): readonly Form[] {
  const key = `${program} ${caller}`;
  const forms = madeForms.get(key) ?? makeForms(program, caller);
  madeForms.set(key, forms);
  return forms;
}

function makeForms(program: Program, caller: Caller): Form[] {
  return Object.entries<OptionDefinition>(OPTIONS).flatMap(([base, option]) => {
    const { programs, sides, only = caller } = option;
    if (!programs.includes(program) || only !== caller) return [];
    const inStep = program === 'join' && option.step !== undefined;
    const forms: Form[] = sides?.only ? [] : [{ name: base, base, option, inStep }];
    if (!sides?.programs.includes(program)) return forms;
    for (const side of SIDES) {
      const name = sides.last ? `${base}-${side}` : `${side}-${base}`;
      forms.push({ name, base, option, side, inStep: inStep && !(side === 'left' && option.group === 'Input') });
    }
    return forms;
  });
}

export type CamelCase<Name extends string> = Name extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

export const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

export const inCamelCase = <Values extends object>(values: Values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [camelCase(name), value])) as {
    [Name in keyof Values & string as CamelCase<Name>]: Values[Name];
  };

export const flagOf = ({ name, option }: Form): string => (option.shortOnly ? `-${option.short}` : `--${name}`);

/**
 * Returns every command-line spelling of an option: its long flag and, if it has them, its short and its --no- flag.
 */
export function flagsOf(form: Form): string[] {
  const { short, negation } = form.option;
  return [flagOf(form), ...(short && !form.side ? [`-${short}`] : []), ...(negation ? [`--no-${form.name}`] : [])];
}

/** Returns the form as --help shows it and Commander takes it, such as `-o, --output <path>`. */
export function syntaxOf(form: Form): string {
  const { short, shortOnly, value } = form.option;
  const alias = short && !shortOnly && !form.side ? `-${short}, ` : '';
  return `${alias}${flagOf(form)}${value.placeholder ? ` <${value.placeholder}>` : ''}`;
}

export function helpOf({ option, base, side }: Form, reader: Program | 'library'): string {
  const help = option.helpIn?.[reader] ?? option.help;
  if (side === undefined) return help;
  if (option.sides?.only) return help.replace('SIDE', side);
  return `${reader === 'library' ? `\`${camelCase(base)}\`` : `--${base}`} for the ${side} table`;
}
