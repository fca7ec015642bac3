// The threads' part of an as-of or a range join.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { Block } from '../../formats/blocks.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import type { Batch } from '../../operators/ordered/batch.js';
import type { Point } from '../../operators/ordered/cuts.js';
import { Entries } from '../../operators/ordered/entries.js';
import { type HeldImage, HeldSide } from '../../operators/ordered/held-side.js';
import { addPage, hold, type Pages } from '../../operators/ordered/hold.js';
import { OrderedJoin } from '../../operators/ordered/ordered-join.js';
import { LEFT, type OrderedJob, RIGHT } from '../../operators/ordered/ordering.js';
import { PartitionJoin } from '../../operators/ordered/partition-join.js';
import { PieceBag, type Spill } from '../../operators/ordered/pieces.js';
import { Router } from '../../operators/ordered/router.js';
import { Sample, type SampleData } from '../../operators/ordered/sample.js';
import { ValueScanner } from '../../operators/ordered/value-scanner.js';
import { kernelFor } from '../../operators/table-scanner.js';
import type { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { type Handler, type Scanned, withoutRows } from './handler.js';
import type { OpenFile } from './partition-handlers.js';

type NumberedBlock = Block & { number: number };

/** More than any block has. */
const BLOCK_ROWS = 2 ** 28;

interface Scanning {
  job: OrderedJob;
  kernel: boolean;
}

interface OnThread {
  job: OrderedJob;
  thread: number;
}

function blockScanner(job: OrderedJob, table: number, tally: Tally, kernel?: Kernel) {
  const scanner = new ValueScanner(job, table, tally, kernel);
  return {
    scan(block: NumberedBlock): Iterable<Batch> {
      scanner.ordinal = block.number * BLOCK_ROWS;
      return scanner.scan(block);
    },
    scanned: (): Scanned => ({ lines: scanner.lines }),
  };
}

export function loadRight(setup: OnThread & { heap: Heap }, tally: Tally): Handler<NumberedBlock, Scanned & Pages> {
  const { scan, scanned } = blockScanner(setup.job, RIGHT, tally, Kernel.of(setup.heap, setup.thread));
  const [table, arena] = [new Entries(setup.job, RIGHT), new Arena(setup.heap)];
  return withoutRows((block) => {
    const loaded: Pages = { pages: [], rows: 0 };
    for (const batch of scan(block)) addPage(setup.job, table, batch, arena, loaded);
    return { ...loaded, ...scanned() };
  });
}

/** One morsel does it all. It is a thread's work so that the driver stays free for signals. */
export function sortRight(
  { job, heap }: { job: OrderedJob; heap: Heap },
  tally: Tally,
): Handler<Pages, HeldImage['lists']> {
  return withoutRows((pages) => hold(job, new Entries(job, RIGHT), pages, new Arena(heap), tally).image.lists);
}

export function matchLeft(setup: OnThread & { held: HeldImage }, tally: Tally): Handler<NumberedBlock, Scanned> {
  const kernel = Kernel.of(setup.held.heap, setup.thread);
  const { scan, scanned } = blockScanner(setup.job, LEFT, tally, kernel);
  const [side, join] = [new HeldSide(setup.job, setup.held), new OrderedJoin(setup.job, tally, kernel)];
  if (kernel) side.showTo(kernel);
  return function* (block) {
    for (const batch of scan(block)) yield* join.probe(side, batch);
    yield* join.flush();
    return scanned();
  };
}

export function sweepRight({ job, held }: { job: OrderedJob; held: HeldImage }, tally: Tally): Handler<object> {
  return () => new OrderedJoin(job, tally).sweep(new HeldSide(job, held));
}

export function survey(
  setup: Scanning & { table: number; partitions: number; expectedRows: number },
  tally: Tally,
): Handler<NumberedBlock, Scanned & SampleData> {
  const { scan, scanned } = blockScanner(setup.job, setup.table, tally, kernelFor(setup.kernel, tally));
  const [table, sample] = [new Entries(setup.job, setup.table), new Sample(setup.partitions, setup.expectedRows)];
  return withoutRows((block) => {
    for (const batch of scan(block)) sample.offer(batch, table);
    return { ...sample.take(), ...scanned() };
  });
}

export function route(
  setup: Scanning & { table: number; cuts: Point[]; file: OpenFile; number: number },
  tally: Tally,
): Handler<NumberedBlock, Scanned & { spills: Spill[] }> {
  const { job, table, file, number } = setup;
  const { scan, scanned } = blockScanner(job, table, tally, kernelFor(setup.kernel, tally));
  const router = new Router(job, table, setup.cuts, tally);
  const scratch = new ScratchFile(file.folder, file.descriptor);
  return withoutRows((block) => {
    const spills: Spill[] = [];
    for (const batch of scan(block)) {
      router.add(batch);
      if (router.isFull) spills.push(router.spill(scratch, number));
    }
    if (router.rows > 0) spills.push(router.spill(scratch, number));
    return { spills, ...scanned() };
  });
}

/** A morsel is each table's pieces of one partition. */
export function joinCut(
  { job, files, memory, folder }: { job: OrderedJob; files: OpenFile[]; memory: number; folder: string },
  tally: Tally,
): Handler<Float64Array[]> {
  const join = new PartitionJoin(job, { memory, folder }, tally);
  const opened = files.map((file) => new ScratchFile(file.folder, file.descriptor));
  const blocks = [new ByteBuffer(), new ByteBuffer()];
  return (pieces) =>
    join.run(pieces.map((own, table) => new PieceBag(opened, own, job.tuning.windowBytes, blocks[table])));
}
