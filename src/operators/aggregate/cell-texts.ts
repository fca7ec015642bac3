// Writes and compares values as cells, for the keys of groups and for the aggregates that store text.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, findByte, textAt } from '../../base/bytes.js';
import { ESCAPE, unescapeCell } from '../../base/escapes.js';
import type { Type } from '../../expressions/expression.js';
import { valueWriter } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';

export type CellWriter = (out: ByteBuffer, vector: Vector, row: number) => void;

const [POINT, ZERO] = [0x2e, 0x30];

/** Returns whether equal values of a type may be spelled in several ways, as 1.0 and 1.00 are. */
export const hasSpellings = ({ kind, scale }: Type): boolean => kind === 'decimal' && scale === undefined;

/** Returns a writer that gives equal values the same cell. */
export function keyWriter(type: Type): CellWriter {
  const write = valueWriter(type, CELLS);
  if (type.kind === 'double') {
    return (out, vector, row) => {
      // Adding zero turns -0 into 0, so that both fall into one group.
      vector.values[row] += 0;
      write(out, vector, row);
    };
  }
  if (!hasSpellings(type)) return write;
  return (out, vector, row) => {
    write(out, vector, row);
    if (vector.scales[row] === 0) return;
    while (out.bytes[out.length - 1] === ZERO) out.length--;
    if (out.bytes[out.length - 1] === POINT) out.length--;
  };
}

/** Compares two cells by their unescaped text, because the escaped bytes could sort differently. */
export function compareCells(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number) {
  const order = compareBytes(a, aStart, aEnd, b, bStart, bEnd);
  if (order === 0 || (findByte(ESCAPE, a, aStart, aEnd) === aEnd && findByte(ESCAPE, b, bStart, bEnd) === bEnd))
    return order;
  return unescapeCell(textAt(a, aStart, aEnd)) < unescapeCell(textAt(b, bStart, bEnd)) ? -1 : 1;
}
