import { expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/commands.ts';
import { JOIN_OPTIONS, SELF_JOIN_OPTIONS } from '../../src/cli/option-table.ts';
import { checkRequest } from '../../src/options/check-request.ts';
import { bash, folderWith } from '../support/shell.mjs';

const mrjoin = (rest) => bash(`mrjoin ${rest}`, { cwd: folderWith({ l: 'name\tcity\nAnn\tOslo\n' }) });

test.each(['', 'join', 'self-join'])('mrjoin %s --help leads with examples', async (command) => {
  const { status, stdout } = await mrjoin(`${command} --help`);
  expect([status, stdout]).toEqual([0, expect.stringMatching(`^Examples:\n  mrjoin ${command}`)]);
});

test.each([
  ['', 'Examples:'],
  ['jion l l', 'Did you mean join?'],
  ['join l l --ignorecase', 'Did you mean --ignore-case?'],
  ['join l l --strategy brodcast', 'Did you mean broadcast?'],
  ['join l l --type outer', 'Did you mean full? The types are inner, left'],
  ['join l l --on nmae', 'Did you mean "name"? The columns are "name", "city".'],
  ['join l l --on name --select ctiy', 'Did you mean "city"?'],
  ['join l l --on zip', 'named "zip"\n  The columns are'],
  ['join l l --on zip', '"city". If the tables name the key differently, give --left-on and --right-on.'],
  ['self-join l --closure --strategy partition', '--strategy partition cannot merge routes'],
  ['join l l --right-skip x', '--right-skip "x"'],
  ['join l', 'a join takes 2 to'],
  ['join l ""', 'the path of table 2 is empty'],
])('mrjoin %s is bad usage', async (rest, message) => {
  expect(await mrjoin(rest)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([
  ['join', JOIN_OPTIONS],
  ['self-join', SELF_JOIN_OPTIONS],
])('the library takes every option of %s', (kind, groups) => {
  const args = Object.values(groups)
    .flat()
    .flatMap(([flags]) => {
      const [, option, value] = /(-[\w-]+)( <.*>)?$/.exec(flags);
      return value ? [option, 'a=b'] : [option];
    });
  const { inputs, options } = parseCommandLine([kind, 'table', ...args]);
  expect(options).toMatchObject({ trim: true, properties: { a: 'b' } });
  expect(() => checkRequest({ kind, inputs, options })).not.toThrow();
});
