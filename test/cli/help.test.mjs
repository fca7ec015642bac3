import { expect, test } from 'vitest';
import { USAGES } from '../../src/cli/usages.ts';
import { flagOf, formsOf } from '../../src/options/forms.ts';
import { helpText } from '../../src/options/help.ts';
import { bash } from '../support/shell.mjs';

const COMMANDS = Object.keys(USAGES);
const help = (command, word) => helpText(command, USAGES[command], word);

test.each(['', ...COMMANDS])('mrjoin %s --help has examples, and fits on a screen', async (command) => {
  const { status, stdout } = await bash(`mrjoin ${command} --help`);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`Examples:\n  mrjoin ${command}`)]);
  expect(stdout.split('\n').length).toBeLessThanOrEqual(32);
});

test.each(COMMANDS)('no line in the help of %s is wider than 80 columns', (command) => {
  const lines = `${help(command)}${help(command, 'all')}`.split('\n');
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test.each(COMMANDS)('the topics that the short help of %s names have every option between them', (command) => {
  const topics = help(command)
    .split('Topics:')[1]
    .match(/[\w-]+/g);
  const words = topics.flatMap((topic) => help(command, topic).split(/\s+/));
  const flags = formsOf(command, 'command line').map(flagOf);
  expect(flags.filter((flag) => !words.includes(flag))).toEqual(['--help']);
});

test('a topic shows only its own options, and so does the name of one of them', () => {
  expect(help('join', 'fuzzy').match(/^ {2}--[\w-]+/gm)).toEqual(['  --fuzzy', '  --min-score', '  --top']);
  expect([help('join', 'top'), help('join', '--top')]).toEqual([help('join', 'fuzzy'), help('join', 'fuzzy')]);
});

test.each([
  ['mrjoin help join', undefined],
  ['mrjoin join a.csv -h b.csv', undefined],
  ['mrjoin help join input', 'input'],
  ['mrjoin join a.csv b.csv --help as-of', 'as-of'],
])('%s', async (line, topic) => {
  expect(await bash(line)).toMatchObject({ status: 0, stderr: '', stdout: help('join', topic) });
});
