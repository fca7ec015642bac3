// Some programs leave deleted rows and unfinished files in a table's folder, and keep a log that says which files
// count. Reading such a folder as a plain one would give wrong rows. This module looks for the signs of a log in every
// folder that an input reaches or lies in, and then keeps the files that the log names, or refuses the table.
import { posix } from 'node:path';
import { JoinError } from '../../base/errors.js';
import type { FileSystem, StoredFile } from '../../storage/file-system.js';
import { pathOf, rootOf } from '../../storage/hadoop/paths.js';
import { isGlob } from '../../storage/names.js';
import type { ReadBounds } from '../typed/bounds.js';
import { folderOf, type LoggedColumns } from '../typed/logged.js';
import type { Snapshot, TableFolder } from './log.js';

/** The files and folders that a file system has found for one input, which is a folder or a glob. */
export interface Listing extends Omit<TableFolder, 'root' | 'name'> {
  input: string;
  files: StoredFile[];
  /** The names of all entries in each folder that was listed in full, by the folder's path. */
  folders: Map<string, string[]>;
  /** The real paths of the listed folders, with links resolved, as far as the listing has found them. */
  realPaths: Map<string, string>;
}

export interface TableFiles {
  files: StoredFile[];
  logged?: LoggedColumns;
  notes?: string[];
  /** Reads the log's statistics for some of the table's files, which are given by their names. */
  readBounds?: ReadBounds;
}

interface LogKind {
  title: string;
  /** The name of the log's folder. */
  marker: string;
  /** If the log's folder has a common name, it counts as a log only if it holds a file that matches this pattern. */
  holds?: RegExp;
  /** Reads this kind of log. It is absent for the kinds that mrjoin recognises but refuses. */
  read?: (table: TableFolder) => Promise<Snapshot>;
}

/** The kinds of log that mrjoin recognises. If a table has two logs, the one that comes first in this list is used. */
const KINDS: LogKind[] = [
  {
    title: 'a Delta Lake table',
    marker: '_delta_log',
    read: async (table) => (await import('./delta-log.js')).readDeltaLog(table),
  },
  { title: 'an Apache Hudi table', marker: '.hoodie' },
  {
    title: 'an Apache Iceberg table',
    marker: 'metadata',
    holds: /\/(v\d+|\d+-[\da-f-]+)(\.gz)?\.metadata\.json(\.gz)?$/,
  },
  {
    title: "the output of Spark's streaming",
    marker: '_spark_metadata',
    read: async (table) => (await import('./spark-sink.js')).readSinkLog(table),
  },
];

/**
 * These patterns match the folders of Hive's transactional tables, either by a transaction number of seven digits or by
 * the names that Hive gives the files inside.
 */
const HIVE_TRANSACTION = [
  /\/(base_\d{7}|(delete_)?delta_\d{7}_\d{7})(_v?\d+)*(?=\/)/,
  /\/(base_\d+|(delete_)?delta_\d+_\d+)(_v?\d+)*(?=\/(bucket_\d+|\d{6}_\d+)[^/]*$)/,
];

const refusal = (file: string, reason: string, remedy: string): JoinError =>
  new JoinError('BAD_FILE', reason, remedy, { file });

const unreadable = (file: string, title: string): JoinError =>
  refusal(
    file,
    `this is ${title}, whose log mrjoin can't read. Its files may hold rows that were deleted or replaced`,
    'Export the table as plain Parquet with a program that knows its format, such as Spark, and join that.',
  );

export async function filesByLog(listing: Listing): Promise<TableFiles> {
  const { input, files, fileSystem } = listing;
  const paths = new RealPaths(fileSystem, listing.realPaths);
  const tables = await findTables(listing, paths);
  if (tables.length === 0) {
    for (const { path } of files) checkIsNotHive(paths.ofFile(path), paths);
    return { files };
  }
  const folder = isGlob(input) && !listing.folders.has(input) ? undefined : paths.ofFolder(input);
  const reached = folder ? [folder] : files.map(({ path }) => paths.ofFile(path));
  const table = tables.find(({ root }) => reached.every((path) => isWithin(path, root)));
  const { root, kind } = table ?? tables[0];
  const name = paths.nameOf(root);
  if (!kind.read) throw unreadable(name, kind.title);
  if (!table)
    throw refusal(input, `this has ${kind.title} among its files, at ${name}`, 'Give that table by its own path.');
  const isWhole = [...listing.folders.keys()].some((own) => paths.ofFolder(own) === root);

  const { files: logged, schema, notes, readBounds } = await kind.read({ ...listing, root, name });
  // A glob is expanded again, so that it has the files of any commit that came after the first listing.
  const present = new Map(
    (folder || isWhole ? files : await fileSystem.list(input)).map((file) => [paths.ofFile(file.path), file]),
  );
  const isWanted = (path: string): boolean => isWhole || (folder ? isWithin(path, folder) : present.has(path));
  const wanted = [...logged.keys()].filter(isWanted).sort();
  if (wanted.length === 0 && !isWhole && (folder || present.size > 0)) {
    const reason = `this lies inside ${kind.title}, at ${name}, and none of its files is in that table's present version`;
    throw refusal(input, reason, "Give the table's own path, or name one file in full.");
  }
  const found: StoredFile[] = [];
  for (const path of wanted)
    found.push(present.get(path) ?? (await findUnlisted(path, paths.nameOf(path), fileSystem)));
  const empty = schema && found.find(({ size }) => !size);
  if (empty) throw refusal(empty.name, "the table's log names this file, but it is empty", 'Copy the table again.');
  const values = byFolder(found, (index) => logged.get(wanted[index]) ?? []);
  const byName: ReadBounds | undefined =
    readBounds &&
    ((names, columns) => {
      const realPaths = new Map(found.map((file, index) => [file.name, wanted[index]]));
      return readBounds(
        names.map((own) => realPaths.get(own) ?? own),
        columns,
      );
    });
  return { files: found, logged: schema && { ...schema, values }, notes, readBounds: byName };
}

const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(folder.replace(/\/?$/, '/'));

const parentOf = (path: string): string => rootOf(path) + posix.dirname(pathOf(path));

/**
 * Resolves and caches real paths. A log is compared with a listing by real paths, because a table may be reached
 * through links or from a folder inside it.
 */
class RealPaths {
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly folders: Map<string, string>,
  ) {}

  ofFolder(folder: string): string {
    const real =
      this.folders.get(folder) ?? this.folders.get(folder.replace(/(.)\/$/, '$1')) ?? this.fileSystem.realPath(folder);
    this.folders.set(folder, real);
    return real;
  }

  ofFile(file: string): string {
    const folder = folderOf(file);
    const real = this.ofFolder(folder || '.');
    const prefix = real.endsWith('/') ? real : `${real}/`;
    // A path that is real already is returned as it is, because copies of a million paths would fill the memory.
    return prefix === folder ? file : prefix + file.slice(folder.length);
  }

  /** Spells a real path as the user would, if it lies in a folder that the listing has met. */
  nameOf(path: string): string {
    for (const [given, real] of this.folders) {
      if (isWithin(path, real)) return given.replace(/(.)\/+$/, '$1') + path.slice(real.length);
    }
    return path;
  }
}

/** Returns the tables with a log that the listed files belong to or lie beside, the innermost table first. */
async function findTables({ files, folders, fileSystem }: Listing, paths: RealPaths) {
  const namesIn = new Map<string, string[] | undefined>(
    [...folders].map(([folder, names]) => [paths.ofFolder(folder), names]),
  );
  const starts = new Set(namesIn.keys());
  for (const { path } of files) starts.add(paths.ofFolder(folderOf(path) || '.'));
  for (const start of starts) {
    if (!namesIn.has(start)) namesIn.set(start, undefined);
    for (let above = parentOf(start); !namesIn.has(above); above = parentOf(above)) namesIn.set(above, undefined);
  }
  const hasLog = async (root: string, names: string[] | undefined, { marker, holds }: LogKind): Promise<boolean> => {
    const path = root.replace(/\/?$/, `/${marker}`);
    try {
      if (!names && !(await fileSystem.exists(path))) return false;
      return !holds || (await fileSystem.filesIn(path)).some(({ name }) => holds.test(name));
    } catch (error) {
      // A folder that can't be read is no log. The user may have no access above the table, and `metadata` may be a
      // file.
      if (error instanceof JoinError && error.code !== 'JOB_FAILED') return false;
      throw error;
    }
  };
  const suspects = [...namesIn].flatMap(([root, names]) =>
    KINDS.filter(({ marker }) => names?.includes(marker) ?? true).map((kind) => ({
      root,
      kind,
      has: hasLog(root, names, kind),
    })),
  );
  const answers = await Promise.all(suspects.map(({ has }) => has));
  return suspects.filter((_, index) => answers[index]).sort((a, b) => b.root.length - a.root.length);
}

function checkIsNotHive(file: string, paths: RealPaths): void {
  const found = HIVE_TRANSACTION[0].exec(file) ?? HIVE_TRANSACTION[1].exec(file);
  if (found) throw unreadable(paths.nameOf(file.slice(0, found.index)), 'a transactional (ACID) table of Hive');
}

/**
 * Finds a file that the log names but the listing lacks. Such a file may be newer than the listing, have a hidden name
 * or, in a clone of a table, lie elsewhere.
 */
async function findUnlisted(path: string, name: string, fileSystem: FileSystem): Promise<StoredFile> {
  const [file] = (await fileSystem.exists(path)) ? await fileSystem.list(path) : [];
  if (file?.path === path) return file;
  const remedy = 'Copy the table again, with all of its files. If a program is changing it, run the join again.';
  throw new JoinError('NO_INPUT', "the table's log names this file, but it is not there", remedy, { file: name });
}

/** Lists each file's partition values. Values that a whole folder shares are listed once, under the folder's name. */
function byFolder(files: StoredFile[], valuesOf: (file: number) => LoggedColumns['values'][string]) {
  const all: LoggedColumns['values'] = {};
  for (const [index, { name }] of files.entries()) {
    const values = valuesOf(index);
    if (values.length === 0) continue;
    all[folderOf(name)] ??= values;
    if (all[folderOf(name)].some((value, place) => value !== values[place])) all[name] = values;
  }
  return all;
}
