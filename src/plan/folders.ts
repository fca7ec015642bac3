// Finds the columns that a table has beyond those of its first file. They come from partition folders such as `day=1/`
// and, under --union-by-name, from the headers of its other files.
import { posix } from 'node:path';
import { JoinError, type Place } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import type { HeadRow } from '../formats/delimited/head-rows.js';
import { checkSharesName } from '../formats/delimited/header.js';
import { optionFor } from '../formats/delimited/remedies.js';
import type { TableStart } from '../formats/delimited/table-start.js';
import { unionOfNames } from '../formats/folder/match-columns.js';
import { partitionsOf, partitionValues } from '../formats/folder/partitions.js';
import { STRING } from '../formats/typed/types.js';
import type { TableSpec } from '../options/spec.js';
import { type ColumnRef, columnsNamed, isName, looseName, resolveColumn } from '../rules/columns.js';
import { isGlob } from '../storage/names.js';
import type { Source } from '../storage/source.js';
import { isNullValue } from '../values/values.js';
import type { TableInput } from './inputs.js';
import type { SniffedTable } from './sniffed.js';

/** Each different list of column names in a table, with the first file that has it. */
type NamesOfFiles = { file: string; names: ByteText[]; header?: HeadRow }[];

/** The length in bytes that the planner assumes for a value of a partition column. */
const PARTITION_VALUE_BYTES = 10;

export class FolderColumns {
  private readonly partitioned: NamesOfFiles;
  private readonly partitions: ByteText[];
  private headers: NamesOfFiles = [];

  constructor(
    private readonly input: TableInput,
    private readonly options: TableSpec,
  ) {
    this.partitioned = options.partitions === false || input.logged ? [] : partitionNames(input);
    this.partitions = unionOfNames(this.partitioned.map(({ names }) => names));
  }

  get names(): ByteText[] {
    return unionOfNames([...this.headers.map(({ names }) => names), this.partitions]);
  }

  /**
   * Returns the options for sniffing the first of a table's files. Key columns that this file may lack, such as those
   * from partition folders, are left out of the key, because they can't help to find the file's header.
   */
  forFirstFile<Own extends TableSpec>(options: Own): Own {
    const key = options.key.filter((column) => this.isInFirstFile(column));
    if (key.length === options.key.length) return options;
    return { ...options, key: key.length > 0 ? key : [0] };
  }

  /** Under --union-by-name, finds all the different headers among the files of a table of text. */
  async readHeaders({ dialect }: TableStart): Promise<void> {
    const { unionByName, headerSaid, skip, maxRowBytes, comment, key } = this.options;
    const { sources } = this.input;
    if (!unionByName || headerSaid === false || sources.length < 2) return;
    const ownKey = key.filter((column) => isName(column) && !isAmong(column, this.partitions));
    const { headersOf } = await import('./union-headers.js');
    this.headers = await headersOf(this.input, { dialect, key: ownKey, skip, maxRowBytes, comment });
  }

  /**
   * Takes a table that was sniffed from its first file only, and adds the columns of its partition folders and of its
   * other files. The first file must have been sniffed with the options from `forFirstFile(decided)`.
   */
  addTo(first: SniffedTable, decided: TableSpec): SniffedTable {
    const { input } = this;
    if (!first.names) return this.withoutNames(first, decided);
    const stored = first.header ? this.storedNames(first.names) : first.names;
    const partitions = this.partitions.filter((name) => !isAmong(name, stored));
    const mayDiffer = first.header !== undefined && input.sources.length > 1;
    if (!mayDiffer && this.partitions.length === 0) return first;
    if (partitions.length > 0) this.checkPartitions();

    const names = [...stored, ...partitions];
    const firstKey = [...first.key];
    const key = decided.key.map((column) => {
      if (!this.isInFirstFile(column)) return resolveColumn(column, names, input.name, decided.suggest);
      const [place] = firstKey.splice(0, 1);
      return place < stored.length ? place : place + partitions.length;
    });
    const { dialect, types, typed } = first;
    const header = dialect.header && { ...dialect.header, names: stored, unionByName: this.options.unionByName };
    const textBytes = partitions.map(() => PARTITION_VALUE_BYTES * (typed?.rowCount ?? 0));
    return {
      ...first,
      dialect: { ...dialect, header, usualWidth: dialect.usualWidth && stored.length },
      key,
      names,
      types: types?.toSpliced(stored.length, 0, ...partitions.map(() => STRING)),
      typed: typed && { ...typed, textBytes: typed.textBytes.toSpliced(stored.length, 0, ...textBytes) },
      folder: { stored: stored.length, partitions },
    };
  }

  private isInFirstFile(column: ColumnRef): boolean {
    const { partitions, headers } = this;
    if (partitions.length === 0 && headers.length < 2) return true;
    if (!isName(column) || isAmong(column, partitions)) return false;
    return !headers.some(({ names }) => isAmong(column, names)) || isAmong(column, headers[0].names);
  }

  private storedNames(first: ByteText[]): ByteText[] {
    for (const { file, header } of this.headers) if (header) checkSharesName(header, first, file);
    return unionOfNames([first, ...this.headers.map(({ names }) => names)]);
  }

  private withoutNames(first: SniffedTable, { key, side }: TableSpec): SniffedTable {
    const [name] = this.partitions;
    const table = { ...first, key: key.some(isName) ? first.key : key.map(Number) };
    if (first.empty && key.some(isName)) {
      throw new JoinError(
        'BAD_FILE',
        'the input is empty, so it has no column names',
        'Check the step that wrote it.',
        {
          file: this.input.name,
        },
      );
    }
    if (name === undefined || first.empty) return table;
    const how = side ? `${optionFor(side, 'names')} or ${optionFor(side, 'header')}` : '--header';
    const note = `${this.input.name}: it has no column names, so the partition ${shown(name)} is not added as a column. To get it, give ${how}.`;
    return { ...table, notes: [...first.notes, note] };
  }

  private checkPartitions(): void {
    const [first, ...others] = this.partitioned;
    const odd = others.find(({ names }) => sortedNames(names) !== sortedNames(first.names));
    if (!odd || this.options.unionByName) return;
    const listed = ({ names }: typeof odd): string => names.map(shown).join(', ') || 'nothing';
    throw new JoinError(
      'BAD_FILE',
      `this file's folders are partitioned by ${listed(odd)}, but those of ${first.file} by ${listed(first)}`,
      'Give --union-by-name to fill missing columns with nulls, or --no-partitions to leave them all out.',
      { file: odd.file },
    );
  }
}

/** Returns the names of the table's partition folders, whether or not its files have columns of those names too. */
export const partitionColumns = (input: TableInput): ByteText[] =>
  unionOfNames(partitionNames(input).map(({ names }) => names));

/** Returns the first value of a partition column that is not null, and the file that has it. No file is opened. */
export function firstOfPartition(
  { sources }: TableInput,
  column: ByteText,
  nullMarker: ByteText,
): { cells: ByteText[]; place: Place } {
  for (const { name: file, storedSize } of sources) {
    const [value] = partitionValues(file, [column]);
    if (storedSize !== 0 && value !== null && !isNullValue(value, nullMarker))
      return { cells: [value], place: { file } };
  }
  return { cells: [], place: { file: sources[0]?.name } };
}

const isAmong = (name: ByteText, names: ByteText[]): boolean => columnsNamed(name, names).length > 0;

const sortedNames = (names: ByteText[]): string => JSON.stringify(names.map(looseName).sort());

/**
 * A cache of each table's partition names. A table is opened several times while a join is planned, and may have
 * thousands of folders.
 */
const namesBefore = new WeakMap<Source[], NamesOfFiles>();

function partitionNames(input: TableInput): NamesOfFiles {
  const names = namesBefore.get(input.sources) ?? findPartitionNames(input);
  namesBefore.set(input.sources, names);
  return names;
}

/**
 * Finds the partition names in each file's path. As in Spark, folders that the table's own path spells out give no
 * column.
 */
function findPartitionNames({ name, sources }: TableInput): NamesOfFiles {
  if (sources[0]?.name === name || !sources.some((source) => source.name.includes('='))) return [];
  const folders = posix.normalize(name).split('/');
  const wild = folders.findIndex(isGlob);
  const above = partitionsOf(`${folders.slice(0, wild < 0 ? undefined : wild).join('/')}/`).length;
  const found = new Map<string, NamesOfFiles[number]>();
  for (const { name: file, storedSize } of sources) {
    const names = partitionsOf(file)
      .slice(above)
      .map(([column]) => column);
    const path = names.join('/');
    if (storedSize !== 0 && !found.has(path)) found.set(path, { file, names: [...new Set(names)] });
  }
  return [...found.values()];
}
