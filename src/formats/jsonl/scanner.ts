// Turns a block of JSON Lines into batches of rows with their keys, as the join takes them. The fast path, in
// WebAssembly, takes the regular lines. Any line that it hands back goes to the parser in TypeScript.
import { bufferOf, LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { INPUT } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Findings } from '../../rules/counts.js';
import { EMPTY_PART } from '../../rules/keys.js';
import type { Block } from '../blocks.js';
import { columnsOf, type Reading, type Scan, type Scanner } from '../format.js';
import type { Spelling } from '../spelling.js';
import { BatchBuilder, Cells, NO_VALUE } from '../typed/batch-builder.js';
import { FastPath, type Step } from './fast-path.js';
import { decoded, KeyTree, ROW } from './key-tree.js';
import * as layout from './layout.js';
import { badLine, checkIsUtf8, compacted, isBlank, LineParser } from './line-parser.js';

const STYLES = { cells: layout.AS_CELL, csv: layout.AS_CSV, literal: layout.AS_LITERAL };

const styleOf = ({ style, takesJson }: Spelling): number => (takesJson ? layout.AS_JSON : STYLES[style]);

export class JsonScanner implements Scanner {
  lines = 0;
  readonly widest: number;
  private tree = new KeyTree();
  private parser: LineParser;
  private readonly builder: BatchBuilder;
  private readonly json: Cells;
  /** The column of each node in the key tree, if that column is wanted. */
  private readonly columnOf: (number | undefined)[] = [];
  private readonly wanted: number[];
  private readonly cellCount: number;
  /**
   * The steps by which the WebAssembly fast path will write each row. They wait here until a block comes that is large
   * enough to be worth starting the fast path.
   */
  private waitingProgram?: Step[];
  private view: DataView = new DataView(new ArrayBuffer(0));
  private lineStart = 0;

  /** `paths` has, for each column, the keys that lead to its values. A column with none is always null. */
  constructor(
    private readonly paths: (ByteText[] | undefined)[],
    private readonly spec: Scan,
    private readonly reading: Reading,
    private readonly findings: Findings,
    private readonly kernel?: Kernel,
  ) {
    this.widest = spec.width ?? 0;
    this.builder = new BatchBuilder(spec, reading, kernel);
    this.json = new Cells(this.builder.cells.starts.length);
    this.builder.json = this.json;
    const fields = spec.fields.map((field) => columnsOf(field, this.widest));
    this.cellCount = fields.flat().length;
    this.wanted = [...new Set([...spec.key, ...fields.flat()])];
    const nodeOf = this.plant(this.tree);
    for (const column of this.wanted) if (paths[column]) this.columnOf[nodeOf[column]] = column;
    if (kernel && fields.every(({ length }) => length > 0)) this.waitingProgram = this.program(fields, nodeOf);
    this.parser = this.newParser();
  }

  *scan(block: Block): Generator<Rows> {
    const { builder, kernel } = this;
    const { maxRowBytes, tuning } = this.reading;
    if (this.waitingProgram && block.bytes.length >= tuning.leastFastJsonBytes) this.startFastPath(this.waitingProgram);
    const { fast } = this.tree;
    const bytes = bufferOf(block.bytes);
    checkIsUtf8(block);
    this.view = viewOf(bytes);
    this.lines = 0;
    let window = { start: 0, end: 0 };
    for (let at = 0; at < bytes.length; ) {
      if (fast && at >= window.end) window = fast.load(bytes, at, Math.min(maxRowBytes, tuning.windowBytes));
      if (fast && kernel && at < window.end) {
        const shift = layout.WINDOW - window.start;
        at = (yield* this.scanFast(fast, kernel, at + shift, window.end + shift)) - shift;
        if (at === window.end || fast.word(layout.IS_FULL)) continue;
      }
      at = this.scanLine(bytes, at);
      if (builder.full) yield builder.take();
    }
    if (builder.count > 0) yield builder.take();
    if (block.fault) throw badLine(block.fault, this.lines + 1);
  }

  linesOfRows({ bytes }: Block): number[] {
    const lines = bufferOf(bytes).toString('latin1').split('\n');
    return lines.flatMap((text, index) => (isBlank(text) ? [] : [index + 1]));
  }

  private newParser(): LineParser {
    return new LineParser(this.tree, { onValue: this.setCell.bind(this) }, this.reading.maxRowBytes);
  }

  private startFastPath(program: Step[]): void {
    this.waitingProgram = undefined;
    const fast = FastPath.create();
    if (!fast.setProgram(program)) return;
    // The fast path stores its keys after its list of steps, so the tree of JSON keys is built again. Its nodes get the
    // same numbers as before.
    this.tree = new KeyTree(fast);
    this.plant(this.tree);
    this.parser = this.newParser();
  }

  /**
   * Adds the columns' keys to the tree, and returns each column's node. Unwanted columns are added too, because the
   * fast path guesses each key from the one before it.
   */
  private plant(tree: KeyTree): number[] {
    const wanted = new Set(this.wanted);
    const child = (parent: number, key: ByteText): number => {
      tree.enter(parent);
      tree.close(parent);
      return tree.nodes[parent].children.get(key) ?? tree.add(parent, key);
    };
    // A column that needs no node in the tree of JSON keys is given the root node, which never has a value.
    return this.paths.map((path, column) =>
      path?.length === 1 || wanted.has(column) ? (path ?? []).reduce(child, ROW) : ROW,
    );
  }

  private program(fields: number[][], nodeOf: number[]): Step[] {
    const keySteps = this.spec.key.map((column) => ({
      node: nodeOf[column],
      style: layout.AS_CELL,
      text: EMPTY_PART,
    }));
    const fieldSteps = this.spec.fields.flatMap(({ spelling, nullCell = NULL_CELL }, field) =>
      fields[field].map((column, index, { length }) => {
        const delimiter = spelling.delimiter.charCodeAt(0);
        const closer = index === length - 1 ? FIELD_SEPARATOR : delimiter;
        return { node: nodeOf[column], style: styleOf(spelling), text: nullCell, delimiter, closer };
      }),
    );
    return [...keySteps, ...fieldSteps];
  }

  private *scanFast(fast: FastPath, kernel: Kernel, from: number, to: number): Generator<Rows, number> {
    const { builder, spec } = this;
    const { matchNulls = false } = this.reading.rules;
    const base = kernel.address + INPUT;
    const next = fast.wasm.scanRows(from, to, spec.key.length, this.cellCount, matchNulls, base);
    const count = fast.word(layout.ROW_COUNT);
    const { output } = fast;
    const [starts, ends, keyStarts, keyEnds] = [0, 1, 2, 3].map((list) => fast.list(list, count));
    this.lines += fast.word(layout.LINES);
    this.findings.kernelRows += count;
    if (count > 0) {
      if (builder.count > 0) yield builder.take();
      const { rows } = kernel;
      if (output.length > 0) kernel.region(INPUT, output.length).fill(output);
      rows.starts.set(starts);
      rows.ends.set(ends);
      rows.keyStarts.set(keyStarts);
      rows.keyEnds.set(keyEnds);
      rows.count = count;
      rows.nullKeys = fast.word(layout.NULL_KEYS);
      yield rows;
    }
    return next;
  }

  private scanLine(bytes: Buffer, start: number): number {
    const { builder, json } = this;
    const end = bytes.indexOf(LF, start);
    for (const column of this.wanted) {
      builder.cells.starts[column] = NO_VALUE;
      json.starts[column] = NO_VALUE;
    }
    this.lineStart = start;
    if (this.parser.parse(bytes, start, end, ++this.lines)) builder.add(this.lines);
    return end + 1;
  }

  private setCell(node: number, kind: number, start: number, end: number): void {
    const { json, view, lineStart } = this;
    const { cells } = this.builder;
    const column = this.columnOf[node];
    if (column === undefined) return;
    if (kind === layout.NULL) {
      cells.starts[column] = NO_VALUE;
      json.starts[column] = NO_VALUE;
      return;
    }
    const quotes = kind & layout.STRING;
    json.set(column, view, lineStart + start, lineStart + end);
    cells.set(column, view, lineStart + start + quotes, lineStart + end - quotes);
    if ((kind & layout.RESPELLED) === 0) return;
    const spelled = this.parser.text.slice(start + quotes, end - quotes);
    const text = viewOf(Buffer.from(quotes ? decoded(spelled) : compacted(spelled), 'latin1'));
    cells.set(column, text, 0, text.byteLength);
    if (!quotes) json.set(column, text, 0, text.byteLength);
  }
}
