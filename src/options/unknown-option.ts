// Builds the error for an option that a command does not have.
import { type JoinError, usageError } from '../base/errors.js';
import { flagsOf, formsOf, PROGRAM_NAMES } from './forms.js';
import { ourSpelling, spellingAdvice } from './other-words.js';
import { suggest } from './suggest.js';
import type { Program } from './table.js';

/** The command whose options are most often given to each command by mistake. For any other, that is `join`. */
const PARTNERS: Partial<Record<Program, Program>> = { join: 'self-join', map: 'reduce', reduce: 'map' };

const isInPipe = (program: Program): boolean => program === 'map' || program === 'reduce';

/**
 * The error's remedy names the mrjoin command that has the option, or mrjoin's name for another tool's option, or else
 * the option that was probably mistyped. `next` is the argument after the option.
 */
export function unknownOption(argument: string, next: string | undefined, program: Program): JoinError {
  const flag = argument.startsWith('--') ? argument.split('=')[0] : argument.slice(0, 2);
  const formIn = (other: Program) => formsOf(other, 'command line').find((form) => flagsOf(form).includes(flag));
  const reason = `unknown option '${flag}'`;
  const seeHelp = `See ${PROGRAM_NAMES[program]} --help.`;
  if (formIn(program)) return usageError(`${flag} takes no value`, seeHelp);

  if (program === 'diff' && flag === '--where')
    return usageError(reason, 'To compare only some rows, give the condition to both --left-where and --right-where.');
  const partner = PARTNERS[program] ?? 'join';
  if (formIn(partner)) {
    return usageError(
      reason,
      isInPipe(program)
        ? `Give it to ${PROGRAM_NAMES[partner]}.`
        : `It is an option of ${PROGRAM_NAMES[partner]}. ${seeHelp}`,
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
