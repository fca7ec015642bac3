// The scanner in WebAssembly must read every sheet as the XML library does. A comment inside an element hands that
// element to the library, so each sheet here is read twice: as it is, and with a comment in every row and string.
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Scope } from '../../../src/base/scope.ts';
import { tuningFrom } from '../../../src/base/tuning.ts';
import { ColumnTypes } from '../../../src/formats/xlsx/column-types.ts';
import { convertSheet } from '../../../src/formats/xlsx/convert.ts';
import { SheetReader } from '../../../src/formats/xlsx/sheet.ts';
import { forAll } from '../../oracle/property.mjs';
import { filesAt } from '../../support/library.mjs';
import { workbook } from './workbooks.mjs';

afterEach(() => vi.restoreAllMocks());

const FORMATS = [0, 14, 21, 22, 46, 55, 200, 201, 202];
const CODES = ['00000', 'General;\\-General', 'yyyy hh\\Z'];
const STYLES = `<styleSheet><numFmts>${CODES.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode="${code}"/>`).join('')}</numFmts><cellXfs>${FORMATS.map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;

const HEADER = '<row><c t="str"><v>id</v></c><c t="str"><v>v</v></c></row>';
/** The library always reads the first 301 rows that hold a value. */
const HEAD = HEADER + '<row><c/><c><v>1</v></c></row>'.repeat(300);

/** Gives the lines after the head with all that was learnt about them, or the error's message. */
async function converted({ rows, strings = [], merges = '', prefix = '', properties, tuning, comment }, mark = '') {
  const spelled = (xml) => xml.replace(/<\/(row|si)>/g, `${mark}$&`).replace(/<(\/?)(?=\w)/g, `<$1${prefix}`);
  const parts = {
    'xl/0.xml': spelled(`<worksheet><sheetData>${HEAD}${rows.join('')}</sheetData>${merges}</worksheet>`),
    'xl/strings.xml': spelled(`<sst>${strings.map((own) => `<si>${own}</si>`).join('')}</sst>`),
    'xl/styles.xml': STYLES,
  };
  const file = { name: 't.xlsx', path: filesAt({ 't.xlsx': workbook({ A: [] }, { parts, properties }) })('t.xlsx') };
  const choice = { skip: 0, comment, mayHaveTitles: true, isHeader: ([name]) => name === 'id' };
  return Scope.run(tmpdir(), {}, async (scope) => {
    const sheet = await convertSheet(file, choice, tuningFrom(JSON.stringify(tuning)), scope);
    return {
      lines: readFileSync(sheet.file.path, 'utf8').split('\n').slice(301, -1),
      types: Array.from({ length: sheet.columns[1] }, (_, at) => ColumnTypes.merged([[sheet.types, at]]).type),
      counts: [sheet.types.rowCount, sheet.repeats, ...sheet.columns],
    };
  }).catch((error) => error.message);
}

const mostly = (usual, ...rare) => fc.oneof({ arbitrary: usual, weight: 12 * rare.length }, ...rare);
const oneOf = (words) => fc.constantFrom(...words.split('|'));

const text = fc
  .array(
    mostly(
      oneOf(
        'a|id|#| |é|😀|"|\\|>|_|x|12|\n|\r\n|\r|\t|&amp;|&lt;|&gt;|&quot;|&apos;|&#10;|&#13;|&#233;|&#x1F600;|sixteen letters..',
      ),
      oneOf(
        '_x000D_|_xD83D_|_&#120;0041_|_x00|&#1;|&#xD800;|&nbsp;|&|&#;|\x01|<![CDATA[<]]>|1e400|12345678901234567890',
      ),
    ),
    { maxLength: 4 },
  )
  .map((pieces) => pieces.join(''));

const richText = mostly(
  fc.tuple(oneOf('| xml:space="preserve"'), text).map(([space, own]) => `<t${space}>${own}</t>`),
  oneOf('<t/>||<r><t>a</t></r><r><t>b</t></r>|<t>a</t><rPh><t>b</t></rPh>'),
);

const fraction = fc
  .tuple(fc.nat(2 ** 26 - 1), fc.nat(2 ** 27 - 1))
  .map(([high, low]) => (high + low / 2 ** 27) / 2 ** 26);
const double = fc.tuple(fraction, fc.integer({ min: -8, max: 17 })).map(([own, power]) => own * 10 ** power);
const number = fc.oneof(
  double.map(String),
  double.map((own) => (-own).toPrecision(17)),
  double.map((own) => own.toExponential(16).toUpperCase()),
  double.map((own) => `${own.toPrecision(15)}5`),
  fc.nat(99_999).map((own) => (own / 100).toPrecision(17)),
  fc.nat(60_000).map(String),
  fc.tuple(fc.nat(60_000), fc.nat(172_800_000)).map(([day, halves]) => String(day + halves / 172_800_000)),
  oneOf(
    '0|-0|0.0|1.0|007|-1.5|1.50|1.2.3|1.2e1|-|-123456789012345|5.|.5|+1|1e3|1E-3|1e|0e5|0.000001|0.00000012|0.99999999999999999|999999999999999.9|60|61|2958465|2958466|9223372036854775808| 1|NaN|0x10||2024-01-31',
  ),
);

const STRING_COUNT = 6;
const content = mostly(
  fc.oneof(
    {
      arbitrary: fc.tuple(
        oneOf('| t="n"'),
        number.map((own) => `<v>${own}</v>`),
      ),
      weight: 4,
    },
    fc.nat(STRING_COUNT - 1).map((index) => [' t="s"', `<v>${index}</v>`]),
    richText.map((own) => [' t="inlineStr"', `<is>${own}</is>`]),
    fc.tuple(
      oneOf(' t="str"| t="e"'),
      text.map((own) => `<f>A1&gt;2</f><v>${own}a</v>`),
    ),
    fc.tuple(oneOf(' t="b"'), oneOf('<v>0</v>|<v>1</v>|<v>true</v>')),
  ),
  fc.tuple(oneOf('| t="str"| t="s"'), oneOf('|<v/>|<v></v>|<f t="shared" si="0"/> <v>1</v>')),
  fc.tuple(oneOf(' t="d"'), oneOf('<v>2024-01-31T12:00:00Z</v>|<v>PT1H</v>')),
  oneOf(` cm="1"| t='str'| t="str" t="n"| `).map((attributes) => [attributes, '<v>0</v>']),
);

const cell = fc.record({ content, style: fc.oneof(fc.constant(0), fc.nat(FORMATS.length)), gap: fc.nat(1) });
const row = fc.record({
  cells: fc.array(cell, { maxLength: 5 }),
  gap: fc.nat(2),
  hasReferences: fc.boolean(),
  space: oneOf('|||\n  '),
  odd: fc.option(fc.constantFrom(HEADER, '<row/>'), { freq: 2 }),
});

function rowsOf(rows) {
  let number = 301;
  return rows.map(({ cells, gap, hasReferences, space, odd }, index) => {
    number += 1 + (hasReferences ? gap : 0);
    const start = hasReferences ? `<row r="${number}" x14ac:dyDescent="0.25">` : '<row>';
    let column = 0;
    const xml = cells.map(({ content: [attributes, inside], style, gap }) => {
      column += 1 + (hasReferences ? gap : 0);
      const reference = hasReferences ? ` r="${String.fromCharCode(0x40 + column)}${number}"` : '';
      return `${space}<c${reference}${style ? ` s="${style}"` : ''}${attributes}${inside ? `>${inside}</c>` : '/>'}`;
    });
    const after = odd && index % 8 === 7 ? odd : '';
    if (after) number++;
    return `${start}${xml.join('')}${space}</row>${after}`;
  });
}

const sheets = fc.record({
  rows: fc.array(row, { minLength: 30, maxLength: 80 }).map(rowsOf),
  strings: fc.array(richText, { minLength: STRING_COUNT, maxLength: STRING_COUNT }),
  merges: mostly(fc.constant(''), fc.constant('<mergeCells><mergeCell ref="A310:B314"/></mergeCells>')),
  prefix: oneOf('||x:'),
  properties: oneOf('||<workbookPr date1904="1"/>'),
  comment: fc.constantFrom(undefined, undefined, undefined, '#', '1', '"', ','),
  tuning: fc.constantFrom({}, { spillBytes: 8 }),
});

test('any sheet gives the same rows and types as the XML library does', () =>
  forAll(sheets, 30, async (sheet) => {
    const expected = await converted({ ...sheet, tuning: {} }, '<!---->');
    expect(expected).toHaveProperty('lines');
    expect(await converted(sheet)).toEqual(expected);
  }));

test.each([
  ['held in memory', {}],
  ['in temporary files', { spillBytes: 50_000 }],
])('a large sheet with its strings %s is read with little help from the library', async (_, tuning) => {
  const count = 20_000;
  const texts = Array.from({ length: count }, (_, at) => `the string ${at} 😀`);
  const indexOf = (at) => (7919 * at) % count;
  const rows = texts.map((_, at) => `<row><c t="s"><v>${indexOf(at)}</v></c><c s="6"><v>${at % 10}</v></c></row>`);
  const opened = vi.spyOn(SheetReader.prototype, 'open');
  const { lines } = await converted({ rows, strings: texts.map((own) => `<t>${own}</t>`), tuning });
  expect(lines).toEqual(texts.map((_, at) => `{"0":"${texts[indexOf(at)]}","1":"0000${at % 10}"}`));
  expect(opened.mock.calls.filter(([name]) => name === 'row').length).toBeLessThan(310);
});

test('a row inside a comment or CDATA is no row', async () => {
  const hidden = '</row><row><c><v>9</v></c></row>';
  const rows = [`<row/><!-- ${hidden} -->`, `<row><c t="str"><v><![CDATA[${hidden}]]></v></c></row>`];
  expect((await converted({ rows })).lines).toEqual(['', `{"0":"${hidden}"}`]);
});

test.each([
  ['<c><f>A1</f></c>', 't.xlsx:303: the formula in A303 has no saved value'],
  ['<c><f>A1</f><v>0</v></c>', 't.xlsx:303: the formula in A303 was never calculated'],
  ['<c r="B303"><v>1</v></c><c r="A303"><v>1</v></c>', 'row 303 has a stray cell'],
  ['<c r="XFE303"><v>1</v></c>', 'row 303 has a stray cell'],
  ['</row><row r="302">', 'row 302 is out of place'],
  ['<c t="s"><v>0</v></c>', 'names a string that it does not have'],
  ['<c><v>1</c>', 'is not XML'],
])('%s is refused below the first rows too', async (cells, message) => {
  const rows = ['<row><c><v>1</v></c></row>', `<row>${cells}</row>`];
  expect(await converted({ rows, properties: '<calcPr fullCalcOnLoad="1"/>' })).toContain(message);
});
