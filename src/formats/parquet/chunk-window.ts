// Walks through a column chunk that is too large for one block, and keeps the pages that the next block needs.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { toByteText } from '../../base/text.js';
import { Allocator } from './allocator.js';
import { RUNS_BYTES } from './codes.js';
import { LARGEST_PAGE, located, Unreadable } from './faults.js';
import { type PageSource, readRange } from './footer.js';
import type { Chunk } from './groups.js';
import { bitsFor, loadPage, type PageHeader, partsOfPage, readPageHeader, usesDictionary } from './pages.js';
import type { Leaf } from './schema.js';

/** This many bytes hold a page's header, unless it has long statistics. */
const HEADER_BYTES = 1 << 10;

export interface HeldPage {
  bytes: number;
  /** The number of rows that start in the page. */
  rows: number;
  /** The number of the chunk's rows that start in this page or an earlier one. */
  endRow: number;
  usesDictionary: boolean;
}

export class ChunkWindow {
  pages: HeldPage[] = [];
  private file!: PageSource;
  private chunk!: Chunk;
  /** The bytes of the held pages, followed by the bytes that have been read ahead. */
  private readonly held = new ByteBuffer();
  private readonly dictionary = new ByteBuffer();
  private allocator?: Allocator;
  private readAhead = 0;
  private pageBytes = 0;
  /** The offset in the file up to which the chunk has been read. */
  private position = 0;
  private startedRows = 0;

  constructor(readonly leaf: Leaf) {}

  /** Starts reading a column chunk. Each read of the file takes `readAhead` bytes more than it needs. */
  open(file: PageSource, chunk: Chunk, readAhead: number): void {
    this.file = file;
    this.readAhead = readAhead;
    this.chunk = chunk;
    this.position = chunk.start;
    this.pages = [];
    this.held.length = 0;
    this.dictionary.length = 0;
    this.pageBytes = 0;
    this.startedRows = 0;
  }

  /**
   * The number of rows that have all their entries in the pages taken so far, or Infinity after the last page. The last
   * row of a repeated leaf does not count, as it may go on in the next page.
   */
  get wholeRows(): number {
    if (this.position === this.chunk.end && this.pageBytes === this.held.length) return Infinity;
    return this.startedRows - Number(this.leaf.repeat > 0);
  }

  async takePage(): Promise<void> {
    const { held } = this;
    const header = await this.nextHeader();
    const bytes = header.headerBytes + header.storedBytes;
    if (!(await this.hold(bytes))) throw new Unreadable('a page runs past the end of its column');
    if (header.kind === 'dictionary') {
      this.dictionary.append(held.view, this.pageBytes, this.pageBytes + bytes);
      this.cut(this.pageBytes, bytes);
      return;
    }
    const rows = this.leaf.repeat > 0 && header.entries > 0 ? this.countRows(header) : header.entries;
    this.startedRows += rows;
    this.pageBytes += bytes;
    this.pages.push({ bytes, rows, endRow: this.startedRows, usesDictionary: usesDictionary(header) });
  }

  /**
   * Reads at least `least` bytes of pages, or all that are left. Returns the held pages, after any dictionary they use.
   */
  async takePages(least: number): Promise<Buffer> {
    while (this.wholeRows < Infinity && this.pageBytes < Math.max(least, this.dictionary.length)) await this.takePage();
    const { pieces } = this.slice(0, Infinity);
    return pieces[0].length > 0 ? Buffer.concat(pieces) : pieces[1];
  }

  /** Discards the pages whose rows all come before the row `start`. */
  dropBefore(start: number): void {
    const passed = this.pages.findIndex((page) => page.endRow > start);
    const passedBytes = sizeOf(this.pages.splice(0, passed < 0 ? this.pages.length : passed));
    this.cut(0, passedBytes);
    this.pageBytes -= passedBytes;
  }

  /**
   * Returns the pages that hold the rows from `start` to `end`, and the number of their rows that come before `start`.
   * The returned bytes are valid only until the window takes or drops a page.
   */
  slice(start: number, end: number): { pieces: Buffer[]; skip: number } {
    const { held, dictionary } = this;
    const beyond = this.pages.findIndex((page) => page.endRow >= end + Number(this.leaf.repeat > 0));
    const pages = beyond < 0 ? this.pages : this.pages.slice(0, beyond + 1);
    const needsDictionary = pages.some((page) => page.usesDictionary);
    return {
      pieces: [
        dictionary.bytes.subarray(0, needsDictionary ? dictionary.length : 0),
        held.bytes.subarray(0, sizeOf(pages)),
      ],
      skip: pages.length > 0 ? start - (pages[0].endRow - pages[0].rows) : 0,
    };
  }

  private cut(from: number, length: number): void {
    this.held.bytes.copyWithin(from, from + length, this.held.length);
    this.held.length -= length;
  }

  private get ahead(): Buffer {
    return this.held.bytes.subarray(this.pageBytes, this.held.length);
  }

  private async nextHeader(): Promise<PageHeader> {
    for (let wanted = HEADER_BYTES; ; wanted *= 16) {
      const hasMore = await this.hold(wanted);
      try {
        return readPageHeader(this.ahead);
      } catch (error) {
        if (!hasMore || wanted >= LARGEST_PAGE / 16 || (error as Unreadable).remedy) throw error;
      }
    }
  }

  /** Reads until `wanted` bytes are held beyond the last page. Returns false if the chunk has fewer bytes left. */
  private async hold(wanted: number): Promise<boolean> {
    const { held } = this;
    const lacking = this.pageBytes + wanted - held.length;
    const length = Math.min(lacking + this.readAhead, this.chunk.end - this.position);
    if (lacking > 0 && length > 0) {
      held.reserve(length);
      await readRange(this.file, this.position, held.bytes.subarray(held.length, held.length + length));
      held.length += length;
      this.position += length;
    }
    return length >= lacking;
  }

  /** Counts the rows that start in a page of a repeated leaf, which takes decoding the page's repetition levels. */
  private countRows(header: PageHeader): number {
    this.allocator ??= new Allocator();
    return this.allocator.run((space) => {
      const { instance } = space;
      const runs = space.allocate(RUNS_BYTES);
      const page = loadPage(header, this.ahead, this.chunk.codec, space.area(), space);
      instance.wasm.openRuns(
        runs,
        ...partsOfPage(header, page, this.leaf, instance.bytes).repeats,
        bitsFor(this.leaf.repeat),
      );
      return instance.wasm.skipRuns(runs, header.entries, 0);
    });
  }
}

const sizeOf = (pages: HeldPage[]): number => pages.reduce((total, page) => total + page.bytes, 0);

/** Gives an `Unreadable` error the names of its file and of the leaf's column. */
export const inColumn = (error: unknown, file: string, { path }: Leaf): unknown =>
  located(error, file, toByteText(path[0]));
