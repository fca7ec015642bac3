// What the table of options promises, for every option in it.
import { describe, expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/commands.ts';
import { checkRequest } from '../../src/options/check-request.ts';
import { parseArguments } from '../../src/options/command-line.ts';
import { camelCase, flagOf, formsOf } from '../../src/options/forms.ts';
import { bash } from '../support/shell.mjs';

const COMMANDS = { join: 'mrjoin join', 'self-join': 'mrjoin self-join', map: 'mrjoin-map', reduce: 'mrjoin-reduce' };
const parse = (program, args) => parseArguments(program, args, { operands: '', about: '', examples: '' }).values;
const formsIn = (program) => formsOf(program, 'command line').filter(({ name }) => name !== 'help');
const typed = (form, value = 'a=b') => (form.option.value.placeholder ? [flagOf(form), value] : [flagOf(form)]);

describe.each(Object.keys(COMMANDS))('%s', (program) => {
  test('--help all lists every option', async () => {
    const { status, stdout } = await bash(`${COMMANDS[program]} --help all`);
    expect(status).toBe(0);
    for (const form of formsIn(program)) expect(stdout.split(/\s+/)).toContain(flagOf(form));
  });

  test('a second value adds up or is refused, and never replaces the first', () => {
    const addsUp = {};
    for (const form of formsIn(program).filter(({ name, option }) => option.value.placeholder && name !== 'with')) {
      try {
        addsUp[form.name] = parse(program, [...typed(form, 'a=1'), ...typed(form, 'b=2')])[form.name];
      } catch (error) {
        expect(error.message).toContain(`${flagOf(form)} is given twice`);
      }
    }
    const [list, select, properties] = [['a=1', 'b=2'], 'a=1,b=2', { a: '1', b: '2' }];
    const ownFilters = { 'left-where': list, 'right-where': list };
    const ofResult = { where: list, agg: select, select, drop: select, properties };
    const expected = {
      join: { on: list, 'group-by': select, ...ownFilters, ...ofResult },
      'self-join': ofResult,
      map: { left: list, right: list, ...ownFilters },
      reduce: { select },
    };
    expect(addsUp).toEqual(expected[program]);
  });
});

test.each(['join', 'self-join'])('the library takes every option of %s', (kind) => {
  const forms = formsIn(kind).filter(({ name }) => name !== 'explain' && name !== 'with');
  const { inputs, options } = parseCommandLine([kind, 'table', ...forms.flatMap((form) => typed(form))]);
  expect(Object.keys(options).sort()).toEqual(forms.map(({ name }) => camelCase(name)).sort());
  expect(() => checkRequest({ kind, inputs, options })).not.toThrow();
});

test.each([
  ['map', 'reduce'],
  ['reduce', 'map'],
])('%s points every option that it lacks to a program that has it', (program, partner) => {
  const has = (other, { name }) => formsIn(other).some((form) => form.name === name);
  for (const form of Object.keys(COMMANDS).flatMap(formsIn)) {
    if (has(program, form)) continue;
    const pointer = has('join', form) ? 'Use the mrjoin command.' : 'Use mrjoin self-join.';
    expect(() => parse(program, typed(form))).toThrow(
      has(partner, form) ? `Give it to ${COMMANDS[partner]}.` : pointer,
    );
  }
});

test('a value may start with a dash', () => {
  const args = ['--delimiter=-', '--comment', '--', '--null=--trim', '-o', '-'];
  expect(parse('join', args)).toEqual({ delimiter: '-', comment: '--', null: '--trim', output: '-' });
});
