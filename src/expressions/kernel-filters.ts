// This module is a fast path for the most common conditions, which compare one column with literals. The kernel tests
// the cells where they lie, without filling a vector. Cells that it cannot read as values, such as nulls and rare
// spellings, are handed back and go through the general filter.
import { NULL_CELL } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import * as region from '../kernel/regions/expressions.js';
import type { Batch } from './batch.js';
import type { Filter } from './branches.js';
import { COMPARISONS } from './compare.js';
import { doubleAt } from './decimals.js';
import { type Expression, inputsOf, isNumeric } from './expression.js';
import type { KernelLists } from './kernel-lists.js';
import { kernelScaleOf, textReader } from './read-text.js';
import { Selection, Vector } from './vectors.js';

/**
 * A test that narrows the kernel's list of `count` selected rows to those that pass, and returns how many are left.
 * `pair` is the address of the start and end offsets of the column's cells.
 */
type KernelTest = (pair: number, count: number) => number;

const ANY_ORDER = 7;

/** Returns a filter that tests the condition in the kernel, or `general` itself if the kernel cannot test it. */
export function filterInKernel(condition: Expression, batch: Batch, general: Filter): Filter {
  const { lists, capacity } = batch;
  const test = lists && (listTest(condition, lists) ?? rangeTest(condition, lists));
  if (!test) return general;
  const pair = batch.starts[inputsOf(condition)[0]].byteOffset;
  const [kept, handedBack] = [new Selection(capacity), new Selection(capacity)];
  const fails = new Uint8Array(capacity);
  return (selection) => {
    if (batch.view !== lists.heap) return general(selection);
    lists.select(selection);
    lists.results[region.HANDED_BACK_COUNT / 4] = 0;
    const count = test(pair, selection.count);
    kept.rows.set(lists.selected.subarray(0, count));
    kept.filled(count, selection);
    if (lists.takeHandedBack(handedBack, selection).count === 0) return kept;
    fails.fill(0);
    for (let at = 0; at < handedBack.count; at++) fails[handedBack.rows[at]] = 1;
    const passed = general(handedBack);
    for (let at = 0; at < passed.count; at++) fails[passed.rows[at]] = 0;
    return kept.narrow(kept, fails, 0);
  };
}

/** Returns a test for `=`, `!=`, `in` or `not in` between a text column and a few short literals, or else undefined. */
function listTest(condition: Expression, lists: KernelLists): KernelTest | undefined {
  const { op, args, values } = condition.op === 'not' ? condition.args[0] : condition;
  const [column, other] = args;
  const isComparison = (op === '=' || op === '!=') && other.text !== undefined;
  const texts = isComparison ? [other.text as ByteText] : args.length === 1 ? values : undefined;
  if (!texts || column.op !== 'column' || texts.some((text) => /[\0-\x1f]/.test(text))) return undefined;
  const isNegated = (condition.op === 'not') !== (op === '!=');
  const { nullMarker = NULL_CELL } = column;
  const nulls = nullMarker === NULL_CELL ? [NULL_CELL] : [NULL_CELL, nullMarker, '', '\\N'];
  // In SQL, a null cell passes neither `in` nor `not in`. So the texts that mean null are removed from the list of an
  // `in`, and added to the list of a `not in`.
  const listed = isNegated ? [...texts, ...nulls] : texts.filter((text) => !nulls.includes(text));
  if (listed.length > region.MOST_LISTED || listed.some(({ length }) => length > region.LONGEST_LISTED))
    return undefined;
  const table = Buffer.alloc(listed.length * region.LISTED_BYTES);
  for (const [index, text] of listed.entries()) {
    table.write(text, index * region.LISTED_BYTES, 'latin1');
    table.writeInt32LE(text.length, index * region.LISTED_BYTES + region.LONGEST_LISTED);
  }
  const place = lists.bytes(region.LISTED_TEXTS, table.length);
  return (pair, count) => {
    place.set(table);
    return lists.wasm.keepListedCells(pair, count, listed.length, isNegated);
  };
}

/** Returns a test for a comparison or a `between` of a column of numbers or times with literals, or else undefined. */
function rangeTest({ op, args: [subject, ...literals] }: Expression, lists: KernelLists): KernelTest | undefined {
  const orders = op === 'between' ? [COMPARISONS.get('>='), COMPARISONS.get('<=')] : [COMPARISONS.get(op), ANY_ORDER];
  if (orders[0] === undefined) return undefined;
  const scale = kernelScaleOf(subject, lists.kernel);
  const bounds = literals.map(boundOf);
  // Only an implicit cast is left to the kernel, because an explicit one may round the value or refuse it.
  const isAsWritten = subject.cause === undefined || subject.cause === 'sampled';
  if (scale === undefined || !isAsWritten || bounds.some(Number.isNaN)) return undefined;
  const [low, high = 0] = bounds;
  const [lowOrders = 0, highOrders = 0] = orders;
  return (pair, count) => lists.wasm.keepCellsInRange(pair, count, scale, low, lowOrders, high, highOrders);
}

/** Returns a literal as a double that cells can be compared with exactly, or NaN if there is no such double. */
function boundOf(literal: Expression): number {
  const { type, text } = literal;
  if (text === undefined) return Number.NaN;
  const vector = new Vector(type.kind, 1);
  textReader(literal)(text, vector, 0);
  const [value] = vector.values;
  if (type.kind === 'decimal')
    return Math.abs(value) < 1e15 && vector.scales[0] < 16 ? doubleAt(vector, 0) : Number.NaN;
  return isNumeric(type) || vector.nanos[0] === 0 ? value : Number.NaN;
}
