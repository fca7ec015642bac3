import fc from 'fast-check';
import { parquetMetadata } from 'hyparquet';
import { expect, test } from 'vitest';
import { forAll } from '../../oracle/property.mjs';
import { bytesOf, filesAt, table, tune } from '../../support/library.mjs';
import { NO_MATCH, through } from './support.mjs';

const AS_BYTES = { parsers: { stringFromBytes: (bytes) => Buffer.from(bytes) } };

async function statisticsOf(texts, at) {
  const rows = table(
    texts.map((text, id) => ({ id, text })),
    { name: 'texts' },
  );
  const file = await bytesOf((output) => through(rows, at, { outputFormat: 'parquet', output }));
  return parquetMetadata(file, AS_BYTES).row_groups[0].columns[1].meta_data.statistics;
}

test("the footer has the least and the greatest of a column's strings, over all its pages", async () => {
  tune(JSON.stringify({ chunkBytes: 64, blockBytes: 64 }));
  const at = filesAt(NO_MATCH);
  const piece = fc.constantFrom('\0', '\t', 'a', 'b', 'é', '😀', 'aaaaaaa', 'a'.repeat(16));
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
  await forAll(fc.array(text, { minLength: 1, maxLength: 30, size: 'max' }), 60, async (texts) => {
    const sorted = texts.map((own) => Buffer.from(own)).sort(Buffer.compare);
    const { min_value, max_value } = await statisticsOf([null, ...texts], at);
    expect([min_value, max_value]).toEqual([sorted[0], sorted.at(-1)]);
  });
});

test('long strings have shorter bounds that still hold them', async () => {
  const at = filesAt(NO_MATCH);
  const statistics = await statisticsOf([`a${'é'.repeat(50)}`, 'z'.repeat(100)], at);
  expect(String(statistics.min_value)).toBe(`a${'é'.repeat(31)}`);
  expect(String(statistics.max_value)).toBe(`${'z'.repeat(63)}{`);
  expect(statistics).toMatchObject({ is_min_value_exact: false, is_max_value_exact: false });
  expect((await statisticsOf(['a', '\u{10ffff}'.repeat(20)], at)).max_value).toBeUndefined();
});
