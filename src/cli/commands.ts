import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import type { JoinOptions, SelfJoinOptions } from '../library/index.js';
import { JOIN_OPTIONS, type OptionGroups, SELF_JOIN_OPTIONS } from './option-table.js';

export interface Invocation {
  command: 'join' | 'self-join';
  inputs: string[];
  options: JoinOptions & SelfJoinOptions;
  explain: boolean;
}

const JOIN_EXAMPLES = `
  mrjoin join users.tsv posts.tsv --type left
  mrjoin join orders.csv customers.tsv.gz --left-on customer_id --right-on id -o joined.csv
  mrjoin join a.csv b.csv c.csv --on id --type full --coalesce
  mrjoin join hdfs:///in/users hdfs:///in/posts -o hdfs:///out`;

const SELF_JOIN_EXAMPLES = `
  mrjoin self-join family.txt
  mrjoin self-join staff.csv --child id --parent manager_id --closure`;

/** Throws a CommanderError once it has printed help, the version or a complaint. */
export function parseCommandLine(args: string[]): Invocation {
  let invocation: Invocation | undefined;
  const program = new Command('mrjoin')
    .description('Relational joins for delimited text, on this machine or on Hadoop.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'mrjoin:')) })
    .showHelpAfterError('  See mrjoin --help, mrjoin join --help or mrjoin self-join --help.')
    .addHelpText('before', `Examples:${JOIN_EXAMPLES}${SELF_JOIN_EXAMPLES}\n`);

  const add = (
    command: Invocation['command'],
    operands: string,
    about: string,
    examples: string,
    groups: OptionGroups,
  ) => {
    const own = program
      .command(command)
      .description(about)
      .arguments(operands)
      .addHelpText('before', `Examples:${examples}\n`);
    for (const [heading, rows] of Object.entries(groups)) {
      for (const [flags, help] of rows) own.addOption(optionFor(flags, help).helpGroup(`${heading}:`));
    }
    own.action(() => {
      const { D: properties, explain = false, ...options } = own.opts();
      invocation = { command, inputs: own.args, options: { ...options, properties }, explain };
    });
  };
  add(
    'join',
    '<tables...>',
    'join two or more tables: files, folders, globs, - or hdfs:// paths',
    JOIN_EXAMPLES,
    JOIN_OPTIONS,
  );
  add(
    'self-join',
    '<edges>',
    'find grandparents or ancestors in a table of "child parent" edges',
    SELF_JOIN_EXAMPLES,
    SELF_JOIN_OPTIONS,
  );
  program.parse(args, { from: 'user' });
  return invocation as Invocation;
}

function optionFor(flags: string, help: string): Option {
  const option = new Option(flags, help);
  if (option.long === '--on') return option.argParser((key, earlier: string[] = []) => [...earlier, key]);
  if (option.short !== '-D') return option;
  return option.argParser((setting, earlier: Record<string, string> = {}) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined) throw new InvalidArgumentError('Write it as name=value.');
    return { ...earlier, [name]: value };
  });
}
