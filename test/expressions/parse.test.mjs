import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JoinError } from '../../src/base/errors.ts';
import { DEEPEST_EXPRESSION, LONGEST_EXPRESSION, parseExpression } from '../../src/expressions/parse.ts';
import { columnsIn, conjunctsOf, textOf } from '../../src/expressions/syntax.ts';
import { forAll } from '../oracle/property.mjs';
import { failureOf, valuesOf } from './evaluating.mjs';
import { expressions, TABLE } from './random.mjs';

const parsed = (text) => parseExpression(text, '--where');

function shapeOf({ kind, name, text, args, to }) {
  if (kind === 'column' || kind === 'literal') return name ?? text;
  return `${name ?? to.name}(${args.map(shapeOf).join(' ')})`;
}

test.each([
  ['a or b and not c = 1', 'or(a and(b not(=(c 1))))'],
  ['a + b * -c % 2 - -1', '-(+(a %(*(b negate(c)) 2)) -1)'],
  ["a || b + 1 || 'x' like c", 'like(||(a +(b 1) x) c)'],
  ['a not between 1 and 2 and b', 'and(not(between(a 1 2)) b)'],
  ['a = b is not null', 'not(is null(=(a b)))'],
  ['-a::int', 'negate(int(a))'],
  ['case a when 1 then 2 end', 'case(=(a 1) 2 null)'],
  ["date '2024-01-31' + INTERVAL '3 days'", '+(date(2024-01-31) interval(3 days))'],
  ['Left(left.a, right.2)', 'left(left.a right.2)'],
  ['a<>.5e1', '!=(a .5e1)'],
])('%s', (text, shape) => expect(shapeOf(parsed(text))).toBe(shape));

test('columns are named as --select names them', () => {
  const text = 'f(Price, "unit ""price""", #3, right.#2, 3.name, user.id, "my table".a, right."7", date, r."a b")';
  const names = [
    'Price',
    'unit "price"',
    2,
    'right.2',
    '3.name',
    'user.id',
    'my table.a',
    'right."7"',
    'date',
    'r.a b',
  ];
  expect(columnsIn(parsed(text)).map(({ name }) => name)).toEqual(names);
});

test('a condition is split at its outer ands only', () => {
  expect(conjunctsOf(parsed('a and (b and c > 1) and (d or e and f)')).map(textOf)).toEqual([
    'a',
    'b',
    'c > 1',
    'd or e and f',
  ]);
});

const COLUMNS = { qty: ['1'], état: ['a'] };

test('a mistake has carets under its place', async () => {
  expect(await failureOf("état = 'é' && qty > 1", COLUMNS)).toBe(
    `--select: "&&" is not part of SQL's expressions\n    état = 'é' && qty > 1\n               ^^\n  Write \`and\`.`,
  );
});

test.each([
  ['qty == 1', '==', 'Write one ='],
  ['!qty', '!', 'Write `not`'],
  ['état = "open"', '"open"', "put it in single quotes: 'open'"],
  ['état = ‘open’', '‘', 'straight quotes'],
  ['état = "qt"', '"qt"', "put it in single quotes: 'qt'"],
  ['extract(year from qty)', 'from', 'Write year(ts)'],
  ['qyt > 1', 'qyt', 'Did you mean "qty"?'],
  ['lowr(état)', 'lowr', 'Did you mean lower(text)?'],
  ['nvl(qty, 0)', 'nvl', 'Did you mean coalesce('],
  ['constructor(qty)', 'constructor', 'The functions are'],
  ['1 + sum(qty)', 'sum', 'Aggregates go in --agg'],
  ['max(qty, 1)', 'max', 'write greatest'],
  ['substr(état)', 'substr(état)', 'Write substr(text, start[, length])'],
  ["état = 'open", "'", 'Add the closing'],
  ['(qty + 1', '', 'Add the closing bracket'],
  ['qty + 1)', ')', 'never opened'],
  ['1 < qty < 3', '<', 'between'],
  ['qty = null', 'qty = null', 'is null'],
  ["état in 'a'", "'a'", 'in brackets'],
  ['qty::money', 'money', 'The types are'],
  ['qty::decimal(39, 2)', 'decimal(39, 2)', 'up to 38'],
  ["qty > 'many'", "'many'", 'is not a number'],
  ["qty > date '2024-02-30'", "date '2024-02-30'", 'is not a date'],
  ["date '2024-01-01' = 3", '3', 'it is used together with a date'],
  ['year(7)', '7', 'a date or a timestamp is needed'],
  ["date_trunc('fortnight', état)", "'fortnight'", 'The units are'],
  ["strftime(état, '%Q')", "'%Q'", 'not known'],
  ["strptime(état, '%d')", "'%d'", 'the format "%d" has a day but no month'],
  ["regexp_matches(état, '(?=a)')", "'(?=a)'", 'RE2'],
  ["regexp_replace(état, 'a', '\\1')", "'\\1'", 'not a group'],
  ['interval 1 month', 'interval 1 month', 'no fixed length'],
  ["interval '1.2.3 days' + état", '+', 'where a unit should be'],
  ['#0', '#0', 'count from 1'],
  ['unit price', 'price', 'double quotes'],
])('%s is refused with advice', async (text, marked, advice) => {
  const message = await failureOf(text, COLUMNS);
  const [, line, carets] = message.split('\n');
  expect(message).toContain(advice);
  expect(line.slice(carets.indexOf('^'), carets.length)).toBe(marked);
});

test.each([
  ['brackets', `${'('.repeat(50_000)}1`, 'nested'],
  ['a sum', `1${' + qty'.repeat(DEEPEST_EXPRESSION + 1)}`, 'nested'],
  ['nots', `${'not '.repeat(50_000)}qty`, 'nested'],
  ['signs', `${'- '.repeat(50_000)}qty`, 'nested'],
  ['intervals', `${'interval ('.repeat(50_000)}`, 'nested'],
  ['ors', `qty = 0${' or qty = 1'.repeat(3000)}`, 'operations'],
  ['subjects of case', `${'case '.repeat(40)}qty${' when 1 then 1 when 2 then 2 end'.repeat(40)}`, 'operations'],
  ['text', `'${'a'.repeat(LONGEST_EXPRESSION)}'`, 'bytes'],
  ['a number', '9'.repeat(100_000).concat('::hugeint'), 'does not fit'],
])('too much of %s is refused in a short message', async (_, text, reason) => {
  const message = await failureOf(text, COLUMNS);
  expect(message).toContain(reason);
  expect(message.length).toBeLessThan(600);
});

test('the deepest expression that is allowed works', async () => {
  const depth = DEEPEST_EXPRESSION - 1;
  expect(await valuesOf(`${'abs('.repeat(depth)}qty${')'.repeat(depth)}`, COLUMNS)).toEqual(['1']);
});

test('an in list may be long', async () => {
  const numbers = Array.from({ length: 20_000 }, (_, index) => 3 * index);
  const columns = { id: ['300', '301', '59997.0', ''] };
  expect(await valuesOf(`id in (${numbers})`, columns)).toEqual(['true', 'false', 'true', null]);
  expect(await valuesOf(`id in (${numbers.map((id) => `'${id}'`)})`, columns)).toEqual([
    'true',
    'false',
    'false',
    null,
  ]);
});

const WORDS =
  `( ) , . ' " :: + - * / % || = < not and is null in between like case when then else end cast as try_cast interval
  day date timestamp decimal distinct from # #1 1 1.5 1e999 99999999999999999999 s i t d 'a' '' '%Y' é \0 lpad round substr escape`.split(
    /\s+/,
  );

const damaged = fc
  .tuple(expressions, fc.nat(), fc.nat(2), fc.constantFrom('', ...WORDS))
  .map(([{ text }, place, count, word]) => {
    const words = text.split(/\b| /);
    words.splice(place % words.length, count, word);
    return words.join(' ');
  });

const soup = fc.array(fc.constantFrom(...WORDS), { maxLength: 8 }).map((words) => words.join(' '));

test('any text gives values or a message of our own', () =>
  forAll(fc.oneof(damaged, damaged, soup, fc.string({ unit: 'binary' })), 3000, async (text) => {
    const outcome = await valuesOf(text, TABLE).catch((error) => error);
    expect(Array.isArray(outcome) || outcome instanceof JoinError, `${text}\n${outcome.stack}`).toBe(true);
  }));
