import { Command } from 'commander';
import { version } from '../../package.json';
import { usageError } from '../base/errors.js';
import type { JoinOptions, SelfJoinOptions } from '../library/index.js';
import { parseArguments, type Usage, type Values } from '../options/command-line.js';
import { camelCase } from '../options/forms.js';

export interface Invocation {
  command: 'join' | 'self-join';
  inputs: string[];
  options: JoinOptions & SelfJoinOptions;
  explain: boolean;
}

const USAGES: Record<Invocation['command'], Usage> = {
  join: {
    operands: '<tables...>',
    about: 'join two or more tables: files, folders, globs, - or hdfs:// paths',
    examples: `
  mrjoin join users.csv posts.csv --on user_id --type left
  mrjoin join orders.csv customers.tsv.gz --left-on customer_id --right-on id -o joined.csv
  mrjoin join a.csv b.csv c.csv --on id --type full --coalesce
  mrjoin join hdfs:///in/users hdfs:///in/posts --on 1 -o hdfs:///out`,
  },
  'self-join': {
    operands: '<edges>',
    about: 'find grandparents or ancestors in a table of "child parent" edges',
    examples: `
  mrjoin self-join staff.csv --child id --parent manager_id --closure
  mrjoin self-join family.txt`,
  },
};

/** It exits once it has printed help or the version, or said that there is no such command. */
export function parseCommandLine([command, ...args]: string[]): Invocation {
  if (command !== 'join' && command !== 'self-join') return overview(command === undefined ? [] : [command, ...args]);
  const { values, steps, operands } = parseArguments(command, args, USAGES[command]);
  if (command === 'self-join' && operands.length !== 1) {
    throw usageError(
      `a self-join takes one table, and got ${operands.length}`,
      'Name one file or folder. Quote a glob.',
    );
  }
  const { explain, ...rest } = values;
  const chain = steps.length > 0 && { with: steps.map((step) => ({ table: step.table, ...inCamelCase(step.values) })) };
  return { command, inputs: operands, options: { ...inCamelCase(rest), ...chain }, explain: explain === true };
}

const inCamelCase = (values: Values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [camelCase(name), value]));

function overview(args: string[]): never {
  if (args[0] === 'help' && args.length > 1) parseCommandLine([args[1], '--help']);
  const examples = Object.values(USAGES).map((usage) => usage.examples);
  const program = new Command('mrjoin')
    .description('Relational joins for delimited text, on this machine or on Hadoop.')
    .version(version)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'mrjoin:')) })
    .showHelpAfterError('  See mrjoin --help, mrjoin join --help or mrjoin self-join --help.')
    .addHelpText('before', `Examples:${examples.join('')}\n`);
  for (const [name, { operands, about }] of Object.entries(USAGES))
    program.command(`${name} ${operands}`).description(about);
  return program.parse(args, { from: 'user' }).help({ error: true });
}
