// Evaluates the leaves of an expression, which are columns and literals. A column gives a batch's cells as text.
import type { ByteBuffer } from '../base/byte-buffer.js';
import { findByte, sameBytes, viewOf } from '../base/bytes.js';
import { ESCAPE, NULL_CELL, unescapeCell } from '../base/escapes.js';
import type { Batch } from './batch.js';
import type { Expression } from './expression.js';
import { textReader } from './read-text.js';
import type { Evaluator } from './vectors.js';
import { type Selection, Vector } from './vectors.js';

/**
 * The two bytes of the escape for a typed null, and those of the null marker `\N`, as little-endian 16-bit integers.
 */
const [TRUE_NULL, TEXT_NULL] = [0x4e10, 0x4e5c];

/**
 * Inside mrjoin, a special byte in a cell is written as ESCAPE and a digit. This table gives the original byte for each
 * digit from 0 to 4.
 */
const UNESCAPED = Buffer.from(unescapeCell('\x100\x101\x102\x103\x104'), 'latin1');

/** Appends a cell with its escapes decoded, as `unescapeCell` would, but without making a string. */
function appendUnescaped(out: ByteBuffer, view: DataView, start: number, end: number): void {
  for (let at = start; at < end; ) {
    const mark = findByte(ESCAPE, view, at, end);
    const byte = mark + 1 < end ? UNESCAPED[view.getUint8(mark + 1) - 0x30] : undefined;
    out.append(view, at, byte === undefined ? Math.min(mark + 1, end) : mark);
    if (byte !== undefined) out.appendByte(byte);
    at = mark + (byte === undefined ? 1 : 2);
  }
}

/** Evaluates a column as text. The vector points into the batch, unless a selected cell has an escape to take out. */
export function columnEvaluator({ input = 0, nullMarker = NULL_CELL }: Expression, batch: Batch): Evaluator {
  const vector = new Vector('text', batch.capacity);
  const [ownStarts, ownEnds] = [vector.starts, vector.ends];
  const isTyped = nullMarker === NULL_CELL;
  const marker = viewOf(Buffer.from(nullMarker, 'latin1'));

  const { lists } = batch;
  const mayHaveNulls = (): boolean =>
    batch.view !== lists?.heap ||
    lists.wasm.mayHaveNullCells(
      vector.starts.byteOffset,
      batch.all.count,
      nullMarker.length,
      nullMarker.charCodeAt(0),
    ) !== 0;

  const findNulls = ({ rows, count }: Selection): void => {
    const { view, starts, ends } = vector;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const length = ends[row] - starts[row];
      const pair = length === 2 ? view.getUint16(starts[row], true) : 0;
      const isMarker = length === nullMarker.length && sameBytes(view, starts[row], marker, 0, length);
      if (isMarker || pair === TRUE_NULL || (!isTyped && (length === 0 || pair === TEXT_NULL))) vector.setNull(row);
    }
  };

  const hasEscapes = ({ rows, count }: Selection): boolean => {
    const { view, starts, ends, nulls } = vector;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (nulls[row] === 0 && findByte(ESCAPE, view, starts[row], ends[row]) < ends[row]) return true;
    }
    return false;
  };

  const takeOutEscapes = ({ rows, count }: Selection): void => {
    const { view, starts, ends, bytes } = vector;
    Object.assign(vector, { starts: ownStarts, ends: ownEnds });
    for (const row of rows.subarray(0, count)) {
      const { length } = bytes;
      appendUnescaped(bytes, view, starts[row], ends[row]);
      vector.closeText(row, length);
    }
  };

  return {
    vector,
    evaluate(selection) {
      vector.clear();
      vector.view = batch.view;
      vector.starts = batch.starts[input];
      vector.ends = batch.ends[input];
      if (isTyped ? batch.escapes[input] === 1 : mayHaveNulls()) findNulls(selection);
      if (batch.escapes[input] === 1 && hasEscapes(selection)) takeOutEscapes(selection);
      return vector;
    },
  };
}

export function literalEvaluator(literal: Expression, { capacity }: Batch): Evaluator {
  const vector = new Vector(literal.type.kind, capacity);
  if (literal.text === undefined) vector.setNull(0);
  else textReader(literal)(literal.text, vector, 0);
  for (const list of [vector.nulls, vector.values, vector.scales, vector.starts, vector.ends]) list.fill(list[0]);
  if (vector.bigs.length > 0) vector.bigs.push(...Array(capacity).fill(vector.bigs[0]));
  return { vector, evaluate: () => vector };
}
