// Reads a whole table to find its keys. A large table on this machine is shared out among threads, whose findings are
// merged in order. If a thread fails, its share is read again here, so that the error names the right line.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { LF } from '../../base/bytes.js';
import type { RowSizes } from '../../base/tuning.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { LocalFile } from '../../storage/local/read.js';
import type { Source } from '../../storage/source.js';
import { type Block, LineCounter, oneBuffer, readBlocks } from '../blocks.js';
import type { FilePart } from '../format.js';
import { lineCutter } from '../inner/format.js';
import type { SniffOptions, TypedTable } from '../typed/table.js';
import { type Found, Survey } from './survey.js';

/**
 * Another thread is started to find a JSON table's keys only if its share of the input is at least this many times
 * `Tuning.inlineBytes`, the size below which a job uses no threads.
 */
const LEAST_SHARE = 2;
const CUT_SEARCH_BYTES = 1 << 16;

/** A whole file, or a range of whole lines in an uncompressed one. */
interface Piece {
  source: Source;
  range?: ByteRange;
}

export interface Share {
  pieces: { file: LocalFile; range?: ByteRange }[];
  sizes: RowSizes;
}

export interface ShareResult {
  found: Found;
  /** The number of lines in the last file, or range of a file, that the thread read. */
  lines: number;
}

export const blocks = (reader: ByteReader, sizes: RowSizes, part?: FilePart): AsyncGenerator<Block> =>
  readBlocks(reader, () => lineCutter(reader.name, sizes.maxRowBytes), sizes, part?.allocate);

export async function sniff(sources: Source[], options: SniffOptions): Promise<TypedTable> {
  const { scope, tuning, types, threads = 1 } = options;
  const size = sources.reduce((all, source) => all + source.expectedSize, 0);
  const survey = new Survey(options, size >= tuning.leastFastJsonBytes);
  const worthwhile = Math.floor(size / Math.max(LEAST_SHARE * tuning.inlineBytes, tuning.blockBytes));
  const shares = await shareOut(sources, size, Math.min(threads, worthwhile));
  const helpers = shares.map((pieces, index) => (index > 0 ? startHelper(pieces, options) : undefined));
  const total = sources.some(({ codec }) => codec) ? undefined : size;
  let done = 0;
  let lines = 0;
  for (const [index, pieces] of shares.entries()) {
    const result = await helpers[index];
    scope.signal.throwIfAborted();
    if (result && survey.canMerge(result.found)) {
      survey.merge(result.found);
      lines = result.lines + (pieces.at(-1)?.range?.start ? lines : 0);
      continue;
    }
    for (const { source, range } of pieces) {
      const reader = await (range ? source.origin.open(range) : source.open());
      lines = await surveyReader(survey, reader, options, range?.start ? lines : 0, (bytes) => {
        scope.signal.throwIfAborted();
        done = Math.min(done + bytes * shares.length, total ?? Infinity);
        scope.progress({ phase: `finding the keys of ${source.name}`, done, total, unit: 'bytes' });
      });
    }
  }
  return survey.table(types);
}

/**
 * Adds a reader's rows to the survey of a JSON table's keys and types. `linesBefore` counts the file's lines above
 * them, and the new count is returned.
 */
export async function surveyReader(
  survey: Survey,
  reader: ByteReader,
  sizes: RowSizes,
  linesBefore: number,
  onBlock?: (bytes: number) => void,
): Promise<number> {
  // The next block is read into one buffer while the JSON keys of the block in the other are collected.
  const buffers = [oneBuffer(), oneBuffer()];
  const own = blocks(reader, sizes, { allocate: (bytes) => buffers[0](bytes) });
  const counter = new LineCounter();
  let lines = linesBefore;
  try {
    for (let step = await own.next(); !step.done; ) {
      buffers.reverse();
      const ahead = own.next();
      ahead.catch(() => {});
      // Yield to the event loop, so that reading the next block really starts before this one is parsed.
      await setImmediate();
      onBlock?.(step.value.bytes.length);
      counter.enter({ opens: { file: reader.name, line: lines + 1 } });
      lines += survey.add(step.value);
      step = await ahead;
    }
  } catch (error) {
    await own.return(undefined).catch(() => {});
    throw counter.locate(error);
  }
  return lines;
}

/** Divides the files into at most `count` shares, in order and of about one size. */
async function shareOut(sources: Source[], size: number, count: number): Promise<Piece[][]> {
  const whole = [sources.map((source) => ({ source }))];
  if (count < 2 || !sources.every(({ origin }) => origin.file)) return whole;
  const shares: Piece[][] = [[]];
  let before = 0;
  for (const source of sources) {
    const { expectedSize, codec } = source;
    await source.peekAt(async () => {});
    if (source.decoded) return whole;
    const nextCut = (): number => Math.floor((size * shares.length) / count) - before;
    if (shares.length < count && nextCut() <= 0) shares.push([]);
    let start = 0;
    while (!codec && shares.length < count && nextCut() < expectedSize) {
      const end = await lineStartAfter(source, Math.max(nextCut(), start));
      if (end === undefined) break;
      shares[shares.length - 1].push({ source, range: { start, end } });
      shares.push([]);
      start = end;
    }
    shares[shares.length - 1].push({ source, range: start > 0 ? { start, end: expectedSize } : undefined });
    before += expectedSize;
  }
  return shares;
}

async function lineStartAfter({ origin }: Source, start: number): Promise<number | undefined> {
  const reader = await origin.open({ start, end: start + CUT_SEARCH_BYTES });
  const found = (await reader.peek(CUT_SEARCH_BYTES).finally(reader.close)).indexOf(LF);
  return found < 0 ? undefined : start + found + 1;
}

/**
 * Collects the keys and types of a share of a JSON table on a new thread. The result is undefined if the thread met any
 * trouble.
 */
async function startHelper(pieces: Piece[], { maxRowBytes, tuning, scope }: SniffOptions) {
  const files = pieces.map(({ source, range }) => ({ file: source.origin.file as LocalFile, range }));
  const workerData: Share = { pieces: files, sizes: { maxRowBytes, tuning } };
  return new Promise<ShareResult | undefined>((resolve) => {
    const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads');
    const options = { workerData, execArgv: [], resourceLimits: { codeRangeSizeMb: 32 } };
    const thread = new Worker(join(__dirname, 'survey-thread.js'), options);
    scope.defer(async () => void (await thread.terminate()));
    thread
      .on('message', resolve)
      .on('error', () => {})
      .on('exit', () => resolve(undefined));
    scope.signal.addEventListener('abort', () => resolve(undefined), { once: true });
  }).catch(() => undefined);
}
