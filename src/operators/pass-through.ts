// Lets the result's format take the probe side's columns straight from each block, as `PassThrough` describes.
import { INNER } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { type JobTable, type JoinJob, resultFormatOf, withResultIn } from './job.js';
import { type Chunk, RESULT } from './outputs.js';
import type { TableBlock, Task } from './task.js';

export const passesThrough = ({ format }: JobTable): boolean => 'wholeGroupBytes' in format;

/**
 * Makes a probe task that lets the probe side's columns pass through, if the job has any that do. `taskOf` makes the
 * task that joins the blocks, which must write all of a block's rows when it is flushed.
 */
export function passingThrough<Kind extends JoinJob>(
  job: Kind,
  taskOf: (job: Kind) => Task<TableBlock>,
): Task<TableBlock> {
  const table = job.tables.find(passesThrough);
  const writer = table && formatOf(resultFormatOf(job)).passThrough?.(table, job);
  if (!writer) return taskOf(job);
  const task = taskOf(withResultIn(INNER, job));

  const written = function* (chunks: Iterable<Chunk>): Generator<Chunk> {
    for (const chunk of chunks) {
      if (chunk.channel === RESULT) yield* inResult(writer.write(chunk.bytes as Buffer));
      else yield chunk;
    }
  };
  return {
    *take(block) {
      yield* written(task.take({ ...block, ...writer.open(block) }) ?? []);
      yield* written(task.flush?.() ?? []);
      yield* inResult(writer.close());
    },
    lines: task.lines,
  };
}

function* inResult(pieces: Iterable<Uint8Array>): Generator<Chunk> {
  for (const bytes of pieces) yield { channel: RESULT, bytes };
}
