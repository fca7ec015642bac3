// Makes the text of --help. The short help fits on about one screen: it has a few examples and the options whose
// definitions have a `brief`. `--help TOPIC` shows every option of one group, and `--help all` shows every group.
import { Help } from 'commander';
import { type Form, flagsOf, formsOf, helpOf, PROGRAM_NAMES, syntaxOf } from './forms.js';
import { GROUPS, type Group, type Program } from './table.js';

/** The parts of a command's help that do not come from the table of options. */
export interface Usage {
  operands: string;
  about: string;
  /** Each example is on a line of its own, which starts with a line break and two spaces. */
  examples: string;
  /** More examples, which the full help shows below the options of their group. */
  topicExamples?: Partial<Record<Group, string>>;
}

type Entry = [flags: string, text: string];

const WIDTH = 80;

/**
 * `word` is the argument after --help. Any word that is neither a topic, an option's name nor `all` gives the short
 * help.
 */
export function helpText(program: Program, usage: Usage, word?: string): string {
  const forms = formsOf(program, 'command line');
  const groups = GROUPS.filter((group) => forms.some(({ option }) => option.group === group));
  const sections = (wanted: Group[]) => wanted.map((group) => groupHelp(group, program, usage.topicExamples?.[group]));
  const asked =
    groups.find((group) => topicOf(group) === word) ??
    forms.find(({ name }) => name === word?.replace(/^--/, ''))?.option.group;
  if (asked) return `${sections([asked])}\n`;

  const name = PROGRAM_NAMES[program];
  const opening = [
    `Usage: ${name} [options] ${usage.operands}`.trim(),
    wrap(usage.about),
    `Examples:${usage.examples}`,
  ];
  if (word === 'all') return `${[...opening, ...sections(groups)].join('\n\n')}\n`;
  const topics = groups.filter((group) => group !== 'Other').map(topicOf);
  return `${[
    ...opening,
    `Common options:\n${list(briefEntries(program))}`,
    `For more options, run ${name} --help all, or --help TOPIC. Topics:\n${wrap(topics.join(', '), 2)}`,
  ].join('\n\n')}\n`;
}

const topicOf = (group: Group): string => group.split(' ')[0].toLowerCase();

function briefEntries(program: Program): Entry[] {
  return formsOf(program, 'command line').flatMap((form): Entry[] => {
    const brief = form.option.brief?.[program];
    return brief && !isVariant(form) ? [[syntaxOf(form), brief.replace('SIDE', form.side ?? '')]] : [];
  });
}

/** Tells whether the form is the --left- or --right- variant of an option that also has a form for all tables. */
const isVariant = ({ option, side }: Form): boolean => side !== undefined && !option.sides?.only;

function groupHelp(group: Group, program: Program, examples: string | undefined): string {
  const forms = formsOf(program, 'command line').filter(({ option }) => option.group === group);
  // The help only names the --left- and --right- variants of the input options, as describing each would make the list
  // three times as long.
  const namedOnly = group === 'Input' ? forms.filter(isVariant) : [];
  const entries = forms
    .filter((form) => !namedOnly.includes(form))
    .flatMap((form): Entry[] => {
      const { negation } = form.option;
      const entry: Entry = [syntaxOf(form), helpOf(form, program)];
      return negation ? [entry, [`--no-${form.name}`, negation]] : [entry];
    });
  const variants = namedOnly.flatMap(flagsOf).join(' ');
  return [
    `${group}:\n${list(entries)}`,
    variants && wrap(`These forms apply to the left or the right table alone:\n${variants}`, 2),
    examples?.slice(1),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function list(entries: Entry[]): string {
  const help = Object.assign(new Help(), { helpWidth: WIDTH });
  const flagsWidth = Math.max(...entries.map(([flags]) => flags.length));
  return entries.map(([flags, text]) => help.formatItem(flags, flagsWidth, text, help)).join('\n');
}

const wrap = (text: string, indent = 0): string =>
  new Help().boxWrap(text, WIDTH - indent).replace(/^(?=.)/gm, ' '.repeat(indent));
