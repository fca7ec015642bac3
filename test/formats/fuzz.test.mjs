// Our own row cutting, scanning and formatting against an independent CSV library.
import { Readable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeCell, unescapeCell } from '../../src/base/escapes.ts';
import { tuningFrom } from '../../src/base/tuning';
import { readBlocks } from '../../src/formats/delimited/blocks.ts';
import { RowFormatter } from '../../src/formats/delimited/row-formatter.ts';
import { FileScanner } from '../../src/formats/delimited/row-scanner.ts';
import { readStream } from '../../src/storage/byte-reader.ts';

const SEEDED = { seed: 20240607, numRuns: 300 };
const LINE_END = /\r\n|\r|\n/;
const REFERENCE = { encoding: 'latin1', record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };

const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
const cell = textOf(['a', '0', '2', ' ', ',', ';', '"', '\t', '\n', '\r', '\r\n', '\x10', '\xe9', '\\'], 4);
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
const isBlank = (cells) => cells.every((text) => text === '') || (cells.length === 1 && /^ +$/.test(cells[0]));

/** Gives the rows, or the error, and checks that every block size gives the same. */
async function scan(text, dialect, { key = [0], maxRowBytes = 1000 } = {}) {
  const escaped = dialect.delimiter !== '\t';
  const table = { dialect: { skip: 0, ...dialect }, key, nullMarker: '', keepsQuotes: !escaped };
  const outcomes = [];
  for (let blockBytes = 1; blockBytes <= text.length + 1; blockBytes++) {
    const reading = { rules: { escaped }, maxRowBytes, tuning: { ...tuningFrom(), blockBytes } };
    const scanner = new FileScanner(table, reading);
    const reader = readStream('f', Readable.from([Buffer.from(text, 'latin1')]));
    const found = [];
    try {
      for await (const block of readBlocks(reader, table.dialect, reading)) {
        const { view, starts, ends, count } = scanner.scan(block);
        for (let row = 0; row < count; row++) {
          const bytes = Buffer.from(view.buffer, view.byteOffset + starts[row], ends[row] - starts[row]);
          found.push(
            bytes
              .toString('latin1')
              .split('\t')
              .map(escaped ? unescapeCell : String),
          );
        }
      }
      outcomes.push(found);
    } catch (error) {
      if (error.code !== 'BAD_ROW') throw error;
      outcomes.push({ file: error.file, line: error.line, reason: error.reason });
    }
  }
  expect(outcomes).toEqual(outcomes.map(() => outcomes[0]));
  return outcomes[0];
}

const csvText = (delimiter) => {
  const written = fc
    .tuple(cell, fc.boolean())
    .map(([text, always]) =>
      always || /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text,
    );
  const row = fc.tuple(fc.array(written, { maxLength: 3 }), lineEnd).map(([cells, end]) => cells.join(delimiter) + end);
  return fc.array(row, { maxLength: 4 }).map((rows) => rows.join(''));
};

test.each([',', ';'])('well-formed text with %s gives the same cells', async (delimiter) => {
  const property = fc.asyncProperty(csvText(delimiter), fc.boolean(), async (whole, unended) => {
    const text = unended ? whole.replace(/[\r\n]$/, '') : whole;
    const rows = parse(Buffer.from(text, 'latin1'), { ...REFERENCE, delimiter }).filter((row) => !isBlank(row));
    expect(await scan(text, { delimiter })).toEqual(rows);
  });
  await fc.assert(property, SEEDED);
});

test('any text is read as the library reads it, or refused as the library refuses it', async () => {
  const property = fc.asyncProperty(textOf(['a', ',', ',', '"', '"', '""', '\n', '\r', ' '], 14), async (text) => {
    const read = (options) => parse(Buffer.from(text), { ...REFERENCE, ...options }).filter((row) => !isBlank(row));
    const ours = await scan(text, { delimiter: ',' });
    // A quote inside an unquoted cell is a character to us, and to the library only when it relaxes.
    if (Array.isArray(ours)) expect(ours).toEqual(read({ relax_quotes: true }));
    else expect(() => read()).toThrow();
    let strictFault;
    try {
      read();
    } catch (error) {
      strictFault = error.code;
    }
    if (strictFault === 'CSV_QUOTE_NOT_CLOSED') expect(ours.reason).toMatch('never closes');
    if (strictFault === 'CSV_INVALID_CLOSING_QUOTE') expect(ours.reason).toMatch('after its closing quote');
  });
  await fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

test('a bad CSV row is named by the line where it starts', async () => {
  const bad = fc.constantFrom('a,"open\nb\n', '"a\nb"c\n', `a,"${'long\n'.repeat(12)}"\n`);
  const property = fc.asyncProperty(csvText(','), bad, async (before, row) => {
    const line = before.split(LINE_END).length;
    expect(await scan(before + row, { delimiter: ',' }, { maxRowBytes: 58 })).toMatchObject({ file: 'f', line });
  });
  await fc.assert(property, { ...SEEDED, numRuns: 150 });
});

test('tab-separated text is literal, and a row with no key is named by its line', async () => {
  const text = textOf(['a', 'b\t', '\t', '"', '#', ' ', '\n', '\r', '\r\n', '\x10', '\xe9'], 20);
  const property = fc.asyncProperty(text, fc.constantFrom(0, 1), async (text, column) => {
    const all = text.split(LINE_END).map((line) => (line.startsWith('#') ? [] : line.split('\t')));
    const short = all.findIndex((row) => !isBlank(row) && row.length <= column);
    const ours = await scan(text, { delimiter: '\t', comment: '#' }, { key: [column] });
    if (short >= 0) expect(ours).toMatchObject({ file: 'f', line: short + 1 });
    else expect(ours).toEqual(all.filter((row) => !isBlank(row)));
  });
  await fc.assert(property, SEEDED);
});

test('the check for quoted line breaks in tab-separated text refuses, or changes no row', async () => {
  const property = fc.asyncProperty(textOf(['a', '\t', '"', '"', '\n', '\r\n'], 16), async (text) => {
    const ours = await scan(text, { delimiter: '\t', quoteCheck: { usualWidth: 2 } });
    const all = text.split(LINE_END).map((line) => line.split('\t'));
    if (Array.isArray(ours)) expect(ours).toEqual(all.filter((row) => !isBlank(row)));
    else expect(all[ours.line - 1].some((text) => text.startsWith('"'))).toBe(true);
  });
  await fc.assert(property, SEEDED);
});

test('formatted rows are read back with the same cells', () => {
  const table = fc.array(fc.array(cell, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(table, fc.constantFrom(',', ';', '\\'), (rows, delimiter) => {
    const inner = Buffer.from(rows.map((row) => `${row.map(escapeCell).join('\t')}\n`).join(''), 'latin1');
    expect(parse(new RowFormatter(delimiter, true).format(inner), { ...REFERENCE, delimiter })).toEqual(rows);
    const spelled = (text) => text.replaceAll('\t', '\\t').replaceAll('\n', '\\n').replaceAll('\r', '\\r');
    expect(new RowFormatter('\t', true).format(inner).toString('latin1')).toBe(
      rows.map((row) => `${row.map(spelled).join('\t')}\n`).join(''),
    );
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});
