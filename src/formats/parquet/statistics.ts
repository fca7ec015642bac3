// Reads the bounds of each row group of a file. The bounds are spelled by the same code as the column's values.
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
import { Allocator } from './allocator.js';
import { statisticsReader } from './chunk-statistics.js';
import * as codes from './codes.js';
import { readFooter } from './footer.js';
import { type Group, rangeOfGroup } from './groups.js';
import { textBytesOf } from './leaf-reader.js';
import { rareSpeller } from './rare-values.js';
import type { Leaf } from './schema.js';
import { wantedShapes } from './wanted-shapes.js';

/** Returns the file's row groups, each with the bounds of these columns of the table. */
export async function groupBounds(file: Origin, spec: TypedSpec, columns: number[]): Promise<BoundedGroup[]> {
  if (file.size === 0) return [];
  const footer = await readFooter(file);
  const statisticsOf = statisticsReader(footer);
  const shapes = wantedShapes({ ...spec, wanted: columns }, footer.columns, file.name);
  const types = [...spec.columns, ...(spec.nested ?? [])].map(({ type }) => type);
  const speller = new BoundSpeller();
  const boundsOf = (column: number, group: Group): Bounds => {
    const shape = shapes.get(column);
    if (!shape) return constantBounds(null);
    if (shape.generated) return 'text' in shape.generated ? constantBounds(shape.generated.text) : UNKNOWN_BOUNDS;
    if (shape.parts.length > 0) return UNKNOWN_BOUNDS;
    const [leaf] = shape.leaves;
    const statistics = statisticsOf(group.chunks[leaf.index], leaf);
    // Writers disagree on whether a field's nulls include those of the structure around it.
    const nulls = leaf.path.length === 1 ? statistics.nulls : undefined;
    const presence = { mayHaveValues: nulls !== BigInt(group.rows), mayHaveNulls: nulls !== 0n };
    if (!keepsOrder(leaf.type, types[column])) return presence;
    const [least, greatest] = statistics.ends.map((bytes) => bytes && speller.spell(bytes, leaf));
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
 * Returns whether a file's own type sorts as the table's column does. The two differ if, say, this file has numbers and
 * another file has made the column text.
 */
const keepsOrder = (own: ColumnType, table: ColumnType): boolean =>
  own.kind === table.kind
    ? own.kind !== 'json' && own.kind !== 'binary' && own.kind !== 'null'
    : (isNumber(own) && isNumber(table)) || (own.kind === 'date' && table.kind === 'timestamp');

/**
 * Returns whether Spark's legacy dates or times all lie in 1900 or later, where its calendar agrees with today's.
 * Hive's never qualify, because they are shifted by a time zone, which may reorder them.
 */
const isAfter1900 = (least: ByteText | undefined, { legacy }: Leaf): boolean =>
  legacy?.writer === 'spark' && /^(19|[2-9]\d)\d\d-/.test(least ?? '');

class BoundSpeller {
  private allocator?: Allocator;

  /** Returns the text of a stored bound, or undefined if the bytes are no value of the leaf's type. */
  spell(bytes: Uint8Array, leaf: Leaf): ByteText | undefined {
    if (leaf.kind === codes.BYTES) return bufferOf(bytes).toString('latin1');
    if (leaf.kind === codes.BOOLEAN) return ['false', 'true'][bytes[0]];
    this.allocator ??= new Allocator();
    return this.allocator.run((space) => {
      const { instance } = space;
      const cells = space.allocate(2 * codes.CELL_BYTES);
      const text = space.allocate(textBytesOf(leaf));
      space.scratch.holdTexts([bufferOf(bytes).toString('latin1'), leaf.suffix], cells);
      instance.rare = rareSpeller(leaf);
      try {
        instance.wasm.formatValues(leaf.kind, leaf.scale, cells, 1, text, ...instance.cell(cells, 1));
      } catch {
        return undefined;
      }
      return instance.text(cells, 0);
    });
  }
}
