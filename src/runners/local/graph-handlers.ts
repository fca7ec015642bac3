// The threads' part of the walk stage.
import { copyShared } from '../../base/bytes.js';
import type { Block } from '../../formats/blocks.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { AncestorWalk } from '../../operators/graph/ancestor-walk.js';
import { EdgeLists, type PartitionSize } from '../../operators/graph/edge-lists.js';
import { EdgePartitioner, PARTITIONER_BYTES } from '../../operators/graph/edge-partitioner.js';
import { Grandparents } from '../../operators/graph/grandparents.js';
import type { Graph, GraphPart } from '../../operators/graph/graph.js';
import { heldTexts, type StoredSizes, StoredTexts } from '../../operators/graph/graph-texts.js';
import { NameNumberer } from '../../operators/graph/name-numberer.js';
import { bytesOfPairs, PairWriter, usualPairs } from '../../operators/graph/pair-writer.js';
import type { SelfJoinJob } from '../../operators/job.js';
import { heapFor, scannerOf } from '../../operators/table-scanner.js';
import type { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { type Handler, type Scanned, withoutRows } from './handler.js';
import type { OpenFile } from './partition-handlers.js';

/** A thread's file, or the memory of one run. */
export type Store = OpenFile | Uint8Array;

/** Some of a block's edges, one partition after another. */
export interface EdgeRun {
  store: Store;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

const reopen = ({ folder, descriptor }: OpenFile): ScratchFile => new ScratchFile(folder, descriptor);

/** Rows take their numbers from `rowsRead`, in whatever order the threads come. No result depends on them. */
export function partitionEdges(
  setup: { job: SelfJoinJob; partitions: number; kernel: boolean; rowsRead: Int32Array; file?: OpenFile },
  tally: Tally,
): Handler<Block, Scanned & { runs: EdgeRun[] }> {
  const kernel = setup.kernel ? Kernel.of(heapFor(PARTITIONER_BYTES, 1, tally), 0) : undefined;
  const scanner = scannerOf(setup.job, 0, tally, kernel);
  const partitioner = new EdgePartitioner(setup.partitions, kernel);
  const file = setup.file && reopen(setup.file);
  const takeRun = (): EdgeRun => {
    const { bytes, ...sizes } = partitioner.take();
    if (file) return { ...sizes, store: file, position: file.append(bytes) };
    return { ...sizes, store: copyShared(bytes, Buffer.from(new SharedArrayBuffer(bytes.length))), position: 0 };
  };
  return withoutRows((block) => {
    const runs: EdgeRun[] = [];
    for (const rows of scanner.scan(block)) {
      if (partitioner.full) runs.push(takeRun());
      const { count } = rows;
      tally.read(0, { count, nullKeys: count - partitioner.add(rows, Atomics.add(setup.rowsRead, 0, count)) });
    }
    return { lines: scanner.lines, runs: [...runs, takeRun()] };
  });
}

export interface EdgePartition {
  /** For each run, the position and the length of its piece. */
  pieces: Float64Array;
  rows: number;
}

export interface PartitionsSetup extends PartitionSize {
  job: SelfJoinJob;
  kernel: boolean;
  /** By run. */
  stores: Store[];
}

function linker({ stores }: PartitionsSetup, lists: EdgeLists): (partition: EdgePartition) => void {
  const opened = stores.map((store) => (store instanceof Uint8Array ? store : reopen(store)));
  return ({ pieces, rows }) => {
    let at = 0;
    for (const [run, store] of opened.entries()) {
      const position = pieces[2 * run];
      const length = pieces[2 * run + 1];
      if (store instanceof ScratchFile) store.read(position, length, lists.bytes, at);
      else copyShared(store.subarray(position, position + length), lists.bytes, at);
      at += length;
    }
    lists.link(at, rows);
  };
}

export function joinEdges(setup: PartitionsSetup, tally: Tally): Handler<EdgePartition> {
  const { job } = setup;
  const lists = new EdgeLists(setup, bytesOfPairs(usualPairs(job)), job.tuning.hashMask, tally);
  const link = linker(setup, lists);
  const grandparents = new Grandparents(lists, new PairWriter(job, lists, lists.spare, usualPairs(job), tally));
  return (partition) => {
    link(partition);
    return grandparents.write();
  };
}

export function numberNames(setup: PartitionsSetup, tally: Tally): Handler<EdgePartition, GraphPart> {
  const lists = new EdgeLists(setup, NameNumberer.bytesFor(setup), setup.job.tuning.hashMask, tally);
  const link = linker(setup, lists);
  const numberer = new NameNumberer(lists, setup.mostRows);
  return withoutRows((partition) => {
    link(partition);
    return numberer.number();
  });
}

export type TextsSetup = { heap: Heap; thread: number } | { file: OpenFile; sizes: StoredSizes; kernel: boolean };

export type NameRange = [from: number, to: number];

export function walk(
  { job, graph, texts }: { job: SelfJoinJob; graph: Graph; texts: TextsSetup },
  tally: Tally,
): Handler<NameRange, number | undefined> {
  const opened =
    'heap' in texts
      ? heldTexts(job, texts.heap, texts.thread, tally)
      : new StoredTexts(job, reopen(texts.file), texts.sizes, texts.kernel, tally);
  const walker = new AncestorWalk(job, graph, opened, tally);
  return ([from, to]) => walker.walk(from, to);
}
