// From the caller's tables to those that the runners read: paths, streams of text, and bytes.
import { Readable } from 'node:stream';
import { types } from 'node:util';
import { JoinError, streamError } from '../base/errors.js';
import { fromByteText } from '../base/text.js';
import type { Column } from '../formats/typed/types.js';
import type { Input, Request } from '../options/options.js';
import { allTables, stepNumber } from '../options/steps.js';
import { isText } from '../options/value-types.js';
import { type ColumnRef, isName } from '../rules/columns.js';
import { sideName } from '../rules/join-types.js';
import { keyColumns } from './key-columns.js';
import { ObjectEncoder } from './objects/encoder.js';
import { AS_TABLE, isAsync, isJob, NamedTable } from './table.js';

/** Objects that take more than this as text are streamed, and so go to a temporary file. */
const MOST_HELD_BYTES = 32 << 20;
const CHUNK_BYTES = 1 << 16;

interface Place {
  /** Such as "the left array". */
  nameFor(kind: string): string;
  keys(): ColumnRef[];
  /** Says that the run has ended. */
  ended: AbortSignal;
}

/** `given` has the caller's table for each of the request's. Streams that are opened here are closed by `ended`. */
export async function openTables(request: Request, given: readonly unknown[], ended: AbortSignal): Promise<Request> {
  const first = request.inputs.length;
  const opened = new Map<unknown, Promise<Input>>();
  const inputs = await Promise.all(
    given.map((table, index) => {
      const nameFor = (kind: string): string =>
        index < first ? `the ${sideName(index)} ${kind}` : `the ${kind} of step ${stepNumber(first, index - first)}`;
      const keys = () =>
        allTables(request).flatMap((_, other) => (given[other] === table ? keyColumns(request, other) : []));
      if (!opened.has(table)) opened.set(table, open(table, { nameFor, keys, ended }));
      return opened.get(table) as Promise<Input>;
    }),
  );
  if (request.kind === 'self-join') return { ...request, inputs: [inputs[0]] };
  const steps = request.options.with?.map((step, index) => ({ ...step, table: inputs[first + index] }));
  return { ...request, inputs: inputs.slice(0, first), options: { ...request.options, with: steps } };
}

/** For a column that is asked for and that a table with no rows could not show. */
export function withEmptyTableHint(error: unknown, request: Request): unknown {
  if (!(error instanceof JoinError) || error.code !== 'UNKNOWN_COLUMN') return error;
  const { name } = Object(
    allTables(request).find((table) => Object(table).format && Object(table).bytes?.length === 0),
  );
  if (name === undefined) return error;
  const hint = `With no rows, ${name} can't show its columns: give it as table(rows, { columns }).`;
  return new JoinError(error.code, error.reason, `${error.remedy} ${hint}`, error);
}

async function open(table: unknown, place: Place): Promise<Input> {
  const { content, options = {} } = table instanceof NamedTable ? table : { content: table };
  const { name, columns } = options;
  if (types.isUint8Array(content)) return { name: name ?? place.nameFor('buffer'), bytes: content };
  if (isJob(content)) {
    const own: Column[] = [];
    const stream = content[AS_TABLE](own, place.keys(), place.ended);
    return { name: name ?? place.nameFor('job'), stream, format: 'jsonl', types: own };
  }
  // Lower layers refuse a readline interface.
  if (isText(content) || isAsync(Object(content).stream) || 'getPrompt' in Object(content)) return content as Input;
  if (!isAsync(content)) {
    const kind = Array.isArray(content) ? 'array' : 'iterable';
    return heldObjects(content as Iterable<unknown>, name ?? place.nameFor(kind), columns, place);
  }

  const own = name ?? place.nameFor('stream');
  const stream = content instanceof Readable ? content : Readable.from(content);
  const text = name === undefined ? stream : { name, stream };
  if (!stream.readableObjectMode) return text;
  place.ended.addEventListener('abort', () => stream.destroy());
  const first = await peek(stream, own);
  if (isText(first) || types.isUint8Array(first)) return text;
  const encoder = new ObjectEncoder(own, columns);
  if (first !== null) return jsonLines(own, encoder, streamedChunks(stream, encoder));
  // With nothing to show what it would have held, only names say that it is of objects.
  return columns || place.keys().some(isName)
    ? heldObjects([], own, columns, place)
    : { name: own, bytes: Buffer.alloc(0) };
}

/** The stream's first item, which is left in it, or null if it has none. */
async function peek(stream: Readable, name: string): Promise<unknown> {
  let wake = (): void => {};
  const listener = (): void => wake();
  // The listener for errors stays, as one may come before the run reads on.
  stream.on('readable', listener).on('end', listener).on('close', listener).on('error', listener);
  try {
    for (;;) {
      if (stream.errored) throw streamError(stream.errored, name);
      if (stream.readableEnded) return null;
      if (stream.destroyed) throw streamError(new Error('the stream was closed before its end'), name);
      const first = stream.read();
      if (first !== null) {
        stream.unshift(first);
        return first;
      }
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  } finally {
    stream.off('readable', listener);
  }
}

function heldObjects(
  rows: Iterable<unknown>,
  name: string,
  columns: readonly string[] | undefined,
  place: Place,
): Input {
  const encoder = new ObjectEncoder(name, columns);
  const chunks = chunksOf(rows, encoder);
  const held: Buffer[] = [];
  try {
    for (let size = 0, next = chunks.next(); !next.done; next = chunks.next()) {
      held.push(next.value);
      size += next.value.length;
      if (size <= MOST_HELD_BYTES) continue;
      place.ended.addEventListener('abort', () => chunks.return());
      return jsonLines(name, encoder, concatenated(held, chunks));
    }
  } catch (error) {
    throw streamError(error, name);
  }
  // An empty list is no mistake, so it is taken to have its keys.
  const described =
    encoder.rows === 0 && !columns ? new ObjectEncoder(name, place.keys().filter(isName).map(fromByteText)) : encoder;
  return { name, bytes: Buffer.concat(held), format: 'jsonl', types: described.types() };
}

function* concatenated(held: Buffer[], rest: Iterable<Buffer>): Generator<Buffer> {
  yield* held.splice(0);
  yield* rest;
}

function* chunksOf(rows: Iterable<unknown>, encoder: ObjectEncoder): Generator<Buffer, void> {
  let text = '';
  for (const row of rows) {
    text += encoder.line(row);
    if (text.length < CHUNK_BYTES) continue;
    yield Buffer.from(text);
    text = '';
  }
  if (text) yield Buffer.from(text);
}

async function* streamedChunks(rows: Readable, encoder: ObjectEncoder): AsyncGenerator<Buffer> {
  let text = '';
  for await (const row of rows) {
    text += encoder.line(row);
    if (text.length < CHUNK_BYTES) continue;
    yield Buffer.from(text);
    text = '';
  }
  if (text) yield Buffer.from(text);
}

/** The types are known when the last row has been seen, and a stream of JSON Lines is read through before they count. */
function jsonLines(name: string, encoder: ObjectEncoder, chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Input {
  const own: Column[] = [];
  async function* stream(): AsyncGenerator<Buffer> {
    yield* chunks;
    for (const column of encoder.types()) own.push(column);
  }
  return { name, stream: stream(), format: 'jsonl', types: own };
}
