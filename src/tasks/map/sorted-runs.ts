// Presorts a mapper's lines in runs, to speed up the `sort` that follows it in a pipe.
//
// `sort` is a merge sort that follows a pointer for each comparison. Lines that come in sorted runs halve its
// comparisons, and make them predictable and their memory adjacent, so it takes a third of the time. A radix sort of
// runs that fit in the cache costs the mapper far less than that saves.
import { copyShared } from '../../base/bytes.js';
import { OVERREAD } from '../../kernel/area.js';
import { LONG_HEADER_BYTES, SLOT_BYTES } from '../../kernel/entries.js';
import type { Kernel } from '../../kernel/kernel.js';
import { LINE_PLACE_BYTES } from '../../kernel/wire.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import type { Task } from '../../operators/task.js';

const RUN_BYTES = 4 << 20;
/**
 * A sorted run of lines is written in pieces of this size. One large write is slower, as Linux has to find large pages
 * of memory for it.
 */
const PIECE_BYTES = 128 << 10;
/** The length of the shortest possible line: the two digits that end a key, a tag, two tabs and a line feed. */
const SHORTEST_LINE = 6;

// The WebAssembly kernel's memory holds the unsorted lines, then their sorted copy, and then the sort's scratch space.
// These are the offsets of the last two.
const SORTED = RUN_BYTES + OVERREAD;
const SCRATCH = 2 * SORTED;

/**
 * The kernel of `inSortedRuns` needs an arena of this size. Little of it is written unless the lines are very short.
 */
export const SORTING_BYTES =
  SCRATCH + RUN_BYTES + Math.ceil(RUN_BYTES / SHORTEST_LINE) * (LONG_HEADER_BYTES + LINE_PLACE_BYTES + 2 * SLOT_BYTES);

/**
 * Wraps a task so that its lines come out in runs that are sorted by key. The first run is passed on unsorted, so small
 * inputs keep their order.
 */
export function inSortedRuns<Input>(task: Task<Input>, kernel: Kernel): Task<Input> {
  let unsorted = 0;
  let length = 0;

  function* flush(): Generator<Chunk> {
    if (length === 0) return;
    kernel.wasm.sortLines(0, length, SORTED, SCRATCH);
    const bytes = kernel.bytes.subarray(SORTED, SORTED + length);
    length = 0;
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield { channel: RESULT, bytes: bytes.subarray(at, at + PIECE_BYTES) };
  }

  return {
    *take(input) {
      for (const chunk of task.take(input) ?? []) {
        const { bytes } = chunk;
        if (length + bytes.length > RUN_BYTES) yield* flush();
        if (unsorted < RUN_BYTES || bytes.length > RUN_BYTES) {
          unsorted += bytes.length;
          yield chunk;
        } else {
          copyShared(bytes, kernel.bytes, length);
          length += bytes.length;
        }
      }
    },
    flush,
  };
}
