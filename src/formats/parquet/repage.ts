// Writes a row group again with small pages, into a temporary file.
//
// Making a row takes an open page of every wanted column, and its dictionary. With thousands of columns, or with pages of
// many megabytes, those do not fit in memory together. So the columns are taken one after another here, and their values
// are written as small pages with no compression and no dictionary. The result is then read as any other row group is.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { collectGarbage, HUGE_BYTES } from '../../base/garbage.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { takeTurns } from '../../base/turns.js';
import { ByteReader } from '../../storage/byte-reader.js';
import type { ByteRange } from '../../storage/file-system.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { Allocator, type Workspace } from './allocator.js';
import { CellList } from './cell-list.js';
import { ChunkWindow, inColumn } from './chunk-window.js';
import { BOOLEAN, BYTES, SLACK } from './codes.js';
import type { PageSource } from './footer.js';
import { type Chunk, type Group, sizeOf } from './groups.js';
import { LeafReader } from './leaf-reader.js';
import { pageHeader } from './page-builder.js';
import { bitsFor } from './pages.js';
import type { Leaf } from './schema.js';

/** Pages are read, and new ones are written, about this many bytes at a time. */
const STEP_BYTES = 1 << 20;
const LEAST_PAGE_ROWS = 16;

/** Estimates the memory that one open page of each chunk takes, with its dictionary. */
export function openBytesOf(chunks: Chunk[], leaves: Leaf[]): number {
  return chunks.reduce((total, chunk, place) => {
    const dictionary = Math.min(chunk.dictionaryBytes / Math.max(sizeOf(chunk), 1), 1) * chunk.size;
    const page = (chunk.size - dictionary) / Math.max(chunk.pages - Number(dictionary > 0), 1);
    // A dictionary counts several times, as its values' text and a list of where each text lies are held with it.
    return total + page + dictionary * (leaves[place].kind === BYTES ? 3 : 5);
  }, 0);
}

/** Rewrites a row group with small pages into a temporary file, from which they can be read as from a Parquet file. */
export class Repager implements PageSource {
  private readonly scratch: ScratchFile;
  private readonly pages = new ByteBuffer();
  /** The source of WebAssembly memory. That memory never shrinks, so it is dropped after a huge page. */
  private allocator?: Allocator;

  /** Creates the temporary file. `name` is the name of the Parquet file, for error messages. */
  constructor(
    readonly name: string,
    tempDir?: string,
  ) {
    this.scratch = new ScratchFile(tempDir);
  }

  /** Rewrites a row group that has one chunk for each of `leaves`, and returns the new chunks. */
  async repage(file: PageSource, { rows, chunks }: Group, leaves: Leaf[], blockBytes: number): Promise<Chunk[]> {
    const plainBytes = chunks.reduce(
      (total, { values, valueBytes }, place) => total + rows + (leaves[place].width * values || valueBytes),
      0,
    );
    const pageRows = Math.min(Math.max(Math.floor((rows * blockBytes) / 2 / plainBytes), LEAST_PAGE_ROWS), BATCH_ROWS);
    const rewritten: Chunk[] = [];
    for (const [place, chunk] of chunks.entries()) {
      const start = this.scratch.size;
      await this.rewrite(file, leaves[place], chunk, pageRows).catch((error) => {
        throw inColumn(error, this.name, leaves[place]);
      });
      rewritten.push({ ...chunk, start, end: this.scratch.size, codec: 'UNCOMPRESSED' });
      if (openBytesOf([chunk], [leaves[place]]) < HUGE_BYTES) continue;
      this.allocator = undefined;
      await collectGarbage();
    }
    return rewritten;
  }

  async open({ start, end }: ByteRange = { start: 0, end: this.scratch.size }): Promise<ByteReader> {
    let position = start;
    const read = async (into: Buffer): Promise<number> => {
      await takeTurns();
      const length = Math.min(into.length, end - position);
      this.scratch.read(position, length, into);
      position += length;
      return length;
    };
    return new ByteReader(this.name, read, async () => {});
  }

  close(): void {
    this.scratch.close();
  }

  private async rewrite(file: PageSource, leaf: Leaf, chunk: Chunk, pageRows: number): Promise<void> {
    const { scratch } = this;
    const window = new ChunkWindow(leaf);
    window.open(file, chunk, STEP_BYTES);
    for (let entries = 0; window.wholeRows < Infinity; window.dropBefore(Infinity)) {
      const stored = await window.takePages(STEP_BYTES);
      const [size, before] = [scratch.size, entries];
      this.allocator ??= new Allocator();
      entries = this.allocator.run((space) => {
        // The work is retried if it runs out of memory, so whatever an earlier try wrote is discarded.
        scratch.size = size;
        return this.writePages(leaf, stored, chunk, pageRows, before, space);
      });
    }
  }

  /**
   * Rewrites some of a chunk's pages. Takes the number of the chunk's entries `before` them, and returns the new total.
   */
  private writePages(leaf: Leaf, stored: Buffer, { codec }: Chunk, pageRows: number, before: number, space: Workspace) {
    const { instance } = space;
    const { wasm } = instance;
    const list = new CellList(undefined, '', space);
    // Values that are read as bytes stay as they are stored. Booleans are single bits, so they go through their text.
    const kind = leaf.kind === BOOLEAN ? BOOLEAN : BYTES;
    const reader = new LeafReader({ ...leaf, kind }, stored, codec, [list], space);
    const [levels, page] = [space.allocate(BATCH_ROWS + SLACK), space.area()];
    const writeLevels = (words: number, count: number, highest: number, to: number): number => {
      if (highest === 0) return to;
      instance.bytes.set(instance.words.subarray(words / 4, words / 4 + count), levels);
      return wasm.writeLevels(levels, count, bitsFor(highest), to);
    };
    this.pages.length = 0;
    let entries = before;
    for (let ready = reader.available(); ready > 0; ready = reader.available()) {
      // The pages of all columns end at the same rows, so that none is split between two blocks.
      const count = Math.min(ready, pageRows - (entries % pageRows));
      const present = reader.read(count);
      const start = page.fit(2 * (count + SLACK) + 4 * present + wasm.totalLength(list.cells, present));
      let end = writeLevels(reader.repeats, count, leaf.repeat, start);
      end = writeLevels(reader.levels, count, leaf.level, end);
      end = wasm.parseValues(kind, leaf.width, 0, false, 0n, 0n, list.cells, present, end);
      this.addPage(instance.bytes.subarray(start, end), count);
      entries += count;
    }
    this.scratch.append(this.pages.take());
    return entries;
  }

  private addPage(body: Buffer, entries: number): void {
    const { pages } = this;
    for (const piece of [pageHeader({ size: body.length, stored: body, entries, encoding: 'PLAIN' }), body]) {
      pages.reserve(piece.length);
      pages.bytes.set(piece, pages.length);
      pages.length += piece.length;
    }
    if (pages.length >= STEP_BYTES) this.scratch.append(pages.take());
  }
}
