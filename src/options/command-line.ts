// Reads the arguments of any of the programs, and makes its --help.
import { Command, Option } from 'commander';
import { type JoinError, usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { type Definition, type Form, type FormNames, flagOf, formsOf, helpOf, type OptionName } from './forms.js';
import { ourOption, ourSpelling, spellingAdvice } from './other-words.js';
import { inStep, stepNumber } from './steps.js';
import { suggest } from './suggest.js';
import { GROUPS, OPTIONS, type Program } from './table.js';

const COMMANDS: Record<Program, string> = {
  join: 'mrjoin join',
  'self-join': 'mrjoin self-join',
  diff: 'mrjoin diff',
  suggest: 'mrjoin suggest',
  map: 'mrjoin-map',
  reduce: 'mrjoin-reduce',
};

/**
 * The program to check when one is given an option that it lacks, so the error can point there. The default is `join`.
 */
const PARTNERS: Partial<Record<Program, Program>> = { join: 'self-join', map: 'reduce', reduce: 'map' };

const HELP_WIDTH = 80;

const isInPipe = (program: Program): boolean => program === 'map' || program === 'reduce';

type Parsed<Name extends OptionName> = Definition<Name>['value']['typed'] extends boolean | undefined
  ? boolean
  : Definition<Name> extends { repeats: 'list'; sides?: undefined }
    ? string[]
    : string;

/** The options of the mapper or the reducer, by long flag. Their values are still text. */
export type PipeOptions<In extends 'map' | 'reduce'> = { [Name in OptionName as FormNames<Name, In>]?: Parsed<Name> };

/** What --help says around the options. */
export interface Usage {
  operands: string;
  about: string;
  examples: string;
}

type Value = boolean | string | string[] | Record<string, string>;
export type Values = Record<string, Value>;

/** One option as it was typed. */
interface Given {
  form: Form;
  value: boolean | string;
}

/** After --help it prints and exits. */
export function parseArguments(program: Program, args: string[], usage: Usage) {
  const given: Given[] = [];
  const forms = formsOf(program, 'command line');
  // Commander checks each new option against all the others, which would take a tenth of a small join's time.
  const mentioned = forms.filter(({ name, option }) => option.short || args.some((arg) => arg.includes(`-${name}`)));
  const command = commandFor(program, mentioned, usage, (option) => given.push(option));
  const { operands, unknown } = command.parseOptions(args);
  if (given.some(({ form }) => form.name === 'help')) showHelp(program, forms, usage);
  // Commander takes coreutils' -1 and -2 for negative numbers.
  const stranger = unknown[0] ?? operands.find((operand) => /^-[12]$/.test(operand) && !args.includes('--'));
  if (stranger !== undefined) throw unknownOption(stranger, args[args.indexOf(stranger) + 1], program);

  checkNoLostDash(args, given);

  const values: Values = {};
  const steps: { table: string; values: Values }[] = [];
  for (const { form, value } of given) {
    if (args.includes(String(value)) && command.options.some(({ long }) => long === value)) {
      throw usageError(
        `${flagOf(form)} has no value before ${value}`,
        `Give it one. If that is the value, write --${form.name}=${value}.`,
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
  if (steps.length > 0) checkTablesComeFirst(args, operands, commandFor(program, mentioned, usage));
  return { values, steps, operands };
}

/** `-on id` would write to a file called `n`, and take `id` for a table. */
function checkNoLostDash(args: string[], given: Given[]): void {
  for (const { form, value } of given) {
    const word = `${form.option.short}${value}`;
    const meant = Object.hasOwn(OPTIONS, word) ? word : form.option.short && ourOption(word);
    if (meant && args.includes(`-${word}`))
      throw usageError(`-${word} would mean -${form.option.short} ${value}`, `Did you mean --${meant}?`);
  }
}

/** What the shell makes of `--with parts/*.csv` would otherwise join all but the first part to the left table. */
function checkTablesComeFirst(args: string[], operands: string[], command: Command): void {
  const firstStep = args.findIndex((arg) => /^--with(=|$)/.test(arg));
  const stray = operands[command.parseOptions(args.slice(0, firstStep)).operands.length];
  if (stray === undefined) return;
  throw usageError(
    `the table ${quoted(stray)} comes after a --with, which takes one table`,
    'Name the first table before any --with, and give each later one its own. Quote a glob.',
  );
}

/** The forms that read one table would double the list, so they are only named, at its end. */
function showHelp(program: Program, forms: readonly Form[], usage: Usage): never {
  const isBrief = ({ option, side }: Form): boolean => option.group === 'Input' && !!side && !option.sides?.only;
  const command = commandFor(
    program,
    forms.filter((form) => !isBrief(form)),
    usage,
  );
  const brief = forms.filter(isBrief).flatMap(flagsOf).join(' ');
  const lines = command
    .createHelp()
    .boxWrap(brief, HELP_WIDTH - 2)
    .replace(/^/gm, '  ');
  if (brief) command.addHelpText('after', `\nInput, for the left or the right table alone:\n${lines}`);
  return command.help();
}

function commandFor(
  program: Program,
  forms: readonly Form[],
  usage: Usage,
  onOption?: (given: Given) => void,
): Command {
  const name = COMMANDS[program];
  const command = new Command(name)
    .usage(`[options] ${usage.operands}`.trim())
    .description(usage.about)
    .helpOption(false)
    .configureOutput({
      outputError(message) {
        throw usageError(message.replace(/^error: /, '').trim(), `See ${name} --help.`);
      },
    });
  if (isInPipe(program)) command.addHelpText('after', `\nExamples:${usage.examples}`);
  else command.addHelpText('before', `Examples:${usage.examples}\n`);

  const rank = ({ option }: Form): number => GROUPS.indexOf(option.group);
  for (const form of forms.toSorted((a, b) => rank(a) - rank(b))) {
    const { group, negation } = form.option;
    const add = (flags: string, help: string): void => {
      const option = new Option(flags, help).helpGroup(`${group}:`);
      command.addOption(option);
      command.on(`option:${option.name()}`, (value?: string) => onOption?.({ form, value: value ?? !option.negate }));
    };
    add(helpFlags(form), helpOf(form, program));
    if (negation) add(`--no-${form.name}`, form.side ? `--no-${form.base} for the ${form.side} table` : negation);
  }
  return command;
}

function helpFlags(form: Form): string {
  const { short, shortOnly, value } = form.option;
  const alias = short && !shortOnly && !form.side ? `-${short}, ` : '';
  return `${alias}${flagOf(form)}${value.placeholder ? ` <${value.placeholder}>` : ''}`;
}

function addValue(earlier: Value | undefined, value: boolean | string, form: Form, program: Program): Value {
  const { name, option, side } = form;
  if (typeof value === 'boolean') {
    if (earlier !== !value) return value;
    throw usageError(`--${name} and --no-${name} are both given`, 'Choose one of them.');
  }
  // A list with a value for each table is for `mrjoin join`, and not for one table's own form.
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

export function flagsOf(form: Form): string[] {
  const { short, negation } = form.option;
  return [flagOf(form), ...(short && !form.side ? [`-${short}`] : []), ...(negation ? [`--no-${form.name}`] : [])];
}

/** An option of another program is pointed to it, another tool's gets our spelling, and any other is taken for a slip. */
function unknownOption(argument: string, next: string | undefined, program: Program): JoinError {
  const flag = argument.startsWith('--') ? argument.split('=')[0] : argument.slice(0, 2);
  const formIn = (other: Program) => formsOf(other, 'command line').find((form) => flagsOf(form).includes(flag));
  const reason = `unknown option '${flag}'`;
  const seeHelp = `See ${COMMANDS[program]} --help.`;
  if (formIn(program)) return usageError(`${flag} takes no value`, seeHelp);

  if (program === 'diff' && flag === '--where')
    return usageError(reason, 'To compare only some rows, give the condition to both --left-where and --right-where.');
  const partner = PARTNERS[program] ?? 'join';
  if (formIn(partner)) {
    return usageError(
      reason,
      isInPipe(program) ? `Give it to ${COMMANDS[partner]}.` : `It is an option of ${COMMANDS[partner]}. ${seeHelp}`,
    );
  }
  const inDriver = isInPipe(program) ? (formIn('join') ?? formIn('self-join')) : undefined;
  if (inDriver) {
    const pointer = formIn('join') ? 'Use the mrjoin command.' : 'Use mrjoin self-join.';
    return usageError(reason, [inDriver.option.notInPipe, pointer].filter(Boolean).join(' '));
  }
  const attached = argument.slice(flag.length).replace(/^=/, '');
  const theirs = ourSpelling(flag.replace(/^--?/, ''), attached || (next?.startsWith('-') ? undefined : next));
  const ours = theirs && formsOf(program, 'command line').find((form) => flagsOf(form).includes(`--${theirs.option}`));
  const [lacksDash] = argument.split('=');
  if (formsOf(program, 'command line').some((form) => flagsOf(form).includes(`-${lacksDash}`)))
    return usageError(`unknown option '${lacksDash}'`, `Did you mean -${lacksDash}? ${seeHelp}`);
  if (ours) return usageError(reason, spellingAdvice(theirs, ours.option.value.placeholder));
  const longFlags = formsOf(program, 'command line')
    .flatMap(flagsOf)
    .filter((known) => known.startsWith('--'));
  const likely = flag.startsWith('--')
    ? suggest(
        flag.slice(2),
        longFlags.map((known) => known.slice(2)),
      )
    : undefined;
  return usageError(reason, `${likely ? `Did you mean --${likely}? ` : ''}${seeHelp}`);
}
