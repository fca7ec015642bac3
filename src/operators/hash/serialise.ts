// Held tables and hits as bytes, to travel between the driver and the tasks of a map-only join.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { bufferOf } from '../../base/bytes.js';
import { LINE_WORDS } from './arena.js';
import type { HeldImage } from './build-table.js';
import { type Hits, hitsIn } from './match-counts.js';

/** A description as JSON, with its length before it and padded to whole words; then the arena. */
export function packHeld({ index: { words, ...index }, ...held }: HeldImage): Uint8Array[] {
  const json = JSON.stringify({ ...held, index });
  const description = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  return [Int32Array.of(description.length), description, words.subarray(0, index.top + LINE_WORDS)].map(bufferOf);
}

export function unpackHeld(bytes: Buffer): HeldImage {
  const all = intsOf(bytes);
  const held = JSON.parse(bytes.toString('utf8', 4, 4 + all[0])) as HeldImage;
  return { ...held, index: { ...held.index, words: all.subarray(1 + all[0] / 4) } };
}

export const intsOf = (bytes: Buffer): Int32Array => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

export const packHits = (hits: Hits): string =>
  deflateRawSync(new Uint8Array(hits.low.buffer), { level: 1 }).toString('base64');

export const unpackHits = (packed: string): Hits =>
  hitsIn(new Uint8Array(inflateRawSync(Buffer.from(packed, 'base64'))).buffer);
