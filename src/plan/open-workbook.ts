// Opens a table that is stored in workbooks. A sheet's header is found by the same rules as that of a text file, so the
// sheet's first rows are spelled as the CSV that Excel would save, and given to the sniffer of CSV.

import { JoinError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import { type ByteText, counted, fromByteText, toByteText } from '../base/text.js';
import { tuningFrom } from '../base/tuning.js';
import { noHeaderOption, optionFor } from '../formats/delimited/remedies.js';
import { sniffTable } from '../formats/delimited/sniff.js';
import { readStart, type TableStart } from '../formats/delimited/table-start.js';
import { ABSENT, matchColumns, unionOfNames } from '../formats/folder/match-columns.js';
import { spoolBytes } from '../formats/spool.js';
import { ColumnTypes } from '../formats/xlsx/column-types.js';
import { type ConvertedSheet, convertSheet } from '../formats/xlsx/convert.js';
import type { SheetRow } from '../formats/xlsx/sheet.js';
import { type TallHeader, tallHeaderOf } from '../formats/xlsx/tall-header.js';
import type { TableSpec } from '../options/spec.js';
import { columnsNamed, isName } from '../rules/columns.js';
import { ByteReader } from '../storage/byte-reader.js';
import { openStored } from '../storage/local/read.js';
import { fileOrigin, Source } from '../storage/source.js';
import { makeSeekable, type TableInput } from './inputs.js';
import type { OpenedTable, SniffedTable } from './sniffed.js';

/** The sheets that have been converted, by their table's sources. A chain opens a table more than once. */
const converted = new WeakMap<Source[], Promise<ConvertedSheet[]>>();

export async function openWorkbooks(input: TableInput, said: TableSpec, scope: Scope): Promise<OpenedTable> {
  const converting = converted.get(input.sources) ?? convertAll(input, said, scope);
  converted.set(input.sources, converting);
  const all = await converting;
  const sheets = all.some(({ head }) => head.length > 0) ? all.filter(({ head }) => head.length > 0) : all.slice(0, 1);
  const plain = await Promise.all(sheets.map((sheet) => viewOf(sheet, said)));
  const headed = await Promise.all(plain.map((view) => withTallHeader(view, said)));
  return {
    start: headed[0]?.start ?? (await readStart(input.name, [], said)),
    options: said,
    sniff(decided) {
      const views = decided.header ? headed : plain;
      return tableOf(
        views.map((view) => partOf(view, sniffTable(view.start, asCsv(decided)), decided)),
        decided,
      );
    },
  };
}

/** A sheet's first rows, both as cells and as the CSV text that the sniffer is given. */
interface View {
  sheet: ConvertedSheet;
  rows: SheetRow[];
  start: TableStart;
  tall?: TallHeader;
}

async function viewOf(sheet: ConvertedSheet, said: TableSpec, tall?: TallHeader): Promise<View> {
  const others = withoutSideCopies(sheet).filter(({ number }) => !tall || number < tall.top || number > tall.number);
  const rows = [...others, tall ?? sheet.comment ?? []].flat().sort((a, b) => a.number - b.number);
  return { sheet, rows, tall, start: await startOf(sheet, rows, asCsv(said)) };
}

/**
 * Drops the copies of a cell that is merged across columns. A name in a header then stays unique, and can name a key.
 */
function withoutSideCopies({ head, merges }: ConvertedSheet): SheetRow[] {
  const wide = merges.filter(({ top, left, right }) => right > left && top <= (head.at(-1)?.number ?? 0));
  return head.map(({ number, cells }) => {
    const own = wide.filter(({ top, bottom }) => number >= top && number <= bottom);
    const kept = cells.filter(({ column }) => !own.some(({ left, right }) => column > left && column <= right));
    return { number, cells: kept };
  });
}

async function withTallHeader(view: View, said: TableSpec): Promise<View> {
  if (said.headerSaid === false || said.names) return view;
  const tall = tallHeaderOf(view.sheet.head, view.sheet.merges, said.key.some(isName) ? hasKeyOf(said) : undefined);
  return tall ? viewOf(view.sheet, said, tall) : view;
}

/** Returns a test of whether a row's texts include all the names in the key. */
function hasKeyOf(said: TableSpec): (names: string[]) => boolean {
  const key = asCsv(said).key.filter(isName);
  return (names) => key.every((name) => columnsNamed(name, names.map(onOneLine).map(toByteText)).length > 0);
}

/** Converts the chosen sheet of each workbook, and replaces each source with its converted file. */
async function convertAll({ sources, run }: TableInput, said: TableSpec, scope: Scope) {
  const tuning = run?.sizes.tuning ?? tuningFrom();
  const { sheet, side, skip, comment, headerSaid } = said;
  const hasHeader = !said.names && (headerSaid ?? said.key.some(isName));
  // Excel keeps a lock file, whose name starts with ~$, beside a workbook that is open.
  const isLock = ({ name }: Source): boolean => sources.length > 1 && /(^|\/)~\$[^/]*$/.test(name);
  sources.splice(0, sources.length, ...sources.filter((source) => !isLock(source)));
  await makeSeekable(sources, scope);
  const sheets: ConvertedSheet[] = [];
  for (const [index, source] of sources.entries()) {
    const file = await source.asFile((bytes) => spoolBytes(bytes, scope.tempPath(), scope.signal));
    const choice = {
      name: sheet,
      option: optionFor(side, 'sheet'),
      skip,
      comment: comment && fromByteText(comment),
      mayHaveTitles: headerSaid !== false,
      isHeader: hasHeader ? hasKeyOf(said) : undefined,
    };
    const own = await convertSheet(file, choice, tuning, scope);
    const lines = new Source(fileOrigin(own.file, { open: openStored }));
    scope.defer(() => lines.release());
    sources[index] = lines;
    sheets.push(own);
  }
  return sheets;
}

/** Replaces line breaks, so that the sniffer's line numbers are the sheet's row numbers. */
const onOneLine = (text: string): string => text.replace(/\r\n?|\n/g, ' ');

const asCsv = (options: TableSpec): TableSpec => ({
  ...options,
  key: options.key.map((column) => (isName(column) ? onOneLine(column) : column)),
  delimiter: ',',
  literalQuotes: false,
  backslash: false,
});

function cellsOf({ cells }: SheetRow, [from, to]: ConvertedSheet['columns']): ByteText[] {
  const texts = new Array<ByteText>(to - from).fill('');
  // A cell outside the range of the sheet's columns that the table uses, such as a title, is put in the first column.
  for (const { column, text } of cells) texts[column >= from && column < to ? column - from : 0] = toByteText(text);
  return texts;
}

function startOf(sheet: ConvertedSheet, rows: SheetRow[], options: TableSpec): Promise<TableStart> {
  const { name } = sheet.file;
  const { comment } = options;
  const quote = (text: ByteText): ByteText => `"${text.replaceAll('"', '""')}"`;
  const lines = rows.map((row, index) => {
    const gap = '\n'.repeat(row.number - (rows[index - 1]?.number ?? 0) - 1);
    const texts = cellsOf(row, sheet.columns).map(onOneLine);
    const spelled = texts.map((text) => (/[",]|^[^\w]/.test(text) ? quote(text) : text));
    // The sheet's rows are turned into CSV for the sniffer, which must see as comments exactly the rows that --comment
    // dropped from the sheet. So such a row's first cell is left unquoted, and a look-alike's is quoted.
    if (row === sheet.comment) spelled[0] = texts[0].replace(/[",]/g, ' ');
    else if (comment !== undefined && spelled.join().startsWith(comment)) spelled[0] = quote(texts[0]);
    return `${gap}${spelled.join()}\n`;
  });
  const bytes = Buffer.from(lines.join(''), 'latin1');
  const csv = new Source({ name: 'a sheet', size: bytes.length, open: async () => ByteReader.of(name, bytes) });
  return readStart(name, [csv], options).then((start) => ({ ...start, file: name }));
}

/** The sheet that one workbook adds to the table, once its header is known. */
interface Part {
  text: SniffedTable;
  file: string;
  first: { number: number; offset: number };
  runs: ColumnTypes[];
  names?: ByteText[];
  /** The place in the sheet of each of the table's columns. */
  columns: number[];
}

function partOf(view: View, text: SniffedTable, said: TableSpec): Part {
  const { file, head, rest, types, columns: range } = view.sheet;
  const { header, sample } = text;
  const headerRow = view.rows.find(({ number }) => number === header?.line);
  const rows = head.filter(({ number }) => (header ? number > header.line : number >= (sample[0]?.line ?? 0)));
  const stray = rows.find(({ cells: [{ column }] }) => column < range[0] || column >= range[1]);
  if (stray) {
    const remedy = `If it is a title, give ${optionFor(said.side, 'skip')} ${stray.number}. If it is data, give ${noHeaderOption(said.side)}.`;
    const place = { file: file.name, line: stray.number };
    throw new JoinError('BAD_FILE', "this row's one cell lies beside the columns of the rows below it", remedy, place);
  }
  const runs = [rows.reduce((all, row) => all.add(row), new ColumnTypes()), types];
  const names = headerRow ? cellsOf(headerRow, range) : text.names;
  const width = range[1] - range[0];
  if (names && names.length < width) {
    const reason = `${optionFor(said.side, 'names')} gives ${counted(names.length, 'name')}, but the sheet has ${width} columns`;
    throw new JoinError('BAD_FILE', reason, 'Give one name for each column.', { file: file.name });
  }
  // Notes above the header may be wider than the table, so empty columns at both edges are dropped.
  const isUsed = (at: number): boolean =>
    !headerRow || names?.[at] !== '' || text.key.includes(at) || runs.some((run) => run.hasValues(range[0] + at));
  const places = Array.from({ length: names?.length ?? width }, (_, at) => at);
  const used = places.slice(Math.max(places.findIndex(isUsed), 0), places.findLastIndex(isUsed) + 1);
  return {
    text: { ...text, notes: notesOn(view, text), key: text.key.map((column) => column - (used[0] ?? 0)) },
    file: file.name,
    first: rows[0] ?? rest,
    runs,
    names: names && used.map((at) => names[at]),
    columns: used.map((at) => range[0] + at),
  };
}

function notesOn({ sheet: { file, totals, repeats }, rows, tall }: View, { notes, header }: SniffedTable): string[] {
  const isTall = tall && tall.number === header?.line;
  const above = rows[0] === tall ? '' : ', and the rows above it were skipped';
  return [
    ...(isTall ? [`${file.name}: rows ${tall.top} to ${tall.number} are one header${above}`] : notes),
    ...totals.map((row) => `${file.name}: left out the totals in row ${row}`),
    ...(repeats > 0 ? [`${file.name}: dropped ${counted(repeats, 'row')} that repeated the header`] : []),
  ];
}

function tableOf(parts: Part[], { unionByName = false }: TableSpec): SniffedTable {
  const [first] = parts;
  const names = first.names && (unionByName ? unionOfNames(parts.map((part) => part.names ?? [])) : first.names);
  const width = names?.length ?? Math.max(...parts.map(({ columns }) => columns.length));
  const sheets = parts.map(({ file, first: { number: line, offset }, columns, names: own = [] }) => {
    const places = names ? matchColumns(names, own, unionByName, { file }) : [...new Array(width).keys()];
    return { file, offset, line, columns: places.map((place) => columns[place] ?? ABSENT) };
  });
  const found = Array.from({ length: width }, (_, column) =>
    ColumnTypes.merged(
      parts.flatMap(({ runs }, part) => runs.map((run) => [run, sheets[part].columns[column]] as const)),
    ),
  );
  const columns = found.map(({ type }, column) => ({ name: names?.[column] ?? '', type }));
  return {
    ...first.text,
    names,
    types: columns.map(({ type }) => type),
    notes: parts.flatMap(({ text }) => text.notes),
    typed: {
      spec: { name: 'xlsx', columns, sheets },
      rowCount: sum(parts.flatMap(({ runs }) => runs.map(({ rowCount }) => rowCount))),
      textBytes: found.map(({ textBytes }) => textBytes),
    },
  };
}
