// Under --sorted, the row of each group is led by text whose byte order is the order of the groups' keys.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { Batch } from '../../expressions/batch.js';
import { evaluatorOf } from '../../expressions/evaluate.js';
import type { Type } from '../../expressions/expression.js';
import { spellValue } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import type { Kernel } from '../../kernel/kernel.js';
import { rankOf } from '../../values/ranks.js';
import { trimmed } from '../../values/text.js';
import { sortableText } from '../../values/values.js';
import type { SortKey } from './grouping.js';

/**
 * Returns a function that copies finished groups, and puts a sort key before each. `fields` is the number of fields in
 * a row.
 */
export function sortKeyAdder(keys: SortKey[], fields: number, kernel: Kernel) {
  const batch = new Batch(fields, kernel);
  const evaluators = keys.map(({ expression }) => evaluatorOf(expression, batch));
  return (rows: Buffer, out: ByteBuffer): void => {
    const view = viewOf(rows);
    for (let at = 0; at < rows.length; ) {
      at = batch.loadLines(view, at, rows.length);
      const vectors = evaluators.map((evaluator) => evaluator.evaluate(batch.all));
      for (let row = 0; row < batch.all.count; row++) {
        for (let key = 0; key < keys.length; key++) out.appendText(sortTextOf(keys[key], vectors[key], row));
        out.appendByte(FIELD_SEPARATOR);
        out.append(batch.view, batch.starts[0][row], batch.ends[fields - 1][row] + 1);
      }
    }
  };
}

/**
 * Returns text that sorts as one value of a group's key does. Its first byte orders the classes: -Infinity, finite
 * values, Infinity, NaN or text that is not a number, and null.
 */
function sortTextOf({ expression: { type }, isNumeric }: SortKey, vector: Vector, row: number): ByteText {
  if (vector.hasNulls && vector.nulls[row]) return '4';
  if (type.kind !== 'text') return valueText(type, vector, row);
  const text = vector.text(row);
  const rank = isNumeric ? rankOf(trimmed(text)) : undefined;
  return `${rank === undefined ? '3' : `1${rank} `}${sortableText(text)}`;
}

function valueText(type: Type, vector: Vector, row: number): ByteText {
  const value = vector.values[row];
  if (type.kind === 'decimal') return `1${rankOf(spellValue(type, vector, row))} `;
  if (!Number.isFinite(value)) return value < 0 ? '0' : value > 0 ? '2' : '3';
  const nanos = type.kind === 'double' || type.kind === 'boolean' ? 0 : vector.nanos[row];
  return `1${rankOf(String(value))} ${rankOf(String(nanos))} `;
}
