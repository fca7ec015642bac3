// `require` runs a folder's code, and reads its libraries, only when its format is met, in whatever thread or task.
import { usageError } from '../base/errors.js';
import type { TypedName } from './format.js';
import { TITLES } from './names.js';
import type { TypedFormat } from './typed/table.js';

const LOADERS: Partial<Record<TypedName, () => TypedFormat>> = {
  jsonl: () => require('./jsonl/format.js') as typeof import('./jsonl/format.js'),
  parquet: () => require('./parquet/format.js') as typeof import('./parquet/format.js'),
};

export function loadFormat(name: TypedName): TypedFormat {
  const load = LOADERS[name];
  if (!load) throw usageError(`mrjoin can't read or write ${TITLES[name]}`, 'Use CSV or TSV.');
  return load();
}
