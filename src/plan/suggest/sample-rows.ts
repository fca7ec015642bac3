// Reads a table's sample into its columns: the first rows for a hint in a message, or blocks from all over it.
import { LF, QUOTE, textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { ByteText } from '../../base/text.js';
import { type Block, LineCounter } from '../../formats/blocks.js';
import type { Scan, Scanner } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import { seeks } from '../../formats/registry.js';
import { CELLS } from '../../formats/spelling.js';
import { type ColumnType, isNested, isNumber } from '../../formats/typed/types.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Spec } from '../../options/spec.js';
import { nameOfTable } from '../../rules/column-items.js';
import { noFindings } from '../../rules/counts.js';
import { isNullCell } from '../../rules/keys.js';
import { rangesOf } from '../../rules/layout.js';
import { ColumnSample, type Draw } from '../../rules/suggest/column-sample.js';
import type { SampledColumn, SampledTable } from '../../rules/suggest/key-column.js';
import { expectedSize, type TableInput } from '../inputs.js';
import { runOf } from '../open-table.js';
import { scanOf } from '../prepared.js';
import { tableRows } from '../read-table.js';
import type { SniffedTable } from '../sniffed.js';
import { BlockSampler } from './sample-blocks.js';

/**
 * The most columns of a table that are tried as keys. There is a limit because every left column is compared with every
 * right one.
 */
export const MOST_COLUMNS = 500;
const FIRST_ROWS = 1000;
/**
 * The first rows are divided into runs of this length for `ColumnSample.coverage`, since a sorted table keeps equal
 * values together.
 */
const FIRST_RUN = 20;

/**
 * The budget for sampling a table is counted in cells read. A value that is new in its column costs as much as this
 * many further cells, because it has to be stored and later normalised.
 */
const NEW_VALUE_COST = 7;
const BYTES_PER_COST = 8;

/** The marker for a cell that a short row lacks. No real text is spelled like it. */
const MISSING = `${NULL_CELL}?`;

export class TableSample implements SampledTable {
  readonly name?: string;
  readonly columns: SampledColumn[];
  readonly draw: Draw = { share: 1, runEnds: [] };
  readonly width: number;
  rows = 0;
  /** The table is a pipe whose end was not reached, so its size is not known. */
  isUnended = false;
  private bytes = 0;
  private readonly scan: Scan;

  constructor(
    readonly input: TableInput,
    readonly sniffed: SniffedTable,
    spec: Spec,
  ) {
    const { names, nested = [], types, sample, typed } = sniffed;
    const stored =
      names?.length ?? typed?.spec.columns.length ?? Math.max(0, ...sample.map(({ cells }) => cells.length));
    const allNames = names && [...names, ...nested];
    this.name = nameOfTable(input.name);
    this.width = stored + nested.length;
    this.columns = Array.from({ length: Math.min(this.width, MOST_COLUMNS) }, (_, index) => ({
      index,
      name: allNames?.[index],
      cells: new ColumnSample(this.draw),
      implied: impliedBy(types?.[index]),
    })).filter(({ index }) => !types?.[index] || !isNested(types[index]));
    const ranges = rangesOf(this.columns.map(({ index }) => index));
    this.scan = scanOf({ ...sniffed, key: [] }, spec, [{ ranges, spelling: CELLS, filler: MISSING }]);
  }

  /**
   * Samples the rows that sniffing has already read, so it never waits for a pipe. A typed table has no such rows, so
   * its start is read here.
   */
  async readFirstRows(): Promise<this> {
    const { input, sniffed } = this;
    const { sizes, scope } = runOf(input);
    let lines = sniffed.sample.map(({ cells }) =>
      this.columns.map(({ index }) => escapeCell(cells[index] ?? '')).join('\t'),
    );
    if (sniffed.typed && this.columns.length > 0) {
      lines = [];
      for await (const batch of tableRows(
        { input, format: this.scan.format, sizes, scope, phase: 'sampling' },
        this.scanner(),
      )) {
        if (lines.push(...linesOf(batch)) >= FIRST_ROWS) break;
      }
    }
    for (let row = 0; row < lines.length; row += FIRST_RUN) this.addRun(lines.slice(row, row + FIRST_RUN));
    const textShare = sum(sniffed.sample.map(({ text }) => text.length + 2)) / expectedSize(input) || 1;
    const share = sniffed.typed ? this.rows / sniffed.typed.rowCount : textShare;
    this.draw.share = this.rows < FIRST_RUN ? 1 : Math.min(1, share);
    return this;
  }

  /** Reads the whole table if that costs no more than `budget`, and otherwise a sample that costs about that much. */
  async readBlocks(budget: number, random: () => number): Promise<this> {
    const { input, sniffed, scan } = this;
    if (this.columns.length === 0) return this;
    const spent = (): number =>
      (sum(this.columns.map(({ cells }) => this.rows + NEW_VALUE_COST * cells.values.length)) +
        this.bytes / BYTES_PER_COST) /
      budget;
    const sampler = new BlockSampler({ input, format: scan.format, ...runOf(input), random, spent });
    const scanner = this.scanner(Kernel.withOwnHeap());
    // Only some rows of each block are sampled from a large Parquet or Avro table. Its blocks have so many rows that a
    // few whole ones would use up the sampling budget, and would cover too little of the table.
    const isThinned = seeks(scan.format) && (sniffed.typed?.rowCount ?? 0) * this.columns.length > budget;
    const counter = new LineCounter();
    for await (const { block, source, isCutAtLines } of sampler.blocks()) {
      counter.enter(block);
      try {
        if (isCutAtLines) this.addRun(rowsBetweenLines(block, scanner));
        else for (const batch of scanner.scan(block)) if (!isThinned || random() < 0.2) this.addRun(linesOf(batch));
      } catch (error) {
        throw block.opens || sampler.share === 1 ? counter.locate(error) : withoutLine(error, source.name);
      }
      counter.leave(scanner.lines);
    }
    this.draw.share = Math.min(1, sniffed.typed ? this.rows / sniffed.typed.rowCount || 1 : sampler.share);
    this.draw.isFromStart = sampler.isFromStart;
    this.isUnended = sampler.isUnended;
    return this;
  }

  private scanner(kernel?: Kernel): Scanner {
    return formatOf(this.scan.format).scanner(
      this.scan,
      { ...runOf(this.input).sizes, rules: {} },
      noFindings(),
      kernel,
    );
  }

  private addRun(lines: ByteText[]): void {
    const { columns } = this;
    const { nullMarker } = this.scan;
    for (const line of lines) {
      const cells = line.split('\t');
      for (let place = 0; place < columns.length; place++) {
        const cell = cells[place] ?? MISSING;
        columns[place].cells.add(cell === MISSING || cell === NULL_CELL || isNullCell(cell, nullMarker) ? null : cell);
      }
      this.bytes += line.length;
    }
    this.rows += lines.length;
    this.draw.runEnds.push(this.rows);
  }
}

/** Takes the line number out of an error. Sampling skips lines without counting them, so the number would be wrong. */
export function withoutLine(error: unknown, file?: string): unknown {
  if (!(error instanceof JoinError) || error.line === undefined) return error;
  const remedy = `${error.remedy} A join reads every line, and says which one this is.`;
  return new JoinError(error.code, error.reason, remedy, { file: error.file ?? file });
}

function impliedBy(type?: ColumnType): SampledColumn['implied'] {
  if (!type) return undefined;
  return isNumber(type) ? 'numeric' : ['date', 'time', 'timestamp'].includes(type.kind) ? 'time' : undefined;
}

const linesOf = ({ view, starts, ends, count }: Rows): ByteText[] =>
  Array.from({ length: count }, (_, row) => textAt(view, starts[row], ends[row]));

/**
 * Scans a block that may start and end inside quoted cells. If it starts outside quotes, rows end after an even number
 * of quotes, and otherwise after an odd number. Both readings are tried, and a block that fails under both is skipped.
 */
function rowsBetweenLines(block: Block, scanner: Scanner): ByteText[] {
  const { bytes } = block;
  const rowEnds = [[0], []] as number[][];
  let quotes = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) quotes++;
    else if (bytes[at] === LF) rowEnds[quotes % 2].push(at + 1);
  }
  let ragged: ByteText[] = [];
  for (const ends of rowEnds.filter(({ length }) => length > 1)) {
    try {
      const lines: ByteText[] = [];
      for (const batch of scanner.scan({ ...block, bytes: bytes.subarray(ends[0], ends.at(-1)) }))
        lines.push(...linesOf(batch));
      if (!lines[0]?.endsWith(MISSING)) return lines;
      if (ragged.length === 0) ragged = lines;
    } catch (error) {
      if (!(error instanceof JoinError)) throw error;
    }
  }
  return ragged;
}
