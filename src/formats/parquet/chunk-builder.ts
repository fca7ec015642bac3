import { chunkBounds, type PageBounds } from './chunk-bounds.js';
import type { FinishedChunk } from './frames.js';
import type { PageSummary } from './leaf-encoder.js';
import type { Leaf } from './schema.js';

/** Sums the sizes, nulls and bounds of a column chunk's pages, for the chunk's entry in the footer. */
export class ChunkBuilder {
  private readonly totals = { entries: 0, storedBytes: 0, size: 0, dictionaryBytes: 0 };
  private nulls = 0;
  private readonly bounds: PageBounds[] = [];

  constructor(private readonly leaf: Leaf) {}

  count({ bytes, size, entries, nulls, bounds }: PageSummary): void {
    const { totals } = this;
    if (entries === 0) totals.dictionaryBytes = bytes.length;
    totals.entries += entries;
    totals.storedBytes += bytes.length;
    totals.size += size;
    this.nulls += nulls;
    if (bounds) this.bounds.push(bounds);
  }

  finish(rows: number): FinishedChunk {
    const { totals, nulls } = this;
    return {
      rows,
      ...totals,
      codec: 'SNAPPY',
      encodings: totals.dictionaryBytes > 0 ? ['PLAIN', 'RLE', 'RLE_DICTIONARY'] : ['PLAIN', 'RLE'],
      statistics: { nulls, ...chunkBounds(this.leaf, this.bounds) },
    };
  }
}
