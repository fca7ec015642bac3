import { ScratchFile } from '../../storage/scratch-file.js';
import type { Workspace } from '../exchange/exchange.js';
import { type Extent, Page } from './page.js';

/** A sequence of pages on disk, whose rows are in order from the first page to the last. */
type SortedRun = Extent[];

const PAGES_PER_SPILL = 16;

interface BufferOptions extends Omit<Workspace, 'tally'> {
  /** Whether the buffer gives its rows back in byte order, rather than in the order in which they were added. */
  sorts: boolean;
}

/**
 * Holds one table's rows for one key, in memory up to `spillBytes` and beyond that on disk. The rows are read back in
 * pages. A buffer that sorts does an external merge sort: it sorts each spill, and `seal` merges the spills in pairs.
 */
export class RowBuffer {
  count = 0;
  private page = new Page();
  private spare = new Page();
  private readonly lastSpilled = new Page();
  private file?: ScratchFile;
  private runs: SortedRun[] = [];
  private readonly pageBytes: number;

  constructor(
    private readonly spillBytes: number,
    private readonly settings: BufferOptions,
  ) {
    this.pageBytes = spillBytes / PAGES_PER_SPILL;
  }

  add(view: DataView, start: number, end: number): void {
    this.page.add(view, start, end);
    this.count++;
    // A single row is never spilled, however long it is, as it would have to be read back whole anyway.
    if (this.page.bytesUsed > this.spillBytes && this.count > 1) this.spill();
  }

  /** Finishes the buffer after the last `add`, sorting it if need be, and returns its number of pages. */
  seal(): number {
    if (this.file === undefined) {
      this.sortPage();
      return this.count === 0 ? 0 : 1;
    }
    this.spill();
    while (this.runs.length > 1) this.mergePairs(this.file);
    return this.runs[0].length;
  }

  /** Returns one page of the rows. The page is valid until the next call. */
  pageAt(index: number): Page {
    return this.file === undefined ? this.page : this.page.load(this.file, this.runs[0][index]);
  }

  clear(): void {
    this.count = 0;
    this.page.clear();
    if (this.file === undefined) return;
    this.file.close();
    this.file = undefined;
    this.runs = [];
  }

  private sortPage(): void {
    if (!this.settings.sorts || this.page.isSorted()) return;
    this.spare.clear();
    this.page.sortInto(this.spare);
    [this.page, this.spare] = [this.spare, this.page];
  }

  private spill(): void {
    if (this.page.count === 0) return;
    this.settings.heartbeat?.('spilling a large key');
    this.sortPage();
    this.file ??= new ScratchFile(this.settings.folder);
    const { page, lastSpilled, runs } = this;
    // Input that is already in order stays one run, and is never merged.
    if (runs.length === 0 || (this.settings.sorts && lastSpilled.compare(0, page, 0) > 0)) runs.push([]);
    const run = runs[runs.length - 1];
    // A spill is cut into several pages, so that reading one back takes little memory.
    let { position } = page.save(this.file);
    for (let row = 0; row < page.count; row++) {
      if (run.length === 0 || run[run.length - 1].length >= this.pageBytes) run.push({ position, length: 0 });
      const length = page.starts[row + 1] - page.starts[row];
      run[run.length - 1].length += length;
      position += length;
    }
    lastSpilled.clear();
    lastSpilled.addFrom(page, page.count - 1);
    page.clear();
  }

  private mergePairs(from: ScratchFile): void {
    const to = new ScratchFile(this.settings.folder);
    const merged: SortedRun[] = [];
    const cursors = [new Cursor(from), new Cursor(from)];
    for (let index = 0; index < this.runs.length; index += 2) {
      merged.push(this.merge(cursors[0].start(this.runs[index]), cursors[1].start(this.runs[index + 1] ?? []), to));
    }
    from.close();
    this.file = to;
    this.runs = merged;
  }

  private merge(a: Cursor, b: Cursor, file: ScratchFile): SortedRun {
    const { page } = this;
    const run: SortedRun = [];
    while (!a.done || !b.done) {
      const next = b.done || (!a.done && a.page.compare(a.row, b.page, b.row) <= 0) ? a : b;
      page.addFrom(next.page, next.row);
      next.advance();
      if (page.lines.length < this.pageBytes && !(a.done && b.done)) continue;
      run.push(page.save(file));
      page.clear();
      this.settings.heartbeat?.('sorting a large key');
    }
    return run;
  }
}

class Cursor {
  readonly page = new Page();
  row = 0;
  done = false;
  private run: SortedRun = [];
  private nextPage = 0;

  constructor(private readonly file: ScratchFile) {}

  start(run: SortedRun): this {
    this.run = run;
    this.nextPage = 0;
    this.page.clear();
    this.advance();
    return this;
  }

  advance(): void {
    if (++this.row < this.page.count) return;
    this.row = 0;
    this.done = this.nextPage === this.run.length;
    if (!this.done) this.page.load(this.file, this.run[this.nextPage++]);
  }
}
