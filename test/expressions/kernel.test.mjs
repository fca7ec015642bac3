// The kernel splits rows and reads cells as the TypeScript does. `valuesOf` fails if the two differ.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes.ts';
import { Batch } from '../../src/expressions/batch.ts';
import { INPUT } from '../../src/kernel/area.ts';
import { forAll } from '../oracle/property.mjs';
import { kernel, valuesOf } from './evaluating.mjs';

const lines = fc.array(
  fc.string({
    unit: fc.constantFrom('a', 'a', 'bcdefgh', 'i'.repeat(29), '\x11', '\x11', '\x100'),
    maxLength: 25,
    size: 'max',
  }),
  { minLength: 1, maxLength: 3 },
);

function fieldsOf(batch) {
  const cells = Array.from({ length: batch.all.count }, (_, row) =>
    batch.starts.map((_, field) => batch.cell(field, row)),
  );
  return { cells, escapes: [...batch.escapes.subarray(0, batch.fields)] };
}

test('rows and lines are split alike', () =>
  forAll(fc.tuple(lines, fc.nat(5)), 2000, ([texts, fields]) => {
    const bytes = Buffer.from(`${texts.join('\n')}\n`, 'latin1');
    const [reference, fast] = [new Batch(fields), new Batch(fields, kernel)];
    for (const batch of [reference, fast]) batch.loadLines(viewOf(bytes), 0, bytes.length);
    expect(fieldsOf(fast)).toEqual(fieldsOf(reference));

    let start = kernel.address + INPUT;
    kernel.rows.clear();
    for (const text of texts) {
      kernel.rows.add(start, start + kernel.bytes.write(text, start, 'latin1'), 0, 0);
      start += text.length;
    }
    fast.loadRows(kernel.rows);
    expect(fieldsOf(fast)).toEqual(fieldsOf(reference));
  }));

test('a day is read only if its month has it', async () => {
  const days = ['00', '01', '28', '31', '30', '29', '32', '0:', '1/', ':1', '/9', '15'];
  const a = ['1900-02', '2000-02', '2023-02', '2024-02', '2024-04', '2024-12', '2024-13'].flatMap((month) =>
    days.map((day) => `${month}-${day}`),
  );
  const exists = (date) => new Date(date).toJSON()?.startsWith(date);
  expect(await valuesOf('try_cast(a as date)', { a: [...a, ...a] })).toEqual(
    [...a, ...a].map((date) => (exists(date) ? date : null)),
  );
});

const cells = fc.array(fc.string({ unit: fc.constantFrom(...'0123456789', ...'0011.-'), maxLength: 18, size: 'max' }), {
  minLength: 50,
  maxLength: 50,
});

test('numbers of any length are read alike', () =>
  forAll(cells, 100, async (a) => {
    const doubles = await valuesOf('try_cast(a as double)', { a });
    expect(doubles.map((text) => (text === null ? Number.NaN : Number(text)))).toEqual(
      a.map((cell) => (cell === '' ? Number.NaN : Number(cell))),
    );
    await valuesOf('try_cast(a as decimal(38, 18))', { a });
  }));

test('times in a format are read alike', async () => {
  const a = ['31/1/2024 09:05:07.123456789', '30/02/2024 09:05:07', '2024-01-31 10:00:00', '31/01/2024', 'NULL', null];
  const timeFormat = '%d/%m/%Y %H:%M:%S';
  const nulls = [null, null, null];
  expect(await valuesOf(`try_strptime(a, '${timeFormat}')`, { a })).toEqual([
    '2024-01-31T09:05:07.123456',
    null,
    null,
    ...nulls,
  ]);
  expect(await valuesOf('try_cast(a as date)', { a }, { timeFormat })).toEqual([
    '2024-01-31',
    null,
    '2024-01-31',
    ...nulls,
  ]);
  const months = { a: ['Jan 1900', 'Feb 2024'] };
  expect(await valuesOf("strptime(a, '%b %Y')", months, { nullMarker: 'Jan 1900' })).toEqual([
    null,
    '2024-02-01T00:00:00',
  ]);
});
