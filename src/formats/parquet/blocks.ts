// Cuts a file into blocks: the wanted columns' pages, still compressed, for a row group or a run of its rows.
import type { CompressionCodec } from 'hyparquet';
import { JoinError } from '../../base/errors.js';
import { shown, toByteText } from '../../base/text.js';
import type { RowSizes } from '../../base/tuning.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import type { Allocate, Block } from '../blocks.js';
import { matchColumns } from '../folder/match-columns.js';
import type { FilePart, TypedSpec } from '../format.js';
import { hasMiddleIn, keptGroupsOf } from '../typed/row-groups.js';
import { namesOf } from '../typed/table.js';
import { ChunkWindow } from './chunk-window.js';
import { loggedShapes, widenedTo } from './conform.js';
import { LEAVE_OUT, located, Unreadable } from './faults.js';
import { readFooter, readRange } from './footer.js';
import { type Group, rangeOfGroup, sizeOf } from './groups.js';
import { innerFields, type Leaf, type Shape } from './schema.js';

/** Where in a block a leaf's pages lie, and how many rows in them come before the block's. */
export interface Slice extends ByteRange {
  codec: CompressionCodec;
  skip: number;
}

export interface BlockDetail {
  file: string;
  rows: number;
  /** How many of the file's rows come before the block's. */
  firstRow: number;
  /** No leaf may have entries after these rows. */
  endsGroup: boolean;
  /** By the table's column. One that this file lacks has none. */
  shapes: Map<number, Shape>;
  /** By the leaf's index. */
  slices: Map<number, Slice>;
}

type Cut = Pick<BlockDetail, 'rows' | 'endsGroup' | 'slices'> & { bytes: Buffer };

export async function* readBlocks(spec: TypedSpec, { tuning }: RowSizes, part: FilePart): AsyncGenerator<Block> {
  const { file, range, allocate = Buffer.allocUnsafeSlow } = part;
  if (!file) throw new Error('Parquet is read from a whole file');
  if (file.size === 0) return;
  const { columns, groups } = await readFooter(file);
  const shapes = wantedShapes(spec, columns, file.name);
  const wanted = new Map([...shapes.values()].flatMap((shape) => shape.leaves).map((leaf) => [leaf.index, leaf]));
  const leaves = [...wanted.values()].sort((a, b) => a.index - b.index);
  const cutter = new GroupCutter(file, leaves, tuning.blockBytes, allocate);
  const kept = keptGroupsOf(spec, file.name);
  const keptStarts = kept && new Set(kept.map(({ start }) => start));
  let line = 1;
  for (const group of groups()) {
    const place = rangeOfGroup(group);
    if ((range && !hasMiddleIn(place, range)) || keptStarts?.has(place.start) === false) {
      line += group.rows;
      continue;
    }
    for await (const { bytes, ...cut } of cutter.cut(group)) {
      const detail: BlockDetail = { ...cut, file: file.name, firstRow: line - 1, shapes };
      yield { bytes, opens: { file: file.name, line }, detail };
      line += cut.rows;
    }
  }
}

/** Finds the wanted columns of a table in one of its files. */
export function wantedShapes(spec: TypedSpec, own: Shape[], file: string): Map<number, Shape> {
  const { columns, nested = [], log } = spec;
  const names = namesOf(columns);
  const all: (Shape | undefined)[] = log
    ? loggedShapes(own, { columns, ...log }, file)
    : matchColumns(names, namesOf(own), spec.unionByName ?? false, { file }).map(
        (place, column) => own[place] && { ...own[place], name: names[column] },
      );
  const inner = new Map(all.flatMap((shape) => (shape ? innerFields(shape) : [])).map((shape) => [shape.name, shape]));
  for (const { name } of nested) all.push(inner.get(name));
  const types = [...columns, ...nested].map(({ type }) => type);
  const shapes = new Map<number, Shape>();
  for (const column of spec.wanted ?? names.keys()) {
    const shape = all[column];
    if (shape?.refused) {
      const reason = `column ${shown(shape.name)} holds ${shape.refused}, a type that mrjoin can't carry`;
      throw new JoinError('BAD_FILE', reason, `${LEAVE_OUT}, or write the file again with it as text.`, { file });
    }
    if (shape) shapes.set(column, widenedTo(shape, types[column]));
  }
  return shapes;
}

/** Where the row groups lie, for splits that each have some. */
export const cuts = async (file: Origin): Promise<ByteRange[]> =>
  file.size === 0 ? [] : Array.from((await readFooter(file)).groups(), rangeOfGroup);

/** Reading the bytes between two chunks is cheaper than a second read, up to this many. */
const LARGEST_GAP = 1 << 12;

class GroupCutter {
  private windows?: ChunkWindow[];

  constructor(
    private readonly file: Origin,
    private readonly leaves: Leaf[],
    private readonly blockBytes: number,
    private readonly allocate: Allocate,
  ) {}

  async *cut(group: Group): AsyncGenerator<Cut> {
    const chunks = this.leaves.map(({ index }) => group.chunks[index]);
    const hidden = this.leaves.find((_, place) => chunks[place].isOutOfReach);
    if (hidden) throw this.fault(new Unreadable('the pages are encrypted or in another file', `${LEAVE_OUT}.`), hidden);
    const work = chunks.reduce((total, { start, end }) => total + workOf(end - start, group.rows), 0);
    if (work <= this.blockBytes) yield await this.whole(group).catch((error) => Promise.reject(this.fault(error)));
    else yield* this.inRuns(group);
  }

  private fault(error: unknown, leaf?: Leaf): unknown {
    return located(error, this.file.name, leaf && toByteText(leaf.path[0]));
  }

  /** Buffers are used again, and outgrown ones are freed late. So they have room to spare, which costs nothing unwritten. */
  private buffer(size: number): Buffer {
    const wanted = Math.max(size, Math.min(this.file.size ?? 0, 8 * this.blockBytes), 1);
    return this.allocate(2 ** Math.ceil(Math.log2(wanted))).subarray(0, size);
  }

  private async whole({ rows, chunks }: Group): Promise<Cut> {
    const slices = new Map<number, Slice>();
    const reads: (ByteRange & { to: number })[] = [];
    let size = 0;
    for (const { index } of this.leaves) {
      const { start, end, codec } = chunks[index];
      let read = reads.at(-1);
      if (!read || start < read.end || start > read.end + LARGEST_GAP) {
        read = { start, end, to: size };
        reads.push(read);
      }
      read.end = end;
      size = read.to + end - read.start;
      slices.set(index, { start: size - (end - start), end: size, codec, skip: 0 });
    }
    const bytes = this.buffer(size);
    for (const { start, end, to } of reads) await readRange(this.file, start, bytes.subarray(to, to + end - start));
    return { bytes, rows, endsGroup: true, slices };
  }

  private async *inRuns({ rows, chunks }: Group): AsyncGenerator<Cut> {
    this.windows ??= this.leaves.map((leaf) => new ChunkWindow(this.file, leaf));
    const { windows } = this;
    const stored = windows.reduce((total, { leaf }) => total + sizeOf(chunks[leaf.index]), 1);
    for (const window of windows) {
      const chunk = chunks[window.leaf.index];
      window.open(chunk, Math.ceil((this.blockBytes * sizeOf(chunk)) / stored));
    }
    for (let start = 0; start < rows; ) {
      const end = await this.runEnd(windows, start, rows);
      const endsGroup = end === rows;
      const parts = windows.map((window) => window.slice(start, endsGroup ? Infinity : end));
      const bytes = this.buffer(parts.flatMap((part) => part.pieces).reduce((size, piece) => size + piece.length, 0));
      const slices = new Map<number, Slice>();
      let filled = 0;
      for (const [place, { pieces, skip }] of parts.entries()) {
        const { index } = windows[place].leaf;
        const from = filled;
        for (const piece of pieces) {
          // `copy` into shared memory goes a word at a time; `fill` is a plain memcpy.
          if (piece.length > 0) bytes.fill(piece, filled, filled + piece.length);
          filled += piece.length;
        }
        slices.set(index, { start: from, end: filled, codec: chunks[index].codec, skip });
      }
      yield { bytes, rows: end - start, endsGroup, slices };
      start = end;
      for (const window of windows) window.dropBefore(start);
    }
  }

  /**
   * Takes pages until there is enough to do. Columns end their pages at different rows, and a page that a run ends in is
   * decompressed again for the next, so a run also goes on until it has enough work of its own beside that.
   */
  private async runEnd(windows: ChunkWindow[], start: number, rows: number): Promise<number> {
    for (;;) {
      const end = windows.reduce((least, window) => Math.min(least, window.wholeRows), Infinity);
      if (end === Infinity) return rows;
      if (end > start && end < rows && this.isEnough(windows, start, end)) return end;
      for (const window of windows) {
        if (window.wholeRows !== end) continue;
        await window.takePage().catch((error) => Promise.reject(this.fault(error, window.leaf)));
      }
    }
  }

  private isEnough(windows: ChunkWindow[], start: number, end: number): boolean {
    let finished = 0;
    let carried = 0;
    for (const { bytes, endRow } of windows.flatMap((window) => window.pages)) {
      if (endRow > end) carried += bytes;
      else finished += bytes;
    }
    const work = workOf(finished, (end - start) * windows.length);
    return work >= this.blockBytes / 2 && work >= carried / 4;
  }
}

/** A value that takes no room in the file still takes time. */
const workOf = (bytes: number, values: number): number => bytes + values;
