// The workbook to hand over: several outputs as the sheets of one file.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { rowsIn } from '../formats/xlsx/workbooks.mjs';
import { AS_IF_LARGE, filesAt, join, lines, rowsOf, tune } from '../support/library.mjs';

const FILES = { 'l.csv': 'id,note\n1,short\n2,"=1+1, and a much longer note"\n', 'r.csv': 'id,名前\n1,Ann\n3,Bo\n' };

const partOf = (bytes, name) => strFromU8(unzipSync(bytes)[`xl/${name}.xml`]);
const sheetNames = (bytes) => [...partOf(bytes, 'workbook').matchAll(/<sheet name="(.*?)"/g)].map(([, name]) => name);

async function handOver(at, options) {
  const [output, unmatchedLeft, unmatchedRight, report] = Array(4).fill(at('x.xlsx'));
  await join(at('l.csv'), at('r.csv'), { on: 'id', output, unmatchedLeft, unmatchedRight, report, ...options }).run();
  return readFileSync(output);
}

test('outputs that name the same workbook become its sheets', async () => {
  const at = filesAt(FILES);
  const bytes = await handOver(at, { unmatchedRight: `${at()}/./x.xlsx` });
  expect(sheetNames(bytes)).toEqual(['Result', 'Unmatched left', 'Unmatched right', 'Report']);
  expect([1, 2, 3].map((sheet) => rowsIn(bytes, sheet))).toEqual([
    [
      ['id', 'note', 'id_right', '名前'],
      ['1', 'short', '1', 'Ann'],
    ],
    [
      ['id', 'note'],
      ['2', '=1+1, and a much longer note'],
    ],
    [
      ['id', '名前'],
      ['3', 'Bo'],
    ],
  ]);
  const findings = rowsIn(bytes, 4);
  expect(findings[0]).toEqual(['Section', 'Subject', 'Finding', 'Share', 'Count']);
  expect(findings).toContainEqual(['How much matched', 'l.csv', 'no match', '50%', 1]);
  expect(findings.map((row) => row[2])).toContain('id: 2; note: =1+1, and a much longer note');
});

test.each([[{}], [{ unmatchedLeft: undefined, unmatchedRight: undefined, report: undefined }]])(
  'every sheet has a bold, frozen header with a filter over all its rows',
  async (options) => {
    const bytes = await handOver(filesAt(FILES), options);
    const styles = partOf(bytes, 'styles');
    const fonts = styles.match(/<font>.*?<\/font>/g);
    const cellFonts = [...styles.split('<cellXfs')[1].matchAll(/fontId="(\d+)"/g)].map(([, font]) => fonts[font]);
    for (const [at, name] of sheetNames(bytes).entries()) {
      const [xml, rows] = [partOf(bytes, `worksheets/sheet${at + 1}`), rowsIn(bytes, at + 1)];
      const last = 'ABCDE'[rows[0].length - 1];
      const header = [...xml.matchAll(/<c r="[A-Z]1"(?: s="(\d+)")?/g)].map(([, style]) => cellFonts[style]);
      expect(header).toEqual(rows[0].map(() => expect.stringContaining('<b/>')));
      expect(xml).toMatch(/<pane ySplit="1"[^>]* state="frozen"/);
      expect(xml).toContain(`<autoFilter ref="A1:${last}${rows.length}"/>`);
      expect(partOf(bytes, 'workbook')).toContain(`>'${name}'!$A$1:$${last}$${rows.length}<`);
    }
  },
);

test('a column is as wide as its longest cell, within bounds', async () => {
  const at = filesAt({ ...FILES, 'l.csv': `id,a,b,c\n2,${'x'.repeat(30)},${'名'.repeat(15)},${'y'.repeat(500)}\n` });
  const xml = partOf(await handOver(at), 'worksheets/sheet2');
  expect([...xml.matchAll(/ width="(\d+)"/g)].map(([, width]) => Number(width))).toEqual([10, 35, 35, 60]);
});

test('long sheets that are written at the same time are read back whole', async () => {
  tune(AS_IF_LARGE);
  const at = filesAt({
    'l.csv': `id,text\n${lines(16_000, (n) => `${n},${Math.sin(n)}`)}`,
    'r.csv': `id\n${lines(8000, (n) => 2 * n)}`,
  });
  await handOver(at, { threads: 1 });
  for (const [leftSheet, rest] of [
    ['Result', 0],
    ['Unmatched left', 1],
  ]) {
    const rows = await rowsOf(join(at('x.xlsx'), at('r.csv'), { on: 'id', type: 'left', leftSheet, threads: 1 }));
    expect(rows.map((row) => `${row.slice(0, 2)}\n`).join('')).toBe(
      lines(8000, (n) => `${2 * n + rest},${Math.sin(2 * n + rest)}`),
    );
  }
});

test("a chain's sheets are named after their steps, and a report alone is one sheet", async () => {
  const at = filesAt(FILES);
  const step = { table: at('r.csv'), on: 'id', type: 'left', unmatchedLeft: at('x.xlsx') };
  await join(at('l.csv'), { with: [step, { ...step, as: 'again' }], report: at('report.xlsx') }).run();
  expect(sheetNames(readFileSync(at('x.xlsx')))).toEqual(['Step 1 unmatched left', 'Step 2 unmatched left']);
  expect(sheetNames(readFileSync(at('report.xlsx')))).toEqual(['Report']);
});

test('the unmatched rows of tables with no header get numbered columns, as many as the widest row has', async () => {
  const at = filesAt({ 'l.csv': '1,a\n2,b\n4,c,d\n', 'r.csv': '1,x\n3,y\n' });
  const bytes = await handOver(at, { on: 1, header: false, type: 'semi' });
  expect([2, 3].map((sheet) => rowsIn(bytes, sheet))).toEqual([
    [
      ['left_1', 'left_2', 'left_3'],
      ['2', 'b', null],
      ['4', 'c', 'd'],
    ],
    [
      ['right_1', 'right_2'],
      ['3', 'y'],
    ],
  ]);
});

test('a run that falls short of --min-match leaves the result out of the workbook', async () => {
  const at = filesAt(FILES);
  await expect(handOver(at, { minMatch: '99%' })).rejects.toMatchObject({ code: 'TOO_FEW_MATCHES' });
  expect(sheetNames(readFileSync(at('x.xlsx')))).toEqual(['Unmatched left', 'Unmatched right', 'Report']);
});

test('a fault in any sheet leaves no workbook', async () => {
  const at = filesAt({ ...FILES, 'r.csv': `id,name\n1,Ann\n3,${'x'.repeat(40_000)}\n` });
  await expect(handOver(at)).rejects.toThrow("a workbook's cell holds 32,767");
  expect(readdirSync(at()).sort()).toEqual(['l.csv', 'r.csv']);
});

test.each([
  [{ output: 'x.csv', unmatchedLeft: 'x.csv' }, 'Only a workbook (.xlsx) can hold several'],
  [{ report: 'x.xlsx.gz' }, 'would pack a format that is compressed already'],
])('%j is refused', async (names, message) => {
  const at = filesAt(FILES);
  const paths = Object.fromEntries(Object.entries(names).map(([option, name]) => [option, at(name)]));
  await expect(handOver(at, paths)).rejects.toThrow(message);
  expect(existsSync(at('x.xlsx'))).toBe(false);
});
