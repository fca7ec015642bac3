// This module has what all readers of table logs share: their input and result types, their limits on size, and the
// reading of a file of JSON lines.
import { bufferOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { figure } from '../../base/text.js';
import type { RowSizes } from '../../base/tuning.js';
import type { FileSystem, StoredFile } from '../../storage/file-system.js';
import { oneBuffer, readBlocks } from '../blocks.js';
import { lineCutter } from '../inner/format.js';
import type { ReadBounds } from '../typed/bounds.js';
import type { LoggedColumns } from '../typed/logged.js';

/** The folder of a table that has a transaction log, and the means to read the files in it. */
export interface TableFolder {
  /** The folder's real path. The paths that a log gives start with it. */
  root: string;
  /** The folder's name as messages show it. */
  name: string;
  fileSystem: FileSystem;
  sizes: RowSizes;
  scope: Scope;
}

/** The files and the columns that a table has now, according to its transaction log. */
export interface Snapshot {
  /** Each file's real path, and the values of the partition columns in its rows. */
  files: Map<string, LoggedColumns['values'][string]>;
  /** The table's declared columns. They are absent if the log leaves the columns to the files and their folders. */
  schema?: Omit<LoggedColumns, 'values'>;
  notes?: string[];
  /**
   * Reads the log's statistics for some files, which it takes by their real paths. It is absent if the log has no
   * statistics.
   */
  readBounds?: ReadBounds;
}

/** A log is held in memory, so these limits apply to the part that is read: its latest checkpoint and later commits. */
const MOST_LOG_BYTES = 512 << 20;
const MOST_ENTRIES = 2_000_000;
export const LONGEST_ENTRY = 16 << 20;

export const damaged = (reason: string, file: string, line?: number): JoinError =>
  new JoinError('BAD_FILE', `the table's log is damaged: ${reason}`, 'Copy the table again, with all of its log.', {
    file,
    line,
  });

/** Reads the files of one log, and refuses the log as soon as it is known to exceed a limit on size. */
export class LogReader {
  private storedBytes = 0;
  private textBytes = 0;
  private entries = 0;
  private readonly allocate = oneBuffer();

  constructor(
    readonly table: TableFolder,
    private readonly mostBytes = MOST_LOG_BYTES,
  ) {}

  /** Counts the stored size of some log files before they are read, so that an oversized log is refused at once. */
  expect(files: StoredFile[]): void {
    for (const { size = 0 } of files) this.storedBytes += size;
    this.count(0, 0);
  }

  /** Adds to the counts of log entries and their bytes, and throws if either exceeds its limit. */
  count(entries: number, bytes: number): void {
    this.table.scope.signal.throwIfAborted();
    this.entries += entries;
    this.textBytes += bytes;
    const isTooLarge = Math.max(this.storedBytes, this.textBytes) > this.mostBytes;
    if (!isTooLarge && this.entries <= MOST_ENTRIES) return;
    const limit = isTooLarge ? `${MOST_LOG_BYTES >> 20} MB` : `${figure(MOST_ENTRIES)} entries`;
    const remedy = 'Compact the table and write a checkpoint, or export it as plain Parquet.';
    throw new JoinError('BAD_FILE', `the table's log is larger than the limit of ${limit}`, remedy, {
      file: this.table.name,
    });
  }

  /** Passes each line that is not blank to `take`, with its number. */
  async readLines(file: StoredFile, take: (text: string, line: number) => void): Promise<void> {
    const { fileSystem, sizes } = this.table;
    const reader = await fileSystem.open(file);
    const own = { ...sizes, maxRowBytes: LONGEST_ENTRY };
    let line = 0;
    for await (const block of readBlocks(reader, () => lineCutter(file.name, LONGEST_ENTRY), own, this.allocate)) {
      const lines = bufferOf(block.bytes).toString().split('\n').slice(0, -1);
      this.count(lines.length, block.bytes.length);
      for (const [index, text] of lines.entries()) if (text.trim() !== '') take(text, line + index + 1);
      line += lines.length;
      if (block.fault)
        throw damaged(`an entry is longer than the limit of ${LONGEST_ENTRY >> 20} MB`, file.name, line + 1);
    }
  }
}

/** Runs a function that takes a log entry apart without validating it, and reports any exception as a damaged entry. */
export function readingEntry<T>(read: () => T, file: string, line?: number): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof JoinError ? error : damaged('an entry is cut short or malformed', file, line);
  }
}
