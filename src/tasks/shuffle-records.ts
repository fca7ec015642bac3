// Carries a stage's partitioned rows through Hadoop's shuffle. Hadoop's sort takes time for each record, so rows are
// not sent one by one. Each record holds all the rows that one buffer has for one partition. docs/wire-format.md has
// the layout.

import { ByteBuffer } from '../base/byte-buffer.js';
import { copyShared, LF, SLACK } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import type { EntryBlock, Exchange, Partition, Run } from '../operators/exchange/exchange.js';
import { runOf, Spill } from '../operators/exchange/spill.js';
import { heartbeat } from './hadoop-env.js';

/**
 * Partition numbers are written in this base. Hadoop's BinaryPartitioner hashes bytes as digits in base 31, so
 * consecutive partitions go to the reducers in turn.
 */
const BASE = 31;
export const PARTITION_DIGITS = 5;

// These are the offsets of the fields in a record's header. Hadoop sorts on the whole record, so a table's blocks reach
// the reducer in the order of its files, however the tasks were timed.
const TABLE = PARTITION_DIGITS;
const SPLIT = TABLE + 1;
const SEQUENCE = SPLIT + 4;
const ROWS = SEQUENCE + 4;
const LENGTH = ROWS + 4;
const HEADER_BYTES = LENGTH + 4;

/**
 * A shuffle record has this table number if it holds rows of the table that the reducer streams and does not store.
 * Those records then sort last in each partition.
 */
const STREAMED = 0xff;

export class RecordWriter implements Exchange {
  /** The number of the mapper's split. */
  split = 0;
  private readonly record = new ByteBuffer();
  private sequence = 0;

  /**
   * Makes a writer that passes each shuffle record to `send`. Partitions are numbered from `firstPartition`, not from
   * 0.
   */
  constructor(
    private readonly send: (record: Buffer) => void,
    private readonly streamed?: number,
    private readonly firstPartition = 0,
  ) {}

  write(table: number, { bytes, offsets, rowCounts }: Run): void {
    for (const [partition, rows] of rowCounts.entries()) {
      if (rows === 0) continue;
      const entries = bytes.subarray(offsets[partition], offsets[partition + 1]);
      this.writeBlock(this.firstPartition + partition, table, { bytes: entries, rows });
    }
  }

  writeBlock(partition: number, table: number, { bytes: entries, rows }: EntryBlock): void {
    this.record.reserve(HEADER_BYTES + entries.length);
    const record = this.record.bytes;
    for (let digit = PARTITION_DIGITS - 1, rest = partition; digit >= 0; digit--, rest = Math.floor(rest / BASE)) {
      record[digit] = rest % BASE;
    }
    record[TABLE] = table === this.streamed ? STREAMED : table;
    record.writeUInt32BE(this.split, SPLIT);
    record.writeUInt32BE(this.sequence++, SEQUENCE);
    record.writeUInt32BE(rows, ROWS);
    record.writeUInt32BE(entries.length, LENGTH);
    this.send(copyShared(entries, record, HEADER_BYTES).subarray(0, HEADER_BYTES + entries.length));
  }
}

/**
 * Returns the lowest partition that Hadoop sends to reducer 0. That is not partition 0, because BinaryPartitioner's
 * hash starts from 1, which adds a constant to every number.
 */
export const partitionOfFirstReducer = (reducers: number): number =>
  (reducers - (BASE ** PARTITION_DIGITS % reducers)) % reducers;

/** Reads into the buffer, and returns the number of bytes. Zero is the end of the input. */
type ReadBytes = (into: Buffer) => number;

/**
 * Yields a reducer's partitions, each valid until the next. The streamed table is read straight from the input, and can
 * be read only once. The other tables are stored first: in memory up to `memory` bytes, and beyond that on the task's
 * disk.
 */
export function* partitionsIn(
  read: ReadBytes,
  { tables, streamed, memory = 0 }: { tables: number; streamed?: number; memory?: number },
): Generator<Partition> {
  const records = new RecordReader(read);
  const spill = new Spill(tables, { held: Buffer.allocUnsafeSlow(memory), heartbeat });
  const buffer = new ByteBuffer();
  while (records.next) {
    const number = records.next.partition;
    for (let table = 0; table < tables; table++) {
      for (const block of records.blocksOf(number, table, buffer)) spill.write(table, runOf(block));
    }
    const spools = spill.read(0);
    if (streamed !== undefined && records.next?.partition === number) {
      spools[streamed] = {
        bytes: Infinity,
        rows: Infinity,
        blocks: (into) => records.blocksOf(number, STREAMED, into),
      };
    }
    yield { number, tables: spools };
    if (records.next?.partition === number) throw damaged("a block belongs to none of this job's tables");
    spill.close();
  }
}

/** Reads a reducer's records, each of which Streaming ends with a line feed. */
class RecordReader {
  /**
   * The partition and the table that the next shuffle record's rows belong to. This is absent at the end of the input.
   */
  next?: { partition: number; table: number };
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private readonly previous = Buffer.alloc(HEADER_BYTES);

  constructor(private readonly read: ReadBytes) {
    this.readHeader();
  }

  /**
   * Yields the next blocks of the input for as long as they belong to the given partition and table. Each is valid
   * until the next.
   */
  *blocksOf(partition: number, table: number, into: ByteBuffer): Generator<EntryBlock> {
    const { header } = this;
    while (this.next?.partition === partition && this.next.table === table) {
      const [rows, length] = [header.readUInt32BE(ROWS), header.readUInt32BE(LENGTH)];
      into.reserve(length + SLACK);
      if (this.fill(into.bytes.subarray(0, length + 1)) <= length || into.bytes[length] !== LF) {
        throw damaged('a block is incomplete');
      }
      into.length = length;
      this.readHeader();
      yield { bytes: into.take(), rows };
    }
  }

  private readHeader(): void {
    const { header, previous } = this;
    header.copy(previous);
    const length = this.fill(header);
    this.next = undefined;
    if (length === 0) return;
    if (length < HEADER_BYTES) throw damaged('a block is incomplete');
    if (header.compare(previous) <= 0) throw damaged('its blocks are not in order');
    const partition = header.subarray(0, PARTITION_DIGITS).reduce((number, digit) => BASE * number + digit, 0);
    this.next = { partition, table: header[TABLE] };
  }

  private fill(into: Buffer): number {
    let filled = 0;
    for (let count = 1; count > 0 && filled < into.length; filled += count) count = this.read(into.subarray(filled));
    return filled;
  }
}

const damaged = (reason: string): JoinError =>
  new JoinError(
    'BAD_SHUFFLE',
    `the shuffle did not deliver what the mappers wrote: ${reason}`,
    "Leave out any setting that changes the job's comparator, combiner or Streaming's formats.",
  );
