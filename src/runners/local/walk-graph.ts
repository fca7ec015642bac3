import { copyShared } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { PAIR_BYTES } from '../../kernel/edges.js';
import { BYTES_PER_EDGE } from '../../kernel/graph.js';
import { LARGEST_ARENA } from '../../kernel/heap.js';
import { searchBytes } from '../../operators/graph/ancestor-walk.js';
import { ancestorsAtDepth, LEAP_BYTES } from '../../operators/graph/ancestors-at-depth.js';
import { EdgeLists } from '../../operators/graph/edge-lists.js';
import { CYCLE_SEARCH_BYTES, findCycle } from '../../operators/graph/find-cycle.js';
import { type Graph, GraphBuilder, onlyParents, parentsOf, textOf } from '../../operators/graph/graph.js';
import { readStoredText, StoredTexts } from '../../operators/graph/graph-texts.js';
import { readText } from '../../operators/graph/texts.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { makeRepeatable } from '../../plan/inputs.js';
import type { WalkStage } from '../../plan/stages.js';
import { cycleError, shortestCycle } from '../../rules/cycles.js';
import { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { NameRange, TextsSetup } from '../../tasks/graph-tasks.js';
import type { StageContext, StageResult } from '../runner.js';
import { routeRows, ScratchFiles } from './exchange.js';
import { holdComponents } from './hold-components.js';
import { pauseIn } from './pause.js';
import { heapOfTexts, LEAST_MEMORY, piecesOfPartitions, type Walk } from './walk-context.js';
import type { Workers } from './workers.js';

/**
 * Guesses by which work units are sized: the result rows that one name gives in a closure and in any other self-join,
 * and the bytes of a row.
 */
const CLOSURE_ROWS = 16;
const OTHER_ROWS = 2;
const ROW_BYTES = 16;
/**
 * Each thread collects result pairs in a list, until their names' texts are read from disk. The list gets the spare
 * memory divided by this number. Its size decides the order of the rows, so it must not depend on the number of
 * threads.
 */
const MEMORY_SHARES = 4;

/** The store for the texts of a graph's names, which is either in memory or in a temporary file. */
interface TextStore {
  mostBytes: number;
  isHeld: boolean;
  put(texts: Uint8Array, at: number): void;
  read(text: number, graph: Graph): ByteText;
  /**
   * Divides the names into work units, and decides how many threads walk them. `spare` is the memory that is left
   * beside the graph and one search.
   */
  divide(graph: Graph, spare: number): Division;
}

interface Division {
  ranges: NameRange[];
  threads: number;
  threadBytes: number;
  setup(thread: number): TextsSetup;
}

/** Finds ancestors or components in a graph of numbers. The pairs are streamed out, however many there are. */
export async function walkGraph(stage: WalkStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const { job } = stage;
  const { scope } = context;
  const [tally, files] = [new Tally(job), new ScratchFiles(scope)];
  await makeRepeatable(context.tables[0], job.tables[0].format, job, scope);
  const method = { operator: 'edges', rowCounter: new Int32Array(new SharedArrayBuffer(4)) } as const;
  try {
    const { spill } = await routeRows({ ...stage, method }, await workers.within(stage), files, tally, context);
    const walk = { stage, workers, context, tally, spill };
    const cycle = await (job.ancestry.goal === 'components'
      ? holdComponents(walk)
      : findAncestors(walk, stage.onDisk ? files.open() : undefined));
    files.close();
    return { tally, cycle };
  } catch (error) {
    // The temporary files are deleted at once, because the strategy that is tried next may need the disk space.
    if (error instanceof OutOfRoom) await workers.terminate().then(() => files.close());
    throw error;
  }
}

/**
 * Builds the graph, and writes the ancestors of its names. Returns one cycle, if the closure has any. If `file` is
 * given, the names' texts are kept there and not in memory.
 */
async function findAncestors(walk: Walk, file?: ScratchFile): Promise<ByteText[] | undefined> {
  const { stage, workers, context, tally } = walk;
  const { job } = stage;
  const { sinks, scope } = context;
  const texts = file ? storedTexts(walk, file) : heldTexts(walk);
  const { graph, spare, search } = await buildGraph(walk, texts);

  const loop = graph.quantities && findCycle(graph);
  if (loop) throw cycleError(cycleThrough(loop, graph, texts), job.rules, context.tables[0].name);

  const { ranges, threads, threadBytes, setup } = texts.divide(graph, spare);
  const members = new Set<number>();
  const walking = await workers.within({ threads, memory: spare + search }, 0, search + threadBytes);
  await walking.run(
    { task: 'walk', setup: (thread) => ({ job, graph, texts: setup(thread) }), tally, sinks },
    ranges,
    (member, [, done]) => {
      if (member !== undefined) members.add(member);
      scope.progress({ phase: 'finding ancestors', done, total: graph.size, unit: 'names' });
    },
  );
  return members.size > 0 ? cycleThrough(members, graph, texts) : undefined;
}

/**
 * Returns the shortest cycle through one of `members`, which are names that are their own ancestors. It picks the name
 * that comes first in byte order.
 */
function cycleThrough(members: Iterable<number>, graph: Graph, texts: TextStore): ByteText[] {
  const ids = new Map<ByteText, number>();
  const keyOf = (id: number): ByteText => {
    const key = texts.read(textOf(graph, id), graph);
    ids.set(key, id);
    return key;
  };
  const [first] = Array.from(members, keyOf).sort();
  return shortestCycle(first, (key) => parentsOf(graph, ids.get(key) as number).map(keyOf));
}

/**
 * Numbers the names of each partition, and builds the graph of those numbers. It also returns the memory that one
 * thread's search may take, and the memory that is left beside that.
 */
async function buildGraph({ stage, workers, context, tally, spill }: Walk, texts: TextStore) {
  const { sinks, scope } = context;
  const { job, memory } = stage;
  const { ancestry } = job;
  const pause = () => pauseIn(scope);
  const largest = spill.largest();
  // Giving each name in a partition a number takes half as much memory again, for a copy of the names and the edges.
  const partitionBytes = 1.5 * EdgeLists.bytesFor(largest);
  if (partitionBytes > Math.max(memory, LEAST_MEMORY)) throw new OutOfRoom();
  const builder = new GraphBuilder(tally.counts.sides[0].rows, memory);
  const spareBeside = (bytes: number): number => {
    const spare = memory - builder.bytesUsed - (texts.isHeld ? builder.textBytes : 0) - bytes;
    if (spare < 0 || builder.textBytes > texts.mostBytes) throw new OutOfRoom();
    return spare;
  };

  let done = 0;
  let parents = 0;
  const phase = { task: 'numberNames', setup: () => ({ job, stores: spill.stores, largest }), tally, sinks } as const;
  const pool = await workers.within(stage, BYTES_PER_EDGE * tally.counts.sides[0].rows, partitionBytes);
  await pool.run(phase, piecesOfPartitions(spill), async (part) => {
    scope.progress({ phase: 'numbering names', done: done++, total: spill.partitions, unit: 'partitions' });
    builder.add(part);
    spareBeside(0);
    texts.put(part.texts, builder.textBytes - part.texts.length);
    parents += part.parentCount;
    await pause();
  });
  const graph = await builder.finish(pause);
  if (ancestry.goal === 'depth') {
    spareBeside(LEAP_BYTES * graph.size);
    graph.leaps = await ancestorsAtDepth(onlyParents(graph), ancestry.steps, pause);
  }
  if (graph.quantities) spareBeside(CYCLE_SEARCH_BYTES * graph.size);
  // Under --multiply, the search for a name's ancestors also sums quantities, and so needs twice as much memory for
  // each ancestor.
  const search = builder.hasForks ? searchBytes(graph.size, graph.quantities ? 2 * parents : parents) : 0;
  return { graph, search, spare: spareBeside(search + (graph.leaps?.byteLength ?? 0)) };
}

function heldTexts(walk: Walk): TextStore {
  const { stage } = walk;
  const { job } = stage;
  const { heap, mostBytes } = heapOfTexts(walk);
  return {
    mostBytes,
    isHeld: true,
    put: (texts, at) => copyShared(texts, Buffer.from(heap.buffer), at),
    read: (text) => readText(new DataView(heap.buffer), text),
    divide: (graph) => ({
      // Each work unit gets as many names as should give about one block of result rows.
      ranges: rangesOf(graph, stage, job.tuning.blockBytes / ROW_BYTES, Infinity),
      threads: Math.min(heap.kernel.areas, stage.threads),
      threadBytes: 0,
      setup: (thread) => ({ heap, thread }),
    }),
  };
}

function storedTexts({ stage }: Walk, file: ScratchFile): TextStore {
  const { job } = stage;
  return {
    mostBytes: LARGEST_ARENA,
    isHeld: false,
    put: (texts) => file.append(texts),
    read: (text, { textBytes }) => readStoredText(file, textBytes, text),
    divide(graph, spare) {
      const { textBytes } = graph;
      // Writing a list of result pairs takes one pass over the file that holds the names' texts. That cost is small
      // once the list is as large as the file, so the list need be no larger.
      const share = Math.min(Math.max(spare / MEMORY_SHARES, LEAST_MEMORY), textBytes, 16 * job.tuning.spillBytes);
      const pairs = Math.ceil(share / (2 * PAIR_BYTES)) || 1;
      const ranges = rangesOf(graph, stage, pairs, share / 8);
      const mostOpened = ranges.reduce(
        (most, [from, to]) => Math.max(most, textOf(graph, to) - textOf(graph, from)),
        0,
      );
      const sizes = { textBytes, mostOpened, pairs };
      const threadBytes = StoredTexts.bytesFor(job, sizes);
      return { ranges, threads: stage.threads, threadBytes, setup: () => ({ file, sizes }) };
    },
  };
}

/**
 * Divides the graph's names into ranges that each give about `rows` result rows. The texts of a range's names take at
 * most `mostBytes`, unless the range has only one name.
 */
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
