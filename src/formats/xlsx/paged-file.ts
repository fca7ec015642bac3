import type { Scope } from '../../base/scope.js';
import { ScratchFile } from '../../storage/scratch-file.js';

const PAGE_BYTES = 1 << 12;
const CACHED_PAGES = 1 << 10;

/** A temporary file that is first written whole, and then read in small pieces through a cache of its pages. */
export class PagedFile {
  private readonly file: ScratchFile;
  private readonly cache = Buffer.allocUnsafeSlow(CACHED_PAGES * PAGE_BYTES);
  /** Each page has one possible slot in the cache. This lists the page that each slot holds now. */
  private readonly pages = new Float64Array(CACHED_PAGES).fill(-1);

  constructor(scope: Scope) {
    this.file = new ScratchFile(scope.tempFolder());
  }

  get size(): number {
    return this.file.size;
  }

  append(bytes: Uint8Array): void {
    this.file.append(bytes);
  }

  /** Reads a range of the file's bytes. The returned buffer is valid until the next call. */
  read(position: number, length: number): Buffer {
    const { file, cache, pages } = this;
    const page = Math.floor(position / PAGE_BYTES);
    const pageStart = page * PAGE_BYTES;
    if (position + length > pageStart + PAGE_BYTES) {
      const bytes = Buffer.allocUnsafe(length);
      file.read(position, length, bytes);
      return bytes;
    }
    const slot = page % CACHED_PAGES;
    if (pages[slot] !== page)
      file.read(pageStart, Math.min(PAGE_BYTES, file.size - pageStart), cache, slot * PAGE_BYTES);
    pages[slot] = page;
    const start = slot * PAGE_BYTES + position - pageStart;
    return cache.subarray(start, start + length);
  }

  close(): void {
    this.file.close();
  }
}
