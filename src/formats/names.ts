// Which format a name stands for.
import { withoutCodec } from '../storage/codecs.js';
import type { TypedName } from './format.js';

export type FormatName = 'csv' | 'tsv' | TypedName;

const ENDINGS: Record<string, FormatName> = {
  csv: 'csv',
  tsv: 'tsv',
  tab: 'tsv',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
  jsonlines: 'jsonl',
  ldjson: 'jsonl',
  parquet: 'parquet',
  parq: 'parquet',
  pq: 'parquet',
  xlsx: 'xlsx',
};

/** The name's ending, before that of any compression. */
export function endingOf(path: string): string {
  const name = path.replace(/\/+$/, '');
  return /[^/]\.(\w+)$/.exec(withoutCodec(name))?.[1].toLowerCase() ?? '';
}

export const formatNamed = (path: string): FormatName | undefined =>
  Object.hasOwn(ENDINGS, endingOf(path)) ? ENDINGS[endingOf(path)] : undefined;

export const isTypedName = (name?: string): name is TypedName =>
  name === 'jsonl' || name === 'parquet' || name === 'xlsx';

export const TITLES: Record<TypedName, string> = { jsonl: 'JSON Lines', parquet: 'Parquet', xlsx: 'a workbook' };
