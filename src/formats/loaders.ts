// `require` runs a folder's code, and reads its libraries, only when its format is met, in whatever thread or task.
import type { Format, TypedName, TypedSpec } from './format.js';
import type { TypedFormat } from './typed/table.js';

/** The formats that name their own columns. A workbook's header has to be found, as that of text has. */
export type SelfDescribing = Exclude<TypedName, 'xlsx'>;

const LOADERS: Record<SelfDescribing, () => TypedFormat> = {
  jsonl: () => require('./jsonl/format.js') as typeof import('./jsonl/format.js'),
  parquet: () => require('./parquet/format.js') as typeof import('./parquet/format.js'),
};

export const loadFormat = (name: SelfDescribing): TypedFormat => LOADERS[name]();

export const typedFormat = (spec: TypedSpec): Format =>
  (spec.name === 'xlsx'
    ? (require('./xlsx/format.js') as typeof import('./xlsx/format.js'))
    : loadFormat(spec.name)
  ).format(spec);
