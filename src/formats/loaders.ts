// `require` runs a folder's code, and reads its libraries, only when its format is met, in whatever thread or task.
import { usageError } from '../base/errors.js';
import type { Format, TypedName, TypedSpec } from './format.js';
import { TITLES } from './names.js';
import type { TypedFormat } from './typed/table.js';

/** The formats that name their own columns. A workbook's header has to be found, as that of text has. */
export type SelfDescribing = Exclude<TypedName, 'xlsx'>;

const LOADERS: Partial<Record<SelfDescribing, () => TypedFormat>> = {
  jsonl: () => require('./jsonl/format.js') as typeof import('./jsonl/format.js'),
  parquet: () => require('./parquet/format.js') as typeof import('./parquet/format.js'),
};

export function loadFormat(name: SelfDescribing): TypedFormat {
  const load = LOADERS[name];
  if (!load) throw usageError(`mrjoin can't read or write ${TITLES[name]}`, 'Use CSV or TSV.');
  return load();
}

export const typedFormat = (spec: TypedSpec): Format =>
  (spec.name === 'xlsx'
    ? (require('./xlsx/format.js') as typeof import('./xlsx/format.js'))
    : loadFormat(spec.name)
  ).format(spec);
