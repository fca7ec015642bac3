// The WebAssembly has to give the bytes that the TypeScript gives, and the TypeScript to accept what JSON.parse does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textAt } from '../../../src/base/bytes.ts';
import { NULL_CELL } from '../../../src/base/escapes.ts';
import { tuningFrom } from '../../../src/base/tuning.ts';
import { format } from '../../../src/formats/jsonl/format.ts';
import { Survey } from '../../../src/formats/jsonl/survey.ts';
import { CELLS, CELLS_OR_JSON } from '../../../src/formats/spelling.ts';
import { createHeap } from '../../../src/kernel/heap.ts';
import { Kernel } from '../../../src/kernel/kernel.ts';
import { noFindings } from '../../../src/rules/counts.ts';
import { forAll } from '../../oracle/property.mjs';

const kernel = Kernel.of(createHeap(0, 1), 0);

const PIECES = [
  'a',
  'B ',
  ',',
  '|',
  'é',
  '0123456789abcde',
  '\\"',
  '\\\\',
  '\\n',
  '\\t',
  '\\r',
  '\\b',
  '\\/',
  '\\u0010',
  '\\u0011',
];
const UNICODE = ['\\u00e9', '\\u540D', '\\ud83d\\ude00', '\\ud83d', '\\udc00', '\\u0000'];
const NUMBERS = ['0', '-0', '7', '1.50', '-1e5', '1E+400', '0.0000123456789012345678', '0.1234567890123456789'];
const LONG = ['9223372036854775807', '9223372036854775808', '-9223372036854775808', '1234567890123456', '1'.repeat(40)];
const space = fc.constantFrom('', '', '', ' ', '\t\r');
const spaced = (text) => fc.tuple(space, text, space).map((parts) => parts.join(''));
const string = fc.array(fc.constantFrom(...PIECES, ...UNICODE), { maxLength: 3 }).map((parts) => `"${parts.join('')}"`);
const KEYS = ['"a"', '"ab"', '"é"', '"\\u00e9"', '"\\""', '""', '"a_key_of_more_than_16"'];
const { object } = fc.letrec((tie) => ({
  value: spaced(
    fc.oneof(
      { maxDepth: 2 },
      fc.oneof(string, fc.constantFrom(...NUMBERS, ...LONG, 'true', 'false', 'null', '""')),
      string,
      fc.array(tie('value'), { maxLength: 2 }).map((values) => `[${values}]`),
      tie('object'),
    ),
  ),
  object: fc
    .uniqueArray(fc.tuple(spaced(fc.constantFrom(...KEYS)), tie('value')), {
      maxLength: 4,
      selector: ([key]) => JSON.parse(key),
    })
    .map((members) => `{${members.map((member) => member.join(':'))}}`),
}));

const SPELLINGS = [CELLS, CELLS_OR_JSON, ...[',', '|'].map((delimiter) => ({ style: 'csv', delimiter }))];
const cases = fc.record({
  lines: fc.array(fc.oneof({ weight: 9, arbitrary: spaced(object) }, space), { minLength: 1, maxLength: 8 }),
  spellings: fc.array(
    fc.constantFrom(...SPELLINGS, ...['\t', '|'].map((delimiter) => ({ style: 'literal', delimiter }))),
    { maxLength: 2 },
  ),
  key: fc.array(fc.nat(20), { maxLength: 2 }),
  rules: fc.constantFrom(
    {},
    {},
    { matchNulls: true },
    { trim: true, ignoreCase: true },
    { numeric: true, matchNulls: true },
  ),
  windowBytes: fc.constantFrom(100, 1 << 17),
});

function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error.name !== 'JoinError') throw error;
    return error.message;
  }
}

const sizesOf = (windowBytes) => ({
  maxRowBytes: 1 << 20,
  tuning: tuningFrom(JSON.stringify({ windowBytes, leastFastJsonBytes: 0 })),
});

const surveyed = (bytes, sizes, isFast) =>
  attempt(() => {
    const survey = new Survey(sizes, isFast);
    return { lines: survey.add({ bytes }), ...survey.table(), textBytes: undefined };
  });

function scanned(scanner, bytes) {
  const rows = [];
  for (const { count, view, starts, ends, keyStarts, keyEnds } of scanner.scan({ bytes })) {
    for (let row = 0; row < count; row++) {
      rows.push([
        keyStarts[row] < 0 ? null : textAt(view, keyStarts[row], keyEnds[row]),
        textAt(view, starts[row], ends[row]),
      ]);
    }
  }
  return { rows, lines: scanner.lines };
}

test('both paths find the same columns, and give the same rows', async () => {
  const findings = noFindings();
  await forAll(cases, 250, ({ lines, spellings, key, rules, windowBytes }) => {
    const bytes = Buffer.from(`${[...lines, ...lines].join('\n')}\n`);
    const sizes = sizesOf(windowBytes);
    const table = surveyed(bytes, sizes, false);
    expect(surveyed(bytes, sizes, true)).toEqual(table);
    const width = table.columns.length;
    const all = width + table.nested.length;
    if (width === 0) return;
    const scan = {
      key: key.map((column) => column % all),
      width,
      nullMarker: NULL_CELL,
      fields: spellings.map((spelling, at) => ({
        ranges: [[0, at === 0 ? all : 1]],
        spelling,
        nullCell: at === 0 ? undefined : '',
      })),
    };
    const [slow, fast] = [undefined, kernel].map((own) =>
      attempt(() => scanned(format(table).scanner(scan, { ...sizes, rules }, findings, own), bytes)),
    );
    expect(fast).toEqual(slow);
  });
  expect(findings.kernelRows).toBeGreaterThan(500);
});

test('a damaged line is refused by both paths, just when JSON.parse refuses it', () => {
  const damage = fc.tuple(object, fc.nat(), fc.nat(1), fc.constantFrom('', ...'"\\,:{}[]-.e0 u\x01'));
  return forAll(damage, 500, ([line, place, dropped, sign]) => {
    const at = place % line.length;
    const damaged = line.slice(0, at) + sign + line.slice(at + dropped);
    const bytes = Buffer.from(`${line}\n${damaged}\n`);
    const [slow, fast] = [false, true].map((isFast) => surveyed(bytes, sizesOf(1 << 17), isFast));
    expect(fast).toEqual(slow);
    if (/comes twice/.test(slow)) return;
    if (typeof slow === 'string') expect(() => JSON.parse(damaged)).toThrow();
    else expect(JSON.parse(damaged)).toBeTypeOf('object');
  });
});

test('both paths write the same lines', () => {
  const text = fc.array(
    fc.constantFrom('a', '0123456789abcde', '"', '\\', 'é', '\x01', ...[0, 1, 2, 3, 4].map((n) => `\x10${n}`)),
    { maxLength: 4 },
  );
  const special = fc.constantFrom(NULL_CELL, '\x10J"a"', '\x10J[1]');
  const row = fc.tuple(
    fc.oneof(
      special,
      text.map((parts) => parts.join('')),
    ),
    fc.oneof(special, fc.constantFrom('1.5', '-1', 'NaN', '-Infinity', 'Infinity')),
    fc.oneof(special, fc.constantFrom('{"a":"0123456789abcdef"}', '[1,\x102 2]')),
    fc.integer({ min: 1, max: 9 }),
  );
  const kinds = ['string', 'float', 'json'];
  const write = format({ columns: kinds.map((kind) => ({ name: `"${kind}`, type: { kind } })) }).writer();
  return forAll(fc.array(row, { minLength: 1, maxLength: 9 }), 100, (rows) => {
    const lines = rows.map((cells) => `${cells.slice(0, Math.min(cells[3], 3)).join('\t')}\n`);
    const slow = lines.map((line) => String(write(Buffer.from(line))));
    for (const line of slow) expect(Object.keys(JSON.parse(line))).toHaveLength(3);
    const times = Math.ceil(5000 / lines.join('').length);
    expect(String(write(Buffer.from(lines.join('').repeat(times))))).toBe(slow.join('').repeat(times));
  });
});
