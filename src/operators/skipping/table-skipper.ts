// Finds the files and row groups of one table that may hold a row for which the table's condition is true.

import { sum } from '../../base/sum.js';
import { type Expression, inputsOf } from '../../expressions/expression.js';
import { partitionValues, storedColumn } from '../../formats/folder/partitions.js';
import type { FormatSpec, TypedSpec } from '../../formats/format.js';
import { type Bounds, constantBounds, type ReadBounds, UNKNOWN_BOUNDS } from '../../formats/typed/bounds.js';
import { partitionValuesOf } from '../../formats/typed/logged.js';
import type { Column } from '../../formats/typed/types.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin, Source } from '../../storage/source.js';
import { mayBeTrue, outcomesOf, type Test } from './outcomes.js';
import { TRUE } from './ranges.js';

/** A column that the condition reads. */
interface ReadColumn {
  /** The column's place among the partition columns, if it is one of them. */
  partition?: number;
  /**
   * The column's number among those that the files store. `typed` has its name and type, if the table's format has
   * types.
   */
  stored?: number;
  typed?: Column;
}

/**
 * The number of row groups in a file. If the condition rules some of them out, it is followed by the byte ranges of the
 * groups that are kept, and by their share of the file's rows.
 */
export type FileGroups = [count: number, kept?: ByteRange[], share?: number];

export class TableSkipper {
  private readonly columns: ReadColumn[];
  private readonly test: Test;

  /**
   * Prepares a table's condition for testing against statistics. `inputColumns` has the table's column number for each
   * of the condition's inputs.
   */
  constructor(
    readonly format: FormatSpec,
    readonly condition: Expression,
    readonly inputColumns: number[],
  ) {
    const read = inputsOf(condition);
    this.columns = inputColumns.map((column, input) => (read.includes(input) ? readColumn(format, column) : {}));
    this.test = outcomesOf(
      condition,
      this.columns.map(({ typed }) => typed?.type),
    );
  }

  /** Returns the names of the files that neither their partitions nor the table's log rule out. No file is opened. */
  async wantedFiles({ sources, readBounds }: { sources: Source[]; readBounds?: ReadBounds }): Promise<Set<string>> {
    const names = sources.map(({ name }) => name).filter((name) => this.mayHold(this.boundsOf(name, [])));
    const asked = this.storedColumns().flatMap(({ typed }) => typed?.name ?? []);
    if (!readBounds || asked.length === 0 || names.length === 0) return new Set(names);
    const logged = await readBounds(names, asked);
    return new Set(names.filter((name, file) => this.mayHold(this.boundsOf(name, logged[file] ?? []))));
  }

  /** Whether the files have row groups, and the condition reads a column that may rule some of them out. */
  get readsFooters(): boolean {
    return this.format.name === 'parquet' && this.storedColumns().length > 0;
  }

  /** Reads a file's footer, and returns which of its row groups to keep. */
  async wantedGroups(file: Origin): Promise<FileGroups> {
    const { groupBounds } = await import('../../formats/parquet/statistics.js');
    const asked = this.storedColumns().flatMap(({ stored }) => stored ?? []);
    const all = await groupBounds(file, this.format as TypedSpec, asked);
    const kept = all.filter(({ bounds }) => this.mayHold(this.boundsOf(file.name, bounds)));
    if (kept.length === all.length) return [all.length];
    const share = sum(kept.map(({ rows }) => rows)) / sum(all.map(({ rows }) => rows));
    return [all.length, kept.map(({ start, end }) => ({ start, end })), share];
  }

  /**
   * Says whether the partition values of these files alone make the condition true, so that no row has to be tested.
   */
  holdsInAll(sources: Source[]): boolean {
    return (
      this.storedColumns().length === 0 && sources.every(({ name }) => this.test(this.boundsOf(name, [])) === TRUE)
    );
  }

  private mayHold(bounds: Bounds[]): boolean {
    return mayBeTrue(this.test(bounds));
  }

  private storedColumns(): ReadColumn[] {
    return this.columns.filter(({ stored }) => stored !== undefined);
  }

  private partitionsOf(file: string) {
    const { folder, log } = this.format as FormatSpec & Partial<TypedSpec>;
    return log ? partitionValuesOf(log, file) : partitionValues(file, folder?.partitions ?? []);
  }

  /**
   * Returns the bounds of each of the condition's inputs in one file. Partition columns get theirs from the file's path
   * or the table's log. `ofStored` has those of the other columns, in order, as far as they are known.
   */
  private boundsOf(file: string, ofStored: Bounds[]): Bounds[] {
    const values = this.partitionsOf(file);
    let next = 0;
    return this.columns.map(({ partition, stored }) => {
      if (partition !== undefined) return constantBounds(values[partition] ?? null);
      return (stored !== undefined && ofStored[next++]) || UNKNOWN_BOUNDS;
    });
  }
}

function readColumn(format: FormatSpec, column: number): ReadColumn {
  const { folder = { stored: Infinity, partitions: [] } } = format;
  const stored = storedColumn(column, folder);
  if (stored === undefined) return { partition: column - folder.stored };
  if (!('columns' in format)) return { stored };
  const partition = format.log?.partitions.indexOf(column) ?? -1;
  return partition >= 0 ? { partition } : { stored, typed: [...format.columns, ...(format.nested ?? [])][stored] };
}
