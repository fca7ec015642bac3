// Takes a chunk's statistics from a footer, and leaves out the bounds that can't be trusted.
//
// A wrong bound would lose rows, so one is used only where the format defines its order and no known writer has got it
// wrong. Bounds stay as their stored bytes, because the library would round a decimal's.
import { bufferOf } from '../../base/bytes.js';
import * as codes from './codes.js';
import type { Footer } from './footer.js';
import type { Chunk } from './groups.js';
import type { Leaf } from './schema.js';

export interface ChunkStatistics {
  nulls?: bigint;
  nans?: bigint;
  /** The least and the greatest value as they are stored, where they can be trusted. */
  ends: (Uint8Array | undefined)[];
  /** True if the footer says that this bound is not a value of the chunk, as when a long string was cut short. */
  isLeastCut: boolean;
  isGreatestCut: boolean;
}

/**
 * The two fields of Thrift's FileMetaData that statistics depend on: the writer's name and the columns' sort orders.
 */
interface RawFooter {
  field_6?: Uint8Array;
  /**
   * The sort order of each column. `field_1` means the order of its type, and `field_2` the total order of IEEE 754.
   */
  field_7?: { field_1?: object; field_2?: object }[];
}

type RawStatistics = Partial<
  Record<`field_${1 | 2 | 5 | 6}`, Uint8Array> & Record<`field_${3 | 9}`, bigint> & Record<`field_${7 | 8}`, boolean>
>;

/** These kinds sort as signed numbers, which is the only order that the deprecated `min` and `max` follow. */
const SIGNED_KINDS = [codes.SIGNED, codes.DECIMAL, codes.FLOAT, codes.DATE, codes.TIME, codes.TIMESTAMP];
/**
 * Only the bounds of these kinds are used. INT96 has no defined order, and mrjoin does not compare the other kinds in
 * the order in which they are stored.
 */
const ORDERED_KINDS = [...SIGNED_KINDS, codes.BOOLEAN, codes.UNSIGNED, codes.WIDE_DECIMAL, codes.BYTES];

/** Matches the versions of Arrow before 4, which compared the bytes of wide decimals wrongly. */
const MISORDERS_DECIMALS = /^parquet-cpp(-arrow)? version [0-3]\./;

/**
 * Returns a function that reads a chunk's statistics. They share no memory with the footer, so a thread can be sent
 * them.
 */
export function statisticsReader(footer: Footer): (chunk: Chunk, leaf: Leaf) => ChunkStatistics {
  let whole: RawFooter | undefined;
  return (chunk, leaf) => {
    whole ??= footer.metadataOf() as RawFooter;
    const raw: RawStatistics = footer.metadataOf(chunk).field_3?.field_12 ?? {};
    return {
      nulls: raw.field_3,
      nans: raw.field_9,
      ends: trustedEnds(raw, leaf, whole).map((bytes) => bytes?.slice()),
      isLeastCut: raw.field_8 === false,
      isGreatestCut: raw.field_7 === false,
    };
  };
}

function trustedEnds(raw: RawStatistics, leaf: Leaf, footer: RawFooter) {
  const { kind, width, physical, index } = leaf;
  const order = footer.field_7?.[index];
  const isSigned = SIGNED_KINDS.includes(kind) && physical !== 'FIXED_LEN_BYTE_ARRAY';
  const isKnownOrder = order ? order.field_1 || (order.field_2 && kind === codes.FLOAT) : isSigned;
  if (!ORDERED_KINDS.includes(kind) || !isKnownOrder) return [];
  if (kind === codes.WIDE_DECIMAL) {
    const writer = bufferOf(footer.field_6 ?? new Uint8Array()).toString();
    if (width === 0 || MISORDERS_DECIMALS.test(writer)) return [];
  }
  const [ends, deprecated] = [
    [raw.field_6, raw.field_5],
    [raw.field_2, raw.field_1],
  ];
  const stored = isSigned && !ends.some(Boolean) ? deprecated : ends;
  return stored.map((bytes) => (width === 0 || bytes?.length === width ? bytes : undefined));
}
