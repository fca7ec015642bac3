// The results that mrjoin promises where DuckDB has others or none: text that is read as values, nulls, zones and limits.
import { describe, expect, test } from 'vitest';
import { Batch } from '../../src/expressions/batch.ts';
import { filterOf } from '../../src/expressions/evaluate.ts';
import { columnTypeOf } from '../../src/expressions/expression.ts';
import { LATE_DECIMAL } from '../../src/formats/typed/types.ts';
import { bytesOf, checked, failureOf, kernel, load, valuesOf } from './evaluating.mjs';

/** Each case has an expression, the cells of `a`, and its values. `b` holds 9 in every row. */
function gives(cases, options) {
  test.each(cases)('%s of %j', async (text, a, values) => {
    expect(await valuesOf(text, { a, b: a.map(() => '9') }, options)).toEqual(values);
  });
}

function refuses(cases, options) {
  test.each(cases)('%s fails on %j', async (text, a, message) => {
    expect(await failureOf(text, { a, b: a.map(() => '9') }, options)).toContain(message);
  });
}

describe('numbers', () => {
  gives([
    ['a * 3', ['1.50', '2', ' -.5 ', '+1e2', '1.5e-3', '007', '-0'], ['4.50', '6', '-1.5', '300', '0.0045', '21', '0']],
    ["a + 0 < '1e1000'", ['5', '-7'], ['true', 'true']],
    ['a + 1', ['', 'NULL', '\\N', null, '  '], [null, null, null, null, null]],
    [
      'a + 1',
      ['9007199254740991', '9007199254740993', `${'9'.repeat(37)}8`],
      ['9007199254740992', '9007199254740994', '9'.repeat(38)],
    ],
    ['a * a', ['94906267.5', '0.0000000000001'], ['9007199610781556.25', `0.${'0'.repeat(25)}1`]],
    ['b / a', ['2', '0', '3', '-0.0'], ['4.5', null, '3', null]],
    ['b % a', ['2.5', '0'], ['1.5', null]],
    ['a < 0.05', ['1e-300', '0.050', '1e300'], ['true', 'false', 'false']],
    ['a = 7', ['007', '7.00', '70e-1', '7.000000000000000000001'], ['true', 'true', 'true', 'false']],
    ["a = '7'", ['007', '7'], ['false', 'true']],
    ['a > b', ['10', '8'], ['true', 'false']],
    ['a::varchar > b::varchar', ['10'], ['false']],
    ['a > b', ['10', 'x', 'y'], ['false', 'true', 'true']],
    ['greatest(a, b)', ['10.0', ''], ['10.0', '9']],
    ['coalesce(a, 0)', ['1.50', ''], ['1.50', '0']],
    ['round(a, 2)', ['1.005', '1.5', '-12345678901234567.895'], ['1.01', '1.5', '-12345678901234567.90']],
    ['cast(a as decimal(4, 2))', ['1', '1.005'], ['1.00', '1.01']],
    ['try_cast(a as integer)', ['2.5', 'n/a', '2147483648', '-2147483648'], ['3', null, null, '-2147483648']],
    ['a::double::integer', ['2.5', '3.5'], ['2', '4']],
    ["a::double || ''", ['2', '1e16', '0.00001', '-0', 'inf', 'NaN'], ['2.0', '1e+16', '1e-05', '-0.0', 'inf', 'nan']],
    ['a::float', ['0.1', '16777217'], ['0.1', '16777216']],
    ['not a', ['true', 'F', '1', 'no'], ['false', 'true', 'false', 'true']],
  ]);
  refuses([
    ['a > 1', ['3', 'n/a'], 'in a, "n/a" is not a number\n  Mend the value, give --null n/a if'],
    ['a > b', ['3', 'x'], 'try_cast'],
    ['a + 1', ['9'.repeat(38)], 'in a + 1, the result has more than 38 digits'],
    ['a + 1', ['1e999999999'], 'is not a number'],
    ['a::decimal(3, 1)', ['99.95'], '100.0 does not fit a decimal(3, 1)'],
  ]);

  test('a null marker may look like a number', async () => {
    expect(await valuesOf('a + 1', { a: ['-999', '1'] }, { nullMarker: '-999' })).toEqual([null, '2']);
  });
});

describe('a branch does not read the rows that do not reach it', () => {
  const a = ['n/a', '5', '0', ''];
  gives([
    ["a != 'n/a' and a > 1", a, ['false', 'true', 'false', null]],
    ["a = 'n/a' or a > 1", a, ['true', 'true', 'false', null]],
    ["case when a = 'n/a' then -1 else a + 1 end", a, ['-1', '6', '1', null]],
    ['coalesce(b + 0, a)', a, ['9', '9', '9', '9']],
    ['a + case when a > 1 then 1 else 0 end', ['5', '', ' 7', '1'], ['6', null, '8', '1']],
  ]);

  test.each([undefined, kernel])('and in a filter, a null guards too', async (used) => {
    const columns = { kind: ['n', 's', '', 'n', 'n'], value: ['2', 'x', 'x', '1', '3e0'] };
    const batch = load(new Batch(2, used), columns);
    const { rows, count } = filterOf(await checked("kind = 'n' and value > 1", columns), batch)(batch.all);
    expect([...rows.subarray(0, count)]).toEqual([0, 4]);
  });
});

describe('times', () => {
  gives([
    [
      "a >= '2024-01-31'",
      ['2024-01-31T00:00:00', '2024-01-30 23:59:59.999999999', '2024-1-31'],
      ['true', 'false', 'true'],
    ],
    ["a >= '2024-01-31'", ['2024-01-31T00:30:00+01:00', '2024-01-31T00:00:00Z'], ['false', 'true']],
    ["a < '12:00'", ['09:30:00', '12:00:00'], ['true', 'false']],
    ["a::date in (timestamp '2024-01-01 10:00', '2024-01-02')", ['2024-01-01', '2024-01-02'], ['false', 'true']],
    ['a + 1', ['2024-02-28'], ['2024-02-29']],
    ["a - '2024-01-01'", ['2024-03-01'], ['60']],
    ["a - timestamp '2024-01-01'", ['2023-12-31 23:58:29.5'], ['-PT90.5S']],
    ['a + interval 1 month', ['2024-01-31T10:00:00+02:00'], ['2024-02-29T08:00:00Z']],
    ['a > interval 1 minute', ['PT90S', '00:00:30', '2 hours'], ['true', 'false', 'true']],
    ['a::date', ['2024-01-01T01:00:00+02:00'], ['2024-01-01']],
    ['a::timestamp', ['2024-01-01 10:00:00.1234567'], ['2024-01-01T10:00:00.123456']],
    ['epoch_ms(a)', ['-1', '1700000000123'], ['1969-12-31T23:59:59.999', '2023-11-14T22:13:20.123']],
    ['epoch_ms(a)', ['2023-11-14T22:13:20.123Z'], ['1700000000123']],
    ['to_timestamp(a)', ['1700000000.25'], ['2023-11-14T22:13:20.25Z']],
    ["try_strptime(a, '%d/%m/%Y')", ['31/01/2024', '30/02/2024', 'x'], ['2024-01-31T00:00:00', null, null]],
    ["strptime(a, '%Y-%m-%d %H:%M %z')", ['2024-01-31 10:00 +0130'], ['2024-01-31T08:30:00Z']],
    ['hour(a)', ['09:30:00'], ['9']],
  ]);
  refuses([
    ["a > date '2024-01-01'", ['2024-02-30'], 'is not a date or a timestamp'],
    [
      "a > '2024-01-01'",
      ['2024-02-01 10:00', '2024-02-01 11:00', '2024-02-01 12:00Z'],
      'names a zone, unlike the first rows',
    ],
    ["a > '2024-01-01T00:00:00Z'", ['2024-02-01 10:00'], 'these times name no zone'],
    ['to_timestamp(a)', ['1e30'], 'too large for a time'],
    ['epoch_ms(a)', ['9'.repeat(30)], 'too large for a time'],
    ['a + interval (b * 1e11) month', ['2024-01-01'], 'beyond the times'],
  ]);

  describe('under --time-zone', () => {
    const options = { timeZone: 'Europe/Paris' };
    gives(
      [
        ["a >= '2024-01-31'", ['2024-01-30T23:30:00Z', '2024-01-30 23:30:00'], ['true', 'false']],
        ["date_trunc('day', a)", ['2024-06-30T22:30:00Z'], ['2024-06-30T22:00:00Z']],
        ["strftime(a, '%d %H:%M %z')", ['2024-06-30T22:30:00Z'], ['01 00:30 +02']],
        ['a + interval 1 day', ['2024-03-30T11:00:00Z'], ['2024-03-31T10:00:00Z']],
        ['a + interval 24 hour', ['2024-03-30T11:00:00Z'], ['2024-03-31T11:00:00Z']],
      ],
      options,
    );
    refuses([['a::timestamptz', ['2024-03-31 02:30:00'], 'never came or came twice']], options);
  });

  describe('under --time-format', () => {
    gives([["a < '2024-02-01'", ['31/01/2024', '01/02/2024'], ['true', 'false']]], { timeFormat: '%d/%m/%Y' });
  });

  test('a clock after first rows of dates can be compared, but is not cut off', async () => {
    const columns = { a: ['2024-01-01', '2024-01-02 10:00:00'] };
    expect(await valuesOf("a > '2024-01-02'", columns, { sampled: 1 })).toEqual(['false', 'true']);
    expect(await failureOf('a + 1', columns, { sampled: 1 })).toContain('the first rows hold only dates');
  });
});

describe('text', () => {
  gives([
    ["a || '!'", ['x\ty\x10\n\x11', ''], ['x\ty\x10\n\x11!', null]],
    ["regexp_matches(a, '^(a+)+$')", [`${'a'.repeat(5000)}b`], ['false']],
    [`a like '${'%a'.repeat(50)}%b'`, ['a'.repeat(5000)], ['false']],
    ["a = '\"); process.exit(1); //'", ['"); process.exit(1); //'], ['true']],
  ]);
  refuses([
    ["lpad(a, 1e9, 'x')", ['a'], 'too long'],
    ['regexp_matches(b, a)', ['('], 'is not a valid regular expression'],
  ]);

  test.each([
    'a',
    'trim(a)',
    "a || ''",
    'substr(a, 1)',
    "replace(a, 'z', 'y')",
    "regexp_replace(a, '(.+)', '\\1')",
    'strip_accents(a)',
    'lower(a)',
  ])('%s leaves other encodings unharmed', async (text) => {
    const cells = ['caf\xe9 \xb0c\xa0', '\x81A\xd6\xd0'];
    expect(await bytesOf(text, { a: cells.map((cell) => Buffer.from(cell, 'latin1')) })).toEqual(cells);
  });

  test('in a typed column, only a true null is null', async () => {
    const values = await valuesOf('length(a)', { a: ['', 'NULL', null] }, { types: { a: { kind: 'string' } } });
    expect(values).toEqual(['0', '4', null]);
  });
});

test.each([
  ['text * 2', LATE_DECIMAL],
  ['price * 1.5', { kind: 'decimal', precision: 38, scale: 3 }],
  ['count + 1', { kind: 'integer', bits: 64, signed: true }],
  ['count / 2', { kind: 'float', bits: 64 }],
  ['price', { kind: 'decimal', precision: 9, scale: 2 }],
  ['cast(text as decimal(12, 2))', { kind: 'decimal', precision: 12, scale: 2 }],
  ['count::varchar', { kind: 'string', late: false }],
  ['text > 1', { kind: 'boolean' }],
  ['to_timestamp(count)', { kind: 'timestamp', unit: 'us', utc: true }],
])('a typed result has the type of %s', async (text, type) => {
  const types = {
    price: { kind: 'decimal', precision: 9, scale: 2 },
    count: { kind: 'integer', bits: 32, signed: true },
  };
  expect(columnTypeOf(await checked(text, { text: ['1'], price: [], count: [] }, { types }))).toMatchObject(type);
});
