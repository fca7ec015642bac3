// Serialises a build side and its match counts, so that they can travel between the driver and the tasks of a map-only
// join.

import { openSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Heap } from '../../kernel/heap.js';
import { createHeap } from '../../kernel/heap.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { Arena } from './arena.js';
import { addMatchCounts, bytesOfCounts, MATCH_COUNT_BYTES, type MatchCounts, matchCountsIn } from './match-counts.js';

interface Description {
  /** The properties of the build side other than its heap, which say where its tables lie in the arena. */
  contents: object;
  bytes: number;
  rows: number;
}

/** Returns the name of the file in which one step's build side is shipped to the tasks. */
export const buildFileOf = (name: string, step: number): string => (step === 0 ? name : `${name}-${step + 1}`);

/** Serialises a build side as the length of its description, the description as JSON, and the arena's bytes. */
export function packArena({ heap, ...contents }: { heap: Heap }): Uint8Array[] {
  const { top, rows } = new Arena(heap);
  const description = Buffer.from(JSON.stringify({ contents, bytes: top, rows } satisfies Description));
  return [new Uint8Array(Int32Array.of(description.length).buffer), description, new Uint8Array(heap.buffer, 0, top)];
}

/** Reads a serialised build side straight into a new heap, which also has room for its match counts. */
export function loadArena<Side extends { heap: Heap }>(path: string): Side {
  const file = new ScratchFile(path, openSync(path, 'r'));
  const read = (position: number, into: Buffer): Buffer => {
    file.read(position, into.length, into);
    return into;
  };
  const length = read(0, Buffer.alloc(4)).readInt32LE();
  const { contents, bytes, rows } = JSON.parse(read(4, Buffer.alloc(length)).toString()) as Description;
  const heap = createHeap(bytes + MATCH_COUNT_BYTES * rows + 8, 1);
  read(4 + length, Buffer.from(heap.buffer, 0, bytes));
  file.close();
  return { ...contents, heap } as Side;
}

/** Compresses the match counts of each step of a chain into one string without spaces. */
export const packMatchCounts = (steps: MatchCounts[]): string =>
  steps.map((counts) => deflateRawSync(bytesOfCounts(counts), { level: 1 }).toString('base64')).join();

export const unpackMatchCounts = (packed: string): MatchCounts[] =>
  packed.split(',').map((step) => {
    const { buffer, length } = new Uint8Array(inflateRawSync(Buffer.from(step, 'base64')));
    return matchCountsIn(buffer, 0, length / MATCH_COUNT_BYTES);
  });

/** Adds packed match counts to a running sum, and returns the sum. The first call passes an empty array. */
export function addPackedCounts(sum: MatchCounts[], packed: string): MatchCounts[] {
  const counts = unpackMatchCounts(packed);
  for (const [step, own] of sum.entries()) addMatchCounts(own, counts[step]);
  return sum.length > 0 ? sum : counts;
}
