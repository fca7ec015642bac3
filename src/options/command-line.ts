// Parses the arguments of any of mrjoin's commands, by the table of options.
import { Command, Option } from 'commander';
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import {
  type Definition,
  type Form,
  type FormNames,
  flagOf,
  formsOf,
  type OptionName,
  PROGRAM_NAMES,
  syntaxOf,
} from './forms.js';
import type { Usage } from './help.js';
import { ourOption } from './other-words.js';
import { inStep, stepNumber } from './steps.js';
import { OPTIONS, type Program } from './table.js';
import { unknownOption } from './unknown-option.js';

type Parsed<Name extends OptionName> = Definition<Name>['value']['typed'] extends boolean | undefined
  ? boolean
  : Definition<Name> extends { repeats: 'list'; sides?: undefined }
    ? string[]
    : string;

/** The options of the mapper or the reducer, by long flag. Their values are still text. */
export type PipeOptions<In extends 'map' | 'reduce'> = { [Name in OptionName as FormNames<Name, In>]?: Parsed<Name> };

type Value = boolean | string | string[] | Record<string, string>;
export type Values = Record<string, Value>;

/** One occurrence of an option on the command line: which flag was used, and with what value. */
interface Given {
  form: Form;
  value: boolean | string;
}

/** Returns the options, the steps of a chain and the tables. If --help is given, it prints the help and exits. */
export function parseArguments(program: Program, args: string[], usage: Usage) {
  const given: Given[] = [];
  const forms = formsOf(program, 'command line');
  // Commander is told only of the options that may have been given. It checks each new option against all the others,
  // which for the whole table would take a tenth of a small join's time.
  const mentioned = forms.filter(({ name, option }) => option.short || args.some((arg) => arg.includes(`-${name}`)));
  const command = commandFor(program, mentioned, (option) => given.push(option));
  const { operands, unknown } = command.parseOptions(args);
  if (given.some(({ form }) => form.name === 'help')) showHelp(program, usage, args);
  // Users of coreutils' join may type -1 or -2, which Commander reads as negative numbers and not as unknown options.
  const stranger = unknown[0] ?? operands.find((operand) => /^-[12]$/.test(operand) && !args.includes('--'));
  if (stranger !== undefined) throw unknownOption(stranger, args[args.indexOf(stranger) + 1], program);

  checkNoLostDash(args, given);

  const values: Values = {};
  const steps: { table: string; values: Values }[] = [];
  for (const { form, value } of given) {
    if (args.includes(String(value)) && command.options.some(({ long }) => long === value)) {
      throw usageError(
        `${flagOf(form)} has no value before ${value}`,
        `Give it one. If ${value} is meant as the value, write --${form.name}=${value}.`,
      );
    }
    const step = form.inStep ? steps.at(-1) : undefined;
    const add = (to: Values): void => {
      to[form.name] = addValue(to[form.name], value, form, program);
    };
    if (form.name === 'with') steps.push({ table: String(value), values: {} });
    else if (step) inStep(stepNumber(operands.length, steps.length - 1), step.table, () => add(step.values));
    else add(values);
  }
  if (steps.length > 0) checkTablesComeFirst(args, operands, commandFor(program, mentioned));
  return { values, steps, operands };
}

/** Refuses a long option that was typed with one dash. Otherwise `-on id` would mean `-o n`, with `id` as a table. */
function checkNoLostDash(args: string[], given: Given[]): void {
  for (const { form, value } of given) {
    const word = `${form.option.short}${value}`;
    const meant = Object.hasOwn(OPTIONS, word) ? word : form.option.short && ourOption(word);
    if (meant && args.includes(`-${word}`))
      throw usageError(`-${word} would mean -${form.option.short} ${value}`, `Did you mean --${meant}?`);
  }
}

/**
 * Refuses a table that is named after a --with. The shell expands `--with parts/*.csv` to several paths, and all but
 * the first would otherwise be taken as tables of the first join.
 */
function checkTablesComeFirst(args: string[], operands: string[], command: Command): void {
  const firstStep = args.findIndex((arg) => /^--with(=|$)/.test(arg));
  const stray = operands[command.parseOptions(args.slice(0, firstStep)).operands.length];
  if (stray === undefined) return;
  throw usageError(
    `the table ${quoted(stray)} comes after a --with, which takes one table`,
    'Name the first table before any --with, and give each later table its own --with. Put a glob in quotes.',
  );
}

function showHelp(program: Program, usage: Usage, args: string[]): never {
  const { helpText } = require('./help.js') as typeof import('./help.js');
  process.stdout.write(helpText(program, usage, args[args.findIndex((arg) => arg === '--help' || arg === '-h') + 1]));
  process.exit(0);
}

function commandFor(program: Program, forms: readonly Form[], onOption?: (given: Given) => void): Command {
  const name = PROGRAM_NAMES[program];
  const command = new Command(name).helpOption(false).configureOutput({
    outputError(message) {
      throw usageError(message.replace(/^error: /, '').trim(), `See ${name} --help.`);
    },
  });
  for (const form of forms) {
    for (const flags of [syntaxOf(form), ...(form.option.negation ? [`--no-${form.name}`] : [])]) {
      const option = new Option(flags);
      command.addOption(option);
      command.on(`option:${option.name()}`, (value?: string) => onOption?.({ form, value: value ?? !option.negate }));
    }
  }
  return command;
}

function addValue(earlier: Value | undefined, value: boolean | string, form: Form, program: Program): Value {
  const { name, option, side } = form;
  if (typeof value === 'boolean') {
    if (earlier !== !value) return value;
    throw usageError(`--${name} and --no-${name} are both given`, 'Choose one of them.');
  }
  // Only `mrjoin join` lets --on be repeated, once for each table. --left-on and --right-on take one value.
  const repeats = option.sides && (side || program !== 'join') ? undefined : option.repeats;
  if (repeats === 'list') return [...((earlier as string[] | undefined) ?? []), value];
  if (repeats === 'pairs') return addPair((earlier as Record<string, string> | undefined) ?? {}, value, flagOf(form));
  if (earlier === undefined) return value;
  if (repeats === 'commas') return `${earlier},${value}`;
  throw usageError(
    `--${name} is given twice: ${quoted(String(earlier))} and ${quoted(value)}`,
    `Give it once.${onceHint(form, program, `${earlier},${value}`)}`,
  );
}

function onceHint({ name, base, option, side }: Form, program: Program, both: string): string {
  const columns =
    option.value.placeholder === 'columns'
      ? ` Several columns have commas between them: --${name} ${quoted(both)}.`
      : '';
  const hasSides = !side && option.sides?.programs.includes(program);
  return columns + (hasSides ? ` For tables that differ, there are --left-${base} and --right-${base}.` : '');
}

function addPair(pairs: Record<string, string>, pair: string, flag: string): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined) throw usageError(`${flag} ${quoted(pair)} is not a setting`, 'Write it as name=value.');
  if (Object.hasOwn(pairs, name) && pairs[name] !== value) {
    throw usageError(`${flag} gives ${quoted(name)} two values`, 'Give it once.');
  }
  return { ...pairs, [name]: value };
}
