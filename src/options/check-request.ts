// Plain JavaScript has no type checker, and an option that is ignored gives a wrong result in silence.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import type { CommonOptions, JoinOptions, Request, SelfJoinOptions } from './options.js';
import { suggest } from './settings.js';

type Kind = [description: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string';
const isScalar = (value: unknown): boolean => isText(value) || typeof value === 'number';
const hasMethod = (value: unknown, name: string | symbol): boolean => typeof Object(value)[name] === 'function';
const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === '[object Object]';
const isStream = (value: unknown): boolean => hasMethod(value, Symbol.asyncIterator);

const FLAG: Kind = ['true or false', (value) => typeof value === 'boolean'];
const TEXT: Kind = ['a string', isText];
/** The command line gives its numbers as text. */
const SCALAR: Kind = ['a number or a string', isScalar];

const all = <Name extends string>(kind: Kind, ...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, kind])) as Record<Name, Kind>;

const COMMON: Record<keyof CommonOptions, Kind> = {
  ...all(FLAG, 'header', 'literalQuotes', 'csvQuotes', 'trim', 'ignoreCase', 'numeric', 'overwrite', 'sorted', 'quiet'),
  ...all(TEXT, 'delimiter', 'escape', 'encoding', 'comment', 'null', 'outputFormat', 'report'),
  ...all(TEXT, 'strategy', 'tempDir', 'runner', 'node', 'nodeArchive'),
  ...all(SCALAR, 'skip', 'maxRowSize', 'memory', 'threads', 'reducers'),
  output: ['a path or a Writable', (value) => isText(value) || (hasMethod(value, 'write') && hasMethod(value, 'on'))],
  properties: ['an object of strings', (value) => isRecord(value) && Object.values(value).every(isText)],
  signal: ['an AbortSignal', (value) => hasMethod(value, 'throwIfAborted')],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

const JOIN: Record<keyof JoinOptions, Kind> = {
  ...COMMON,
  ...all(FLAG, 'matchNulls', 'leftHeader', 'rightHeader', 'pad', 'coalesce'),
  ...all(TEXT, 'type', 'leftDelimiter', 'rightDelimiter', 'leftEncoding', 'rightEncoding'),
  ...all(FLAG, 'leftLiteralQuotes', 'rightLiteralQuotes', 'leftCsvQuotes', 'rightCsvQuotes'),
  ...all(TEXT, 'leftNames', 'rightNames', 'leftEscape', 'rightEscape', 'validate', 'unmatchedLeft', 'unmatchedRight'),
  ...all(SCALAR, 'leftOn', 'rightOn', 'leftSkip', 'rightSkip', 'select'),
  on: ['a number, a string, or a list of one for each table', (value) => [value].flat().every(isScalar)],
};

const SELF_JOIN: Record<keyof SelfJoinOptions, Kind> = {
  ...COMMON,
  ...all(FLAG, 'via', 'distinct', 'closure'),
  ...all(SCALAR, 'child', 'parent', 'depth'),
};

export function checkRequest({ kind, inputs, options }: Request): void {
  for (const [index, input] of inputs.entries()) {
    const { name, stream } = Object(input);
    if (input === '') throw usageError(`the path of table ${index + 1} is empty`, 'Give a file, a folder or a glob.');
    if (isText(input) || isStream(input) || (isText(name) && isStream(stream))) continue;
    throw usageError(`table ${index + 1} is not a path or a stream`, 'Give a string, a Readable, or { name, stream }.');
  }
  if (!isRecord(options) || isStream(options)) {
    throw usageError('the options are not an object', 'Three or more tables go in a list: join([a, b, c], options).');
  }
  const kinds: Record<string, Kind> = kind === 'join' ? JOIN : SELF_JOIN;
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(kinds, name)) {
      const likely = suggest(name, Object.keys(kinds));
      const remedy = likely ? `Did you mean ${likely}?` : `The options are ${Object.keys(kinds).sort().join(', ')}.`;
      throw usageError(`a ${kind} has no option ${quoted(name)}`, remedy);
    }
    const [description, fits] = kinds[name];
    if (!fits(value)) throw usageError(`the option ${name} has a value of the wrong type`, `Give ${description}.`);
  }
}
