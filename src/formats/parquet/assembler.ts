// Assembles a Parquet file from the frames that threads send. It gathers frames of rows into row groups, passes
// finished column chunks on as they are, and ends with the footer.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { Assembler } from '../format.js';
import { Allocator } from './allocator.js';
import { ChunkBuilder } from './chunk-builder.js';
import { MAGIC } from './footer.js';
import { FooterWriter } from './footer-writer.js';
import { appendAll, FRAME_HEADER_BYTES, FRAME_KIND, ROWS_FRAME, readChunkHead } from './frames.js';
import { LeafEncoder, type PageSummary } from './leaf-encoder.js';
import type { OutputSchema } from './output-schema.js';
import { FIRST_SEGMENT, isPage, LENGTH, ROWS, readEntries, readPage, SIZE, TEXT_BYTES, wordOf } from './rows-frame.js';

/** A row group ends when it has this many rows, when its frames take this much memory, or its values are this large. */
const GROUP_ROWS = 1 << 18;
const GROUP_BYTES = 16 << 20;
const GROUP_TEXT_BYTES = 256 << 20;

/**
 * Output is gathered into pieces of about PIECE_BYTES. A stretch of UNCOPIED_BYTES or more is passed on without a copy.
 */
const PIECE_BYTES = 1 << 20;
const UNCOPIED_BYTES = 32 << 10;

export class FileAssembler implements Assembler {
  /** The frames of the open row group, and after them the start of the next frame. */
  private readonly held = new ByteBuffer(Buffer.allocUnsafeSlow(GROUP_BYTES + 2 * PIECE_BYTES));
  private framesEnd = 0;
  /** The offset of the next segment to be written, in each frame of the open row group. */
  private segments: number[] = [];
  private rows = 0;
  private textBytes = 0;
  /** The number of bytes of a finished column chunk that have yet to arrive. */
  private passing = 0;
  private readonly piece = new ByteBuffer();
  private readonly footer: FooterWriter;
  private readonly encoders: LeafEncoder[];
  private allocator?: Allocator;

  constructor(schema: OutputSchema) {
    this.footer = new FooterWriter(schema);
    this.encoders = schema.leaves.map((leaf) => new LeafEncoder(leaf));
    this.piece.appendText(MAGIC);
  }

  *push(bytes: Uint8Array): Generator<Uint8Array> {
    for (let at = 0; at < bytes.length; ) {
      const part = bytes.subarray(at, at + (this.passing || this.missing));
      at += part.length;
      if (this.passing > 0) {
        this.passing -= part.length;
        yield* this.emit(part);
      } else {
        appendAll(this.held, part);
        if (this.missing === 0) yield* this.takeFrame();
      }
    }
  }

  *end(): Generator<Uint8Array> {
    const isWhole = this.held.length === this.framesEnd && this.passing === 0 && !this.footer.isInGroup;
    if (!isWhole) throw new Error("a Parquet file's pages end inside a frame or a row group");
    yield* this.writeGroup();
    for (const part of this.footer.end()) yield* this.emit(part);
    yield this.piece.take();
  }

  /** The number of bytes that the next frame still lacks, or that its header lacks if that is incomplete. */
  private get missing(): number {
    const { view, length } = this.held;
    const arrived = length - this.framesEnd;
    return (arrived < FRAME_HEADER_BYTES ? FRAME_HEADER_BYTES : view.getUint32(this.framesEnd)) - arrived;
  }

  private *takeFrame(): Generator<Uint8Array> {
    const { held, framesEnd: start } = this;
    if (held.view.getUint32(start + FRAME_KIND) !== ROWS_FRAME) {
      const chunk = readChunkHead(held.bytes.subarray(start, held.length));
      yield* this.writeGroup();
      this.footer.add(chunk);
      this.passing = chunk.storedBytes;
      return;
    }
    if (this.footer.isInGroup) throw new Error('rows came between the chunks of a finished row group');
    this.framesEnd = held.length;
    this.segments.push(start + FIRST_SEGMENT);
    this.rows += held.view.getUint32(start + ROWS);
    this.textBytes += held.view.getUint32(start + TEXT_BYTES);
    const isFull = this.rows >= GROUP_ROWS || held.length >= GROUP_BYTES || this.textBytes >= GROUP_TEXT_BYTES;
    if (isFull) yield* this.writeGroup();
  }

  private *writeGroup(): Generator<Uint8Array> {
    const { held } = this;
    for (const encoder of this.rows > 0 ? this.encoders : []) {
      yield* this.writeChunk(encoder, this.segments);
      this.segments = this.segments.map((segment) => segment + held.view.getInt32(segment + LENGTH));
    }
    held.take();
    this.framesEnd = this.rows = this.textBytes = 0;
    this.segments = [];
  }

  /**
   * Writes one leaf's column chunk from its segments. Readers expect all dictionary-encoded pages to come first, so
   * only the segments before the first finished plain page may share a dictionary.
   */
  private *writeChunk(encoder: LeafEncoder, segments: number[]): Generator<Uint8Array> {
    const { held } = this;
    const chunk = new ChunkBuilder(encoder.leaf);
    const firstPage = segments.findIndex((segment) => isPage(held, segment));
    const leading = firstPage < 0 ? segments : segments.slice(0, firstPage);
    let next = leading.length > 0 && this.encode(encoder, leading, chunk, 'addCodedPages') ? leading.length : 0;
    while (next < segments.length) {
      const from = next;
      if (isPage(held, segments[from])) {
        const page = readPage(held, segments[next++]);
        chunk.count(page);
        yield* this.emit(page.bytes);
        continue;
      }
      for (let size = 0; size < PIECE_BYTES && next < segments.length && !isPage(held, segments[next]); next++) {
        size += wordOf(held.view, segments[next], SIZE);
      }
      this.encode(encoder, segments.slice(from, next), chunk, 'addPlainPages');
      if (this.piece.length >= PIECE_BYTES) yield this.piece.take();
    }
    if (this.piece.length >= PIECE_BYTES) yield this.piece.take();
    this.footer.add(chunk.finish(this.rows));
  }

  /** Encodes some segments as pages, appends those to the pending output, and returns whether it made any. */
  private encode(
    encoder: LeafEncoder,
    segments: number[],
    chunk: ChunkBuilder,
    how: 'addCodedPages' | 'addPlainPages',
  ) {
    const { piece } = this;
    const start = piece.length;
    this.allocator ??= new Allocator();
    // The work is retried if it runs out of memory, so the pages are counted only once all of them are made.
    const pages = this.allocator.run((space) => {
      const made: PageSummary[] = [];
      piece.length = start;
      encoder[how](space, readEntries(space, this.held, segments, encoder.leaf), (page) => {
        appendAll(piece, page.bytes);
        made.push({ ...page, bytes: piece.bytes.subarray(piece.length - page.bytes.length, piece.length) });
      });
      return made;
    });
    for (const page of pages) chunk.count(page);
    return pages.length > 0;
  }

  private *emit(bytes: Uint8Array): Generator<Uint8Array> {
    const { piece } = this;
    const isCopied = bytes.length < UNCOPIED_BYTES;
    if (isCopied) appendAll(piece, bytes);
    if (piece.length >= (isCopied ? PIECE_BYTES : 1)) yield piece.take();
    if (!isCopied) yield bytes;
  }
}
