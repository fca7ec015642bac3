// Evaluates an expression on a few rows while a job is planned.

import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { Batch } from '../expressions/batch.js';
import { evaluatorOf } from '../expressions/evaluate.js';
import type { Expression } from '../expressions/expression.js';
import { spellValue } from '../expressions/spell.js';

const MOST_ROWS = 100;

/** Returns the values that are not null. A row that fails is passed over, as the scan will report it with its line. */
export function valuesAmong(expression: Expression, rows: ByteText[][]): ByteText[] {
  const batch = new Batch(rows[0].length);
  const evaluator = evaluatorOf(expression, batch);
  return rows.slice(0, MOST_ROWS).flatMap((cells) => {
    try {
      batch.loadCells([cells]);
      const vector = evaluator.evaluate(batch.all);
      return vector.hasNulls && vector.nulls[0] ? [] : spellValue(expression.type, vector, 0);
    } catch (error) {
      if (error instanceof JoinError) return [];
      throw error;
    }
  });
}
