// Turns the arguments of the mrjoin command into a call of the library, and answers when they name no command.
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { quote } from 'shlex';
import { version } from '../../package.json';
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import type { JoinOptions, SelfJoinOptions } from '../library/index.js';
import { parseArguments } from '../options/command-line.js';
import { inCamelCase } from '../options/forms.js';
import { COMMANDS, OVERVIEW_END, USAGES } from './usages.js';

export interface Invocation {
  command: 'join' | 'self-join' | 'diff';
  inputs: string[];
  options: JoinOptions & SelfJoinOptions;
  explain: boolean;
  exitCode: boolean;
}

/** Exits the process after printing the help or the version, or the message that there is no such command. */
export function parseCommandLine([command, ...args]: string[]): Invocation {
  if (command !== 'join' && command !== 'self-join' && command !== 'diff')
    return overview(command === undefined ? [] : [command, ...args]);
  const { values, steps, operands } = parseArguments(command, args, USAGES[command]);
  if (command === 'self-join' && operands.length !== 1) {
    throw usageError(
      `a self-join takes one table, and got ${operands.length}`,
      'Name one file or folder, or put a glob in quotes.',
    );
  }
  const { explain, 'exit-code': exitCode, ...rest } = values;
  const chain = steps.length > 0 && { with: steps.map((step) => ({ table: step.table, ...inCamelCase(step.values) })) };
  return {
    command,
    inputs: operands,
    options: { ...inCamelCase(rest), ...chain },
    explain: explain === true,
    exitCode: exitCode === true,
  };
}

function overview(args: string[]): never {
  checkForMissingCommand(args);
  const program = new Command('mrjoin')
    .description(
      'Relational joins for tables in CSV, TSV, JSON, Parquet, Avro and Excel files, on one machine or on Hadoop.',
    )
    .version(version)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'mrjoin:')) })
    .showHelpAfterError('  See mrjoin --help.')
    .addHelpText('after', OVERVIEW_END);
  for (const [name, summary] of Object.entries(COMMANDS)) program.command(name).description(summary);
  return program.parse(args, { from: 'user' }).help({ error: true });
}

/** Answers `mrjoin a.csv b.csv` and `mrjoin merge a.csv b.csv` with the command that was probably meant. */
function checkForMissingCommand(args: string[]): void {
  const isOtherWord = /^(merge|v?lookup|match|link|compare)$/.test(args[0]);
  const isTable = (arg: string): boolean => /^[^-].*[./]|^[./]|^-$/.test(arg) || existsSync(arg);
  if (!isOtherWord && !(args[0]?.startsWith('-') ? args.some(isTable) : args.slice(0, 1).some(isTable))) return;
  const command =
    args[0] === 'compare'
      ? 'diff'
      : args.some((arg) => /^--(child|parent|closure|depth)\b/.test(arg))
        ? 'self-join'
        : 'join';
  throw usageError(
    `${quoted(args[0])} is not a command`,
    `Try mrjoin ${[command, ...args.slice(isOtherWord ? 1 : 0).map(quote)].join(' ')}`,
  );
}
