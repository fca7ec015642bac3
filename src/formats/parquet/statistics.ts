// Reads the bounds of each row group from a footer.
//
// A wrong bound would lose rows, so one is used only where the format defines its order and no known writer has got it
// wrong. Bounds are taken from the footer's Thrift as plain values, because the library would round a decimal's, and are
// then spelled by the code that spells the column's values.
import { bufferOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import type { Origin } from '../../storage/source.js';
import type { TypedSpec } from '../format.js';
import {
  afterPrefix,
  type BoundedGroup,
  type Bounds,
  constantBounds,
  floatBounds,
  UNKNOWN_BOUNDS,
} from '../typed/bounds.js';
import { type ColumnType, isNumber } from '../typed/types.js';
import { wantedShapes } from './blocks.js';
import * as codes from './codes.js';
import { readFooter } from './footer.js';
import { type Group, rangeOfGroup } from './groups.js';
import { textBytesOf } from './leaf-reader.js';
import { Workshop } from './machine.js';
import { rareSpeller } from './rare-values.js';
import type { Leaf } from './schema.js';

/** These are the parts of Thrift's FileMetaData that matter here: its writer and its column orders. */
interface RawFooter {
  field_6?: Uint8Array;
  /** A column follows the order of its type, or for floats the total order of IEEE 754. */
  field_7?: { field_1?: object; field_2?: object }[];
}

type RawStatistics = Partial<Record<`field_${1 | 2 | 5 | 6}`, Uint8Array> & Record<`field_${3 | 9}`, bigint>> & {
  field_7?: boolean;
};

const named = (raw: RawStatistics) => ({
  deprecated: [raw.field_2, raw.field_1],
  ends: [raw.field_6, raw.field_5],
  nulls: raw.field_3,
  isGreatestCut: raw.field_7 === false,
  nans: raw.field_9,
});

/** These kinds sort as signed numbers, which is the only order that the deprecated `min` and `max` follow. */
const SIGNED_KINDS = [codes.SIGNED, codes.DECIMAL, codes.FLOAT, codes.DATE, codes.TIME, codes.TIMESTAMP];
/** INT96 has no defined order, and the other kinds are not compared in the order of their bytes. */
const ORDERED_KINDS = [...SIGNED_KINDS, codes.BOOLEAN, codes.UNSIGNED, codes.WIDE_DECIMAL, codes.BYTES];

/** Arrow compared the bytes of wide decimals wrongly before its version 4. */
const MISORDERS_DECIMALS = /^parquet-cpp(-arrow)? version [0-3]\./;

/** Returns the file's row groups, each with the bounds of these columns of the table. */
export async function groupBounds(file: Origin, spec: TypedSpec, columns: number[]): Promise<BoundedGroup[]> {
  if (file.size === 0) return [];
  const footer = await readFooter(file);
  const raw = footer.metadataOf() as RawFooter;
  const shapes = wantedShapes({ ...spec, wanted: columns }, footer.columns, file.name);
  const types = [...spec.columns, ...(spec.nested ?? [])].map(({ type }) => type);
  const speller = new BoundSpeller();
  const boundsOf = (column: number, group: Group): Bounds => {
    const shape = shapes.get(column);
    if (!shape) return constantBounds(null);
    if (shape.generated) return 'text' in shape.generated ? constantBounds(shape.generated.text) : UNKNOWN_BOUNDS;
    if (shape.parts.length > 0) return UNKNOWN_BOUNDS;
    const [leaf] = shape.leaves;
    const statistics = named(footer.metadataOf(group.chunks[leaf.index]).field_3?.field_12 ?? {});
    // Writers disagree on whether a field's nulls include those of the structure around it.
    const nulls = leaf.path.length === 1 ? statistics.nulls : undefined;
    const presence = { mayHaveValues: nulls !== BigInt(group.rows), mayHaveNulls: nulls !== 0n };
    if (!keepsOrder(leaf.type, types[column])) return presence;
    const [least, greatest] = trustedEnds(statistics, leaf, raw).map((bytes) => bytes && speller.spell(bytes, leaf));
    if (leaf.type.kind === 'float')
      return { ...presence, ...floatBounds(least, greatest), mayHaveNaN: statistics.nans !== 0n };
    if (leaf.legacy && !isAfter1900(least, leaf)) return presence;
    const isCut = statistics.isGreatestCut && leaf.kind === codes.BYTES && greatest !== undefined;
    return { ...presence, least, greatest: isCut ? afterPrefix(greatest) : greatest };
  };
  return Array.from(footer.groups(), (group) => ({
    ...rangeOfGroup(group),
    rows: group.rows,
    bounds: columns.map((column) => boundsOf(column, group)),
  }));
}

/**
 * Whether a file's own type sorts as the table's column does. It does not if, say, the file has numbers and another
 * file has made the column text.
 */
const keepsOrder = (own: ColumnType, table: ColumnType): boolean =>
  own.kind === table.kind
    ? own.kind !== 'json' && own.kind !== 'binary' && own.kind !== 'null'
    : (isNumber(own) && isNumber(table)) || (own.kind === 'date' && table.kind === 'timestamp');

/** Spark's old calendar agrees with today's from 1900 on. Hive's times are moved by a zone, which may reorder them. */
const isAfter1900 = (least: ByteText | undefined, { legacy }: Leaf): boolean =>
  legacy?.writer === 'spark' && /^(19|[2-9]\d)\d\d-/.test(least ?? '');

function trustedEnds({ deprecated, ends }: ReturnType<typeof named>, leaf: Leaf, footer: RawFooter) {
  const { kind, width, physical, index } = leaf;
  const order = footer.field_7?.[index];
  const isSigned = SIGNED_KINDS.includes(kind) && physical !== 'FIXED_LEN_BYTE_ARRAY';
  const isKnownOrder = order ? order.field_1 || (order.field_2 && kind === codes.FLOAT) : isSigned;
  if (!ORDERED_KINDS.includes(kind) || !isKnownOrder) return [];
  if (kind === codes.WIDE_DECIMAL) {
    const writer = bufferOf(footer.field_6 ?? new Uint8Array()).toString();
    if (width === 0 || MISORDERS_DECIMALS.test(writer)) return [];
  }
  const stored = isSigned && !ends.some(Boolean) ? deprecated : ends;
  return stored.map((bytes) => (width === 0 || bytes?.length === width ? bytes : undefined));
}

class BoundSpeller {
  private workshop?: Workshop;

  /** Returns undefined for bytes that are no value of the leaf's type. */
  spell(bytes: Uint8Array, leaf: Leaf): ByteText | undefined {
    if (leaf.kind === codes.BYTES) return bufferOf(bytes).toString('latin1');
    if (leaf.kind === codes.BOOLEAN) return ['false', 'true'][bytes[0]];
    this.workshop ??= new Workshop();
    return this.workshop.run((space) => {
      const { machine } = space;
      const cells = space.allocate(2 * codes.CELL_BYTES);
      const text = space.allocate(textBytesOf(leaf));
      space.scratch.holdTexts([bufferOf(bytes).toString('latin1'), leaf.suffix], cells);
      machine.rare = rareSpeller(leaf);
      try {
        machine.wasm.formatValues(leaf.kind, leaf.scale, cells, 1, text, ...machine.cell(cells, 1));
      } catch {
        return undefined;
      }
      return machine.text(cells, 0);
    });
  }
}
