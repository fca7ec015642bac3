// Turns the paths and streams that the user gave into each table's list of files, and finds the table's format.

import { fstatSync, type Stats, statSync } from 'node:fs';
import { bufferOf } from '../base/bytes.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import type { RowSizes } from '../base/tuning.js';
import { dialectOf } from '../formats/delimited/dialect.js';
import type { FormatSpec } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { type FormatName, isBinary, seeks } from '../formats/registry.js';
import { spool, spoolBytes } from '../formats/spool.js';
import type { ReadBounds } from '../formats/typed/bounds.js';
import { type LoggedColumns, withoutPartitions } from '../formats/typed/logged.js';
import type { Column } from '../formats/typed/types.js';
import type { Input } from '../options/options.js';
import type { TableSpec } from '../options/spec.js';
import { sideName } from '../rules/join-types.js';
import { ByteReader } from '../storage/byte-reader.js';
import { callerOrigin } from '../storage/caller-stream.js';
import { type LocalFile, openStandardInput, openStored } from '../storage/local/read.js';
import { followsHeaderPart, isGlob } from '../storage/names.js';
import { fileSystemOf } from '../storage/schemes.js';
import { fileOrigin, type Origin, Source } from '../storage/source.js';
import { formatOfFiles } from './table-format.js';

export interface TableInput {
  name: string;
  sources: Source[];
  /** The size of the table's values as text. It is set if the files' sizes say little about that, as with Parquet. */
  textSize?: number;
  /** The table's format. It is absent for delimited text, unless an option names the format. */
  format?: FormatName;
  /** For objects passed to the library, the column types that are lost when the objects become JSON, such as dates. */
  types?: Column[];
  /** The columns and partitions that the table's transaction log declares, as a Delta Lake table's does. */
  logged?: LoggedColumns;
  /** Reads the statistics that the table's transaction log keeps for each file. */
  readBounds?: ReadBounds;
  /**
   * The names of the files from which a typed table's columns and sizes are sniffed. It is set only if a condition
   * rules out other files.
   */
  described?: ReadonlySet<string>;
  /** The counts of the files and row groups that a condition has ruled out. `sources` then lacks those files. */
  skipped?: Skipped;
  /** Notes about the table, which the report shows. */
  notes?: string[];
  /**
   * The run's settings and scope, which sniffing needs to copy a pipe, to read a table through or to start a survey.
   */
  run?: { sizes: RowSizes & { threads?: number; runner?: string; properties?: Record<string, string> }; scope: Scope };
}

/**
 * The numbers of files and row groups that a condition has ruled out, and their totals. Row groups are counted only in
 * the files whose footers were read.
 */
export interface Skipped {
  files: number;
  allFiles: number;
  rowGroups: number;
  allRowGroups: number;
}

class HeldSource extends Source {
  override get remote(): boolean {
    return false;
  }
}

export async function findInputs(
  inputs: Input[],
  specs: TableSpec[],
  sizes: RowSizes,
  scope: Scope,
): Promise<TableInput[]> {
  const lookUps = new Map<Input, Promise<FoundTable>>();
  for (const [index, input] of inputs.entries()) {
    if (!lookUps.has(input)) lookUps.set(input, findTable(input, nameOf(input, index), sizes, scope));
  }
  const pipes = new Map<unknown, Source>();
  const tables: TableInput[] = [];
  const allSources: Source[] = [];
  scope.defer(async () => {
    for (const source of allSources) await source.release();
  });
  for (const [index, found] of (await Promise.all(inputs.map((input) => lookUps.get(input)))).entries()) {
    const { origins, logged, notes, readBounds } = found as FoundTable;
    const sources: Source[] = [];
    const input = inputs[index];
    const name = nameOf(input, index);
    const made = Object(input) as Pick<TableInput, 'format' | 'types'>;
    const format = made.format ?? (logged && 'parquet') ?? specs[index].format ?? formatOfFiles(name, origins);
    // Objects passed to the library have already been written as UTF-8, so --encoding does not apply to them.
    const encoding = made.format || isBinary(format) ? undefined : specs[index].encoding;
    const isHeld = typeof input !== 'string' && 'bytes' in input;
    for (const origin of origins) {
      const earlier = pipes.get(origin.pipe);
      const source = earlier ?? new (isHeld ? HeldSource : Source)(origin, encoding);
      if (!earlier) allSources.push(source);
      sources.push(source);
      // A pipe that is given as two tables has to be read twice, so it is copied to a file. Its dialect is not known
      // yet, so the copy treats it as plain lines.
      if (earlier) await asFile(earlier, { name: 'delimited', dialect: dialectOf('\t') }, false, sizes, scope);
      if (origin.pipe !== undefined) pipes.set(origin.pipe, source);
    }
    tables.push({
      name,
      sources,
      format,
      types: made.types,
      logged: logged && specs[index].partitions === false ? withoutPartitions(logged) : logged,
      notes,
      readBounds,
      run: { sizes, scope },
    });
  }
  return tables;
}

function nameOf(input: Input, index: number): string {
  if (typeof input === 'string') return input === '-' ? 'standard input' : input;
  return 'stream' in input || 'bytes' in input ? input.name : `the ${sideName(index)} stream`;
}

/**
 * A file or a stream. If it can be read only once, `pipe` identifies it, so that two names for one pipe are noticed.
 */
type Found = Origin & { pipe?: unknown };

const identity = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

type FoundTable = { origins: Found[] } & Pick<TableInput, 'logged' | 'notes' | 'readBounds'>;

async function findTable(input: Input, name: string, sizes: RowSizes, scope: Scope): Promise<FoundTable> {
  if (typeof input !== 'string' || input === '-') return { origins: streamOrigins(input, name, scope) };
  const fileSystem = await fileSystemOf(input, scope);
  const folders = new Map<string, string[]>();
  const realPaths = new Map<string, string>();
  const listed = await fileSystem.list(input, (folder, names, realPath) => {
    folders.set(folder, names);
    if (realPath) realPaths.set(folder, realPath);
  });
  // A path to a single file is read as just that file, even if it lies in a table that has a transaction log.
  const isOneFile = folders.size === 0 && (!isGlob(input) || listed[0]?.name === input);
  const listing = { input, files: listed, folders, realPaths, fileSystem, sizes, scope };
  const { files, ...log } = isOneFile
    ? { files: listed }
    : await (await import('../formats/logs/find-log.js')).filesByLog(listing);
  const origins: Found[] = [];
  for (const file of files) {
    const origin = fileOrigin(file, fileSystem);
    if (/\.zip$/i.test(file.name) && file.size !== 0) {
      origins.push(...(await (await import('./unzip.js')).unzipped(origin, scope)));
    } else origins.push(file.size === undefined ? { ...origin, pipe: identity(statSync(file.path)) } : origin);
  }
  return { origins, ...log };
}

function streamOrigins(input: Exclude<Input, string> | '-', name: string, scope: Scope): Found[] {
  if (input === '-') {
    return [{ name, open: async () => openStandardInput(name), pipe: identity(fstatSync(0)) }];
  }
  if ('bytes' in input) {
    const bytes = bufferOf(input.bytes);
    return [
      {
        name,
        size: bytes.length,
        open: async (range) => ByteReader.of(name, bytes.subarray(range?.start, range?.end)),
      },
    ];
  }
  const text = 'stream' in input ? input.stream : input;
  return [{ ...callerOrigin(name, text, scope), pipe: text }];
}

/** Returns the paths of the inputs. An output may not be one of them, contain one, or lie inside one. */
export const protectedPaths = (inputs: Input[], tables: TableInput[]): string[] => [
  ...inputs.flatMap((input) => (typeof input === 'string' ? [input === '-' ? '/dev/stdin' : input] : [])),
  ...tables.flatMap(({ sources }) => sources.map((source) => source.name).filter((name) => !inputs.includes(name))),
];

export const expectedSize = ({ sources, textSize }: TableInput): number =>
  textSize ?? sum(sources.map((source) => source.expectedSize));

/** Copies the table's pipes to temporary files, so that it can be read more than once. */
export async function makeRepeatable(
  input: TableInput,
  format: FormatSpec,
  sizes: RowSizes,
  scope: Scope,
): Promise<void> {
  await filesOf(
    input.sources.filter((source) => !source.repeatable),
    input,
    format,
    sizes,
    scope,
  );
}

async function filesOf(sources: Source[], input: TableInput, format: FormatSpec, sizes: RowSizes, scope: Scope) {
  const names = new Set(input.sources.map((source) => source.name));
  const files: LocalFile[] = [];
  for (const source of sources)
    files.push(await asFile(source, format, followsHeaderPart(source.name, names), sizes, scope));
  return files;
}

const asFile = (
  source: Source,
  format: FormatSpec,
  headerless: boolean,
  sizes: RowSizes,
  scope: Scope,
): Promise<LocalFile> =>
  source.asFile((text) =>
    seeks(format)
      ? spoolBytes(text, scope.tempPath(), scope.signal)
      : spool(text, scope.tempPath(), formatOf(format), { headerless }, sizes, scope.signal),
  );

/**
 * Copies pipes and compressed files to plain temporary files, so that a format that seeks can read any range of them.
 */
export async function makeSeekable(sources: Source[], scope: Scope): Promise<void> {
  for (const [index, given] of sources.entries()) {
    // The file is binary, so it gets a source that ignores --encoding, which must have been meant for another table.
    const source = given.origin.file && given.repeatable ? new Source(given.origin) : given;
    sources[index] = source;
    const copy = (bytes: ByteReader) => spoolBytes(bytes, scope.tempPath(), scope.signal);
    if (!source.repeatable) await source.asFile(copy);
    else if (source.codec) source.origin = fileOrigin(await copy(await source.open()), { open: openStored });
  }
}
