// Converts the caller's tables into the inputs that the runners read: paths, streams of text, and bytes.
import { Readable } from 'node:stream';
import { types } from 'node:util';
import { onAbort } from '../base/abort.js';
import { streamError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import type { Column } from '../formats/typed/types.js';
import type { Input, Request } from '../options/options.js';
import { allTables, stepNumber } from '../options/steps.js';
import { isText } from '../options/value-types.js';
import { type ColumnRef, isName } from '../rules/columns.js';
import { sideName } from '../rules/join-types.js';
import { keyColumns, possibleKeyColumns, shapedColumns } from './key-columns.js';
import { AS_TABLE, contentOf, isAsync, isJob, NamedTable } from './table.js';

interface TableContext {
  /** Returns what messages call an unnamed table of this kind, such as "the left array". */
  nameFor(kind: string): string;
  keys(): ColumnRef[];
  /** The column names that options such as `select`, `drop` and `where` may ask of any table. */
  shaped: ByteText[];
  /** A signal that is aborted when the run ends. */
  ended: AbortSignal;
}

/**
 * Returns the request with its tables opened. `given` has the caller's original for each of the request's tables.
 * Streams that are opened here are closed when the signal `ended` is aborted.
 */
export async function openTables(request: Request, given: readonly unknown[], ended: AbortSignal): Promise<Request> {
  const first = request.inputs.length;
  const shaped = shapedColumns(request);
  const opened = new Map<unknown, Promise<Input>>();
  const inputs = await Promise.all(
    given.map((table, index) => {
      const nameFor = (kind: string): string =>
        index < first ? `the ${sideName(index)} ${kind}` : `the ${kind} of step ${stepNumber(first, index - first)}`;
      const keysAt = (place: number): ColumnRef[] =>
        isJob(contentOf(table))
          ? possibleKeyColumns(request, place, table instanceof NamedTable ? table.name : undefined)
          : keyColumns(request, place);
      const keys = () => allTables(request).flatMap((_, other) => (given[other] === table ? keysAt(other) : []));
      if (!opened.has(table)) opened.set(table, open(table, { nameFor, keys, shaped, ended }));
      return opened.get(table) as Promise<Input>;
    }),
  );
  if (request.kind === 'self-join') return { ...request, inputs: [inputs[0]] };
  const steps = request.options.with?.map((step, index) => ({ ...step, table: inputs[first + index] }));
  return { ...request, inputs: inputs.slice(0, first), options: { ...request.options, with: steps } };
}

async function open(table: unknown, context: TableContext): Promise<Input> {
  const { content, options = {} } = table instanceof NamedTable ? table : { content: table };
  const { name, columns } = options;
  if (types.isUint8Array(content)) return { name: name ?? context.nameFor('buffer'), bytes: content };
  if (isJob(content)) {
    const own: Column[] = [];
    const stream = content[AS_TABLE](own, context.keys(), context.ended);
    return { name: name ?? context.nameFor('job'), stream, format: 'jsonl', types: own };
  }
  // A readline interface, which has `getPrompt`, is passed on as it is, so that the check of inputs refuses it.
  if (isText(content) || isAsync(Object(content).stream) || 'getPrompt' in Object(content)) return content as Input;
  const declared = { columns, optional: columns ? [] : context.shaped };
  const { heldObjects, streamedObjects } = await import('./objects/input.js');
  if (!isAsync(content)) {
    context.ended.throwIfAborted();
    const kind = Array.isArray(content) ? 'array' : 'iterable';
    return heldObjects(
      content as Iterable<unknown>,
      name ?? context.nameFor(kind),
      declared,
      context.keys,
      context.ended,
    );
  }

  const isBytes = content instanceof Readable && !content.readableObjectMode;
  const asText = (stream: AsyncIterable<unknown>) => (name === undefined ? stream : { name, stream }) as Input;
  if (isBytes) return asText(content);
  const own = name ?? context.nameFor('stream');
  const { first, all } = await peek(content, own, context.ended);
  if (isText(first.value) || types.isUint8Array(first.value)) return asText(all);
  if (!first.done) return streamedObjects(all, own, declared);
  // An empty stream could be text or objects. It counts as objects if its columns or its key are given by name.
  return columns || context.keys().some(isName)
    ? heldObjects([], own, declared, context.keys, context.ended)
    : asText(all);
}

/**
 * Returns the first item of a stream, and a generator of all its items. No second item is read ahead, because a source
 * may reuse one object for every row.
 */
async function peek(items: AsyncIterable<unknown>, name: string, ended: AbortSignal) {
  const iterator = items[Symbol.asyncIterator]();
  const close = async (): Promise<unknown> => (items instanceof Readable ? items.destroy() : iterator.return?.());
  const first = await new Promise<IteratorResult<unknown>>((resolve, reject) => {
    const stop = (): void => {
      reject(ended.reason);
      close().catch(() => {});
    };
    // The run may already have ended while the module that encodes objects was being loaded.
    if (ended.aborted) return stop();
    onAbort(ended, stop);
    (async () => iterator.next())().then(resolve, (error) => reject(streamError(error, name)));
  });
  async function* all(): AsyncGenerator<unknown> {
    for (let next = first; !next.done; next = await iterator.next()) yield next.value;
  }
  return { first, all: all() };
}
