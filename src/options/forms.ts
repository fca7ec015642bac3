// The table's options as each program spells them: --skip, --left-skip and --right-skip are three forms of one option.
import { OPTIONS, type OptionDefinition, type Program } from './table.js';

const SIDES = ['left', 'right'] as const;
export type Side = (typeof SIDES)[number];

export interface Form {
  /** In kebab case, with no dashes before it. */
  name: string;
  option: OptionDefinition;
  /** The option's name in the table. */
  base: string;
  side?: Side;
  /** In a chain it belongs to the --with before it. */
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

/** What `formsOf` gives for one option, as a type. */
export type FormNames<Name extends OptionName, In extends Program> = PlainForm<Name, In> | SideForms<Name, In>;

/** A step has no left table to read, so the left forms of reading options are the whole run's. */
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

export function helpOf({ option, base, side }: Form, reader: Program | 'library'): string {
  const help = option.helpIn?.[reader] ?? option.help;
  if (side === undefined) return help;
  if (option.sides?.only) return help.replace('SIDE', side);
  return `${reader === 'library' ? `\`${camelCase(base)}\`` : `--${base}`} for the ${side} table`;
}
