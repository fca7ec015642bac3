// For each held key, by its id, how many streamed rows had it.

/** A count's low byte lies apart from the rest, so that what is written for each row stays in the cache. */
export interface Hits {
  low: Uint8Array;
  high: Uint32Array;
}

export const HIT_BYTES = 5;

export const hitsIn = (buffer: ArrayBufferLike, keys = buffer.byteLength / HIT_BYTES): Hits => ({
  high: new Uint32Array(buffer, 0, keys),
  low: new Uint8Array(buffer, 4 * keys, keys),
});

export const noHits = (keys: number): Hits => hitsIn(new SharedArrayBuffer(HIT_BYTES * keys));

export const hitsOf = ({ low, high }: Hits, id: number): number => 256 * high[id] + low[id];

export function countHits({ low, high }: Hits, ids: Int32Array, count: number): void {
  for (let i = 0; i < count; i++) if (low[ids[i]]++ === 255) high[ids[i]]++;
}

export function addHits({ low, high }: Hits, other: Hits): void {
  for (let id = 0; id < low.length; id++) {
    const sum = low[id] + other.low[id];
    const carried = other.high[id] + (sum >> 8);
    low[id] = sum;
    if (carried > 0) high[id] += carried;
  }
}

export function clearHits({ low, high }: Hits, keys: number): void {
  low.fill(0, 0, keys);
  high.fill(0, 0, keys);
}
