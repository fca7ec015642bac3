// A sheet is unpacked once, into JSON Lines whose keys are column numbers and whose lines are its rows. Threads and
// tasks scan that, so none of them needs the shared strings.
import { usageError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { quoted } from '../../base/text.js';
import type { LocalFile } from '../../storage/local/read.js';
import { type Sink, toTempFile } from '../../storage/sink.js';
import { ALWAYS_READ, Archive, tooLarge } from './archive.js';
import { type Book, readBook } from './book.js';
import { ColumnTypes } from './column-types.js';
import { type Cell, SheetReader, type SheetRow } from './sheet.js';

/** The header is looked for in so many of the rows that hold a value, after those that --skip drops. */
const HEAD_ROWS = 300;
const HEAD_BYTES = 4 << 20;
/** Many cells may name one long string. */
const MOST_SWELLING = 20;

export interface ConvertedSheet {
  file: LocalFile;
  /** Its first rows, each with its place in the file. */
  head: (SheetRow & { offset: number })[];
  /** Where the rows after those start. */
  rest: { number: number; offset: number };
  /** Of the rows after the head. */
  types: ColumnTypes;
  /** The columns that hold values: from the first, up to but not including the other. */
  columns: [from: number, to: number];
}

export interface SheetChoice {
  name?: string;
  /** The option that names it. */
  option: string;
  skip: number;
  mayHaveTitles: boolean;
}

export function convertSheet(file: LocalFile, choice: SheetChoice, scope: Scope): Promise<ConvertedSheet> {
  return Archive.with(file, scope.signal, async (archive) => {
    const book = await readBook(archive);
    const { part } = await chooseSheet(archive, book, choice);
    const path = scope.tempPath();
    return toTempFile(path, (sink) => copyRows(archive, book, part, { path, sink, scope, ...choice }));
  });
}

async function chooseSheet(archive: Archive, book: Book, { name, option }: SheetChoice) {
  const { sheets } = book;
  const listed = (some: Book['sheets']): string => some.map((sheet) => quoted(sheet.name)).join(', ');
  if (name !== undefined) {
    // No two sheets' names differ in their case alone.
    const isNamed = (loose: (text: string) => string) => sheets.find((sheet) => loose(sheet.name) === loose(name));
    const named = isNamed((text) => text.toLowerCase()) ?? isNamed((text) => text.trim().toLowerCase());
    if (named) return named;
    throw usageError(`${archive.name} has no sheet named ${quoted(name)}`, `Its sheets are ${listed(sheets)}.`);
  }
  const filled: Book['sheets'] = [];
  for (const sheet of sheets) if (sheets.length === 1 || (await hasData(archive, book, sheet.part))) filled.push(sheet);
  const shown = filled.filter(({ isHidden }) => !isHidden);
  const likely = shown.length > 0 ? shown : filled;
  if (likely.length < 2) return likely[0] ?? sheets[0];
  throw usageError(`${archive.name} has data in several sheets: ${listed(filled)}`, `Choose one with ${option} NAME.`);
}

async function hasData(archive: Archive, book: Book, part: string): Promise<boolean> {
  const reader = new SheetReader(book, archive.name, false);
  for await (const _ of archive.parse(part, reader)) if (reader.rows.length > 0) break;
  return reader.rows.length > 0;
}

const memberOf = ({ column, kind, text }: Cell): string =>
  `"${column}":${kind === 'number' || kind === 'boolean' ? text : JSON.stringify(text)}`;

async function copyRows(
  archive: Archive,
  book: Book,
  part: string,
  { path, sink, scope, skip, mayHaveTitles }: { path: string; sink: Sink; scope: Scope } & SheetChoice,
): Promise<ConvertedSheet> {
  const { name } = archive;
  const total = archive.sizeOf(part) ?? 0;
  const reader = new SheetReader(book, name, true);
  const head: ConvertedSheet['head'] = [];
  const types = new ColumnTypes();
  let hasWideRow = false;
  let columns: ConvertedSheet['columns'] = [Infinity, 0];
  let rest: ConvertedSheet['rest'] | undefined;
  let lines = 0;
  let size = 0;
  for await (const done of archive.parse(part, reader)) {
    let text = '';
    for (const row of reader.rows.splice(0)) {
      const { number, cells } = row;
      if (number <= skip) continue;
      const line = `${'\n'.repeat(number - lines - 1)}{${cells.map(memberOf).join()}}\n`;
      const offset = size + number - lines - 1;
      if (head.length === HEAD_ROWS || (offset > HEAD_BYTES && head.length > 1)) rest ??= { number, offset };
      if (rest) types.add(row);
      else head.push({ ...row, offset });
      // Lone cells at the top are titles, which may lie beside the table's columns.
      if (!hasWideRow && cells.length > 1 && mayHaveTitles && !rest) columns = [Infinity, 0];
      hasWideRow ||= cells.length > 1;
      columns[0] = Math.min(columns[0], cells[0].column);
      columns[1] = Math.max(columns[1], cells[cells.length - 1].column + 1);
      lines = number;
      size += Buffer.byteLength(line);
      if (size > ALWAYS_READ + MOST_SWELLING * total) {
        throw tooLarge(
          name,
          `its cells repeat long strings, and would swell to more than ${MOST_SWELLING} times the sheet`,
        );
      }
      text += line;
    }
    await sink.write(Buffer.from(text));
    scope.progress({ phase: `unpacking ${name}`, done, total, unit: 'bytes' });
  }
  reader.finish();
  rest ??= { number: lines + 1, offset: size };
  return { file: { name, path, size }, head, rest, types, columns: head.length > 0 ? columns : [0, 0] };
}
