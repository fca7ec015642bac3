// Sorts a partition by key, and then reduces it one key after another.
//
// All of the partition's entries are read into the kernel's memory, one table after another, and sorted there. The sort
// is stable, so a key's rows come table by table, each in the order of its files. An operator may let the kernel handle
// the ordinary keys. The rows of any other key are copied into a `KeyGroup`, and reduced in TypeScript.

import { Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { ByteText } from '../../base/text.js';
import { SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../../kernel/entries.js';
import { Kernel } from '../../kernel/kernel.js';
import { readEntry, spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Method, Partition, Routing, Spool, Workspace } from '../exchange/exchange.js';
import { KeyRanges, rangeCount } from '../exchange/key-ranges.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask, rowSplitter } from '../exchange/route-rows.js';
import { readWhole, splitting } from '../exchange/split.js';
import type { Job } from '../job.js';
import type { Chunk, Outputs } from '../outputs.js';
import type { BlockScanner, TableBlock, Task } from '../task.js';
import { KeyGroup } from './key-group.js';
import type { KeyReducer } from './key-reducer.js';
import type { RowBuffer } from './row-buffer.js';

/**
 * The heap address at which a partition's rows start. It is not 0, because the kernel takes address 0 for a missing
 * row.
 */
const FIRST_ENTRY = 64;

/** The bytes that each row needs during the sort, in addition to its entry. */
export const SORTED_ROW_OVERHEAD = 2 * SLOT_BYTES;

export interface SortedWork {
  outputs: Outputs;
  reducerOf(buffers: RowBuffer[]): KeyReducer;
  /** Has the kernel process the sorted keys from the slot `from` on, and returns the slot at which it stopped. */
  inKernel?(from: number, end: number, tableEnds: number[]): number;
  /** Runs after the last key of each partition. */
  finish?(): void;
}

/**
 * Makes the task that sorts and reduces each partition. `by` says how a partition that is too large is split, and only
 * a split by range keeps the keys in order.
 */
export function sortedJoiner(
  plan: ExchangePlan,
  workspace: Workspace,
  by: 'hash' | 'range',
  workIn: (kernel: Kernel) => SortedWork,
): Task<Partition> {
  const kernel = Kernel.withOwnHeap(2 * FIRST_ENTRY + plan.memory);
  const { view } = kernel.rows;
  const { outputs, reducerOf, inKernel, finish } = workIn(kernel);
  const group = new KeyGroup(plan, workspace, reducerOf);
  const read = spoolReader(kernel, plan.job.tuning.windowBytes);
  const row = new Rows(view);

  /** Copies the rows of the key that starts at this slot into the group, and returns the next key's slot. */
  function gatherKey(first: number, tableEnds: number[]): number {
    const end = view.getInt32(first + SLOT_KEY_END, true);
    for (let slot = first, table = 0; slot < end; slot += SLOT_BYTES) {
      const entry = view.getInt32(slot + SLOT_ENTRY, true);
      while (entry >= tableEnds[table]) table++;
      readEntry(row.clear(), entry);
      group.add(table, row, 0);
    }
    return end;
  }

  function* joinInMemory(tables: Spool[]): Generator<Chunk> {
    let entriesEnd = FIRST_ENTRY;
    const tableEnds = tables.map((spool) => {
      entriesEnd = readWhole(spool, kernel.bytes, entriesEnd);
      return entriesEnd;
    });
    const slots = SLOT_BYTES * Math.ceil(entriesEnd / SLOT_BYTES);
    const end = slots + SLOT_BYTES * sum(tables.map(({ rows }) => rows));
    kernel.wasm.sortEntries(FIRST_ENTRY, entriesEnd, slots);
    for (let slot = slots; slot < end; ) {
      // The kernel can write only while the output buffer lies in its memory, and a very long row may have made it grow
      // out of there.
      const next = inKernel && kernel.output.isInGivenMemory ? inKernel(slot, end, tableEnds) : slot;
      if (next > slot) slot = next;
      else {
        slot = gatherKey(slot, tableEnds);
        yield* group.reduce();
      }
      if (outputs.full) yield* outputs.drain();
    }
    finish?.();
    yield* group.reducer.finish();
  }

  const join = splitting(
    {
      needOf: (tables) => sum(tables.map(({ bytes, rows }) => bytes + rows * SORTED_ROW_OVERHEAD)),
      joinInMemory,
      split: rowSplitter(plan, by),
      joinIndivisible: (tables) => group.reduceSpools(tables, read),
    },
    plan,
    workspace,
  );
  return { take: ({ tables }) => join(tables) };
}

/**
 * Makes the task that sends rows to partitions by the plan's split points. `visit` sees each batch, and may change its
 * rows' partitions.
 */
export function rangeRouter(
  { splitPoints = [] }: ExchangePlan<Method, Job, ByteText>,
  { exchange, runBytes }: Routing,
  scannerOf: (table: number, kernel: Kernel) => BlockScanner<Rows>,
  visit?: (table: number, rows: Rows, choices: Int32Array) => void,
): Task<TableBlock> {
  const partitioner = new Partitioner(rangeCount(splitPoints), runBytes);
  const ranges = new KeyRanges(splitPoints, partitioner);
  const route = (rows: Rows, { table }: TableBlock): void => {
    const choices = ranges.choose(rows);
    visit?.(table, rows, choices);
    partitioner.addRows(rows);
  };
  return routingTask(
    (table) => scannerOf(table, partitioner.kernel),
    () => partitioner,
    exchange,
    route,
  );
}
