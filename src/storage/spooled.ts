// Holds bytes back in a temporary file until the end of a run.
import type { Scope } from '../base/scope.js';
import type { Output } from './file-system.js';
import { ScratchFile } from './scratch-file.js';

const PIECE_BYTES = 1 << 18;

/** Opens a temporary file that is closed when the run ends. */
export function scratchFileIn(scope: Scope): ScratchFile {
  const file = new ScratchFile(scope.tempFolder());
  scope.deferToLast(() => file.close());
  return file;
}

/** Yields the contents of a scratch file in pieces. Each piece is valid until the next. */
export function* piecesOf(file: ScratchFile): Generator<Buffer> {
  const buffer = Buffer.allocUnsafeSlow(Math.min(file.size, PIECE_BYTES));
  for (let at = 0; at < file.size; at += PIECE_BYTES) {
    const length = Math.min(file.size - at, PIECE_BYTES);
    file.read(at, length, buffer);
    yield buffer.subarray(0, length);
  }
}

/**
 * Returns an output that spools its rows to a temporary file, and passes them to the stream only when it is closed. A
 * stream cannot take rows back, so this is how a run that fails at its end writes nothing, not even a header.
 */
export function heldBack(stream: Output, scope: Scope): Output {
  const file = scratchFileIn(scope);
  return {
    write: async (bytes) => void file.append(bytes),
    async close() {
      await stream.write(new Uint8Array(0));
      for (const piece of piecesOf(file)) {
        scope.signal.throwIfAborted();
        await stream.write(piece);
      }
      await stream.close();
    },
    commit: () => stream.commit(),
  };
}
