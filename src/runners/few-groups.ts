// Fits the stages that follow a grouped join to the number of its groups, which only the run can tell.
//
// Most grouped results are small, however large the tables were. Their partial aggregates stay in memory and are
// finished in the driver's own thread, so they cost no file, no thread and, on Hadoop, no further job.
import { ByteBuffer } from '../base/byte-buffer.js';
import { viewOf } from '../base/bytes.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import { GroupTable } from '../operators/aggregate/group-table.js';
import { appendStateLines } from '../operators/aggregate/state-lines.js';
import type { RelationName, Stage } from '../plan/stages.js';
import { ByteReader } from '../storage/byte-reader.js';
import { type ClosableSink, fileSink, type Sink } from '../storage/sink.js';
import type { Relation } from './runner.js';

/**
 * The driver merges the partial aggregates itself if they take up to this many times `Tuning.spillBytes`. That takes
 * about as long as Hadoop needs to start a job.
 */
const SPILLS_IN_DRIVER = 16;
/** A row that is stored in a partition takes at most this many times as many bytes as it did as a line of text. */
const ENTRY_BYTES_PER_BYTE = 4;

/**
 * Returns the stage with a runner, threads and memory that suit the size of its input. That input is a relation of
 * partial aggregates, or of the finished groups.
 */
export async function fittedToInput(stage: Stage, relations: Map<RelationName, Relation>): Promise<Stage> {
  const [name] = stage.inputs as RelationName[];
  const parts = (await relations.get(name)?.parts()) ?? [];
  const size = sum(parts.map((part) => part.size ?? 0));
  if (size === 0 && name === 'groups') relations.set(name, relationOf(statesOfNoRows(stage)));

  const { inlineBytes, spillBytes } = stage.job.tuning;
  const isInDriver = relations.get(name)?.isLocal || size <= SPILLS_IN_DRIVER * spillBytes;
  // The mappers of a later step can read only what lies on the cluster.
  const isForTasks = stage.runner === 'hadoop' && 'output' in stage && stage.output.startsWith('step');
  if (isForTasks || (stage.runner === 'hadoop' && !isInDriver)) return stage;
  const threads = size < inlineBytes ? 0 : stage.threads;
  if (stage.kind !== 'exchange') return { ...stage, runner: 'local', threads };
  const inMemoryBytes = threads === 0 && size < inlineBytes ? ENTRY_BYTES_PER_BYTE * size + 1024 : 0;
  return { ...stage, runner: 'local', reducers: 1, threads, inMemoryBytes, isLight: size < inlineBytes };
}

/**
 * Returns the partial aggregates for a join that gave no rows. Aggregates with no --group-by still give one row then,
 * as in SQL.
 */
function statesOfNoRows({ job }: Stage): Buffer {
  const [grouping] = job.groupings ?? [];
  const lines = new ByteBuffer();
  if (grouping?.by === 'keys' && grouping.keys.length === 0) {
    const table = new GroupTable(grouping.aggregates, job);
    table.keys.numberOf(lines.view, 0, 0);
    table.makeRoom();
    appendStateLines(table, lines);
  }
  return lines.take();
}

function relationOf(bytes: Buffer): Relation {
  const file = { name: 'the groups', path: 'the groups', size: bytes.length };
  const open = async () => ByteReader.of(file.name, bytes);
  return { file, isLocal: true, open, parts: async () => [{ ...file, open }], remove: async () => {} };
}

/**
 * Calls `write` with a sink that keeps up to `mostBytes` in memory, and spills to a temporary file beyond that. The
 * returned `relation` holds the written rows if they stayed in memory, and is otherwise the file's path.
 */
export async function toMemoryOrFile<Result>(
  mostBytes: number,
  scope: Scope,
  write: (sink: Sink) => Promise<Result>,
): Promise<{ result: Result; relation: Relation | string }> {
  const held = new ByteBuffer();
  let file: { path: string; sink: ClosableSink } | undefined;
  const sink: Sink = {
    async write(bytes) {
      if (!file && held.length + bytes.length <= mostBytes) return held.append(viewOf(bytes), 0, bytes.length);
      if (!file) {
        const path = scope.tempPath();
        file = { path, sink: fileSink(path, path) };
        await file.sink.write(held.take());
      }
      await file.sink.write(bytes);
    },
  };
  try {
    return { result: await write(sink), relation: file?.path ?? relationOf(held.take()) };
  } finally {
    await file?.sink.close();
  }
}
