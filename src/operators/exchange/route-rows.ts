// The code for sending whole rows to partitions by their key, which most partitioned operators share: the task that
// sends them, the splitting of a partition that is too large, and the sampling of keys for split points.

import { sameBytes, textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { FIRST_OVERFLOW_SEED } from '../../base/seeds.js';
import type { ByteText } from '../../base/text.js';
import type { Scanner } from '../../formats/format.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { Job } from '../job.js';
import { checkingValues } from '../keep.js';
import { scannerOf } from '../table-scanner.js';
import { type BlockScanner, scanning, type TableBlock, type Task } from '../task.js';
import { type SpoolReader, spoolReader } from './entries.js';
import type { Exchange, ExchangePlan, Run, Sampling, Spool } from './exchange.js';
import { KeyRanges, RangeSample, rangeCount, sortedKeys } from './key-ranges.js';
import { Partitioner } from './partitioner.js';
import { MOST_PARTS, type SplittableJoin } from './split.js';

/**
 * Returns a table's scanner, which also replaces the cells that --right-keep compares by sort keys. Rows that an
 * earlier stage has scanned have those already.
 */
export function rankingScanner(job: Job, table: number, tally: Tally, kernel: Kernel): Scanner {
  const { format, keyCells } = job.tables[table];
  const scanner = scannerOf(job, table, tally, kernel);
  return format.name === 'inner' && !keyCells ? scanner : checkingValues(scanner, job.tables[table], kernel);
}

interface Gatherer {
  readonly isEmpty: boolean;
  readonly isFull: boolean;
  take(): Run;
}

/** Makes a task that scans blocks and has `add` gather their batches. It writes a run whenever enough are gathered. */
export function routingTask<Batch>(
  scannerOf: (table: number) => BlockScanner<Batch>,
  gathererOf: (table: number) => Gatherer,
  exchange: Exchange,
  add: (batch: Batch, block: TableBlock) => void,
): Task<TableBlock> {
  let table = 0;
  const flush = (): [] => {
    if (!gathererOf(table).isEmpty) exchange.write(table, gathererOf(table).take());
    return [];
  };
  const visit = (batch: Batch, block: TableBlock): void => {
    // A run holds the rows of only one table, so the current run is written when the table changes.
    if (block.table !== table) flush();
    table = block.table;
    add(batch, block);
    if (gathererOf(table).isFull) flush();
  };
  return { ...scanning(scannerOf, visit), flush };
}

/** Says whether a row has the given key. An undefined `key` stands for the null key. */
export function hasKey({ view, keyStarts, keyEnds }: Rows, row: number, key?: DataView): boolean {
  if (!key || keyStarts[row] === NULL_KEY) return !key && keyStarts[row] === NULL_KEY;
  return keyEnds[row] - keyStarts[row] === key.byteLength && sameBytes(key, 0, view, keyStarts[row], key.byteLength);
}

/**
 * Makes the function that splits an oversized partition into smaller ones, by hash or by range. The first key of the
 * largest table that has to be held in memory gets a part to itself. So every split makes progress even if one key has
 * all the rows, and a hot key soon ends up alone.
 */
export function rowSplitter({ job }: ExchangePlan, by: 'hash' | 'range', held?: number[]): SplittableJoin['split'] {
  let tools: [Partitioner, SpoolReader] | undefined;
  const makeTools = (): [Partitioner, SpoolReader] => {
    const partitioner = new Partitioner(MOST_PARTS + 3, 2 * job.tuning.blockBytes);
    return [partitioner, spoolReader(partitioner.kernel, job.tuning.windowBytes)];
  };
  return (tables, parts, depth, into) => {
    tools ??= makeTools();
    const [partitioner, read] = tools;
    const [largest] = tables.filter((_, table) => held?.includes(table) ?? true).sort((a, b) => b.bytes - a.bytes);
    const [{ view, keyStarts, keyEnds }] = read(largest);
    const key = keyStarts[0] === NULL_KEY ? undefined : textAt(view, keyStarts[0], keyEnds[0]);
    const keyBytes = key === undefined ? undefined : viewOf(Buffer.from(key, 'latin1'));

    const points = by === 'range' ? sampleSpools(tables, parts, read, key) : undefined;
    const ranges = points && new KeyRanges(points, partitioner);
    const own = points ? 1 + (key === undefined ? points.length : points.indexOf(key)) : 0;
    partitioner.partitions = 1 + (points ? rangeCount(points) : parts);
    for (const [table, spool] of tables.entries()) {
      for (const rows of read(spool)) {
        const choices = ranges?.choose(rows) ?? partitioner.chooseByHash(rows, FIRST_OVERFLOW_SEED + depth, parts);
        for (let row = 0; row < rows.count; row++) {
          if (choices[row] >= own) choices[row] = hasKey(rows, row, keyBytes) ? own : choices[row] + 1;
        }
        partitioner.addRows(rows);
        if (partitioner.isFull) into.write(table, partitioner.take());
      }
      into.write(table, partitioner.take());
    }
    return (_, number) => number === own;
  };
}

/**
 * Samples the keys of a partition's rows, and returns split points for about `ranges` ranges. `key` is always one of
 * the points.
 */
function sampleSpools(tables: Spool[], ranges: number, read: SpoolReader, key?: ByteText): ByteText[] {
  const sample = new RangeSample(ranges);
  for (const spool of tables) {
    for (const { count, view, starts, ends, keyStarts, keyEnds } of read(spool)) {
      for (let row = 0; row < count; row++) {
        if (keyStarts[row] !== NULL_KEY && sample.wants(ends[row] - starts[row] + 1))
          sample.add(textAt(view, keyStarts[row], keyEnds[row]));
      }
    }
  }
  return sortedKeys([...new Set([...sample.splitPoints(), ...(key === undefined ? [] : [key])])]);
}

type WeighedKey = [key: ByteText, bytes: number];

const KEYS_PER_BLOCK = 32;
/**
 * A split point keeps at most this many bytes of a key. A prefix usually divides the rows as well as the whole key, and
 * a range that turns out too large is split again.
 */
const LONGEST_SPLIT_POINT = 256;

/**
 * Samples the keys of all tables. It reads every block, as a sorted file would mislead a sample of its start, but it
 * scans only the first batch of each.
 */
export function keySampling<Plan extends ExchangePlan>(
  scannerOf: (plan: Plan, table: number, tally: Tally, kernel: Kernel) => BlockScanner<Rows>,
): Sampling<Plan, WeighedKey[], ByteText> {
  return {
    tables: ({ job }) => [...job.tables.keys()],
    sampler(plan, tally) {
      const kernel = Kernel.withOwnHeap();
      const scanners: BlockScanner<Rows>[] = [];
      const keys: WeighedKey[] = [];
      return {
        take(block) {
          scanners[block.table] ??= scannerOf(plan, block.table, tally, kernel);
          try {
            const [rows] = scanners[block.table].scan(block);
            if (rows) keys.push(...keysOf(rows, block.bytes.length));
          } catch (error) {
            // Sampling ignores a bad row. The later pass that partitions the rows reports it, with its line.
            if (!(error instanceof JoinError)) throw error;
          }
        },
        result: () => keys.splice(0),
      };
    },
    chooser({ partitions }) {
      const sample = new RangeSample(partitions);
      return {
        add(keys) {
          for (const [key, bytes] of keys) if (sample.wants(bytes)) sample.add(key);
        },
        splitPoints: () => sample.splitPoints(),
      };
    },
  };
}

function* keysOf({ count, view, keyStarts, keyEnds }: Rows, blockBytes: number): Generator<WeighedKey> {
  const step = Math.ceil(count / KEYS_PER_BLOCK);
  for (let row = 0; row < count; row += step) {
    const start = keyStarts[row];
    if (start === NULL_KEY) continue;
    yield [textAt(view, start, Math.min(keyEnds[row], start + LONGEST_SPLIT_POINT)), (blockBytes * step) / count];
  }
}
