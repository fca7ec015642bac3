// This module defines the actions of a Delta Lake log that a reader needs, and reads them from a checkpoint.
import { textAt } from '../../base/bytes.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { fromByteText } from '../../base/text.js';
import { rangesOf } from '../../rules/layout.js';
import type { StoredFile } from '../../storage/file-system.js';
import { fileOrigin, Source } from '../../storage/source.js';
import { oneBuffer } from '../blocks.js';
import type { Scan, TypedSpec } from '../format.js';
import { readBlocks } from '../parquet/blocks.js';
import { ParquetScanner } from '../parquet/scanner.js';
import { sniff } from '../parquet/sniff.js';
import { CELLS } from '../spelling.js';
import { namesOf } from '../typed/table.js';
import { LONGEST_ENTRY, type LogReader } from './log.js';

export interface FileAction {
  path: string;
  partitionValues?: Record<string, string | null> | null;
  deletionVector?: { storageType: string; pathOrInlineDv: string; offset?: number | null; cardinality: number } | null;
  /** The bounds of the file's columns, as JSON text. A checkpoint may have them under either name. */
  stats?: string | null;
  stats_parsed?: string | null;
}

export interface MetaData {
  format?: { provider?: string } | null;
  schemaString: string;
  partitionColumns?: string[] | null;
  configuration?: Record<string, string> | null;
}

/** One line of a commit, or one row of a checkpoint. */
export interface Action {
  add?: FileAction | null;
  remove?: FileAction | null;
  metaData?: MetaData | null;
  protocol?: { minReaderVersion: number; readerFeatures?: string[] | null } | null;
  sidecar?: { path: string } | null;
}

/** These columns of a checkpoint say which files the table has. */
export const SNAPSHOT_COLUMNS = [
  'add.path',
  'add.partitionValues',
  'add.deletionVector',
  'metaData',
  'protocol',
  'sidecar',
];
/** The files' statistics are most of a checkpoint's bytes, so they are read only when a condition can use them. */
export const STATISTICS_COLUMNS = ['add.path', 'add.stats', 'add.stats_parsed'];

const TEXT_FIELDS = ['path', 'stats', 'stats_parsed'];

/** Reads the wanted columns of a checkpoint. For each row, `take` gets a function that decodes it, and its number. */
export async function readCheckpoint(
  file: StoredFile,
  wantedNames: string[],
  log: LogReader,
  take: (action: () => Action, row: number) => void,
): Promise<void> {
  const { fileSystem, scope } = log.table;
  const sizes = { ...log.table.sizes, maxRowBytes: LONGEST_ENTRY };
  const origin = fileOrigin(file, fileSystem);
  const { columns, nested = [], rowCount } = await sniff([new Source(origin)], { ...sizes, scope });
  log.count(rowCount, 0);
  const all = namesOf([...columns, ...nested]);
  const names = wantedNames.filter((name) => all.includes(name));
  const wanted = names.map((name) => all.indexOf(name));
  const format: TypedSpec = { name: 'parquet', columns, nested, wanted };
  const fields = [{ ranges: rangesOf(wanted), spelling: CELLS, filler: NULL_CELL }];
  const scan: Scan = { format, key: [], nullMarker: NULL_CELL, width: columns.length, fields };
  const scanner = new ParquetScanner(scan, { ...sizes, rules: {} });
  let number = 0;
  for await (const block of readBlocks(format, sizes, { file: origin, allocate: oneBuffer() })) {
    for (const { count, view, starts, ends } of scanner.scan(block)) {
      log.count(0, ends[count - 1] - starts[0]);
      for (let row = 0; row < count; row++) take(() => actionOf(names, textAt(view, starts[row], ends[row])), ++number);
    }
  }
}

function actionOf(names: string[], row: string): Action {
  const action: Record<string, Record<string, unknown>> = {};
  for (const [index, cell] of row.split('\t').entries()) {
    if (cell === NULL_CELL) continue;
    const [name, field] = names[index].split('.');
    const text = fromByteText(unescapeCell(cell));
    const value = TEXT_FIELDS.includes(field) ? text : JSON.parse(text);
    action[name] = field ? { ...action[name], [field]: value } : value;
  }
  return action;
}
