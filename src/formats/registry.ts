// Every format that a user can name, once. Options, help, messages and the planner all go by this table.
import { withoutCodec } from '../storage/codecs.js';
import type { TypedName } from './format.js';
import type { TypedFormat } from './typed/table.js';

export type FormatName = 'csv' | 'tsv' | TypedName;

/** The formats that name their own columns. A workbook's header has to be found, as that of text has. */
export type SelfDescribing = Exclude<TypedName, 'xlsx'>;

interface Registered<Code> {
  /** As in "the result is …". */
  title: string;
  /** Beside its own name. */
  otherEndings?: string[];
  /** It is not text, so it has no encoding, gains nothing by a codec, and is written only where it is asked for. */
  isBinary?: true;
  /** The format can be read, but not written. */
  isReadOnly?: true;
  /** Its files are read by ranges, and not from start to end. */
  seeks?: true;
  /** A result in this format can take columns of a table in the same format as they are stored. */
  passesThrough?: true;
  /** A file that starts so is read as this format, whatever its name. */
  magic?: string;
  /** `require` runs a folder's code, and reads its libraries, only when its format is met, in whatever thread or task. */
  load(): Code;
}

export const TYPED_FORMATS: {
  [Name in TypedName]: Registered<Name extends SelfDescribing ? TypedFormat : Pick<TypedFormat, 'format'>>;
} = {
  jsonl: {
    title: 'JSON Lines',
    otherEndings: ['ndjson', 'jsonlines', 'ldjson'],
    load: () => require('./jsonl/format.js') as typeof import('./jsonl/format.js'),
  },
  json: {
    title: 'JSON',
    load: () => require('./jsonl/format.js') as typeof import('./jsonl/format.js'),
  },
  parquet: {
    title: 'Parquet',
    otherEndings: ['parq', 'pq'],
    isBinary: true,
    seeks: true,
    passesThrough: true,
    magic: 'PAR1\x15',
    load: () => require('./parquet/format.js') as typeof import('./parquet/format.js'),
  },
  xlsx: {
    title: 'a workbook',
    isBinary: true,
    magic: 'PK\x03\x04',
    load: () => require('./xlsx/format.js') as typeof import('./xlsx/format.js'),
  },
  avro: {
    title: 'Avro',
    isBinary: true,
    isReadOnly: true,
    seeks: true,
    magic: 'Obj\x01',
    load: () => require('./avro/format.js') as typeof import('./avro/format.js'),
  },
};

const TYPED_NAMES = Object.keys(TYPED_FORMATS) as TypedName[];

const isWritten = (name?: FormatName): boolean => !TYPED_FORMATS[name as TypedName]?.isReadOnly;

export const INPUT_FORMATS: readonly FormatName[] = ['csv', 'tsv', ...TYPED_NAMES];

/** The formats that a result can have. */
export const FORMATS: readonly FormatName[] = INPUT_FORMATS.filter(isWritten);

export const isTypedName = (name?: string): name is TypedName => Object.hasOwn(TYPED_FORMATS, name ?? '');

export const isBinary = (name?: string): boolean => isTypedName(name) && TYPED_FORMATS[name].isBinary === true;

export const seeks = ({ name }: { name: string }): boolean => isTypedName(name) && TYPED_FORMATS[name].seeks === true;

/** The name's ending, before that of any compression. */
export function endingOf(path: string): string {
  const name = path.replace(/\/+$/, '');
  return /[^/]\.(\w+)$/.exec(withoutCodec(name))?.[1].toLowerCase() ?? '';
}

/** Gives the format that the name says, if a result can have it. */
export const formatNamed = (path: string): FormatName | undefined => [inputFormatNamed(path)].find(isWritten);

export function inputFormatNamed(path: string): FormatName | undefined {
  const ending = endingOf(path);
  if (ending === 'csv') return 'csv';
  if (ending === 'tsv' || ending === 'tab') return 'tsv';
  return TYPED_NAMES.find((name) => name === ending || TYPED_FORMATS[name].otherEndings?.includes(ending));
}

export const formatStarting = (start: Buffer): TypedName | undefined =>
  TYPED_NAMES.find((name) => {
    const { magic } = TYPED_FORMATS[name];
    return magic !== undefined && start.toString('latin1', 0, magic.length) === magic;
  });
