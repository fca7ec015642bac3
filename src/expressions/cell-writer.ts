// Writes an expression's values as the cells of rows in the internal form.
import type { ByteBuffer } from '../base/byte-buffer.js';
import { escapeCell, NULL_CELL } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { Spelling } from '../formats/spelling.js';
import { Batch } from './batch.js';
import { CellError } from './cell-error.js';
import { evaluatorOf } from './evaluate.js';
import { type Expression, textBehind } from './expression.js';
import { spellFrom, spellValue, valueWriter } from './spell.js';
import { type Evaluator, type Selection, Vector } from './vectors.js';

/**
 * If the expression is just a typed column, returns that column as text, so its cells are copied without being parsed.
 */
function withoutRespelling(expression: Expression): Expression {
  const text = expression.type.column && textBehind(expression);
  return text?.op === 'column' ? text : expression;
}

export interface CellWriter extends Evaluator {
  /** Appends the cell of a row that has been evaluated. */
  write(out: ByteBuffer, row: number): void;
  /**
   * The texts of a null and of an empty string, and the delimiter. The kernel needs them to write plain cells itself.
   */
  nullCell: ByteText;
  emptyCell: ByteText;
  delimiter: number;
  /**
   * If the cell is a concatenation with `||`, these are the writers of its operands, each marked with `isPart`. The
   * cell's own vector then says only which rows are null. The kernel leaves a row with a null operand to `write`.
   */
  parts?: CellWriter[];
  isPart?: boolean;
}

export interface CellSpelling {
  spelling: Spelling;
  /**
   * The cells to write for a null and for an empty string, already quoted and escaped. By default, an empty string in
   * CSV is written as "", as it is for typed tables.
   */
  nullCell: ByteText;
  emptyCell?: ByteText;
}

export function cellWriter(expression: Expression, batch: Batch, style: CellSpelling): CellWriter {
  const { spelling, nullCell, emptyCell = spelling.style === 'csv' ? '""' : '' } = style;
  const source = withoutRespelling(expression);
  const { vector, evaluate } = evaluatorOf(source, batch);
  const writeValue = valueWriter(source.type, spelling);
  const write = (out: ByteBuffer, row: number): void => {
    const { length } = out;
    if (vector.nulls[row] === 0) writeValue(out, vector, row);
    if (out.length === length) out.appendText(vector.nulls[row] === 1 ? nullCell : emptyCell);
  };
  return { vector, evaluate, write, nullCell, emptyCell, delimiter: spelling.delimiter.charCodeAt(0) };
}

/**
 * Returns the writer of a computed cell in an output row. If the expression is a concatenation with `||`, its operands
 * are written straight into the row, with no intermediate string. That is done only if an operand is a literal that is
 * not empty, so that the cell cannot be empty.
 */
export function pieceWriter(expression: Expression, batch: Batch, style: CellSpelling): CellWriter {
  const { op, args } = expression;
  if (op !== '||' || !args.some(({ text }) => text)) return cellWriter(expression, batch, style);
  const { spelling, nullCell } = style;
  const parts = args.map((arg) => ({
    ...cellWriter(arg, batch, { spelling, nullCell: '', emptyCell: '' }),
    isPart: true,
  }));
  const texts = parts.map(({ vector }) => vector);
  const vector = new Vector('boolean', batch.capacity);
  const evaluate = (selection: Selection): Vector => {
    vector.clear();
    for (const part of parts) vector.addNulls(part.evaluate(selection), selection);
    return vector;
  };
  const write = (out: ByteBuffer, row: number): void => {
    const start = out.length;
    if (vector.nulls[row] === 1) out.appendText(nullCell);
    else {
      for (const { view, starts, ends } of texts) out.append(view, starts[row], ends[row]);
      spellFrom(out, start, spelling);
    }
  };
  return { ...parts[0], vector, evaluate, write, parts };
}

/** Evaluates an expression on a few rows of unescaped cells, for the planner. A row on which it fails gives null. */
export function valuesOf(expression: Expression, rows: ByteText[][]): (ByteText | null)[] {
  const batch = new Batch(rows[0]?.length ?? 0, undefined, 1);
  const source = withoutRespelling(expression);
  const evaluator = evaluatorOf(source, batch);
  return rows.map((cells) => {
    batch.loadCells([cells.map((cell) => (cell === NULL_CELL ? cell : escapeCell(cell)))]);
    try {
      const vector = evaluator.evaluate(batch.all);
      return vector.nulls[0] === 1 ? null : spellValue(source.type, vector, 0);
    } catch (error) {
      if (error instanceof CellError) return null;
      throw error;
    }
  });
}
