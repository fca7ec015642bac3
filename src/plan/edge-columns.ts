// Chooses a self-join's child and parent columns from the header's names, if no option gives them.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { isEdgeHeader } from '../formats/delimited/find-header.js';
import { columnList } from '../formats/delimited/remedies.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import type { TableSpec } from '../options/spec.js';
import { columnsNamed, isName } from '../rules/columns.js';
import type { FirstRows } from './first-rows.js';

const EDGE_NAMES = ['child', 'parent'];

const KINDS_OF_NAME = '(?:id|key|code|name|no|number|node|item|part|sku)';

/**
 * Pairs of column names that mean a parent and its child. They count only as pairs, since a manager is the parent in
 * `manager,employee` but the child in `manager,director`.
 */
const ROLE_PAIRS = [
  ['(?:manager|boss|supervisor)', '(?:employee|subordinate|report)'],
  ['(?:father|mother)', '(?:son|daughter)'],
  ['assembly', '(?:component|part)'],
];

/** Returns the columns that are named for this role, as `parent`, `parent_id`, `ParentKey` and `id_parent` are. */
function columnsWith(role: string, names: ByteText[]): number[] {
  const pattern = new RegExp(`^ *${KINDS_OF_NAME}?[ _.-]?${role}(?:[ _.-]?${KINDS_OF_NAME})* *$`, 'i');
  return [...names.keys()].filter((column) => pattern.test(names[column]));
}

/**
 * Returns the table's options with its header and its key decided. A first line with the names `child` and `parent` is
 * a header. In any header, names such as `parent_id` say which column is which. One such name is enough if the table
 * has only two columns.
 */
export function withEdgeHeader({ start, options, top, verdict }: FirstRows): TableSpec {
  if (!top || options.key.some(isName) || (top === start.rows[0] && isEdgeHeader(top))) return options;
  if (EDGE_NAMES.every((name) => columnsNamed(name, top.cells).length === 1)) {
    return { ...options, header: true, key: options.keyIsGiven ? options.key : EDGE_NAMES };
  }
  if (options.keyIsGiven || verdict !== 'header') return options;
  const [children, parents] = EDGE_NAMES.map((word) => columnsWith(word, top.cells));
  if (children.length === 1 && parents.length === 1 && children[0] !== parents[0]) {
    return { ...options, header: true, key: [children[0], parents[0]] };
  }
  const isAt = (column: number, role: string): boolean => columnsWith(role, top.cells).join() === `${column}`;
  const isReversed =
    (top.cells.length === 2 && (isAt(0, 'parent') || isAt(1, 'child'))) ||
    ROLE_PAIRS.some(([parent, child]) => isAt(0, parent) && isAt(1, child));
  return isReversed ? { ...options, header: true, key: [1, 0] } : options;
}

/**
 * Refuses to take column 2 as the parent by default if another column seems to hold the parents, as in
 * `id,name,manager`.
 */
export function checkEdgeList({ start, options, top, verdict }: FirstRows, { key, sample }: SniffedTable): void {
  if (options.parentIsGiven || options.keyIsComputed) return;
  if (!top || verdict !== 'header' || top.cells.length < 3 || key.join() !== '0,1') return;
  const rows = sample.filter(({ line }) => line > top.line);
  const children = new Set(rows.map(({ cells }) => cells[0]).filter(Boolean));
  const holdsChildren = (column: number): boolean => rows.some(({ cells }) => children.has(cells[column]));
  if (isEdgeHeader(top) || holdsChildren(1)) return;
  const likely = top.cells.findIndex((_, column) => column > 1 && holdsChildren(column));
  if (likely < 0) return;
  const [child, second, parent] = [0, 1, likely].map((column) => top.cells[column]);
  throw usageError(
    `no --parent is given, and in ${start.file} the values of ${shown(child)} recur in ${shown(parent)}, not in ${shown(second)}`,
    `Give --child ${columnList([child])} --parent ${columnList([parent])}, or --parent 2 if column 2 is meant.`,
  );
}
