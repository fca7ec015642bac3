// The file's half of writing: gathers the threads' pages into row groups, and ends with the footer.
import type { ColumnChunk, RowGroup, Statistics } from 'hyparquet';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { version } from '../../../package.json';
import { ByteBuffer } from '../../base/byte-buffer.js';
import { type ByteText, toByteText } from '../../base/text.js';
import type { Assembler } from '../format.js';
import { DATE, DECIMAL, DURATION, SIGNED, TIME, TIMESTAMP } from './codes.js';
import { MAGIC } from './footer.js';
import { FRAME_HEADER_BYTES, LONGEST_BOUND, type PageSummary, readSummary, SUMMARY_BYTES } from './frames.js';
import type { OutputSchema } from './output-schema.js';
import type { Leaf } from './schema.js';

/** A row group is held in memory until it has this many compressed bytes, or rows. */
const GROUP_BYTES = 16 << 20;
const GROUP_ROWS = 1 << 20;
const PIECE_BYTES = 1 << 20;

/** Those that are stored as signed whole numbers, and sort as them. */
const ORDERED_KINDS = [SIGNED, DECIMAL, DATE, TIME, TIMESTAMP, DURATION];

const LAST_CHARACTER = toByteText('\u{10ffff}');

type HeldPage = PageSummary & { start: number };

export class FileAssembler implements Assembler {
  /** Whole frames, and after them the start of the next. */
  private readonly held = new ByteBuffer(Buffer.allocUnsafeSlow(GROUP_BYTES + 2 * PIECE_BYTES));
  private framesEnd = 0;
  private pages: HeldPage[][];
  private rows = 0;
  private readonly groups: RowGroup[] = [];
  private readonly piece = new ByteBuffer();
  private fileBytes = 0;

  constructor(private readonly schema: OutputSchema) {
    this.pages = schema.leaves.map(() => []);
    this.emit(Buffer.from(MAGIC));
  }

  *push(bytes: Uint8Array): Generator<Uint8Array> {
    const { held } = this;
    appendAll(held, bytes);
    while (this.takeFrame()) if (this.framesEnd >= GROUP_BYTES || this.rows >= GROUP_ROWS) yield* this.writeGroup();
  }

  *end(): Generator<Uint8Array> {
    if (this.held.length > this.framesEnd) throw new Error("a Parquet file's pages end inside a frame");
    if (this.rows > 0) yield* this.writeGroup();
    const { schema, groups } = this;
    const footer = new ByteWriter();
    const rows = groups.reduce((total, group) => total + group.num_rows, 0n);
    const metadata = {
      version: 1,
      schema: schema.elements,
      num_rows: rows,
      row_groups: groups,
      key_value_metadata: schema.properties,
      created_by: `mrjoin version ${version} (build ${version})`,
    };
    // The writer has its own, older copy of the reader's types.
    writeMetadata(footer, metadata as Parameters<typeof writeMetadata>[1], LONGEST_BOUND);
    this.emit(footer.getBytes());
    this.emit(Buffer.from(MAGIC));
    yield this.piece.take();
  }

  private takeFrame(): boolean {
    const { view, length } = this.held;
    const left = length - this.framesEnd;
    if (left < FRAME_HEADER_BYTES || left < view.getUint32(this.framesEnd)) return false;
    this.rows += view.getUint32(this.framesEnd + 4);
    this.framesEnd += FRAME_HEADER_BYTES;
    for (const pages of this.pages) {
      const page = { ...readSummary(this.held, this.framesEnd), start: this.framesEnd + SUMMARY_BYTES };
      pages.push(page);
      this.framesEnd = page.start + page.storedBytes;
    }
    return true;
  }

  private *writeGroup(): Generator<Uint8Array> {
    const { held, piece, fileBytes: start } = this;
    const columns: ColumnChunk[] = [];
    for (const [index, pages] of this.pages.entries()) {
      columns.push(chunkOf(this.schema.leaves[index], pages, this.fileBytes));
      for (const page of pages) {
        this.emit(held.bytes.subarray(page.start, page.start + page.storedBytes));
        if (piece.length >= PIECE_BYTES) yield piece.take();
      }
    }
    this.groups.push({
      columns,
      num_rows: BigInt(this.rows),
      total_byte_size: totalOf(this.pages.flat(), 'size'),
      file_offset: BigInt(start),
      total_compressed_size: BigInt(this.fileBytes - start),
    });
    held.bytes.copyWithin(0, this.framesEnd, held.length);
    held.length -= this.framesEnd;
    this.framesEnd = 0;
    this.rows = 0;
    this.pages = this.schema.leaves.map(() => []);
  }

  private emit(bytes: Uint8Array): void {
    appendAll(this.piece, bytes);
    this.fileBytes += bytes.length;
  }
}

function appendAll(buffer: ByteBuffer, bytes: Uint8Array): void {
  buffer.reserve(bytes.length);
  if (bytes.length > 0) buffer.bytes.fill(bytes, buffer.length, buffer.length + bytes.length);
  buffer.length += bytes.length;
}

const totalOf = (pages: PageSummary[], name: 'storedBytes' | 'size' | 'entries' | 'nulls'): bigint =>
  BigInt(pages.reduce((total, page) => total + page[name], 0));

function chunkOf(leaf: Leaf, pages: PageSummary[], start: number): ColumnChunk {
  return {
    file_offset: 0n,
    meta_data: {
      type: leaf.physical,
      encodings: ['PLAIN', 'RLE'],
      path_in_schema: leaf.path,
      codec: 'SNAPPY',
      num_values: totalOf(pages, 'entries'),
      total_uncompressed_size: totalOf(pages, 'size'),
      total_compressed_size: totalOf(pages, 'storedBytes'),
      data_page_offset: BigInt(start),
      statistics: { null_count: totalOf(pages, 'nulls'), ...boundsOf(leaf, pages) },
    },
  };
}

/** Readers use these bounds to skip the row groups that a filter rules out. */
function boundsOf({ kind, width, type }: Leaf, pages: PageSummary[]): Statistics {
  const filled = pages.filter(({ entries, nulls }) => entries > nulls);
  if (filled.length === 0) return {};
  if (type.kind === 'string') return textBoundsOf(filled.flatMap(({ texts }) => texts).sort());
  if (!ORDERED_KINDS.includes(kind)) return {};
  const bounds = filled.flatMap(({ least, greatest }) => [least, greatest]).sort((a, b) => Number(a - b));
  // The library takes a decimal's digits as a bigint, and would scale a number.
  const stored = width === 4 && kind !== DECIMAL ? Number : BigInt;
  return { min_value: stored(bounds[0]), max_value: stored(bounds[bounds.length - 1]) };
}

/**
 * Returns the bounds of a string column. The library that writes the footer truncates a long bound between two
 * characters, and rounds the greatest one up.
 */
function textBoundsOf(sorted: ByteText[]): Statistics {
  const [least, greatest] = [sorted[0], sorted[sorted.length - 1]];
  // The last character of Unicode can't be rounded up, so a long text that starts with it may have no shorter bound.
  const hasNoSuccessor = greatest.length > LONGEST_BOUND && greatest >= LAST_CHARACTER;
  return hasNoSuccessor ? {} : { min_value: Buffer.from(least, 'latin1'), max_value: Buffer.from(greatest, 'latin1') };
}
