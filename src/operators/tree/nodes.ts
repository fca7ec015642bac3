// The first scan of a --tree's table, which makes a node of each row that has a name.
//
// A node is a record of five texts, led by the offsets at which they end. The same records are held in memory and sent
// to partitions.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, copyBytes, findByte, sameBytes, TAB, textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, NULL_CELL } from '../../base/escapes.js';
import { Rows } from '../../base/rows.js';
import { Batch } from '../../expressions/batch.js';
import { CellError } from '../../expressions/cell-error.js';
import type { Kernel } from '../../kernel/kernel.js';
import { isNullCell } from '../../rules/keys.js';
import type { Tally } from '../../rules/tally.js';
import type { TreeJob } from '../job.js';
import { scannerOf } from '../table-scanner.js';
import type { BlockScanner, TableBlock } from '../task.js';
import type { RowStates } from './row-states.js';
import { hasPaths, NAME_FIELD, PARENT_FIELD } from './tree.js';

// A tree node has five texts, and these fields of its header have their end offsets. NAME and PARENT are normalised
// keys, and a root's PARENT is empty. LABEL is what paths show for the name. TOP is the parent's name as the row spells
// it, or a root's own. LABEL and TOP are empty where they would repeat a key. STATE is the row's partial aggregate for
// --agg.
export const NAME = 0;
export const PARENT = 4;
export const LABEL = 8;
export const TOP = 12;
export const STATE = 16;
export const NODE_HEADER_BYTES = 20;

export const endOf = (view: DataView, node: number, text: number): number => node + view.getInt32(node + text, true);

export const startOf = (view: DataView, node: number, text: number): number =>
  text === NAME ? node + NODE_HEADER_BYTES : endOf(view, node, text - 4);

const isEmpty = (view: DataView, node: number, text: number): boolean =>
  view.getInt32(node + text, true) === view.getInt32(node + text - 4, true);

export const isRoot = (view: DataView, node: number): boolean => isEmpty(view, node, PARENT);

/**
 * Returns which text in a tree node's record holds the label that paths show for it: LABEL, or NAME if that is empty.
 */
export const labelOf = (view: DataView, node: number): number => (isEmpty(view, node, LABEL) ? NAME : LABEL);

/** Returns which text in a tree node's record holds its parent's name as the row wrote it, or a root's own name. */
export function topOf(view: DataView, node: number): number {
  if (!isEmpty(view, node, TOP)) return TOP;
  return isRoot(view, node) ? NAME : PARENT;
}

export const textOf = (view: DataView, node: number, text: number) =>
  textAt(view, startOf(view, node, text), endOf(view, node, text));

export const compareTexts = (a: DataView, aNode: number, aText: number, b: DataView, bNode: number, bText: number) =>
  compareBytes(
    a,
    startOf(a, aNode, aText),
    endOf(a, aNode, aText),
    b,
    startOf(b, bNode, bText),
    endOf(b, bNode, bText),
  );

/**
 * Returns whether the first of two children spells their parent earlier in byte order. A parent that has no row takes
 * the earliest spelling.
 */
export const spellsTopFirst = (a: DataView, aNode: number, b: DataView, bNode: number): boolean =>
  compareTexts(a, aNode, topOf(a, aNode), b, bNode, topOf(b, bNode)) < 0;

/** Appends the tree's record for a parent that has no row, given that of one of its children. */
export function appendMissingParent(view: DataView, child: number, out: ByteBuffer): void {
  const node = out.length;
  const top = topOf(view, child);
  out.reserve(NODE_HEADER_BYTES);
  out.length += NODE_HEADER_BYTES;
  for (let text = NAME; text <= STATE; text += 4) {
    const from = text === NAME ? PARENT : top;
    if (text !== PARENT && text !== STATE) out.append(view, startOf(view, child, from), endOf(view, child, from));
    out.view.setInt32(node + text, out.length - node, true);
  }
}

const BACKSLASH = 0x5c;

/**
 * Scans a table into batches of tree nodes, one record for each row that has a name, each keyed by its name. A batch's
 * nodes lie end to end in `bytes`, aligned to four bytes.
 */
export class NodeScanner implements BlockScanner<Rows> {
  readonly bytes = new ByteBuffer();
  private readonly nodes = new Rows();
  private readonly scanner;
  private readonly batch: Batch;
  private readonly states?: RowStates;
  private readonly hasLabels: boolean;
  private ordinal = 0;

  /**
   * Creates a scanner that turns each named row of a --tree's table into a record, with `gap` zero bytes before each.
   */
  constructor(
    private readonly job: TreeJob,
    private readonly tally: Tally,
    kernel: Kernel,
    private readonly gap = 0,
  ) {
    const { tree, tables } = job;
    this.scanner = scannerOf(job, 0, tally, kernel);
    this.batch = new Batch(tables[0].fields.length, kernel);
    this.hasLabels = hasPaths(tree) || (tree.isSorted && tree.label !== undefined);
    if (tree.aggregation)
      this.states = new (require('./row-states.js') as typeof import('./row-states.js')).RowStates(job, this.batch);
  }

  get lines(): number {
    return this.scanner.lines;
  }

  *scan(block: TableBlock): Generator<Rows> {
    this.ordinal = Math.max(this.ordinal, block.firstRow);
    const first = this.ordinal;
    for (const rows of this.scanner.scan(block)) {
      this.batch.loadRows(rows);
      try {
        this.states?.evaluate(this.ordinal);
      } catch (error) {
        // The line numbers of an uploaded copy are not those of the user's file, so the driver has to search for the
        // bad cell.
        if (!(error instanceof CellError) || this.job.tables[0].format.name === 'inner') throw error;
        const line = this.scanner.linesOfRows?.(block)[this.ordinal - first + error.row];
        throw new JoinError(error.code, error.reason, error.remedy, { line });
      }
      this.ordinal += rows.count;
      yield this.nodesOf(rows);
    }
  }

  private nodesOf({ count, view, keyStarts, keyEnds }: Rows): Rows {
    const { bytes: out, nodes, gap, tally } = this;
    let edges = 0;
    out.length = 0;
    nodes.clear();
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row];
      const end = keyEnds[row];
      const tab = findByte(TAB, view, key, end);
      if (tab === key) continue;
      const parent = Math.min(tab + 1, end);
      const node = out.length + gap;
      const name = node + NODE_HEADER_BYTES;
      out.reserve(name - out.length + end - key);
      for (let at = out.length; at < node; at += 4) out.view.setInt32(at, 0);
      copyBytes(view, key, tab - key, out.view, name);
      copyBytes(view, parent, end - parent, out.view, name + tab - key);
      out.length = name + tab - key + end - parent;
      out.view.setInt32(node + NAME, name + tab - key - node, true);
      out.view.setInt32(node + PARENT, out.length - node, true);
      if (this.hasLabels) this.appendUnlessSame(this.labelField(row), row, view, key, tab);
      out.view.setInt32(node + LABEL, out.length - node, true);
      if (parent < end) this.appendUnlessSame(PARENT_FIELD, row, view, parent, end);
      else this.appendUnlessSame(NAME_FIELD, row, view, key, tab);
      out.view.setInt32(node + TOP, out.length - node, true);
      this.states?.save(row, out);
      out.view.setInt32(node + STATE, out.length - node, true);
      nodes.add(node, out.length, name, name + tab - key);
      out.reserve(3);
      out.length = (out.length + 3) & ~3;
      if (parent < end) edges++;
    }
    tally.read(0, { count, nullKeys: count - edges });
    tally.counts.tree.namelessRows += count - nodes.count;
    nodes.view = out.view;
    return nodes;
  }

  /** Returns the field that labels a row in paths: its label, or its name if the label is null or empty. */
  private labelField(row: number): number {
    const { label } = this.job.tree;
    if (!label) return NAME_FIELD;
    const { view, starts, ends } = this.batch;
    const start = starts[label.field][row];
    const end = ends[label.field][row];
    if (start === end) return NAME_FIELD;
    const first = view.getUint8(start);
    const mayBeMarker = end - start === label.nullMarker.length && first === label.nullMarker.charCodeAt(0);
    if (!mayBeMarker && first !== ESCAPE && first !== BACKSLASH) return label.field;
    const cell = textAt(view, start, end);
    return cell === NULL_CELL || isNullCell(cell, label.nullMarker) ? NAME_FIELD : label.field;
  }

  private appendUnlessSame(field: number, row: number, keys: DataView, key: number, keyEnd: number): void {
    const { view, starts, ends } = this.batch;
    const start = starts[field][row];
    const length = ends[field][row] - start;
    if (length !== keyEnd - key || !sameBytes(view, start, keys, key, length))
      this.bytes.append(view, start, start + length);
  }
}
