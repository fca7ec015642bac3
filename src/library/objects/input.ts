// Turns a table of objects into an input that the runners can read: JSON Lines, with the types of its columns.
import { onAbort } from '../../base/abort.js';
import { streamError } from '../../base/errors.js';
import { fromByteText } from '../../base/text.js';
import type { Column } from '../../formats/typed/types.js';
import type { Input } from '../../options/options.js';
import { type ColumnRef, isName } from '../../rules/columns.js';
import { type DeclaredColumns, ObjectEncoder } from './encoder.js';

/** A table of objects whose JSON is larger than this is streamed to a temporary file, and not held in memory. */
const MOST_HELD_BYTES = 32 << 20;

/**
 * Encodes objects as a table, which stays in memory unless it is large. An empty list is not an error: unless its
 * columns were given, it is taken to have those that `keys` returns.
 */
export function heldObjects(
  rows: Iterable<unknown>,
  name: string,
  declared: DeclaredColumns,
  keys: () => ColumnRef[],
  ended: AbortSignal,
): Input {
  const encoder = new ObjectEncoder(name, declared);
  const chunks = chunksOf(rows, encoder);
  const held: Buffer[] = [];
  try {
    for (let size = 0, next = chunks.next(); !next.done; next = chunks.next()) {
      held.push(next.value);
      size += next.value.length;
      if (size <= MOST_HELD_BYTES) continue;
      onAbort(ended, () => chunks.return());
      return streamOf(name, encoder, [drained(held), chunks]);
    }
  } catch (error) {
    throw streamError(error, name);
  }
  const hasNoColumns = encoder.rows === 0 && !declared.columns;
  const described = hasNoColumns
    ? new ObjectEncoder(name, { ...declared, columns: keys().filter(isName).map(fromByteText) })
    : encoder;
  return { name, bytes: Buffer.concat(held), format: 'jsonl', types: described.types() };
}

export function streamedObjects(rows: AsyncIterable<unknown>, name: string, declared: DeclaredColumns): Input {
  const encoder = new ObjectEncoder(name, declared);
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const row of rows) if (encoder.add(row)) yield encoder.take();
    yield encoder.take();
  }
  return streamOf(name, encoder, [chunks()]);
}

function* chunksOf(rows: Iterable<unknown>, encoder: ObjectEncoder): Generator<Buffer, void> {
  for (const row of rows) if (encoder.add(row)) yield encoder.take();
  yield encoder.take();
}

function* drained(held: Buffer[]): Generator<Buffer> {
  for (let chunk = held.shift(); chunk; chunk = held.shift()) yield chunk;
}

/**
 * Returns an input that streams the encoded rows. Its list of types is filled in after the last row, which is early
 * enough because the planner reads a stream of JSON Lines to its end before it uses the types.
 */
function streamOf(name: string, encoder: ObjectEncoder, parts: (Iterable<Buffer> | AsyncIterable<Buffer>)[]): Input {
  const types: Column[] = [];
  async function* stream(): AsyncGenerator<Buffer> {
    for (const part of parts) yield* part;
    for (const column of encoder.types()) types.push(column);
  }
  return { name, stream: stream(), format: 'jsonl', types };
}
