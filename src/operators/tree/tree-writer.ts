// Writes the result of --tree, by adding a root, a depth, a path and the other tree columns to each row of the table.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, LF, QUOTE, SLACK, textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, FIELD_SEPARATOR, unescapeCell } from '../../base/escapes.js';
import { BATCH_ROWS, type Rows } from '../../base/rows.js';
import { type Spelling, spellCell, unspellableFault } from '../../formats/spelling.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import { appendSortableNumber } from '../exchange/sortable-numbers.js';
import type { TreeJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import type { AggregateCells } from './aggregate-cells.js';

/** The depth of a row that has no name, and so no position. */
export const NO_DEPTH = -1;

/** The sort key of a row with no name. It sorts after the sort key of every name. */
const NO_RANK = '~';

/**
 * Where the name of each row of a batch lies in the tree: its root, depth, path, number of descendants and sorted rank.
 */
export class Positions {
  readonly depths = new Int32Array(BATCH_ROWS);
  readonly descendants = new Float64Array(BATCH_ROWS);
  readonly ranks = new Float64Array(BATCH_ROWS);
  /** Each row's root and then its path, in the internal tab-separated `cells` format. */
  readonly texts = new ByteBuffer();
  readonly rootStarts = new Int32Array(BATCH_ROWS);
  readonly pathStarts = new Int32Array(BATCH_ROWS);
  readonly pathEnds = new Int32Array(BATCH_ROWS);
}

enum Kind {
  Field,
  Root,
  Depth,
  Path,
  Descendants,
  Aggregate,
}

const KINDS = {
  root: Kind.Root,
  depth: Kind.Depth,
  path: Kind.Path,
  descendants: Kind.Descendants,
  aggregate: Kind.Aggregate,
};

export class TreeWriter {
  /**
   * The root, depth, path and other tree columns of the rows to write. Before writing, the caller fills them, and adds
   * the partial aggregates of each row that has a name to `aggregates`.
   */
  readonly positions = new Positions();
  readonly aggregates?: AggregateCells;
  private readonly outputs: Outputs;
  /**
   * The parts of a result row, converted to objects that all have the same properties, so that the JavaScript engine
   * keeps the row loop fast.
   */
  private readonly pieces;
  /** The bytes that make a root or a path need quotes or other escapes. */
  private readonly specials: number[];
  /** Where each field of the current row starts, followed by one entry just past the row's end. */
  private readonly fieldStarts: Int32Array;
  private cells = viewOf(new Uint8Array(0));
  private nextCell = 0;

  constructor(
    private readonly job: TreeJob,
    private readonly tally: Tally,
    kernel: Kernel,
  ) {
    const { pieces, aggregation, finish, rows, isSorted } = job.tree;
    this.outputs = new Outputs({ ...job, finish }, tally, kernel);
    this.pieces = pieces.map((piece) => ({
      kind: 'field' in piece ? Kind.Field : KINDS[piece.column],
      field: 'field' in piece ? piece.field + Number(isSorted) : 0,
      spelling: 'field' in piece ? job.spelling : piece.spelling,
      nullCell: 'field' in piece ? '' : piece.nullCell,
      closer: piece.closer.charCodeAt(0),
    }));
    this.specials = job.spelling.style === 'cells' ? [] : [ESCAPE, QUOTE, job.spelling.delimiter.charCodeAt(0)];
    this.fieldStarts = new Int32Array(rows.fields.length + Number(isSorted) + 1);
    if (aggregation) {
      const cells = require('./aggregate-cells.js') as typeof import('./aggregate-cells.js');
      this.aggregates = new cells.AggregateCells(job, aggregation.finish, tally.counts);
    }
  }

  /**
   * Writes a range of a batch's rows, whose keys are their names. Under --sorted, each row's first field must be its
   * row number.
   */
  *write(rows: Rows, from: number, to: number): Generator<Chunk> {
    this.positions.texts.reserve(SLACK);
    const texts = this.positions.texts.bytes.subarray(0, this.positions.texts.length);
    const isPlain = !this.specials.some((special) => texts.includes(special));
    if (this.aggregates) this.cells = viewOf(this.aggregates.take());
    this.nextCell = 0;
    this.count(rows, from, to);
    for (let row = from; row < to; ) {
      row = this.writeRows(rows, row, to, isPlain);
      if (this.outputs.full) yield* this.outputs.drain();
    }
    this.positions.texts.length = 0;
  }

  flush(): Iterable<Chunk> {
    return this.outputs.drain();
  }

  /**
   * Counts rows for the report. An edge is matched on the left if its parent has a parent, and on the right if its
   * child has a child.
   */
  private count({ view, keyStarts, keyEnds }: Rows, from: number, to: number): void {
    const { depths, descendants } = this.positions;
    const { counts } = this.tally;
    const [byParent, byChild] = counts.sides;
    const [leaves, others] = [this.tally.unmatchedSample(1), this.tally.matchedSample()];
    counts.written += to - from;
    for (let row = from; row < to; row++) {
      if (depths[row] === NO_DEPTH) continue;
      (descendants[row] > 0 ? others : leaves)?.offer(view, keyStarts[row], keyEnds[row]);
      if (depths[row] === 0) continue;
      if (depths[row] > 1) byParent.matched++;
      else byParent.unmatched++;
      if (descendants[row] > 0) byChild.matched++;
      else byChild.unmatched++;
    }
  }

  /** Writes rows until the output is full, and returns the row to resume at. */
  private writeRows({ view, starts, ends }: Rows, from: number, to: number, isPlain: boolean): number {
    const { outputs, pieces, fieldStarts } = this;
    const { depths, descendants, ranks, rootStarts, pathStarts, pathEnds } = this.positions;
    const { isSorted, emptyRow } = this.job.tree;
    const out = outputs.result;
    const fields = fieldStarts.length - 1;
    let row = from;
    for (; row < to && !outputs.full; row++) {
      const hasName = depths[row] !== NO_DEPTH;
      fieldStarts[0] = starts[row];
      for (let field = 1; field < fields; field++)
        fieldStarts[field] = findByte(FIELD_SEPARATOR, view, fieldStarts[field - 1], ends[row]) + 1;
      fieldStarts[fields] = ends[row] + 1;
      if (isSorted) {
        if (hasName) appendSortableNumber(out, ranks[row]);
        else out.appendText(NO_RANK);
        out.appendClosed(view, fieldStarts[0], fieldStarts[1] - 1, FIELD_SEPARATOR);
      }
      const start = out.length;
      for (let at = 0; at < pieces.length; at++) {
        const { kind, field, spelling, nullCell, closer } = pieces[at];
        if (kind === Kind.Field) out.appendClosed(view, fieldStarts[field], fieldStarts[field + 1] - 1, closer);
        else if (!hasName) out.appendText(nullCell + String.fromCharCode(closer));
        else if (kind === Kind.Depth) out.appendNumber(depths[row], closer);
        else if (kind === Kind.Descendants) out.appendNumber(descendants[row], closer);
        else if (kind === Kind.Root) this.writeText(rootStarts[row], pathStarts[row], isPlain, spelling, closer);
        else if (kind === Kind.Path) this.writeText(pathStarts[row], pathEnds[row], isPlain, spelling, closer);
        else this.writeAggregate(closer);
      }
      if (out.length === start + 1 && emptyRow) {
        out.length = start;
        out.appendText(`${emptyRow}\n`);
      }
    }
    return row;
  }

  private writeText(start: number, end: number, isPlain: boolean, spelling: Spelling, closer: number): void {
    const { view } = this.positions.texts;
    const out = this.outputs.result;
    if (isPlain || spelling.style === 'cells' || !this.hasSpecial(view, start, end)) {
      out.appendOverread(view, start, end, closer);
      return;
    }
    const spelled = spellCell(unescapeCell(textAt(view, start, end)), spelling);
    if (spelled === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling) });
    out.appendText(spelled);
    out.appendByte(closer);
  }

  private hasSpecial(view: DataView, start: number, end: number): boolean {
    for (const special of this.specials) if (findByte(special, view, start, end) < end) return true;
    return false;
  }

  private writeAggregate(closer: number): void {
    const { cells, nextCell } = this;
    let end = nextCell;
    while (cells.getUint8(end) !== FIELD_SEPARATOR && cells.getUint8(end) !== LF) end++;
    this.outputs.result.appendClosed(cells, nextCell, end, closer);
    this.nextCell = end + 1;
  }
}
