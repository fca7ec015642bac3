// Held tables and hits as bytes, to travel between the driver and the tasks of a map-only join.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { bufferOf } from '../join/bytes.js';
import type { Hits } from './hash-join.js';
import type { HeldImage } from './held-tables.js';

/** A description as JSON, with its length before it and padded to whole words; the slots; the arena. */
export function packHeld({ index, ...held }: HeldImage): Uint8Array[] {
  const { words, slots, ...rest } = index;
  const json = JSON.stringify({ ...held, index: rest, slotCount: slots.length });
  const description = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  return [Int32Array.of(description.length), description, slots, words.subarray(0, index.top)].map(bufferOf);
}

export function unpackHeld(bytes: Buffer): HeldImage {
  const all = intsOf(bytes);
  const slotsStart = 1 + all[0] / 4;
  const { slotCount, ...held } = JSON.parse(bytes.toString('utf8', 4, 4 * slotsStart)) as HeldImage & {
    slotCount: number;
  };
  const slots = all.subarray(slotsStart, slotsStart + slotCount);
  return { ...held, index: { ...held.index, slots, words: all.subarray(slotsStart + slotCount) } };
}

export const intsOf = (bytes: Buffer): Int32Array => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

export const packHits = (hits: Hits): string => deflateRawSync(bufferOf(hits), { level: 1 }).toString('base64');

export const unpackHits = (packed: string): Hits =>
  new Float64Array(new Uint8Array(inflateRawSync(Buffer.from(packed, 'base64'))).buffer);
