// Reads the present version of a Delta Lake table from `_delta_log`, as Delta's protocol describes it.
//
// Each version is a commit: a file of JSON lines, whose actions add and remove data files or replace the schema. A
// checkpoint holds the outcome of all commits up to its own version. So the latest complete checkpoint is read first,
// and the commits after it are replayed in order. `_last_checkpoint` is only a hint that saves a listing, and is not used.
import { posix } from 'node:path';
import { JoinError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import type { StoredFile } from '../../storage/file-system.js';
import { pathOf, rootOf } from '../../storage/hadoop/paths.js';
import type { Bounds } from '../typed/bounds.js';
import { type Action, type FileAction, readCheckpoint, SNAPSHOT_COLUMNS, STATISTICS_COLUMNS } from './delta-actions.js';
import { DeltaSchema, unsupported } from './delta-schema.js';
import { fileBounds, loggedField } from './delta-statistics.js';
import { damaged, LogReader, readingEntry, type Snapshot, type TableFolder } from './log.js';

const LOG_FILE = /\/(\d{20})\.(?:(json)|checkpoint(?:\.\d{10}\.(\d{10})|(\.[\da-f-]{36}))?\.(?:parquet|json))$/;

const NEWEST_READER_VERSION = 3;

/**
 * The reader features that mrjoin accepts. Deletion vectors and variants are refused only if a table really has some.
 */
const READER_FEATURES =
  /^(columnMapping|deletionVectors|timestampNtz|typeWidening|v2Checkpoint|vacuumProtocolCheck|variantType|variantShredding)(-preview)?$/;

export async function readDeltaLog(table: TableFolder): Promise<Snapshot> {
  const { checkpoint, commits } = filesToRead(await table.fileSystem.filesIn(`${table.root}/_delta_log`), table.name);
  const reader = new LogReader(table);
  const replay = new Replay(table);
  const apply = (isCheckpoint: boolean) => (action: Action) => replay.apply(action, isCheckpoint);
  reader.expect([...checkpoint, ...commits]);
  await readActions(checkpoint, SNAPSHOT_COLUMNS, reader, apply(true));
  const sidecars = await findSidecars(replay.sidecars, table);
  reader.expect(sidecars);
  await readActions(sidecars, SNAPSHOT_COLUMNS, reader, apply(true));
  await readActions(commits, SNAPSHOT_COLUMNS, reader, apply(false));
  const snapshot = readingEntry(() => replay.snapshot(), table.name);

  const columns = snapshot.schema?.columns ?? [];
  // Finding the bounds reads the log's files a second time. The limit on a log's size is lifted for that, because the
  // files have already been checked against it and only the wanted bounds are kept.
  const readBounds: Snapshot['readBounds'] = async (paths, names) => {
    const fields = names.map((name) => loggedField(name, columns));
    const bounds = new Map<string, Bounds[] | undefined>(paths.map((path) => [path, undefined]));
    const files = [...checkpoint, ...sidecars, ...commits];
    await readActions(files, STATISTICS_COLUMNS, new LogReader(table, Infinity), ({ add }) => {
      const path = add && replay.locate(add.path);
      if (!path || !bounds.has(path)) return;
      bounds.set(path, fileBounds(add.stats ?? add.stats_parsed ?? '{}', fields, replay.widensTypes));
    });
    return paths.map((path) => bounds.get(path));
  };
  return { ...snapshot, readBounds };
}

/** Passes each action in some log files to `apply`. From a checkpoint in Parquet, only `columns` are read. */
async function readActions(
  files: StoredFile[],
  columns: string[],
  reader: LogReader,
  apply: (action: Action) => void,
): Promise<void> {
  for (const file of files) {
    const take = (action: () => Action, line: number) => readingEntry(() => apply(action()), file.name, line);
    if (file.path.endsWith('.json')) await reader.readLines(file, (text, line) => take(() => JSON.parse(text), line));
    else await readCheckpoint(file, columns, reader, take);
  }
}

function filesToRead(files: StoredFile[], table: string): { checkpoint: StoredFile[]; commits: StoredFile[] } {
  const commits = new Map<number, StoredFile>();
  const checkpoints = new Map<string, StoredFile[]>();
  let latest = { version: -1, parts: [] as StoredFile[] };
  let newest = 0;
  // The files come in order of name, which is that of their versions.
  for (const file of files) {
    const [, version, isCommit, partCount, id] = LOG_FILE.exec(file.path) ?? [];
    if (version === undefined) continue;
    newest = Number(version);
    if (isCommit) commits.set(newest, file);
    else if (file.size) {
      // A checkpoint is used only once all its parts have been seen, since a writer that failed leaves some out.
      const parts = checkpoints.get(`${version} ${partCount ?? id}`) ?? [];
      checkpoints.set(`${version} ${partCount ?? id}`, parts);
      if (parts.push(file) === Number(partCount ?? 1)) latest = { version: newest, parts };
    }
  }
  const replayed: StoredFile[] = [];
  for (let version = latest.version + 1; version <= newest; version++) {
    const commit = commits.get(version);
    if (!commit?.size) throw damaged(`version ${version} is ${commit ? 'empty in' : 'missing from'} _delta_log`, table);
    replayed.push(commit);
  }
  return { checkpoint: latest.parts, commits: replayed };
}

/** Finds the named sidecar files, in which a V2 checkpoint may keep the actions for its data files. */
async function findSidecars(names: Set<string>, { root, name: table, fileSystem }: TableFolder): Promise<StoredFile[]> {
  if (names.size === 0) return [];
  const all = await fileSystem.filesIn(`${root}/_delta_log/_sidecars`);
  const found = all.filter(({ path, size }) => size && names.has(posix.basename(path)));
  if (found.length < names.size) throw damaged('a part of its checkpoint is missing from _delta_log/_sidecars', table);
  return found;
}

class Replay {
  readonly sidecars = new Set<string>();
  /**
   * The table's live files. The key is a file's path with its deletion vector, since the log identifies a file by both.
   */
  private readonly files = new Map<string, FileAction>();
  /** The files of a partition share one object of its values, which is looked up by its JSON. */
  private readonly partitions = new Map<string, FileAction['partitionValues']>();
  private protocol: Action['protocol'];
  private metaData: Action['metaData'];

  constructor(private readonly table: TableFolder) {}

  get widensTypes(): boolean {
    return this.protocol?.readerFeatures?.some((feature) => feature.startsWith('typeWidening')) ?? false;
  }

  apply({ add, remove, protocol, metaData, sidecar }: Action, isCheckpoint: boolean): void {
    this.protocol = protocol ?? this.protocol;
    this.metaData = metaData ?? this.metaData;
    if (sidecar) this.sidecars.add(posix.basename(decodeURIComponent(sidecar.path)));
    const action = add ?? (isCheckpoint ? undefined : remove);
    if (!action) return;
    const { deletionVector: vector } = action;
    const json = JSON.stringify(action.partitionValues);
    const partitionValues = this.partitions.get(json) ?? action.partitionValues;
    this.partitions.set(json, partitionValues);
    const path = this.locate(action.path);
    const key = vector ? `${path}\0${vector.storageType}${vector.pathOrInlineDv}@${vector.offset ?? ''}` : path;
    if (add) this.files.set(key, { path, partitionValues, deletionVector: vector });
    else this.files.delete(key);
  }

  snapshot(): Snapshot {
    const { protocol, metaData } = this;
    const { name, root } = this.table;
    if (!protocol || !metaData) throw damaged(`it has no ${protocol ? 'schema' : 'protocol'}`, name);
    const { minReaderVersion, readerFeatures } = protocol;
    if (!(minReaderVersion <= NEWEST_READER_VERSION)) throw unsupported(`reader version ${minReaderVersion}`, name);
    const feature = readerFeatures?.find((own) => !READER_FEATURES.test(own));
    if (feature !== undefined) throw unsupported(`the feature ${quoted(feature)}`, name);
    const provider = metaData.format?.provider ?? 'parquet';
    if (provider !== 'parquet') throw unsupported(`files in the format ${quoted(provider)}`, name);
    const mapsColumns = minReaderVersion === 2 || (readerFeatures?.includes('columnMapping') ?? false);
    const schema = new DeltaSchema(metaData, mapsColumns, name);
    const files: Snapshot['files'] = new Map();
    const typedValues = new Map<unknown, ReturnType<DeltaSchema['partitionValues']>>();
    for (const { path, partitionValues, deletionVector } of this.files.values()) {
      if (deletionVector && deletionVector.cardinality !== 0) {
        const remedy = 'Apply them with REORG TABLE … APPLY (PURGE), or export the table as plain Parquet.';
        throw unsupported('deletion vectors (deletionVectors)', name, remedy);
      }
      if (rootOf(path).split(':')[0] !== rootOf(root).split(':')[0]) {
        const reason = `the table's log names a file on another file system: ${quoted(path)}`;
        throw new JoinError('BAD_FILE', reason, 'If it is a shallow clone, join a deep one.', { file: name });
      }
      const values = typedValues.get(partitionValues) ?? schema.partitionValues(partitionValues ?? {});
      typedValues.set(partitionValues, values);
      files.set(path, values);
    }
    this.files.clear();
    return { files, schema: { columns: schema.columns, partitions: schema.partitions }, notes: [...schema.notes] };
  }

  /** Resolves a path from the log, which is a URI that is either absolute or relative to the table's folder. */
  locate(uri: string): string {
    const { root } = this.table;
    const own = uri.replace(/^file:(\/\/[^/]*)?/, '');
    const top = own.includes(':/') ? rootOf(own) : '';
    const path = posix.resolve(pathOf(root), decodeURIComponent(own.slice(top.length)));
    return (top || (own === uri ? rootOf(root) : '')) + path;
  }
}
