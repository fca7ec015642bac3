// The manual lists what the code's tables hold.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LISTED_FUNCTIONS } from '../../src/expressions/functions/table.ts';
import { UNITS } from '../../src/expressions/times.ts';
import { NAMED_TYPES } from '../../src/expressions/types.ts';

const page = readFileSync(new URL('../../docs/expressions.md', import.meta.url), 'utf8');

const wordsAfter = (start) =>
  [...new RegExp(`${start}[^.]*`).exec(page)[0].matchAll(/`(\w+)`/g)].map(([, word]) => word);

test('the functions', () => {
  const [, table] = /^\| function \| result \|\n.*\n((?:\|.*\n)*)/m.exec(page);
  expect(table).toBe(LISTED_FUNCTIONS.map(({ usage, help }) => `| \`${usage}\` | ${help} |\n`).join(''));
});

test('the types and the units', () => {
  expect(wordsAfter('one of these types')).toEqual(NAMED_TYPES.map(([[name]]) => name));
  expect(wordsAfter('The units are')).toEqual(UNITS);
});
