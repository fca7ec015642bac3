// Lists the words that Tab completion offers: commands, options, their choices, and column names.
import { parseArguments } from '../../options/command-line.js';
import { type Form, flagsOf, formsOf, helpOf } from '../../options/forms.js';
import { OPTIONS } from '../../options/table.js';
import { COMMANDS, SHELLS, USAGES } from '../usages.js';
import { type Table, tablesOf } from './tables.js';

export interface Candidate {
  word: string;
  help?: string;
}

type Command = keyof typeof USAGES;

const isCommand = (word: string): word is Command => Object.hasOwn(USAGES, word);

const PATHS = ['path', 'folder', 'table'];

/**
 * `words` are the words after `mrjoin`, of which the last is being typed. Returns undefined if the shell should offer
 * files.
 */
export async function candidatesFor(words: string[]): Promise<Candidate[] | undefined> {
  const typed = words[words.length - 1];
  const all = await allCandidates(words.slice(0, -1), typed);
  return all?.filter(({ word }) => word.startsWith(typed));
}

async function allCandidates([command, ...before]: string[], typed: string): Promise<Candidate[] | undefined> {
  if (command === undefined) return Object.entries(COMMANDS).map(([word, help]) => ({ word, help }));
  if (command === 'completion') return before.length > 0 ? [] : SHELLS.map((word) => ({ word }));
  if (!isCommand(command)) return [];

  const forms = formsOf(command, 'command line');
  const [, attached, attachedValue] = /^(--[^=]+)=(.*)$/s.exec(typed) ?? [];
  const flag = attached ?? before.at(-1) ?? '';
  const form = forms.find((form) => form.option.value.placeholder && flagsOf(form).includes(flag));
  if (!form) return typed.startsWith('-') ? forms.flatMap((form) => flagCandidates(form, command)) : undefined;
  const { placeholder = '', choices } = form.option.value;
  if (PATHS.includes(placeholder)) return undefined;
  const values =
    choices ?? (await columnValues(form, command, attached ? before : before.slice(0, -1), attachedValue ?? typed));
  return values.map((value) => ({ word: attached ? `${attached}=${value}` : value }));
}

const flagCandidates = (form: Form, command: Command): Candidate[] =>
  flagsOf(form).map((word) => ({
    word,
    help: word.startsWith('--no-') ? form.option.negation : helpOf(form, command),
  }));

/** Lists the ways to complete the last column name in the option's value, each as the whole value. */
async function columnValues(form: Form, command: Command, before: string[], typed: string): Promise<string[]> {
  const keepsBy = form.name === 'right-keep' ? /^m(in|ax):/.exec(typed)?.[0] : undefined;
  if (form.name === 'right-keep' && !keepsBy) return ['first', 'last', 'min:', 'max:'];
  if (form.name === 'tolerance')
    return (await columnValues({ ...form, name: 'ignore', option: OPTIONS.ignore }, command, before, typed)).map(
      (name) => `${name}=`,
    );
  if (!keepsBy && !form.option.value.placeholder?.startsWith('column')) return [];
  const { left, right } = tablesBefore(command, before);
  const done = keepsBy ?? /^.*[,=]/s.exec(typed)?.[0] ?? '';
  const last = typed.slice(done.length);

  // --on alternates between the tables, as in a=x,b=y. A range lists all left columns first, as in a,b=x,y.
  const isRight = form.base === 'on' ? done.endsWith('=') : done.includes('=');
  const isShaping = form.option.group === 'Output' || form.option.group === 'Diff';
  const tables = isShaping ? [...left, ...right] : keepsBy || form.side === 'right' || isRight ? right : left;
  let names = await namesIn(tables, last);
  if (form.name === 'on' && !isRight) {
    const others = await namesIn(right, last);
    const shared = names.filter((name) => others.includes(name));
    if (shared.length > 0) names = shared;
  }
  return names.map((name) => done + name);
}

function tablesBefore(command: Command, before: string[]): { left: Table[]; right: Table[] } {
  try {
    const args = before.filter((word) => word !== '-h' && word !== '--help');
    const { values, steps, operands } = parseArguments(command, args, USAGES[command]);
    const tables = tablesOf(operands, values, steps);
    const cut = steps.length > 0 ? -1 : 1;
    return { left: tables.slice(0, cut), right: tables.slice(cut) };
  } catch {
    // If the typed command line cannot be parsed, no column names are offered. The user sees the error on running it.
    return { left: [], right: [] };
  }
}

/**
 * Lists the column names that start with `typed`. Names of the form `TABLE.column` are offered once `TABLE.` is typed.
 */
async function namesIn(tables: Table[], typed: string): Promise<string[]> {
  const lists = tables.map(async ({ names, columns }) => {
    const all = await columns();
    const qualified = names.filter((name) => typed.startsWith(`${name}.`));
    return [...all, ...qualified.flatMap((name) => all.map((column) => `${name}.${column}`))];
  });
  return [...new Set((await Promise.all(lists)).flat())].filter((name) => name.startsWith(typed));
}
