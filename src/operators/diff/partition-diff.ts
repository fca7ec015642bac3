// Compares the old and the new rows of one partition.
//
// The entries are read into the kernel's memory. A hash table first drops the keys that have one row in each table,
// with the same bytes, which in a usual diff leaves a few in a hundred. Those are sorted by key. The kernel then
// compares and writes them key by key, and hands back to `KeyDiffer` the keys that it can't decide or that the report
// wants to show.
import { textAt } from '../../base/bytes.js';
import { Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { ByteText } from '../../base/text.js';
import { CURSOR, ROW_COUNT } from '../../kernel/area.js';
import { CANCELLED } from '../../kernel/diff.js';
import { SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../../kernel/entries.js';
import { Kernel } from '../../kernel/kernel.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { Tally } from '../../rules/tally.js';
import { readEntry, type SpoolReader, spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Method, Spool, Workspace } from '../exchange/exchange.js';
import { rowSplitter } from '../exchange/route-rows.js';
import { readWhole, type SplittableJoin } from '../exchange/split.js';
import type { DiffJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { CellRule } from './cell-rules.js';
import { ChangeWriter } from './change-writer.js';
import { KernelDiffer } from './kernel-differ.js';
import { KeyDiffer } from './key-differ.js';

export type DiffPlan = ExchangePlan<Method, DiffJob, ByteText>;

/** The heap address at which a partition's rows start. The kernel needs the bytes before it to stay zero. */
const FIRST_ENTRY = 64;

/**
 * The bytes that a diff needs for each row beyond the row itself. They serve first for the hash table that drops
 * unchanged rows, and then for sorting the rest.
 */
export const DIFF_ROW_OVERHEAD = 2 * SLOT_BYTES;

export class PartitionDiff implements SplittableJoin {
  readonly split: SplittableJoin['split'];
  private readonly job: DiffJob;
  private readonly tally: Tally;
  private readonly kernel: Kernel;
  private readonly read: SpoolReader;
  private readonly outputs: Outputs;
  private readonly writer: ChangeWriter;
  private readonly inKernel: KernelDiffer;
  private readonly reference: KeyDiffer;
  /** A batch of one row, which holds the entry that was last read. */
  private readonly entry: Rows;

  constructor(plan: DiffPlan, workspace: Workspace) {
    const { job } = plan;
    const { tally } = workspace;
    const kernel = Kernel.withOwnHeap(2 * FIRST_ENTRY + plan.memory);
    const rules = job.diff.columns.map((column) => new CellRule(column, job, kernel));
    [this.job, this.tally, this.kernel] = [job, tally, kernel];
    tally.counts.diff.columns = rules.map(() => 0);
    this.split = rowSplitter(plan, job.rules.ranked ? 'range' : 'hash');
    this.read = spoolReader(kernel, job.tuning.windowBytes);
    this.outputs = new Outputs(job, tally, kernel);
    this.writer = new ChangeWriter(job, this.outputs, tally);
    this.inKernel = new KernelDiffer(job, rules, kernel, tally);
    this.reference = new KeyDiffer(plan, workspace, rules, this.writer, this.outputs);
    this.entry = new Rows(kernel.rows.view);
  }

  needOf(tables: Spool[]): number {
    return sum(tables.map(({ bytes, rows }) => bytes + rows * DIFF_ROW_OVERHEAD));
  }

  *joinInMemory([old, now]: Spool[]): Generator<Chunk> {
    const { kernel, outputs, writer, inKernel } = this;
    const { wasm, results, bytes } = kernel;
    const oldEnd = readWhole(old, bytes, FIRST_ENTRY);
    const newEnd = readWhole(now, bytes, oldEnd);
    const slots = SLOT_BYTES * Math.ceil(newEnd / SLOT_BYTES);
    const keptEnd = wasm.dropEqualKeys(FIRST_ENTRY, oldEnd, newEnd, old.rows, slots, this.job.tuning.hashMask);
    const [newStart, kept] = [results[CURSOR / 4], results[ROW_COUNT / 4]];
    writer.same((old.rows + now.rows - kept) / 2);

    wasm.sortEntries(FIRST_ENTRY, keptEnd, slots);
    writer.startPartition();
    for (let slot = slots, end = slots + SLOT_BYTES * kept; slot < end; ) {
      const next = inKernel.diffKeys(slot, end, newStart, writer.wantedExamples);
      if (this.job.diagnose) this.offerAll(inKernel.unmatchedEntries, newStart);
      slot = next > slot ? next : yield* this.takeKey(slot, newStart);
      // A very long row may have made the output buffer grow out of the kernel's memory, and draining it moves it back.
      if (outputs.full || !kernel.output.isInGivenMemory) yield* outputs.drain();
    }
    inKernel.collectCounts();
    yield* outputs.drain();
  }

  /** Compares a partition that has only one key, and is too large to hold. */
  *joinIndivisible(tables: Spool[]): Generator<Chunk> {
    let first: { key: ByteText; row: ByteText } | undefined;
    for (const [table, spool] of tables.entries()) {
      for (const { count, view, starts, ends, keyStarts, keyEnds } of this.read(spool)) {
        if (!first && tables[1 - table].rows === 0)
          this.tally.unmatchedSample(table)?.offer(view, keyStarts[0], keyEnds[0]);
        first ??= { key: textAt(view, keyStarts[0], keyEnds[0]), row: textAt(view, starts[0], ends[0]) };
        for (let row = 0; row < count; row++) this.reference.add(table, view, starts[row], ends[row]);
      }
    }
    const counts = tables.map(({ rows }) => rows);
    this.writer.startPartition();
    if (first) yield* this.reference.finish(first.key, counts, first.row);
    yield* this.outputs.drain();
  }

  /** Compares the key that starts at this slot in TypeScript, with `KeyDiffer`, and returns the next key's slot. */
  private *takeKey(first: number, newStart: number): Generator<Chunk, number> {
    const { entry, reference } = this;
    const { view, starts, ends, keyStarts, keyEnds } = entry;
    const entryAt = (slot: number): number => view.getInt32(slot + SLOT_ENTRY, true);
    const rowAt = (slot: number): ByteText => {
      readEntry(entry.clear(), entryAt(slot));
      return textAt(view, starts[0], ends[0]);
    };
    const end = view.getInt32(first + SLOT_KEY_END, true);
    const firstRow = rowAt(first);
    const key = textAt(view, keyStarts[0], keyEnds[0]);
    const counts = [0, 0];
    for (let slot = first; slot < end; slot += SLOT_BYTES) counts[entryAt(slot) < newStart ? OLD : NEW]++;

    if (counts[OLD] === 1 && counts[NEW] === 1) {
      reference.comparePair(key, firstRow, rowAt(first + SLOT_BYTES));
      return end;
    }
    if (counts.includes(0)) this.offerUnmatched(counts[OLD] > 0 ? OLD : NEW, entryAt(first));
    for (let slot = first; slot < end; slot += SLOT_BYTES) {
      if (view.getInt32(slot, true) === CANCELLED) continue;
      readEntry(entry.clear(), entryAt(slot));
      reference.add(entryAt(slot) < newStart ? OLD : NEW, view, starts[0], ends[0]);
    }
    yield* reference.finish(key, counts, firstRow);
    return end;
  }

  private offerAll(entries: Int32Array, newStart: number): void {
    for (let at = 0; at < entries.length; at++) this.offerUnmatched(entries[at] < newStart ? OLD : NEW, entries[at]);
  }

  /** Offers a key that only one table has to the sample in which the report looks for near misses. */
  private offerUnmatched(table: number, address: number): void {
    const { entry } = this;
    readEntry(entry.clear(), address);
    this.tally.unmatchedSample(table)?.offer(entry.view, entry.keyStarts[0], entry.keyEnds[0]);
  }
}
