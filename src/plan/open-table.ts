// Opens one table, and finds what can be known of it alone: its format, its separator or its schema. Whether a table of
// text has a header may depend on the other tables, so `sniff-tables.ts` decides that.
import { JoinError, usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { type ByteText, shown } from '../base/text.js';
import { dialectOf } from '../formats/delimited/dialect.js';
import { dataRows } from '../formats/delimited/head-rows.js';
import { checkIsText } from '../formats/delimited/not-text.js';
import { optionFor } from '../formats/delimited/remedies.js';
import { sniffTable } from '../formats/delimited/sniff.js';
import { readStart, type TableStart } from '../formats/delimited/table-start.js';
import type { TypedName } from '../formats/format.js';
import {
  endingOf,
  formatStarting,
  isBinary,
  isTypedName,
  type SelfDescribing,
  seeks,
  TYPED_FORMATS,
} from '../formats/registry.js';
import { namesOf, type TypedTable } from '../formats/typed/table.js';
import type { TableSpec } from '../options/spec.js';
import { columnsNamed, isName, resolveColumn } from '../rules/columns.js';
import type { Source } from '../storage/source.js';
import { hasManyFiles, isTooLargeToRead } from './cluster.js';
import { FolderColumns } from './folders.js';
import { makeRepeatable, makeSeekable, type TableInput } from './inputs.js';
import type { OpenedTable, SniffedTable } from './sniffed.js';
import { checkOneFormat } from './table-format.js';

export async function openTable(input: TableInput, options: TableSpec): Promise<OpenedTable> {
  const folder = new FolderColumns(input, options);
  const open = () => openFiles(input, folder.forFirstFile(options), folder);
  // A pipe is opened without waiting for its turn. One program may write several of the tables, and block on this pipe
  // before it writes the others.
  const isPipe = input.sources.some(({ repeatable }) => !repeatable);
  const first = await (options.isOneOfMany && !isPipe ? inTurn(runOf(input).scope, open) : open());
  return {
    start: first.start,
    options: { ...first.options, key: options.key },
    folderNames: folder.names,
    sniff: (decided) => folder.addTo(first.sniff(folder.forFirstFile(decided)), decided),
  };
}

const lastOpening = new WeakMap<Scope, Promise<unknown>>();

/** Opens a run's tables one at a time, so that hundreds of them stay within its memory and its limit on open files. */
function inTurn(scope: Scope, open: () => Promise<OpenedTable>): Promise<OpenedTable> {
  const opened = (lastOpening.get(scope) ?? Promise.resolve()).then(() => {
    scope.signal.throwIfAborted();
    return open();
  });
  lastOpening.set(scope, Promise.allSettled([opened]));
  return opened;
}

async function openFiles(input: TableInput, options: TableSpec, folder: FolderColumns): Promise<OpenedTable> {
  const name = input.format;
  if (!options.format && !input.logged) checkOneFormat(input.sources.map(({ origin }) => origin));
  try {
    return await (isTypedName(name) ? openAs(name, input, options) : openText(input, options, folder));
  } catch (error) {
    // The file may be in another format than its name says. That is checked only after an error, as it takes another
    // read.
    const faulty = name && seeks({ name }) ? undefined : await startOfFaulty(input, error);
    const actual = faulty && formatStarting(faulty.start);
    if (actual && actual !== name) return openAs(actual, input, options);
    if (faulty && (name === 'jsonl' || name === 'json')) checkIsText(faulty.start, faulty.file);
    throw error;
  }
}

const openAs = (name: TypedName, input: TableInput, options: TableSpec): Promise<OpenedTable> =>
  name === 'xlsx' ? openSheets(input, options) : openTyped(name, input, options);

/** Returns the first bytes of the file that an error is about. */
async function startOfFaulty({ sources }: TableInput, error: unknown) {
  const source = sources.find(({ name }) => error instanceof JoinError && error.file === name);
  const start = await source?.peekAt((reader) => reader.peek(256)).catch(() => undefined);
  return source && start && { file: source.name, start };
}

async function openSheets(input: TableInput, options: TableSpec): Promise<OpenedTable> {
  refuseFlags(options, ['delimiter', 'literal-quotes', 'csv-quotes', 'escape'], input.name, TYPED_FORMATS.xlsx.title);
  return (await import('./open-workbook.js')).openWorkbooks(input, options, runOf(input).scope);
}

export function runOf({ name, run }: TableInput): NonNullable<TableInput['run']> {
  if (!run) throw new Error(`${name} is not a table that the user named`);
  return run;
}

async function openText(
  { name, sources }: TableInput,
  options: TableSpec,
  folder: FolderColumns,
): Promise<OpenedTable> {
  const start = await readStart(name, sources, options);
  refuseFlags(options, ['sheet'], name, 'text');
  checkIsNotJson(start, options);
  await folder.readHeaders(start);
  return { start, options, sniff: (decided) => sniffTable(start, decided) };
}

const JSON_LINE = /^\{ *"[^"\n]*" *:[^\t\n]*\}\r?(\n|$)/;
/** Matches the start of a JSON array of objects, or of a JSON object that is spread over several lines. */
const JSON_LIST = /^(\[\s*\{|\{ *\r?\n)\s*"[^"\n]*" *:/;
const ONE_LINE_WITH_LIST = /^(?=[^\t\n]*\s*$)\{ *"[^\n]*?" *: *\[ *\{/;

/**
 * Refuses JSON that would be read as CSV and split at its commas. It is let through if the separator is a tab and the
 * key is a number, as each line may then be meant as one cell.
 */
function checkIsNotJson({ file, head, dialect }: TableStart, { format, delimiter, key, side }: TableSpec): void {
  const opens = head[0] === 0x7b || head[0] === 0x5b;
  if (!opens || format || delimiter || (dialect.delimiter === '\t' && !key.some(isName))) return;
  const text = head.toString('latin1');
  const isLines = JSON_LINE.test(text) && !ONE_LINE_WITH_LIST.test(text);
  if (!isLines && !JSON_LIST.test(text) && !ONE_LINE_WITH_LIST.test(text)) return;
  const name = isLines ? 'jsonl' : 'json';
  const option = optionFor(side, 'format');
  const remedy = `Give ${option} ${name} to read it in that format, or ${option} tsv to read each line as one cell.`;
  const reason = `this looks like ${TYPED_FORMATS[name].title}, but its name does not say so`;
  throw new JoinError('BAD_FILE', reason, remedy, { file });
}

function refuseFlags({ ownFlags = {} }: TableSpec, names: string[], file: string, title: string): void {
  const flag = names.map((name) => ownFlags[name]).find(Boolean);
  if (flag) throw usageError(`${flag} does not apply to ${file}, which is ${title}`, 'Leave it out.');
}

async function openTyped(name: SelfDescribing, input: TableInput, options: TableSpec): Promise<OpenedTable> {
  refuseFlags(options, Object.keys(options.ownFlags ?? {}), input.name, TYPED_FORMATS[name].title);
  const { columns, nested = [], rowCount, textBytes, notes = [] } = await typedTable(name, input, options);
  const names = namesOf(columns);
  const inner = namesOf(nested);
  const file = input.sources.length === 1 ? input.sources[0].name : input.name;
  const start = namesAsText(file, names);
  const log = input.logged && { partitions: input.logged.partitions, values: input.logged.values };
  const spec = { name: name === 'json' ? 'jsonl' : name, columns, nested, unionByName: options.unionByName, log };
  const resolve = (column: TableSpec['key'][number]): number => {
    const isInner = isName(column) && columnsNamed(column, names).length === 0;
    if (isInner && columnsNamed(column, inner).length > 0) return names.length + resolveColumn(column, inner, file);
    return resolveColumn(column, names, file, (word) => options.suggest?.(word, [...names, ...inner]));
  };
  const sniff = (decided: TableSpec): SniffedTable => {
    // A typed table with no columns and no rows is treated like an empty text file.
    if (names.length === 0 && rowCount === 0) {
      const named = decided.key.find(isName);
      if (named !== undefined) {
        const remedy = 'Check the step that wrote it. If it may be empty, give its key by number.';
        throw new JoinError('BAD_FILE', `the input is empty, so it has no column named ${shown(named)}`, remedy, {
          file,
        });
      }
      return { ...sniffTable(start, decided), typed: { spec, rowCount, textBytes } };
    }
    return {
      dialect: dialectOf(','),
      key: decided.key.map(resolve),
      names,
      types: [...columns, ...nested].map(({ type }) => type),
      nested: inner,
      typed: { spec, rowCount, textBytes },
      writesHeader: true,
      sample: [],
      empty: false,
      notes: [...(input.notes ?? []), ...notes],
    };
  };
  return { start, options: { ...options, headerSaid: true, headerIsImplied: false, startsWithData: true }, sniff };
}

/**
 * A cache of typed tables' columns. A table is opened more than once, and for JSON each opening would read the whole
 * table.
 */
const sniffedBefore = new WeakMap<Source[] | ReadonlySet<string>, Promise<TypedTable>>();

function typedTable(name: SelfDescribing, input: TableInput, options: TableSpec): Promise<TypedTable> {
  const { unionByName } = options;
  const { sources, described } = input;
  const run = runOf(input);
  const sniff = async (): Promise<TypedTable> => {
    const format = TYPED_FORMATS[name].load();
    const isJson = (source: Source): boolean =>
      name === 'json' || (!options.format && endingOf(source.name) === 'json');
    const listNotes =
      !isBinary(name) && sources.some(isJson)
        ? await (await import('../formats/jsonl/list-reader.js')).convertLists(sources, isJson, run.scope)
        : [];
    if (seeks({ name })) await makeSeekable(sources, run.scope);
    else await makeRepeatable(input, { name, columns: [] }, run.sizes, run.scope);
    const own = { ...input, run, sources: described ? sources.filter(({ name }) => described.has(name)) : sources };
    const { types, logged } = input;
    const sniffFiles = (files: Source[]) =>
      format.sniff(files, { ...run.sizes, scope: run.scope, unionByName, types, logged });
    const table = await (seeks({ name }) && hasManyFiles(own)
      ? (await import('./many-schemas.js')).sniffManyFiles(name, own, sniffFiles)
      : !isBinary(name) && (hasManyFiles(own) || isTooLargeToRead(own))
        ? (await import('./json-keys.js')).sniffLargeJson(own)
        : sniffFiles(own.sources));
    return { ...table, notes: [...listNotes, ...(table.notes ?? [])] };
  };
  const table = sniffedBefore.get(described ?? sources) ?? sniff();
  sniffedBefore.set(described ?? sources, table);
  return table.catch((error) => {
    sniffedBefore.delete(described ?? sources);
    throw error;
  });
}

/**
 * Returns the start of a CSV file whose only line has these names. The code that finds keys and headers in text can
 * then handle a typed table too.
 */
function namesAsText(file: string, names: ByteText[]): TableStart {
  const line = names.map((name) => `"${name.replaceAll('"', '""')}"`).join();
  const head = Buffer.from(line && `${line}\n`, 'latin1');
  const dialect = dialectOf(',');
  return { file, head, dialect, rows: dataRows(head, dialect), empty: names.length === 0, isOneFile: true };
}
