import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { quote } from 'shlex';
import { version } from '../../package.json';
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import type { JoinOptions, SelfJoinOptions } from '../library/index.js';
import { parseArguments } from '../options/command-line.js';
import { inCamelCase } from '../options/forms.js';
import { COMMANDS, USAGES } from './usages.js';

export interface Invocation {
  command: 'join' | 'self-join' | 'diff';
  inputs: string[];
  options: JoinOptions & SelfJoinOptions;
  explain: boolean;
  exitCode: boolean;
}

/** It exits once it has printed help or the version, or said that there is no such command. */
export function parseCommandLine([command, ...args]: string[]): Invocation {
  if (command !== 'join' && command !== 'self-join' && command !== 'diff')
    return overview(command === undefined ? [] : [command, ...args]);
  const { values, steps, operands } = parseArguments(command, args, USAGES[command]);
  if (command === 'self-join' && operands.length !== 1) {
    throw usageError(
      `a self-join takes one table, and got ${operands.length}`,
      'Name one file or folder. Quote a glob.',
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
  if (args[0] === 'help' && args.length > 1) parseCommandLine([args[1], '--help']);
  checkIsNoJoin(args);
  const examples = Object.values(USAGES).map((usage) => usage.examples);
  const program = new Command('mrjoin')
    .description('Relational joins for CSV, TSV, JSON Lines, Parquet and Excel, here or on Hadoop.')
    .version(version)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'mrjoin:')) })
    .showHelpAfterError('  See mrjoin --help, mrjoin join --help or mrjoin self-join --help.')
    .addHelpText('before', `Examples:${examples.join('')}\n`);
  for (const [name, { operands, about }] of Object.entries(COMMANDS))
    program.command(`${name} ${operands}`).description(about);
  return program.parse(args, { from: 'user' }).help({ error: true });
}

/** `mrjoin a.csv b.csv` and `mrjoin merge a.csv b.csv` are joins that lack our word. */
function checkIsNoJoin(args: string[]): void {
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
    `Here that is mrjoin ${[command, ...args.slice(isOtherWord ? 1 : 0).map(quote)].join(' ')}`,
  );
}
