// Refuses a stream that has already been read. Such a stream looks like an empty table, so joining it would silently
// give a wrong result.
import { statSync } from 'node:fs';
import { usageError } from '../base/errors.js';
import { hasMethod } from '../options/value-types.js';
import { isAsync, isJob, NamedTable } from './table.js';

const usedUp = new WeakSet<object>();

/**
 * Throws if a job or its `explain()` has already read one of the input streams, and otherwise marks them as read.
 * `again` says that this same job has read its tables before.
 */
export function claimStreams(inputs: readonly unknown[], again: boolean): void {
  const streams = inputs.map(streamOf);
  for (const [index, stream] of streams.entries()) {
    const isUsedUp = stream
      ? again || usedUp.has(stream) || Object(stream).readableEnded
      : again && isPipe(inputs[index]);
    if (!isUsedUp) continue;
    throw usageError(
      `table ${index + 1} is a stream that has already been read`,
      'A job uses its streams up, and so does explain(). Make a new job with a new stream, or give a file.',
    );
  }
  for (const stream of streams) if (stream && !canStartAgain(stream)) usedUp.add(stream);
}

/**
 * Returns the stream or iterator behind a table, if it has one. An array can be read again, and a job refuses a second
 * run by itself, so neither counts.
 */
function streamOf(input: unknown): object | undefined {
  if (typeof input === 'string') return input === '-' ? process.stdin : undefined;
  if (input instanceof NamedTable) return streamOf(input.content);
  const { stream = input } = isAsync(input) ? {} : Object(input);
  return (isAsync(stream) && !isJob(stream)) || hasMethod(stream, 'next') ? stream : undefined;
}

/** An iterable that is neither an iterator nor a stream makes a new iterator for each reader. */
const canStartAgain = (stream: object): boolean =>
  !['next', 'read', 'getReader'].some((name) => hasMethod(stream, name));

function isPipe(path: unknown): boolean {
  if (typeof path !== 'string') return false;
  try {
    const stats = statSync(path);
    return stats.isFIFO() || stats.isSocket();
  } catch {
    // The path may be a glob or a URL. A path that is really wrong is reported when it is opened.
    return false;
  }
}
