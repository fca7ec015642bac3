// `mrjoin completion SHELL` prints a script, which calls `mrjoin completion SHELL complete …` at each Tab.
import { usageError } from '../../base/errors.js';
import { oneOf } from '../../options/values.js';
import { COMPLETION_HELP, SHELLS } from '../usages.js';
import { type Candidate, candidatesFor } from './candidates.js';
import { type Word, wordsOf } from './words.js';

/**
 * Bash's `complete -C` calls mrjoin directly. The Bash script of @bomb.sh/tab is not used, because it needs the
 * bash-completion package, offers no files, and runs the line being typed through `eval`, redirections included.
 */
const BASH_SCRIPT = "complete -o default -C 'mrjoin completion bash complete' mrjoin\n";

export async function completion([name = '', request, ...args]: string[]): Promise<void> {
  if (name === '--help' || name === '-h') return void process.stdout.write(COMPLETION_HELP);
  if (name === '')
    throw usageError('no shell is named', `Give one of ${SHELLS.join(', ')}. See mrjoin completion --help.`);
  const shell = oneOf(name, SHELLS, 'the shell');
  if (shell === 'bash') return void process.stdout.write(request ? await answerBash(args[1] ?? '') : BASH_SCRIPT);
  const { script, ShellCompDirective } = await import('@bomb.sh/tab');
  if (!request) return script(shell, 'mrjoin', `mrjoin completion ${shell}`);

  // After `--`, zsh sends the line as typed, cut at each space. Fish has unquoted all words but the last.
  const sent = args.slice(1);
  const words =
    shell === 'zsh'
      ? wordsOf(sent.join(' '))
      : [...sent.slice(0, -1).map((text) => ({ text, inQuotes: false })), ...wordsOf(sent.at(-1) ?? '').slice(-1)];
  const current = words[words.length - 1];
  const found = await candidatesFor(words.map(({ text }) => text));
  // In a word such as --on=id, the zsh and fish scripts keep the text up to the last `=`, so the completions leave that
  // text out.
  const kept = /-.*=/.exec(current.text)?.[0].length ?? 0;
  const lines = (found ?? []).map(({ word, help = '' }) => {
    const rest = word.slice(kept);
    return `${shell === 'zsh' ? escaped(rest, current).replace(/[\\:]/g, '\\$&') : rest}${help && `\t${help}`}\n`;
  });
  const directive = found ? ShellCompDirective.ShellCompDirectiveNoFileComp : 0;
  process.stdout.write(`${lines.join('')}:${directive}\n`);
}

/**
 * Lists the completions for Bash. Bash replaces only `replaced`, the text after the word's last `=`, `:` or opening
 * quote, so each answer starts there. If there is no answer, Bash offers files.
 */
async function answerBash(replaced: string): Promise<string> {
  const { COMP_LINE = '', COMP_POINT } = process.env;
  const words = wordsOf([...COMP_LINE].slice(0, Number(COMP_POINT)).join('')).slice(1);
  const current = words.at(-1);
  if (!current) return '';
  const kept = current.text.length - (current.inQuotes ? replaced : wordsOf(replaced)[0].text).length;
  const found: Candidate[] = (await candidatesFor(words.map(({ text }) => text))) ?? [];
  return found.map(({ word }) => `${escaped(word.slice(kept), current)}\n`).join('');
}

const escaped = (text: string, { inQuotes }: Word): string => (inQuotes ? text : text.replace(/[ ()*#]/g, '\\$&'));
