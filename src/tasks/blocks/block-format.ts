// Hadoop's sort costs by the record, so a join's rows cross the shuffle in blocks. See docs/wire-format.md.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import type { Partitioner } from '../../operators/hash/partitioner.js';

export interface BlockShuffle {
  /** The shares of hot keys are numbered after these. */
  partitions: number;
  /** The table whose blocks come last in each partition, and are streamed past the others. */
  probe: number;
  /** What a reducer may hold of one partition. */
  memory: number;
}

/** Some of one table's rows for one partition, as the partitioner's entries. */
export interface EntryBlock {
  bytes: Uint8Array;
  rows: number;
}

/** Empties the partitioner, into a block for each partition that has rows. */
export function* blocksIn(partitioner: Pick<Partitioner, 'take'>): Generator<[partition: number, block: EntryBlock]> {
  const { bytes, offsets, rowCounts } = partitioner.take();
  for (const [partition, rows] of rowCounts.entries()) {
    if (rows > 0) yield [partition, { bytes: bytes.subarray(offsets[partition], offsets[partition + 1]), rows }];
  }
}

/** BinaryPartitioner hashes bytes as the digits of a number in this base, so partitions go round the reducers in turn. */
const BASE = 31;
export const PARTITION_DIGITS = 5;

// A record is sorted on whole. The mapper's and the block's numbers give it one place, however the tasks were timed.
const SIDE = PARTITION_DIGITS;
const MAPPER = SIDE + 1;
const SEQUENCE = MAPPER + 4;
const ROWS = SEQUENCE + 4;
const LENGTH = ROWS + 4;
const HEADER_BYTES = LENGTH + 4;

const PROBE_SIDE = 0xff;

export class BlockEncoder {
  private readonly record = new ByteBuffer();
  private sequence = 0;

  constructor(
    private readonly probe: number,
    private readonly mapper: number,
  ) {}

  /** Valid until the next call. */
  encode(partition: number, table: number, { bytes, rows }: EntryBlock): Buffer {
    this.record.reserve(HEADER_BYTES + bytes.length);
    const record = this.record.bytes;
    for (let digit = PARTITION_DIGITS - 1, rest = partition; digit >= 0; digit--, rest = Math.floor(rest / BASE)) {
      record[digit] = rest % BASE;
    }
    record[SIDE] = table === this.probe ? PROBE_SIDE : table;
    record.writeUInt32BE(this.mapper, MAPPER);
    record.writeUInt32BE(this.sequence++, SEQUENCE);
    record.writeUInt32BE(rows, ROWS);
    record.writeUInt32BE(bytes.length, LENGTH);
    record.set(bytes, HEADER_BYTES);
    return record.subarray(0, HEADER_BYTES + bytes.length);
  }
}

/** Reads into the buffer, and returns the count. Zero is the end. */
export type ReadBytes = (into: Buffer) => number;

/** Reads a reducer's records, each of which Streaming ends with a line feed. */
export class BlockDecoder {
  /** Where the next block belongs. Absent at the end. */
  next?: { partition: number; table: number };
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private readonly previous = Buffer.alloc(HEADER_BYTES);
  private readonly entries = new ByteBuffer();

  constructor(
    private readonly read: ReadBytes,
    private readonly probe: number,
  ) {
    this.readHeader();
  }

  /** The blocks of this partition and table that come next. Each is valid until the one after it. */
  *blocksOf(partition: number, table: number): Generator<EntryBlock> {
    const { header, entries } = this;
    while (this.next?.partition === partition && this.next.table === table) {
      const [rows, length] = [header.readUInt32BE(ROWS), header.readUInt32BE(LENGTH)];
      entries.reserve(length + 1);
      if (this.fill(entries.bytes.subarray(0, length + 1)) <= length || entries.bytes[length] !== LF) {
        throw shuffleError('a block is not whole');
      }
      this.readHeader();
      yield { bytes: entries.bytes.subarray(0, length), rows };
    }
  }

  private readHeader(): void {
    const { header, previous } = this;
    header.copy(previous);
    const length = this.fill(header);
    this.next = undefined;
    if (length === 0) return;
    if (length < HEADER_BYTES) throw shuffleError('a block is not whole');
    if (header.compare(previous) <= 0) throw shuffleError('its blocks are not in order');
    this.next = {
      partition: header.subarray(0, PARTITION_DIGITS).reduce((number, digit) => BASE * number + digit, 0),
      table: header[SIDE] === PROBE_SIDE ? this.probe : header[SIDE],
    };
  }

  private fill(into: Buffer): number {
    let filled = 0;
    for (let count = 1; count > 0 && filled < into.length; filled += count) count = this.read(into.subarray(filled));
    return filled;
  }
}

export const shuffleError = (reason: string): JoinError =>
  new JoinError(
    'BAD_SHUFFLE',
    `the shuffle did not deliver what the mappers wrote: ${reason}`,
    "Leave out any setting that changes the job's comparator, combiner or Streaming's formats.",
  );
