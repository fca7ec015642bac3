// The table of every format that a user can name. Options, help, messages and the planner all go by this table.
import { withoutCodec } from '../storage/codecs.js';
import type { TypedName } from './format.js';
import type { TypedFormat } from './typed/table.js';

export type FormatName = 'csv' | 'tsv' | TypedName;

/**
 * The formats that name their own columns. A workbook does not, since its header has to be found like a text file's.
 */
export type SelfDescribing = Exclude<TypedName, 'xlsx'>;

interface Registered<Code> {
  /** The format's name in messages, worded to complete "the result is …". */
  title: string;
  /** The file endings that mean this format, apart from its own name. */
  otherEndings?: string[];
  /**
   * Whether the format is binary. If so, it has no encoding, gains nothing from a codec, and is written only on
   * request.
   */
  isBinary?: true;
  /** The format can be read, but not written. */
  isReadOnly?: true;
  /** Whether the format's files are read by byte ranges, and not from start to end. */
  seeks?: true;
  /** A result in this format can take columns of a table in the same format as they are stored. */
  passesThrough?: true;
  /** The bytes that the format's files start with. A file that has them is read as this format, whatever its name. */
  magic?: string;
  /** Loads the format's code and libraries. They are loaded only when a thread or a task meets the format. */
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

/** Returns a file name's ending in lower case, ignoring the ending of any compression after it. */
export function endingOf(path: string): string {
  const name = path.replace(/\/+$/, '');
  return /[^/]\.(\w+)$/.exec(withoutCodec(name))?.[1].toLowerCase() ?? '';
}

/** Returns the format that a file name's ending implies, if a result can be written in that format. */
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
