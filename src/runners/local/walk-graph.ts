import { setImmediate } from 'node:timers/promises';
import { copyShared } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { PAIR_BYTES } from '../../kernel/edges.js';
import { LARGEST_ARENA } from '../../kernel/heap.js';
import { searchBytes } from '../../operators/graph/ancestor-walk.js';
import { type Graph, GraphBuilder, onlyParents, parentsOf, textOf } from '../../operators/graph/graph.js';
import { readStoredText, StoredTexts } from '../../operators/graph/graph-texts.js';
import { LEAP_BYTES, leap } from '../../operators/graph/leaps.js';
import { bytesOfPairs, usualPairs } from '../../operators/graph/pair-writer.js';
import { readText } from '../../operators/graph/texts.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { heapFor } from '../../operators/table-scanner.js';
import type { WalkStage } from '../../plan/stages.js';
import { shortestCycle } from '../../rules/cycles.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { StageContext, StageResult } from '../runner.js';
import type { NameRange, TextsSetup } from './graph-handlers.js';
import { LEAST_MEMORY } from './partition.js';
import { type PartitionedEdges, partitionEdges, type Walk } from './partition-edges.js';
import type { WorkerPool } from './worker-pool.js';

/** The usual rows that a name gives, and their size. */
const CLOSURE_ROWS = 16;
const OTHER_ROWS = 2;
const ROW_BYTES = 16;
/** How many pairs wait for their texts decides the order of rows, so it is the same for any number of threads. */
const MEMORY_SHARES = 4;

/** Where the texts of a graph's names go. */
interface TextStore {
  mostBytes: number;
  isHeld: boolean;
  put(texts: Uint8Array, at: number): void;
  read(text: number, graph: Graph): ByteText;
  /** Divides the walk, given the memory that the graph and one search leave. */
  divide(graph: Graph, spare: number): Division;
}

interface Division {
  ranges: NameRange[];
  threads: number;
  threadBytes: number;
  setup(thread: number): TextsSetup;
}

/** A self-join on this machine, with no sort. The pairs are streamed out, however many there are. */
export async function walkGraph(stage: WalkStage, pool: WorkerPool, context: StageContext): Promise<StageResult> {
  const { scope } = context;
  const files: ScratchFile[] = [];
  const closeFiles = () => files.splice(0).map((file) => file.close());
  // The threads must have stopped before their descriptors are closed, and perhaps given to other files.
  scope.deferToLast(closeFiles);
  const newFile = () => (stage.onDisk ? files[files.push(new ScratchFile(scope.tempFolder())) - 1] : undefined);
  const walk = { stage, pool, context, tally: new Tally(stage.job), newFile };
  try {
    const edges = await partitionEdges(walk);
    const cycle = await (stage.job.ancestry.goal === 'grandparents' ? joinEdges : findAncestors)(walk, edges);
    closeFiles();
    return { tally: walk.tally, cycle };
  } catch (error) {
    // The next strategy may need the room on the disk.
    if (error instanceof OutOfRoom) await pool.terminate().then(closeFiles);
    throw error;
  }
}

async function joinEdges({ context, tally }: Walk, edges: PartitionedEdges): Promise<undefined> {
  const { sinks, scope } = context;
  let done = 0;
  const phase = { handler: 'joinEdges', setup: () => edges.setup, tally, sinks } as const;
  await edges.pool.run(phase, edges.partitions, async (_, joined) => {
    await joined;
    scope.progress({ phase: 'joining', done: ++done, total: edges.count, unit: 'partitions' });
  });
  return undefined;
}

/** Returns a cycle, if the closure has one. */
async function findAncestors(walk: Walk, edges: PartitionedEdges): Promise<ByteText[] | undefined> {
  const { stage, pool, context, tally } = walk;
  const { job } = stage;
  const { sinks, scope } = context;
  const file = walk.newFile();
  const texts = file ? storedTexts(walk, file) : heldTexts(walk, edges);
  const { graph, spare, search } = await buildGraph(walk, edges, texts);

  const { ranges, threads, threadBytes, setup } = texts.divide(graph, spare);
  const members = new Set<number>();
  const walking = pool.atMost(threads).within(spare - threadBytes, search + threadBytes);
  await walking.run(
    { handler: 'walk', setup: (thread) => ({ job, graph, texts: setup(thread) }), tally, sinks },
    ranges,
    async ([, done], walked) => {
      const member = await walked;
      if (member !== undefined) members.add(member);
      scope.progress({ phase: 'finding ancestors', done, total: graph.size, unit: 'names' });
    },
  );
  if (tally.cycleMember === undefined) return undefined;

  const ids = new Map<ByteText, number>();
  const keyOf = (id: number): ByteText => {
    const key = texts.read(textOf(graph, id), graph);
    ids.set(key, id);
    return key;
  };
  for (const member of members) keyOf(member);
  return shortestCycle(tally.cycleMember, (key) => parentsOf(graph, ids.get(key) as number).map(keyOf));
}

/** Also gives the memory that one thread's search may take, and what is left beside that. */
async function buildGraph({ stage, context, tally }: Walk, edges: PartitionedEdges, texts: TextStore) {
  const { sinks, scope } = context;
  const { ancestry } = stage.job;
  const pause = async (): Promise<void> => {
    await setImmediate();
    scope.signal.throwIfAborted();
  };
  const memory = stage.memory - edges.heldBytes;
  const builder = new GraphBuilder(tally.counts.sides[0].rows, memory);
  const spareBeside = (bytes: number): number => {
    const spare = memory - builder.bytesUsed - (texts.isHeld ? builder.textBytes : 0) - bytes;
    if (spare < 0 || builder.textBytes > texts.mostBytes) throw new OutOfRoom();
    return spare;
  };

  let done = 0;
  let parents = 0;
  const phase = { handler: 'numberNames', setup: () => edges.setup, tally, sinks } as const;
  await edges.pool.run(phase, edges.partitions, async (_, numbered) => {
    scope.progress({ phase: 'numbering names', done: done++, total: edges.count, unit: 'partitions' });
    const part = await numbered;
    builder.add(part);
    spareBeside(0);
    texts.put(part.texts, builder.textBytes - part.texts.length);
    parents += part.parentCount;
    await pause();
  });
  const graph = await builder.finish(pause);
  if (ancestry.goal === 'depth') {
    spareBeside(LEAP_BYTES * graph.size);
    graph.leaps = await leap(onlyParents(graph), ancestry.steps, pause);
  }
  const search = builder.hasForks ? searchBytes(graph.size, parents) : 0;
  return { graph, search, spare: spareBeside(search + (graph.leaps?.byteLength ?? 0)) };
}

function heldTexts({ stage, pool, tally }: Walk, edges: PartitionedEdges): TextStore {
  const { job, memory, kernel } = stage;
  const listBytes = pool.size * bytesOfPairs(usualPairs(job));
  const mostBytes = Math.min(edges.bytes, memory, LARGEST_ARENA - listBytes);
  const heap = heapFor(mostBytes + listBytes, kernel ? pool.size : 0, tally);
  return {
    mostBytes,
    isHeld: true,
    put: (texts, at) => copyShared(texts, Buffer.from(heap.buffer), at),
    read: (text) => readText(new DataView(heap.buffer), text),
    divide: (graph) => ({
      // A morsel's names should give about a block of rows.
      ranges: rangesOf(graph, stage, job.tuning.blockBytes / ROW_BYTES, Infinity),
      threads: heap.kernel?.areas ?? pool.size,
      threadBytes: 0,
      setup: (thread) => ({ heap, thread }),
    }),
  };
}

function storedTexts({ stage, pool }: Walk, file: ScratchFile): TextStore {
  const { job, kernel } = stage;
  return {
    mostBytes: LARGEST_ARENA,
    isHeld: false,
    put: (texts) => file.append(texts),
    read: (text, { textBytes }) => readStoredText(file, textBytes, text),
    divide(graph, spare) {
      const { textBytes } = graph;
      // Each list costs a pass over the texts, which is little once it is as large as they are.
      const share = Math.min(Math.max(spare / MEMORY_SHARES, LEAST_MEMORY), textBytes, 16 * job.tuning.spillBytes);
      const pairs = Math.ceil(share / (2 * PAIR_BYTES)) || 1;
      const ranges = rangesOf(graph, stage, pairs, share / 8);
      const mostOpened = ranges.reduce(
        (most, [from, to]) => Math.max(most, textOf(graph, to) - textOf(graph, from)),
        0,
      );
      const sizes = { textBytes, mostOpened, pairs };
      const threadBytes = StoredTexts.bytesFor(job, sizes);
      return { ranges, threads: pool.size, threadBytes, setup: () => ({ file, sizes, kernel }) };
    },
  };
}

/** Ranges of names that give about so many rows. Only a single name's texts may be over `mostBytes`. */
function rangesOf(graph: Graph, { job }: WalkStage, rows: number, mostBytes: number): NameRange[] {
  const step = Math.ceil(rows / (job.ancestry.goal === 'closure' ? CLOSURE_ROWS : OTHER_ROWS));
  const ranges: NameRange[] = [];
  for (let from = 0; from < graph.size; ) {
    let count = Math.min(step, graph.size - from);
    while (count > 1 && textOf(graph, from + count) - textOf(graph, from) > mostBytes) count >>= 1;
    ranges.push([from, from + count]);
    from += count;
  }
  return ranges;
}
