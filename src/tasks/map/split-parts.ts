// Turns the ranges of a mapper's split into what a format reads: whole rows of plain text, or a file to seek in.
import type { FilePart, FormatSpec } from '../../formats/format.js';
import { ByteReader } from '../../storage/byte-reader.js';
import { Source } from '../../storage/source.js';
import { type GivenRange, type RangeLabel, readRanges } from '../hadoop-streams.js';
import { takeFileDetails } from '../task-spec.js';

/** One byte range of a mapper's input, ready to be read. If it has a `file` to seek in, its `reader` is empty. */
export type SplitPart = FilePart & { label: RangeLabel; reader: ByteReader };

/**
 * Yields the parts of the mapper's split, ready for their format to read. `formatOf` gives a table's format. A survey
 * may not know that yet, and then gets whole files to seek in.
 */
export async function* splitParts(
  formatOf: (table: number) => FormatSpec | undefined,
  maxRowBytes: number,
): AsyncGenerator<SplitPart> {
  for await (const given of readRanges()) {
    const format = formatOf(given.label.table);
    if (format) takeFileDetails(format, given.label);
    const part = await partOf(given, format, maxRowBytes);
    yield part;
    await part.reader.close();
  }
}

async function partOf(given: GivenRange, format: FormatSpec | undefined, maxRowBytes: number): Promise<SplitPart> {
  const { label } = given;
  const { name, headerless, start, length, step } = label;
  if ('reader' in given) return textPart(label, given.reader, start);
  const { file } = given;
  if (!format || step === undefined)
    return { label, reader: ByteReader.of(name, Buffer.alloc(0)), file, range: { start, end: start + length } };
  const { RowFinder } = await import('../row-finder.js');
  const rows = await (await RowFinder.of({ file, format, headerless, maxRowBytes })).rowsOf(start, step);
  return textPart(label, file.stream(rows), rows.start);
}

/**
 * Opens one byte range of a mapper's input as text. Only a range that starts its file is decompressed or decoded, as a
 * file that needs either is never divided.
 */
async function textPart(label: RangeLabel, stored: ByteReader, start: number): Promise<SplitPart> {
  const { name, headerless, encoding } = label;
  const reader = start === 0 ? await new Source({ name, open: async () => stored }, encoding).open() : stored;
  return { label, reader, headerless, startsFile: start === 0 };
}
