// What the table of options says about each option.
import type { ValueType } from '../value-types.js';

/** `join`, `self-join`, `diff` and `suggest` are each a command of mrjoin and a function of the library. */
export type Program = 'join' | 'self-join' | 'diff' | 'suggest' | 'map' | 'reduce';

/** The commands that plan and run a whole job. */
export const DRIVER = ['join', 'self-join', 'diff'] as const;
/** The commands that read tables in any format, and so take the options for input. */
export const READERS = [...DRIVER, 'suggest'] as const;
/** The mapper and the reducer, which run in a shell pipe or under Hadoop Streaming. */
export const PIPE = ['map', 'reduce'] as const;

/** The headings of the full help, in order. A heading's first word, in lower case, is its topic in `--help TOPIC`. */
export const GROUPS = [
  'Sides',
  'Join',
  'Diff',
  'Chains',
  'Filters and sums',
  'As-of and ranges',
  'Fuzzy',
  'Self-join',
  'Keys',
  'Input',
  'Output',
  'Checks',
  'Plan',
  'Hadoop',
  'Other',
] as const;

export type Group = (typeof GROUPS)[number];

/**
 * The objects that an option's value can be copied into: `Settings`, `JoinSpec`, `TableSpec`, `Writing` and `KeyRules`.
 */
export type Destination = 'settings' | 'step' | 'table' | 'writing' | 'key rules';

export interface OptionDefinition {
  group: Group;
  programs: readonly Program[];
  value: ValueType;
  /**
   * The option's text in the full help. If the option has only a --left- and a --right- variant, SIDE stands for `left`
   * or `right`.
   */
  help: string;
  /** Help texts that replace the option's usual `help` in the commands where it means something else. */
  helpIn?: Partial<Record<Program | 'library', string>>;
  /** The commands whose short help shows the option, each with a text that fits on one line. */
  brief?: Partial<Record<Program, string>>;
  /** The letter of the option's short flag, such as the `o` of -o. */
  short?: string;
  /** The option has no long flag, like the -D of Hadoop's own commands. */
  shortOnly?: true;
  /** If this is set, the option also has a flag that starts with --no-, and this is the help text of that flag. */
  negation?: string;
  /**
   * The option describes a table. In these commands it also has a --left- and a --right- variant, for one table each.
   */
  sides?: {
    programs: readonly Program[];
    /** The option exists only in its left and right variants, and has no unprefixed flag for all tables. */
    only?: true;
    /**
     * The word `left` or `right` comes at the end of the option's flag and not at its start, as in --unmatched-left.
     */
    last?: true;
  };
  /**
   * How the values of a repeated option are collected: in an array, in one text with commas, or in an object of
   * name=value pairs. If this is absent, a second value is refused.
   */
  repeats?: 'list' | 'commas' | 'pairs';
  /**
   * In a chain, the option applies to the step of the --with that precedes it. Before the first --with, an `inherited`
   * option is the default of every step, and an `own` option applies only to the tables that are named there. The
   * --left- form of an input option always describes the chain's first table.
   */
  step?: 'inherited' | 'own';
  /**
   * For an option whose value needs no parsing, this names the spec object into which `plainOptions` copies the value.
   */
  goesTo?: Destination;
  only?: 'command line' | 'library';
  /** The reason that the mapper and the reducer give when they refuse the option. */
  notInPipe?: string;
}

export type Definitions = Record<string, OptionDefinition>;

/** Makes an option's entry for the short help, with the same text in several commands. */
export const briefIn = (programs: readonly Program[], text: string): OptionDefinition['brief'] =>
  Object.fromEntries(programs.map((program) => [program, text]));
