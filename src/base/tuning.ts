/** Sizes that only tests change, to reach spills, collisions and block edges with a few rows. */
export interface Tuning {
  blockBytes: number;
  chunkBytes: number;
  spillBytes: number;
  /** The number of bytes of a block that the kernel scans at once. */
  windowBytes: number;
  /** Inputs smaller than this are not worth starting threads for. */
  inlineBytes: number;
  /**
   * JSON of fewer bytes than this is parsed in JavaScript, which finishes before the WebAssembly parser could be set
   * up.
   */
  leastFastJsonBytes: number;
  /** If the inputs after the first are together smaller than this, a local join keeps the left input's order. */
  orderedBytes: number;
  hashMask: number;
}

const KIB = 1 << 10;
const MIB = 1 << 20;

export const DEFAULT_MAX_ROW_BYTES = 64 * MIB;

export const tuningFrom = (overrides = '{}'): Tuning => ({
  blockBytes: MIB,
  chunkBytes: MIB / 2,
  spillBytes: 16 * MIB,
  windowBytes: 128 * KIB,
  inlineBytes: 8 * MIB,
  leastFastJsonBytes: 4 * KIB,
  orderedBytes: 32 * MIB,
  hashMask: -1,
  ...(JSON.parse(overrides) as Partial<Tuning>),
});

export interface RowSizes {
  maxRowBytes: number;
  tuning: Tuning;
}
