// Samples blocks from all over a table until a budget is spent. The first rows would not do: two tables in different
// orders start with different keys, while random stretches of them overlap as any two random samples do.
//
// A large file of plain text is read at random places. Any other table is read from the start, and each block is taken
// with the probability that makes the budget last to the end. To *pass over* a block is to read its bytes, whether or
// not it is taken. If passing over the whole table would take too long, the sampler reads only the starts of some
// *pieces*, which are files, or byte ranges of a Parquet or an Avro file.
import { LF } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import { type Block, oneBuffer } from '../../formats/blocks.js';
import type { FormatSpec } from '../../formats/format.js';
import { fileBlocks } from '../../formats/formats.js';
import { seeks } from '../../formats/registry.js';
import type { ByteRange } from '../../storage/file-system.js';
import { followsHeaderPart } from '../../storage/names.js';
import type { Source } from '../../storage/source.js';
import type { TableInput } from '../inputs.js';

/** The sampler's sizes are in units of `Tuning.blockBytes`, which is 1 MiB outside tests. */
const STRETCH = 1 / 128;
const LARGEST_READ_THROUGH = 48;
const MOST_PASSED = 256;
const MOST_PASSED_ON_HADOOP = 64;

const MOST_PIECES = 32;
/** Fewer files are sampled on Hadoop, where opening one is slow. */
const MOST_PIECES_ON_HADOOP = 2;
/**
 * A limit on the CPU time for sampling. Some codecs, and folders of tiny files, are so slow that the budget of cells
 * would take too long to spend.
 */
const MOST_CPU_MICROSECONDS = 2_500_000;

export interface DrawnBlock {
  block: Block;
  source: Source;
  /**
   * Whether the block was read from a random place and trimmed to line ends. It may then start or end inside a quoted
   * cell, and its line numbers are not known.
   */
  isCutAtLines?: boolean;
}

export interface Drawing {
  input: TableInput;
  format: FormatSpec;
  sizes: RowSizes;
  scope: Scope;
  /** Returns a random number from 0 up to 1. */
  random(): number;
  /** Returns the fraction of the sampling budget that the blocks sampled so far have used up. */
  spent(): number;
}

export class BlockSampler {
  private taken = 0;
  private passed = 0;
  private isPassedWhole = true;
  private readonly size: number;
  private readonly names: Set<string>;
  private readonly startTime = process.cpuUsage();

  constructor(private readonly drawing: Drawing) {
    const { sources } = drawing.input;
    this.size = sum(sources.map((source) => source.expectedSize));
    this.names = new Set(sources.map(({ name }) => name));
  }

  /**
   * The share of the table's bytes that are in the sample. A pipe that did not end is assumed to hold twice what was
   * read.
   */
  get share(): number {
    if (this.isPassedWhole) return this.passed === 0 ? 1 : this.taken / this.passed;
    return this.taken / (this.size > this.passed && this.size < Infinity ? this.size : 2 * this.passed);
  }

  /** Whether the table is a pipe whose end was not reached, so that `share` is a guess. */
  get isUnended(): boolean {
    return !this.isPassedWhole && this.size === Infinity;
  }

  /** Whether the sampler read from the start of the table's files but stopped before their end. */
  get isFromStart(): boolean {
    return !this.isPassedWhole && this.passed > 0;
  }

  /** Yields the sampled blocks. Each is valid only until the next one is read. */
  blocks(): AsyncGenerator<DrawnBlock> {
    const { input, format, sizes } = this.drawing;
    const hasLines = format.name === 'jsonl' || (format.name === 'delimited' && !format.dialect.crEndsRows);
    const isPlain = input.sources.every((own) => own.repeatable && !own.remote && !own.codec && !own.decoded);
    const isLarge = this.size > LARGEST_READ_THROUGH * sizes.tuning.blockBytes;
    return hasLines && isPlain && isLarge ? this.atRandomPlaces() : this.fromTheStart();
  }

  private hasBudget(): boolean {
    const { input, scope, spent } = this.drawing;
    scope.signal.throwIfAborted();
    scope.progress({ phase: `sampling ${input.name}`, done: Math.min(spent(), 1) * 100, total: 100, unit: 'percent' });
    const { user, system } = process.cpuUsage(this.startTime);
    return spent() < 1 && (this.taken === 0 || user + system < MOST_CPU_MICROSECONDS);
  }

  private blocksOf(source: Source, blockBytes: number, range?: ByteRange): AsyncGenerator<Block> {
    const { format, sizes } = this.drawing;
    const part = { allocate: oneBuffer(), headerless: followsHeaderPart(source.name, this.names), range };
    const own = { ...sizes, tuning: { ...sizes.tuning, blockBytes: Math.ceil(blockBytes) } };
    return fileBlocks(format, source.origin, () => source.open(), own, part);
  }

  private async *fromTheStart(): AsyncGenerator<DrawnBlock> {
    const { input, sizes, random, spent } = this.drawing;
    const unit = sizes.tuning.blockBytes;
    const isRemote = input.sources.some(({ remote }) => remote);
    const mostPassed = (isRemote ? MOST_PASSED_ON_HADOOP : MOST_PASSED) * unit;
    const pieces = this.pieces(this.size > mostPassed, isRemote ? MOST_PIECES_ON_HADOOP : MOST_PIECES);
    const isSizeExact = this.size < Infinity && !input.sources.some(({ codec }) => codec);
    const expected = this.size < Infinity ? Math.min(this.size, mostPassed) : 0;
    for (const [index, { source, range, share }] of pieces.entries()) {
      const limit = Math.min(mostPassed, this.passed + share * mostPassed);
      for await (const block of this.blocksOf(source, 8 * STRETCH * unit, range)) {
        const ahead = Math.max(expected - this.passed, isSizeExact ? 0 : this.passed / 2, 1);
        const affordable = spent() === 0 ? Infinity : (this.taken * (1 - spent())) / spent();
        this.passed += block.bytes.length;
        if (random() * ahead < affordable) {
          this.taken += block.bytes.length;
          yield { block, source };
        }
        if (this.passed < limit && this.hasBudget()) continue;
        this.isPassedWhole = false;
        break;
      }
      if (index === pieces.length - 1 || (this.passed < mostPassed && this.hasBudget())) continue;
      this.isPassedWhole = false;
      return;
    }
  }

  /**
   * Returns the files or byte ranges from which a table is sampled. Sampling may read only so many bytes in all, and
   * `share` is the fraction of that limit which one file or range may use.
   */
  private pieces(isTooLarge: boolean, wanted: number): { source: Source; range?: ByteRange; share: number }[] {
    const { input, format, random } = this.drawing;
    if (!isTooLarge) return input.sources.map((source) => ({ source, share: 1 }));
    const perFile = seeks(format) ? Math.ceil(wanted / input.sources.length) : 1;
    const share = 1 / Math.min(wanted, perFile * input.sources.length);
    const pieces = input.sources.flatMap((source) =>
      Array.from({ length: perFile }, (_, part) => {
        const length = source.expectedSize / perFile;
        const range =
          perFile > 1 ? { start: Math.floor(part * length), end: Math.floor((part + 1) * length) } : undefined;
        return { source, range, share, order: random() };
      }),
    );
    return pieces.sort((a, b) => a.order - b.order);
  }

  private async *atRandomPlaces(): AsyncGenerator<DrawnBlock> {
    const { input, sizes, random } = this.drawing;
    this.isPassedWhole = false;
    const firstBlocks = new Map<Source, Block | undefined>();
    let length = Math.ceil(STRETCH * sizes.tuning.blockBytes);
    // A block from the middle of a file can't be scanned alone. It borrows the order of the columns and the values of
    // the partition folders from the file's first block.
    const firstBlockOf = async (source: Source): Promise<Block | undefined> => {
      for await (const block of this.blocksOf(source, length)) return source.decoded ? undefined : block;
      return undefined;
    };
    const first = await firstBlockOf(input.sources[0]);
    const lines = first ? Buffer.from(first.bytes).toString('latin1').split('\n').length - 1 : 0;
    if (first && lines > 0) length = Math.max(length, Math.ceil((16 * first.bytes.length) / lines));

    let total = 0;
    const ends = input.sources.map(({ expectedSize }) => (total += Math.ceil(expectedSize / length)));
    const visited = new Set<number>();
    while (visited.size < total && this.hasBudget()) {
      let stretch = Math.floor(random() * total);
      while (visited.has(stretch)) stretch = Math.floor(random() * total);
      visited.add(stretch);
      const file = ends.findIndex((end) => end > stretch);
      const source = input.sources[file];
      const start = (stretch - (ends[file - 1] ?? 0)) * length;
      // The file is sampled in byte ranges of equal length, and the second range is never used. The file's first block
      // starts below any header, so it may reach into that range, whose rows would then be sampled twice.
      if (start === length) continue;
      const model = (start > 0 && firstBlocks.get(source)) || (await firstBlockOf(source));
      if (!model) continue;
      firstBlocks.set(source, { ...model, bytes: Buffer.alloc(0), lookahead: 0, fault: undefined });
      const block = start === 0 ? model : { ...model, bytes: await linesAt(source, start, length), lookahead: 0 };
      this.taken += block.bytes.length;
      yield { block, source, isCutAtLines: start > 0 };
    }
  }
}

/** Reads the whole lines in a stretch of a file. */
async function linesAt({ origin }: Source, start: number, length: number): Promise<Buffer> {
  const reader = await origin.open({ start, end: start + length });
  const bytes = await reader.peek(length).finally(reader.close);
  return bytes.subarray(bytes.indexOf(LF) + 1, bytes.lastIndexOf(LF) + 1);
}
