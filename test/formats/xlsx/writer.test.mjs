// The WebAssembly must write every row as the TypeScript does, and a sheet's bytes must not depend on how its rows came.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeCell, NULL_CELL } from '../../../src/base/escapes.ts';
import { JSON_MARK } from '../../../src/formats/spelling.ts';
import { WorkbookAssembler } from '../../../src/formats/xlsx/assembler.ts';
import { rowOf } from '../../../src/formats/xlsx/cell-writer.ts';
import { SheetXml } from '../../../src/formats/xlsx/sheet-xml.ts';
import { forAll } from '../../oracle/property.mjs';
import { sheetXml } from './workbooks.mjs';

const oneOf = (words) => fc.constantFrom(...words.split('|'));

const text = fc
  .array(
    oneOf('a| |é|😀|。|\u3000|\u00a0|\u2003|\ufeff|\uffff|"|\\|<|>|&|_|_x0041|=|-|@|\n|\t|\x01|true|sixteen letters..'),
    {
      maxLength: 3,
    },
  )
  .map((pieces) => pieces.join(''));

const double = fc
  .tuple(fc.integer(), fc.integer({ min: 1, max: 999 }), fc.integer({ min: -14, max: 12 }))
  .map(([whole, divisor, power]) => (whole / divisor) * 10 ** power);
const number = fc.oneof(
  double.map(String),
  fc.tuple(double, fc.nat(20)).map(([own, places]) => own.toFixed(places)),
  oneOf('0|-0|-0.0|0.000000000000000000|123456789012|9007199254740993|1000000000000000000|1e400|NaN|-Infinity'),
);

const iso = fc
  .tuple(fc.integer({ min: -30_000, max: 100_000 }), fc.nat(86_399_999), fc.constantFrom(1, 100, 1000, 86_400_000))
  .map(([day, time, unit]) => new Date(86_400_000 * day + time - (time % unit)).toISOString().replace(/\.?0*Z$/, ''));
const withEnding = (times) => fc.tuple(times, oneOf('||Z|Z|1|+01:00')).map((parts) => parts.join(''));

const VALUES = {
  string: text,
  boolean: oneOf('true|false'),
  integer: number,
  float: number,
  date: iso.map((own) => own.slice(0, 10)),
  time: withEnding(iso.map((own) => own.slice(11))),
  timestamp: fc.oneof(withEnding(iso), oneOf('2024-01-31|2024-01-31 12:00:00|2024-13-01T00:00:00|')),
};
const KINDS = Object.keys(VALUES);
const COLUMNS = KINDS.map((kind) => ({ name: kind, type: { kind } }));

const cellOfKind = (kind) =>
  fc.oneof(
    { arbitrary: VALUES[kind].map(escapeCell), weight: 5 },
    VALUES[kind].map((own) => JSON_MARK + JSON.stringify(own)),
    fc.oneof(double, fc.boolean(), fc.constant([1])).map((own) => JSON_MARK + JSON.stringify(own)),
    fc.constant(NULL_CELL),
  );
const line = fc
  .tuple(fc.tuple(...KINDS.map(cellOfKind)), fc.integer({ min: 1, max: 30 }))
  .map(([cells, length]) => cells.slice(0, length).join('\t'));

const xmlOf = (columns, lines) =>
  Array.from(new SheetXml(columns).push(Buffer.from(`${lines.join('\n')}\n`)), String).join('');

/** The two may spell the same fraction of a day with different last digits. */
const cellsIn = (xml) => xml.replace(/(?<=s="[3-6]"><v>)[^<]+/g, Number).split(/(?=<c |<row )/);

test('any row gives the same XML as the TypeScript does', () =>
  forAll(fc.array(line, { minLength: 50, maxLength: 50 }), 40, async (lines) => {
    const expected = lines.map((own, at) => rowOf(own, at + 2, COLUMNS)).join('');
    expect(cellsIn(xmlOf(COLUMNS, lines))).toEqual(cellsIn(expected));
  }));

test.each([
  ['thousands of columns', 16_384, '&'],
  ['long cells', 6, '&'.repeat(32_767)],
])('rows with %s are written whole', (_, width, cell) => {
  const columns = new Array(width).fill(COLUMNS[0]);
  const lines = ['a', ...new Array(3).fill(new Array(width).fill(cell).join('\t')), 'b'];
  expect(xmlOf(columns, lines) === lines.map((own, at) => rowOf(own, at + 2, columns)).join('')).toBe(true);
});

test('a row with too many cells is refused', () => {
  expect(() => xmlOf([COLUMNS[0]], ['a', 'b\tc'])).toThrow('more cells than');
});

test('a sheet of many pieces has the same bytes wherever its rows were cut', async () => {
  const lines = Array.from({ length: 60_000 }, (_, at) => `é${at}`);
  const rows = Buffer.from(`${lines.join('\n')}\n`);
  async function assembled(step) {
    const assembler = new WorkbookAssembler([COLUMNS[0]]);
    const pieces = [];
    for (let at = 0; at < rows.length; at += step)
      for await (const piece of assembler.push(rows.subarray(at, at + step))) pieces.push(piece);
    for await (const piece of assembler.end()) pieces.push(piece);
    return Buffer.concat(pieces);
  }
  const [whole, cut] = await Promise.all([assembled(rows.length), assembled(1001)]);
  expect(cut.equals(whole)).toBe(true);
  const cells = [...sheetXml(whole).matchAll(/<c r="A(\d+)" t="inlineStr"><is><t>(.*?)</g)];
  expect(cells.map(([, row, own]) => `${row}:${own}`).join()).toBe(lines.map((own, at) => `${at + 2}:${own}`).join());
});
