// Turns row groups of any size into blocks of about one size.
//
// A usual row group is one block. Small ones are gathered into one, with each leaf's chunks end to end, as every block
// costs a message to a thread. A large one is cut into runs of rows at the ends of its pages. If even one page of each
// column would not fit in memory, the group is first written again with small pages, which repage.ts does.
import type { Tuning } from '../../base/tuning.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import { type Allocate, oneBuffer } from '../blocks.js';
import type { FilePart } from '../format.js';
import { statisticsReader } from './chunk-statistics.js';
import { inColumn } from './chunk-window.js';
import { LEAVE_OUT, located, Unreadable } from './faults.js';
import { type Footer, readRange } from './footer.js';
import { type Chunk, type Group, sizeOf } from './groups.js';
import { type Cut, PageRuns, type Slice, workOf } from './page-runs.js';
import { openBytesOf, Repager } from './repage.js';
import type { Leaf } from './schema.js';

interface Options extends Pick<FilePart, 'allocate' | 'tempDir'>, Pick<Tuning, 'blockBytes' | 'spillBytes'> {
  wholeGroupBytes?: number;
}

/** A row group with the chunks of the wanted leaves only. */
interface Wanted extends Group {
  firstRow: number;
}

/** Row groups with fewer rows than this may share a block. */
const FEW_ROWS = 1 << 12;
/** However small a column chunk is, reading it takes about as long as reading this many bytes. */
const CHUNK_WORK = 1 << 10;
/** Two chunks are read in one call if the gap between them is at most this large, as that is cheaper than two calls. */
const LARGEST_GAP = 1 << 12;

export class GroupCutter {
  private readonly staging = oneBuffer();
  private readonly statisticsOf: ReturnType<typeof statisticsReader>;
  private runs?: PageRuns;

  constructor(
    private readonly file: Origin,
    private readonly footer: Footer,
    private readonly leaves: Leaf[],
    private readonly options: Options,
  ) {
    this.statisticsOf = statisticsReader(footer);
  }

  /** Yields the blocks of the row groups that `isRead` accepts, in the file's order. */
  async *cut(isRead: (group: Group) => boolean): AsyncGenerator<Cut> {
    const { blockBytes, wholeGroupBytes = 0 } = this.options;
    let gathered: Wanted[] = [];
    let gatheredWork = 0;
    try {
      for (const group of this.wantedGroups(isRead)) {
        const { rows, chunks } = group;
        const work = chunks.reduce((total, chunk) => total + workOf(sizeOf(chunk), rows), 0);
        const fits = work <= blockBytes && !this.hasLargePages(group);
        const isSmall = fits && rows < FEW_ROWS;
        const ownWork = chunks.reduce((total, { size }) => total + workOf(size + CHUNK_WORK, rows), rows);
        if (gathered.length > 0 && !(isSmall && gatheredWork + ownWork <= blockBytes && continues(gathered, group))) {
          yield await this.whole(gathered);
          gathered = [];
        }
        gatheredWork = ownWork + (gathered.length > 0 ? gatheredWork : 0);
        if (isSmall) gathered.push(group);
        else if (fits || chunks.every(({ size }) => Math.max(size, work) <= wholeGroupBytes)) {
          yield await this.whole([group]);
        } else yield* this.inRuns(group);
      }
      if (gathered.length > 0) yield await this.whole(gathered);
    } catch (error) {
      throw located(error, this.file.name);
    }
  }

  private *wantedGroups(isRead: (group: Group) => boolean): Generator<Wanted> {
    let firstRow = 0;
    for (const group of this.footer.groups()) {
      const { rows } = group;
      if (isRead(group)) {
        const hidden = this.leaves.find(({ index }) => group.chunks[index].isOutOfReach);
        const reason = 'the pages are encrypted or in another file';
        if (hidden) throw inColumn(new Unreadable(reason, `${LEAVE_OUT}.`), this.file.name, hidden);
        yield { rows, firstRow, chunks: this.leaves.map(({ index }) => group.chunks[index]) };
      }
      firstRow += rows;
    }
  }

  /** Returns whether one open page of each wanted column would exceed a thread's budget, which is about 48 MB. */
  private hasLargePages({ chunks }: Group): boolean {
    return openBytesOf(chunks, this.leaves) > 3 * this.options.spillBytes;
  }

  /**
   * Allocates a block's buffer with room to spare, which costs no memory until it is written. Buffers are reused, and
   * one that turns out too small would be freed only late.
   */
  private readonly buffer: Allocate = (size) => {
    const { allocate = Buffer.allocUnsafeSlow, blockBytes } = this.options;
    const wanted = Math.max(size, Math.min(this.file.size ?? 0, 8 * blockBytes), 1);
    return allocate(2 ** Math.ceil(Math.log2(wanted))).subarray(0, size);
  };

  /** Makes one block of whole row groups. */
  private async whole(groups: Wanted[]): Promise<Cut> {
    const { leaves } = this;
    const [{ chunks, firstRow }] = groups;
    const isOne = groups.length === 1;
    const all = groups.flatMap((group) => group.chunks);
    const read = await readChunks(this.file, all, isOne ? this.buffer : this.staging);
    const { bytes, ranges } = isOne ? read : byLeaf(read, leaves.length, this.buffer);
    const hasStatistics = isOne && this.options.wholeGroupBytes !== undefined;
    const slices = new Map<number, Slice>();
    for (const [place, leaf] of leaves.entries()) {
      const statistics = hasStatistics ? this.statisticsOf(chunks[place], leaf) : undefined;
      slices.set(leaf.index, { ...ranges[place], codec: chunks[place].codec, skip: 0, statistics });
    }
    return { bytes, rows: groups.reduce((rows, group) => rows + group.rows, 0), firstRow, endsGroup: true, slices };
  }

  private async *inRuns(group: Wanted): AsyncGenerator<Cut> {
    const { file, leaves, options } = this;
    this.runs ??= new PageRuns(leaves, options.blockBytes, this.buffer);
    const repager = this.hasLargePages(group) ? new Repager(file.name, options.tempDir) : undefined;
    try {
      const chunks = repager ? await repager.repage(file, group, leaves, options.blockBytes) : group.chunks;
      yield* this.runs.cut(repager ?? file, { ...group, chunks }, group.firstRow);
    } finally {
      repager?.close();
    }
  }
}

/** Returns whether a row group directly follows the gathered ones in the file, and has the same codecs. */
function continues(gathered: Wanted[], { firstRow, chunks }: Wanted): boolean {
  const last = gathered[gathered.length - 1];
  return last.firstRow + last.rows === firstRow && chunks.every(({ codec }, at) => codec === last.chunks[at].codec);
}

/** Bytes that were read from a Parquet file, and the range in them of each column's pages. */
interface Held {
  bytes: Buffer;
  ranges: ByteRange[];
}

async function readChunks(file: Origin, chunks: Chunk[], allocate: Allocate): Promise<Held> {
  const reads: (ByteRange & { to: number })[] = [];
  let size = 0;
  const ranges = chunks.map(({ start, end }) => {
    let read = reads.at(-1);
    if (!read || start < read.end || start > read.end + LARGEST_GAP) {
      read = { start, end, to: size };
      reads.push(read);
    }
    read.end = end;
    size = read.to + end - read.start;
    return { start: size - (end - start), end: size };
  });
  const bytes = allocate(size);
  for (const { start, end, to } of reads) await readRange(file, start, bytes.subarray(to, to + end - start));
  return { bytes, ranges };
}

/** Reorders the column chunks of several row groups, so that the chunks of each leaf lie end to end. */
function byLeaf(chunks: Held, leafCount: number, allocate: Allocate): Held {
  const bytes = allocate(chunks.ranges.reduce((size, range) => size + sizeOf(range), 0));
  let end = 0;
  const ranges = Array.from({ length: leafCount }, (_, leaf) => {
    const start = end;
    for (let chunk = leaf; chunk < chunks.ranges.length; chunk += leafCount) {
      end += chunks.bytes.copy(bytes, end, chunks.ranges[chunk].start, chunks.ranges[chunk].end);
    }
    return { start, end };
  });
  return { bytes, ranges };
}
