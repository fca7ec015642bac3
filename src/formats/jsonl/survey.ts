// Finds a table's keys, and what their values are like. The columns are all the keys of all the rows, so the table is
// read through once before it is joined. Surveys of consecutive stretches of rows can be merged, which lets threads and
// Hadoop's mappers share that work.
import { bufferOf, LF } from '../../base/bytes.js';
import { type ByteText, figure } from '../../base/text.js';
import type { RowSizes } from '../../base/tuning.js';
import type { Block } from '../blocks.js';
import type { TypedTable } from '../typed/table.js';
import type { Column, ColumnType } from '../typed/types.js';
import { FastPath, nodeAddress } from './fast-path.js';
import { KeyTree, ROW } from './key-tree.js';
import * as layout from './layout.js';
import { badLine, checkIsUtf8, LineParser } from './line-parser.js';
import { merged, nothingSeen, type Seen, seeNumber, typeOf } from './seen.js';

const MOST_COLUMNS = 10_000;
/**
 * An object whose keys are data, such as ids, would give paths without end. Paths past these limits can't be named in
 * options, but their values still pass through inside their column.
 */
const MOST_PATHS_IN_COLUMN = 1000;
const MOST_PATHS = 20_000;
const LONGEST_PATH = 16;

function typeAt([key, ...rest]: ByteText[], fields: Column[]): ColumnType | undefined {
  const type = fields.find(({ name }) => name === key)?.type;
  if (rest.length === 0) return type;
  return type?.kind === 'struct' ? typeAt(rest, type.fields) : undefined;
}

/** The keys and types that a survey of JSON rows has found, as plain data that another survey can merge. */
export interface Found {
  rowCount: number;
  /** The JSON keys that were found, in order of first appearance, each with a summary of its values. */
  keys: { path: ByteText[]; seen: Seen }[];
  /** False if some inner key was left out because a limit had been reached. */
  isWhole: boolean;
}

export class Survey {
  private isWhole = true;
  private rowCount = 0;
  private readonly fast?: FastPath;
  private readonly tree: KeyTree;
  private readonly parser: LineParser;
  private readonly seen: Seen[] = [nothingSeen()];
  private readonly pathsIn = new Map<number, number>();

  constructor(
    private readonly sizes: RowSizes,
    usesFastPath = true,
  ) {
    this.fast = usesFastPath ? FastPath.create() : undefined;
    this.tree = new KeyTree(this.fast);
    const listener = { onNew: this.addKey.bind(this), onValue: this.see.bind(this) };
    this.parser = new LineParser(this.tree, listener, sizes.maxRowBytes);
  }

  /**
   * Collects the keys and types of a block's JSON rows, and returns its number of lines. An error's line is counted
   * from the start of the block.
   */
  add(block: Block): number {
    const { maxRowBytes, tuning } = this.sizes;
    const bytes = bufferOf(block.bytes);
    checkIsUtf8(block);
    let lines = 0;
    let window = { start: 0, end: 0 };
    for (let at = 0; at < bytes.length; ) {
      const { fast } = this.tree;
      if (fast && at >= window.end) window = fast.load(bytes, at, Math.min(maxRowBytes, tuning.windowBytes));
      if (fast && at < window.end) {
        const shift = layout.WINDOW - window.start;
        at = fast.wasm.surveyRows(at + shift, window.end + shift) - shift;
        lines += fast.word(layout.LINES);
        this.rowCount += fast.word(layout.ROW_COUNT);
        if (at === window.end) continue;
      }
      const end = bytes.indexOf(LF, at);
      if (this.parser.parse(bytes, at, end, ++lines)) this.rowCount++;
      at = end + 1;
    }
    if (block.fault) throw badLine(block.fault, lines + 1);
    return lines;
  }

  found(): Found {
    const keys = this.tree.nodes.slice(1).map(({ path }, index) => ({ path, seen: this.seenOf(index + 1) }));
    return { rowCount: this.rowCount, keys, isWhole: this.isWhole };
  }

  /**
   * Says whether merging the JSON keys that another survey found gives the same result as reading its rows here. It
   * does not if that survey left keys out, or if the two together have more columns than the limit.
   */
  canMerge({ keys, isWhole }: Found): boolean {
    const columns = this.tree.nodes[ROW].children;
    const added = keys.filter(({ path }) => path.length === 1 && !columns.has(path[0]));
    return isWhole && columns.size + added.length <= MOST_COLUMNS;
  }

  /** Adds the JSON keys and types that another survey has found in the rows that follow. */
  merge({ rowCount, keys, isWhole }: Found): void {
    const { nodes } = this.tree;
    this.isWhole &&= isWhole;
    const child = (parent: number | undefined, key: ByteText): number | undefined =>
      parent === undefined ? undefined : (nodes[parent].children.get(key) ?? this.addKey(parent, key));
    for (const { path, seen } of keys) {
      const node = path.reduce(child, ROW);
      if (node !== undefined) this.seen[node] = merged(this.seen[node], seen);
    }
    this.rowCount += rowCount;
  }

  /**
   * Returns the table's columns. `given` has columns whose types the caller knows, which are included even if no row
   * has them. One that has a path is a value inside a column.
   */
  table(given: Column[] = []): TypedTable {
    const found = this.found().keys;
    const [top, within] = [true, false].map((isTop) => found.filter(({ path }) => (path.length === 1) === isTop));
    const unseen = (isNested: boolean) =>
      given
        .filter(({ name, path }) => Boolean(path) === isNested && !this.tree.nodes[ROW].children.has(name))
        .map(({ name }) => ({ path: [name], seen: nothingSeen() }));
    const all = [...top, ...unseen(false)];
    const inner = [...within, ...unseen(true)];
    return {
      columns: all.map(({ path, seen }) => ({ name: path[0], type: typeAt(path, given) ?? typeOf(seen) })),
      nested: inner.map(({ path, seen }) => ({
        name: path.join('.'),
        type: typeAt(path, given) ?? typeOf(seen),
        path,
      })),
      rowCount: this.rowCount,
      textBytes: [...all, ...inner].map(({ seen }) => seen.textBytes),
    };
  }

  private seenOf(node: number): Seen {
    const { fast } = this;
    const own = this.seen[node];
    if (!fast) return own;
    const address = nodeAddress(node);
    return merged(own, {
      kinds: fast.word(address + layout.KINDS),
      wholeDigits: fast.word(address + layout.WHOLE_DIGITS),
      scale: fast.word(address + layout.SCALE),
      textBytes: Number(fast.bytes.readBigInt64LE(address + layout.TEXT_BYTES)),
    });
  }

  private addKey(parent: number, key: ByteText): number | undefined {
    const { tree, pathsIn } = this;
    const { column, path } = tree.nodes[parent];
    const columns = tree.nodes[ROW].children.size;
    if (parent === ROW && columns === MOST_COLUMNS) {
      throw this.parser.error({
        reason: `by this line the rows have more than ${figure(MOST_COLUMNS)} different keys, and each would be a column`,
        remedy: 'Put keys that are data inside an object of their own.',
      });
    }
    if (parent !== ROW) {
      const paths = pathsIn.get(column) ?? 0;
      if (paths === MOST_PATHS_IN_COLUMN || tree.nodes.length - columns > MOST_PATHS) {
        this.isWhole = false;
        tree.close(parent);
        return undefined;
      }
      pathsIn.set(column, paths + 1);
    }
    // The key is copied, because V8 would keep the whole line in memory for a slice of it.
    const node = tree.add(parent, Buffer.from(key, 'latin1').toString('latin1'));
    if (path.length + 1 < LONGEST_PATH) tree.enter(node);
    this.seen[node] = nothingSeen();
    return node;
  }

  private see(node: number, kind: number, start: number, end: number): void {
    const seen = this.seen[node];
    seen.textBytes += end - start;
    if (kind & (layout.INTEGER | layout.FRACTION)) seeNumber(seen, this.parser.text.slice(start, end));
    else seen.kinds |= kind;
  }
}
