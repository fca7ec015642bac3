// A table that the library's caller gives as a stream or an iterable of its text.
import { Readable } from 'node:stream';
import { usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { readChunks } from './byte-reader.js';
import type { Origin } from './source.js';

type Piece = string | Uint8Array;

/** Makes the origin of a table from a caller's stream or iterable. The stream is destroyed when the run ends. */
export function callerOrigin(name: string, text: AsyncIterable<Piece> | Iterable<Piece>, scope: Scope): Origin {
  // A readline interface is refused, because it strips the line ends and has already dropped any lines that came before
  // the job began.
  if ('getPrompt' in text) {
    throw usageError(`${name} is a readline interface`, 'Give the stream that it reads from, or the path.');
  }
  const stream = text instanceof Readable ? text : Readable.from(text);
  // This listener keeps an early error from crashing the process. The error is thrown when the stream is read.
  stream.on('error', () => {});
  const close = async (): Promise<void> => void stream.destroy();
  scope.defer(close);
  return {
    name,
    open: async () => readChunks(name, stream.readableObjectMode ? unlessBareLines(name, stream) : stream, close),
  };
}

/**
 * Passes a stream's pieces on, and throws at the end if they were all strings without line ends. Such lines, as split2
 * gives them, would run together into one false row.
 */
async function* unlessBareLines(name: string, pieces: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  let bare = 0;
  let isText = false;
  for await (const piece of pieces) {
    isText ||= typeof piece !== 'string' || /[\r\n]/.test(piece);
    if (piece !== '') bare++;
    yield piece;
  }
  if (bare > 1 && !isText) throw usageError(`${name} gives strings with no line ends`, 'End each row with "\\n".');
}
