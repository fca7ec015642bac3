// Unpacks a sheet, once, into a temporary file of JSON Lines. Each line is the row of the same number, and its keys are
// the numbers of the columns. Threads and tasks scan that file, so none of them needs the shared strings.
import { rm } from 'node:fs/promises';
import { usageError } from '../../base/errors.js';
import { collectGarbage, HUGE_BYTES } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import { quoted } from '../../base/text.js';
import type { Tuning } from '../../base/tuning.js';
import type { LocalFile } from '../../storage/local/read.js';
import { toTempFile } from '../../storage/sink.js';
import { ALWAYS_READ } from '../../storage/zip.js';
import { Archive, tooLarge } from './archive.js';
import { type Book, readBook } from './book.js';
import { MergeFiller, totalsOf } from './ranges.js';
import { type CopiedRows, type RowChoice, RowCopier } from './row-copier.js';
import { SharedStrings } from './shared-strings.js';
import { SheetReader } from './sheet.js';

/** Many cells may refer to one long string, so the rows may be larger than their XML, but only by this factor. */
const MOST_EXPANSION = 20;
/** The rows are written to their file whenever this many bytes have gathered. */
const WRITTEN_BYTES = 1 << 17;

export interface ConvertedSheet extends CopiedRows {
  file: LocalFile;
}

export interface SheetChoice extends RowChoice {
  name?: string;
  /** The option that names the sheet, for messages. */
  option: string;
}

export async function convertSheet(file: LocalFile, choice: SheetChoice, tuning: Tuning, scope: Scope) {
  const { sheet, heldBytes } = await Archive.with(file, scope.signal, async (archive) => {
    const strings = new SharedStrings(2 * tuning.spillBytes, scope);
    try {
      const book = await readBook(archive, strings);
      return { sheet: await copySheet(archive, book, choice, scope), heldBytes: strings.heldBytes };
    } finally {
      strings.close();
    }
  });
  if (heldBytes > HUGE_BYTES) await collectGarbage();
  return sheet;
}

async function copySheet(archive: Archive, book: Book, choice: SheetChoice, scope: Scope): Promise<ConvertedSheet> {
  const { part } = await chooseSheet(archive, book, choice);
  const totals = await totalsOf(archive, part);
  const copy = (filler?: MergeFiller) =>
    copyRows(archive, part, new RowCopier(book, archive.name, choice, totals, filler), scope);
  const plain = await copy();
  // Merged cells are listed after the rows, so a sheet is read again if it has any below its titles.
  const top = (choice.mayHaveTitles && plain.head.find(({ cells }) => cells.length > 1)?.number) || 0;
  if (plain.merges.every(({ bottom }) => bottom < top)) return plain;
  await rm(plain.file.path);
  return copy(new MergeFiller(plain.merges, plain.columns[1]));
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
  let found = false;
  const reader = new SheetReader(book, archive.name, () => {
    found = true;
  });
  for await (const _ of archive.parse(part, reader)) if (found) break;
  return found;
}

async function copyRows(archive: Archive, part: string, copier: RowCopier, scope: Scope): Promise<ConvertedSheet> {
  const { name } = archive;
  const total = archive.sizeOf(part) ?? 0;
  const path = scope.tempPath();
  await toTempFile(path, async (sink) => {
    for await (const done of archive.parse(part, copier.reader, copier)) {
      if (copier.size > ALWAYS_READ + MOST_EXPANSION * total) {
        const reason = `its cells repeat long strings, and would swell to more than ${MOST_EXPANSION} times the sheet`;
        throw tooLarge(name, reason);
      }
      if (copier.lines.length < WRITTEN_BYTES) continue;
      await sink.write(copier.lines.take());
      scope.progress({ phase: `unpacking ${name}`, done, total, unit: 'bytes' });
    }
    await sink.write(copier.lines.take());
  });
  return { file: { name, path, size: copier.size }, ...copier.end() };
}
