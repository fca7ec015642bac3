// Stores the partitions of an exchange (a stage that partitions rows), in memory or on disk. Each run, or buffer of
// rows sorted by partition, is appended whole to a temporary file, and a partition is read back by collecting its
// *piece* of every run. So each writer needs only one file, however many partitions there are.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { copyShared, SLACK } from '../../base/bytes.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { EntryBlock, Exchange, Run, Spool, Workspace } from './exchange.js';

/** The location and the sizes of a stored run. `store` is the descriptor of its file, or IN_MEMORY. */
export interface StoredRun extends Omit<Run, 'bytes'> {
  table: number;
  store: number;
  position: number;
}

const IN_MEMORY = -1;

/**
 * A piece is one partition's share of one run. It is described by four numbers: its store, its position there, its
 * length in bytes and its number of rows.
 */
const PIECE_NUMBERS = 4;

/** What a thread needs in order to read stored partitions. It can be posted to a worker thread. */
export interface Stores extends Omit<Workspace, 'tally'> {
  /** The bytes of the runs that stayed in memory. */
  held?: Buffer;
}

export const appendRun = (file: ScratchFile, table: number, { bytes, ...sizes }: Run): StoredRun => ({
  ...sizes,
  table,
  store: file.descriptor,
  position: file.append(bytes),
});

/** Wraps a block of entries as a run that has a single partition. */
export const runOf = ({ bytes, rows }: EntryBlock): Run => ({
  bytes,
  offsets: Int32Array.of(0, bytes.length),
  rowCounts: Int32Array.of(rows),
});

/** Stores a stage's partitioned rows. They stay in memory while they fit, and the rest go to a temporary file. */
export class Spill implements Exchange {
  /** The number of partitions, which is the largest number that any run has. */
  partitions = 0;
  private runs: StoredRun[][];
  private inMemoryBytes = 0;
  private file?: ScratchFile;

  constructor(
    tables: number,
    readonly stores: Stores,
  ) {
    this.runs = Array.from({ length: tables }, () => []);
  }

  write(table: number, run: Run): void {
    const { held, folder, heartbeat } = this.stores;
    const { bytes, ...sizes } = run;
    heartbeat?.('spilling a partition');
    if (held && this.inMemoryBytes + bytes.length <= held.length) {
      copyShared(bytes, held, this.inMemoryBytes);
      this.add({ ...sizes, table, store: IN_MEMORY, position: this.inMemoryBytes });
      this.inMemoryBytes += bytes.length;
    } else {
      this.file ??= new ScratchFile(folder);
      this.add(appendRun(this.file, table, run));
    }
  }

  /** Adds a run that another thread has written to a file of its own. */
  add(run: StoredRun): void {
    this.runs[run.table].push(run);
    this.partitions = Math.max(this.partitions, run.rowCounts.length);
  }

  /** Lists each table's pieces of a partition. The lists can be posted to a thread, which gives them to `spoolOf`. */
  piecesOf(partition: number): Float64Array[] {
    return this.runs.map((runs) => {
      const pieces = new Float64Array(PIECE_NUMBERS * runs.length);
      let at = 0;
      for (const { store, position, offsets, rowCounts } of runs) {
        if (!rowCounts[partition]) continue;
        pieces[at++] = store;
        pieces[at++] = position + offsets[partition];
        pieces[at++] = offsets[partition + 1] - offsets[partition];
        pieces[at++] = rowCounts[partition];
      }
      return pieces.slice(0, at);
    });
  }

  /** Returns the most bytes and the most rows that any partition has. */
  largest(): Pick<Spool, 'bytes' | 'rows'> {
    const [bytes, rows] = [new Float64Array(this.partitions), new Float64Array(this.partitions)];
    for (const { offsets, rowCounts } of this.runs.flat()) {
      for (let partition = 0; partition < rowCounts.length; partition++) {
        bytes[partition] += offsets[partition + 1] - offsets[partition];
        rows[partition] += rowCounts[partition];
      }
    }
    return { bytes: Math.max(0, ...bytes), rows: Math.max(0, ...rows) };
  }

  read(partition: number): Spool[] {
    return this.piecesOf(partition).map((pieces) => spoolOf(pieces, this.stores));
  }

  /** Forgets all runs, and frees their room on the disk. The spill can then be written to again. */
  close(): void {
    this.runs = this.runs.map(() => []);
    this.partitions = 0;
    this.inMemoryBytes = 0;
    this.file?.close();
    this.file = undefined;
  }
}

export const spoolOf = (pieces: Float64Array, stores: Stores): Spool => new StoredSpool(pieces, stores);

/**
 * One table's stored rows in one partition. This is a class because a job of 500 tables has 500 of these for each
 * partition, and objects are far cheaper to make than closures.
 */
class StoredSpool implements Spool {
  readonly bytes: number = 0;
  readonly rows: number = 0;

  constructor(
    private readonly pieces: Float64Array,
    private readonly stores: Stores,
  ) {
    for (let at = 0; at < pieces.length; at += PIECE_NUMBERS) {
      this.bytes += pieces[at + 2];
      this.rows += pieces[at + 3];
    }
  }

  *blocks(into: ByteBuffer, blockBytes: number): Generator<EntryBlock> {
    const { pieces } = this;
    const { held, folder, heartbeat } = this.stores;
    for (let at = 0; at < pieces.length; ) {
      let rows = 0;
      for (; at < pieces.length && into.length < blockBytes; at += PIECE_NUMBERS) {
        const [store, position, length] = [pieces[at], pieces[at + 1], pieces[at + 2]];
        into.reserve(length + SLACK);
        if (held && store === IN_MEMORY)
          copyShared(held.subarray(position, position + length), into.bytes, into.length);
        else new ScratchFile(folder, store).read(position, length, into.bytes, into.length);
        into.length += length;
        rows += pieces[at + 3];
      }
      heartbeat?.('reading a partition');
      yield { bytes: into.take(), rows };
    }
  }
}
