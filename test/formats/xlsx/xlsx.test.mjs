import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WorkbookAssembler } from '../../../src/formats/xlsx/assembler.ts';
import { filesAt, join, lines, rowsOf, selfJoin } from '../../support/library.mjs';
import { joinedBytes, joinedText, readAs } from '../results.mjs';
import { formatted, raw, rowsIn, sheetXml, strict, workbook } from './workbooks.mjs';

const saved = (name) => readFileSync(new URL(name, import.meta.url));
const read = (bytes, options) => readAs('t.xlsx', bytes, { leftOn: 'id', outputFormat: 'jsonl', ...options });
const oneCell = (cell, more) =>
  workbook(
    {
      Data: [
        ['id', 'v'],
        [1, cell],
      ],
    },
    more,
  );
const NAMES = { 'names.csv': 'id,name\n1,Ann\n2,Bo\n' };

describe('reading', () => {
  // Each has a title in A1, a table from B3 with an empty row in it, and an empty second sheet.
  test.each([
    ['openpyxl.xlsx', 'A', 3],
    ['libreoffice.xlsx', '_x0041_', 2.2],
  ])('%s', async (name, ending, amount) => {
    const rows = (await read(saved(name))).trim().split('\n').map(JSON.parse);
    expect(rows.map(Object.values)).toEqual([
      [1, '01234', '2024-01-31', '2024-01-31T12:00:00.5', '08:30:00', 1.1, true, `=cmd 😀 <a>&${ending}`, '36:00:00'],
      [2, '00077', '1900-01-05', '2024-02-01T00:00:00', null, amount, false, ' a\nb ', null],
    ]);
    expect(Object.keys(rows[0])).toEqual(['id', 'zip', 'day', 'at', 't', 'amt', 'ok', 'Unit\nnote', 'dur']);
  });

  test.each([
    [raw('<c><v>1.1000000000000001</v></c>'), '1.1'],
    [raw('<c><v>0.30000000000000004</v></c>'), '0.3'],
    [raw('<c><v>179.02499999999998</v></c>'), '179.025'],
    [raw('<c><v>1.7976931348623157E+308</v></c>'), '1.7976931348623157e+308'],
    [raw('<c><v>1234567890123456</v></c>'), '1234567890123456'],
    [formatted(1234, '[<=99999]00000;00000\\-0000'), '"01234"'],
    [formatted(12345678, '[<=99999]00000;00000\\-0000'), '"01234-5678"'],
    [formatted(1234567890, '000\\.000\\.000\\-00'), '"012.345.678-90"'],
    [formatted(1067, '[$-407]00000'), '"01067"'],
    [formatted(12, '00000_ '), '"00012"'],
    [formatted(12, '"INV-"0000'), '"INV-0012"'],
    [formatted(123456789, '0#" "##" "##" "##" "##'), '"01 23 45 67 89"'],
    [formatted(5, '00 "kg"'), '5'],
    [formatted(5, '[$€-407]00'), '5'],
    [formatted(5, '000.00'), '5'],
    ...[34, 35, 55, 56].map((id) => [formatted(45322, id), '"2024-01-31"']),
    [formatted(0.5, 55), '"12:00:00"'],
    [strict('15:59:59.999999790452424', 21), '"16:00:00"'],
    [strict('2009-01-01T23:59:59.99999979045242400', 22), '"2009-01-02T00:00:00"'],
    [strict('2009-01-01', 14), '"2009-01-01"'],
    [strict('2009-01-01', 22), '"2009-01-01T00:00:00"'],
    [strict('2009-01-01T12:00:00+02:00', 22), '"2009-01-01T10:00:00Z"'],
    [strict('PT0H11M0.000S', 46), '"00:11:00"'],
    [strict('PT1512H0M0.000S', '[h]:mm'), '"1512:00:00"'],
    [strict('13', 0), '13'],
    [raw('<c><v>1E-3</v></c>'), '0.001'],
    [formatted(0.25, '0%'), '0.25'],
    [formatted(1500, '#,##0 "days";[Red]-0'), '1500'],
    [formatted(1500, '0.00E+00'), '1500'],
    [formatted(12345678, '000\\-00\\-0000'), '"012-34-5678"'],
    [formatted(123456, '00000'), '"123456"'],
    [formatted(45322, 14), '"2024-01-31"'],
    [formatted(45322.5, 14), '"2024-01-31T12:00:00"'],
    [formatted(45322, '[$-F800]dddd\\,\\ mmmm'), '"2024-01-31"'],
    [formatted(45322, 'yyyy"年"m"月"'), '"2024-01-31"'],
    [formatted(45322.999999999, 22), '"2024-02-01T00:00:00"'],
    [formatted(0.75, 'h:mm AM/PM'), '"18:00:00"'],
    [formatted(1e10, 14), '10000000000'],
    [raw('<c t="d"><v>2024-01-31T01:02:03.000</v></c>'), '"2024-01-31T01:02:03"'],
    [raw('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>'), '"#DIV/0!"'],
    [raw('<c t="str"><f>A1</f><v></v></c>'), '""'],
    [raw('<c t="inlineStr"><is><r><t>a</t></r><r><t> b_x000D_</t></r><rPh><t>c</t></rPh></is></c>'), '"a b\\r"'],
    ['NULL', '"NULL"'],
  ])('the cell %j is %s', async (cell, json) => {
    expect(await read(oneCell(cell))).toBe(`{"id":1,"v":${json}}\n`);
  });

  test("a Mac's dates count from 1904", async () => {
    const bytes = oneCell(formatted(1, 14), { properties: '<workbookPr date1904="1"/>' });
    expect(await read(bytes)).toBe('{"id":1,"v":"1904-01-02"}\n');
  });

  test('the only sheet with data is read, or the one that is named', async () => {
    const sheets = { Blank: [[null]], A: [['id'], [1]], B: [['id'], [2]] };
    expect(await read(workbook(sheets, { hidden: ['A'] }))).toBe('{"id":2}\n');
    expect(await read(workbook(sheets), { leftSheet: 'a' })).toBe('{"id":1}\n');
    await expect(read(workbook(sheets))).rejects.toThrow(/several sheets: "A", "B"\n.*--left-sheet/);
    await expect(read(workbook(sheets), { leftSheet: 'C' })).rejects.toThrow('Its sheets are "Blank", "A", "B"');
  });

  test('two sheets of one workbook join', async () => {
    const at = filesAt({
      'b.xlsx': workbook({
        A: [
          ['id', 'a'],
          [1, 'x'],
        ],
        B: [
          ['id', 'b'],
          [1, 'y'],
        ],
      }),
    });
    const job = join(at('b.xlsx'), at('b.xlsx'), { leftSheet: 'A', rightSheet: 'B', encoding: 'gbk' });
    expect(await rowsOf(job)).toEqual([['1', 'x', '1', 'y']]);
  });

  test('with no header, the first row is data', async () => {
    const files = { 't.xlsx': workbook({ A: [[1, 'x'], [2]] }), 'r.tsv': '1\ta\n2\tb\n' };
    expect(await joinedText(files, { outputFormat: 'tsv' })).toBe('1\tx\t1\ta\n2\tNULL\t2\tb\n');
    expect(await read(files['t.xlsx'], { leftNames: 'id,v' })).toBe('{"id":1,"v":"x"}\n{"id":2,"v":null}\n');
  });

  test('a type is that of all the rows, and an error has its row', async () => {
    const rows = [['Title'], [], ['id', 'v'], ...Array.from({ length: 400 }, (_, n) => [n, n]), [400, 'a|b']];
    const bytes = workbook({ A: rows });
    expect(await read(bytes, { leftSkip: 1 })).toBe(
      `${lines(400, (n) => `{"id":${n},"v":${n}}`)}{"id":400,"v":"a|b"}\n`,
    );
    const files = { 'l.psv': 'id|w\n1|x\n', 't.xlsx': bytes };
    await expect(joinedText(files, { on: 'id', leftLiteralQuotes: true })).rejects.toThrow(
      't.xlsx:404: a cell holds "|"',
    );
  });

  test("a folder's workbooks are matched by name", async () => {
    const files = {
      't/m=1/a.xlsx': workbook({
        A: [
          ['id', 'v'],
          [1, 5],
        ],
      }),
      't/m=2/b.xlsx': workbook({ A: [['Report'], ['v', 'id'], [6.5, 2]] }),
      't/m=2/~$b.xlsx': 'a lock',
      ...NAMES,
    };
    expect(await joinedText(files, { on: 'id', select: 'name,v,m' })).toBe('name,v,m\nAnn,5,1\nBo,6.5,2\n');
  });

  test('a self-join reads one', async () => {
    const at = filesAt({ 'e.xlsx': workbook({ A: [['child', 'parent'], ['a', 'b'], ['b', 'c'], ['c']] }) });
    expect(await rowsOf(selfJoin(at('e.xlsx')))).toEqual([['a', 'c']]);
  });

  const claiming = (bytes, size) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(size, copy.lastIndexOf('xl/0.xml') - 22);
    return copy;
  };
  const withBadChecksum = (bytes) =>
    Buffer.from(bytes).fill(0, bytes.lastIndexOf('xl/0.xml') - 30, bytes.lastIndexOf('xl/0.xml') - 26);

  test.each([
    ['a formula with no value', saved('openpyxl-formula.xlsx'), 't.xlsx:6: the formula in G6 has no saved value'],
    ['formulas that are all 0', saved('xlsxwriter-formula.xlsx'), 't.xlsx:2: the formula in B2 was never calculated'],
    ['a cut file', oneCell(1).subarray(0, 300), 'not a whole .xlsx workbook'],
    ['text', 'id,v\n1,2\n', 'not a whole .xlsx workbook'],
    ['a wrong checksum', withBadChecksum(oneCell(1)), 'fails its checksum'],
    ['XML that is cut', oneCell(1, { parts: { 'xl/0.xml': '<worksheet><sheetData><row>' } }), 'is not XML'],
    ['a part that would swell', claiming(oneCell(1), 2 ** 30), 'would swell to 1024 MB'],
    ['a part that hides its size', claiming(oneCell(1), 10), 'too many bytes'],
    ['a large part that hides its size', claiming(oneCell(raw('<a/>'.repeat(200_000))), 600_000), 'too many bytes'],
    ['a large part that is too short', claiming(oneCell(1), 600_000), 'too few bytes'],
    ['a row past the last', oneCell(raw('</row><row r="2000000">')), 'row 2000000 is out of place'],
    ['a string that is not there', oneCell(raw('<c t="s"><v>9</v></c>')), 'names a string'],
  ])('%s is refused', async (_, bytes, message) => {
    await expect(read(bytes)).rejects.toThrow(message);
  });
});

describe('writing', () => {
  const written = (name, text) =>
    joinedBytes({ [name]: text, ...NAMES }, { on: 'id', type: 'semi', outputFormat: 'xlsx' });

  test('text stays text, and is never a formula', async () => {
    const bytes = await written('l.csv', 'id,=a,b,c\n1,=1+1,007," <&\n\x01_x0041_"\n');
    expect(rowsIn(bytes)).toEqual([
      ['id', '=a', 'b', 'c'],
      ['1', '=1+1', '007', ' <&\n_x0001__x005F_x0041_'],
    ]);
    expect(sheetXml(bytes)).not.toContain('<f');
    expect(await read(bytes)).toBe('{"id":"1","=a":"=1+1","b":"007","c":" <&\\n\\u0001_x0041_"}\n');
  });

  test('a number that Excel would change is written as text', async () => {
    const line = '{"id":1,"a":9007199254740993,"b":0.30000000000000004,"c":1e400,"d":[1],"e":null,"f":true,"g":1e-400}';
    expect(rowsIn(await written('l.jsonl', line))[1]).toEqual([
      1,
      '9007199254740993',
      0.1 + 0.2,
      '1e400',
      '[1]',
      null,
      true,
      '1e-400',
    ]);
  });

  test('a float of 17 digits, and text that looks like an escape, come back as they were', async () => {
    const line = '{"id":1,"a":-0.30000000000000004,"b":"_x0041\\u0001"}\n';
    expect(await read(await written('l.jsonl', line))).toBe(line);
  });

  test('dates and times come back as they were', async () => {
    const cells = [formatted(45322, 14), formatted(45322.75, 22), formatted(0.5, 21), formatted(45322, 'yyyy hh"Z"')];
    const bytes = await written(
      'l.xlsx',
      workbook({
        A: [
          ['id', 'a', 'b', 'c', 'd'],
          [1, ...cells],
        ],
      }),
    );
    expect(rowsIn(bytes)[1]).toEqual([1, 45322, 45322.75, 0.5, 45322]);
    const json = '{"id":1,"a":"2024-01-31","b":"2024-01-31T18:00:00","c":"12:00:00","d":"2024-01-31T00:00:00Z"}\n';
    expect(await read(bytes)).toBe(json);
  });

  test("each entry has the same flags in its header as in the zip file's directory, as calamine demands", async () => {
    const bytes = await written('l.csv', 'id\n1\n');
    const flags = [];
    for (let at = bytes.readUInt32LE(bytes.length - 6); at < bytes.length - 22; at += 46 + bytes.readUInt16LE(at + 28))
      flags.push([bytes.readUInt16LE(bytes.readUInt32LE(at + 42) + 6), bytes.readUInt16LE(at + 8)]);
    expect(flags).toEqual(new Array(6).fill([8, 8]));
  });

  test('a result with no rows has its header', async () => {
    expect(rowsIn(await written('l.csv', 'id,v\n9,x\n'))).toEqual([['id', 'v']]);
  });

  test("a result past Excel's limits is refused", async () => {
    await expect(written('l.csv', `id,v\n1,${'x'.repeat(32_768)}\n`)).rejects.toThrow('"v" has 32,768 characters');
    const column = { name: 'a', type: { kind: 'string' } };
    expect(() => new WorkbookAssembler(new Array(16_385).fill(column))).toThrow('16,385 columns');
    const assembler = new WorkbookAssembler([column]);
    const push = async (count) => {
      for await (const _ of assembler.push(Buffer.from('\x10N\n'.repeat(count))));
    };
    await push(1_048_575);
    await expect(push(1)).rejects.toThrow('more than the 1,048,575 rows');
  });
});
