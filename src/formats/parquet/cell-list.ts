import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Spelling } from '../spelling.js';
import type { Area, Workspace } from './allocator.js';
import * as codes from './codes.js';
import type { ByteSpan } from './functions.js';

const STYLES = { csv: codes.CSV, literal: codes.LITERAL, cells: codes.CELLS };

export const LIST_BYTES = BATCH_ROWS * codes.CELL_BYTES;

/**
 * The cells of one column for a batch of rows, in one style of quoting and escaping. A column that is wanted in two
 * styles has two lists.
 */
export class CellList {
  readonly cells: number;
  /**
   * True if a value was met that the output's style of quoting cannot represent, so the scanner must check whether any
   * row has it.
   */
  isDoubtful = false;
  private readonly nullCell: ByteSpan;
  private readonly emptyCell: ByteSpan;
  private readonly text: Area;
  private readonly entries: Area;
  private readonly entryText: Area;
  private dictionary = 0;
  private dictionarySize = 0;

  /**
   * Allocates an empty list. Without a style of quoting, the cells are the values' own text. If `nullText` is null, a
   * null cell gets the length NO_KEY.
   */
  constructor(
    readonly spelling: Spelling | undefined,
    nullText: ByteText | null,
    private readonly space: Workspace,
    emptyText: ByteText = '',
  ) {
    this.cells = space.allocate(space.batchRows * codes.CELL_BYTES);
    this.text = space.area();
    this.entries = space.area();
    this.entryText = space.area();
    space.area().holdTexts([nullText, emptyText], this.cells);
    this.emptyCell = space.instance.cell(this.cells, 1);
    this.nullCell = space.instance.cell(this.cells, 0);
  }

  /** Formats the values of a column chunk's dictionary, so that each is formatted only once and not for every row. */
  setDictionary(values: number, count: number): void {
    this.dictionarySize = count;
    this.dictionary = this.spelling ? this.entries.fit(count * codes.CELL_BYTES) : values;
    this.spell(values, count, this.dictionary, this.entryText);
  }

  lookUp(indexes: number, count: number): void {
    this.space.instance.wasm.lookUp(this.dictionary, this.dictionarySize, indexes, this.cells, count);
  }

  take(values: number, count: number): void {
    this.spell(values, count, this.cells, this.text);
  }

  /**
   * Spreads the first `present` cells over `count` rows, with a null in each row whose definition level is not `level`.
   */
  spread(present: number, levels: number, count: number, level: number): void {
    if (present < count)
      this.space.instance.wasm.spreadCells(this.cells, present, levels, count, level, ...this.nullCell);
  }

  fillWithNulls(): this {
    const { words } = this.space.instance;
    for (let row = 0; row < this.space.batchRows; row++) words.set(this.nullCell, this.cells / 4 + 2 * row);
    return this;
  }

  private spell(values: number, count: number, cells: number, area: Area): void {
    const { instance } = this.space;
    const { spelling } = this;
    if (!spelling) {
      if (cells !== values) instance.bytes.copyWithin(cells, values, values + count * codes.CELL_BYTES);
      return;
    }
    const text = area.fit(2 * (instance.wasm.totalLength(values, count) + count));
    const delimiter = spelling.delimiter.charCodeAt(0);
    if (!instance.wasm.spellCells(STYLES[spelling.style], delimiter, values, count, cells, text, ...this.emptyCell))
      this.isDoubtful = true;
  }
}

/** A reader that fills lists with the cells of one column, a batch at a time. */
export interface ColumnReader {
  /** Returns how many rows the next batch can have, up to `most`, or zero at the end of the column. */
  ready(most: number): number;
  read(count: number): void;
}
