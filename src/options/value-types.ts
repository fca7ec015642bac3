// The types of value that options take. Each gives a TypeScript type, a check at run time, and a placeholder for
// --help.
import type { Writable } from 'node:stream';
import type { Progress } from '../base/scope.js';

/**
 * The value of an option that lists columns, by number (from 1) or by header name, with commas between them: `'id'`,
 * `2`, `'year,month'`.
 */
export type Columns = string | number;

/** A size, given as a number of bytes or as text such as `'512m'`. */
export type Size = string | number;

export interface ValueType<Value = unknown> {
  /** The value's name in --help, such as `path`, from which Tab completion knows what to offer. A flag has none. */
  placeholder?: string;
  choices?: readonly string[];
  /** Describes a valid value, to complete the remedy "Give …" in an error. */
  description: string;
  accepts(value: unknown): boolean;
  /** The value is a list with commas between its items, so the library also accepts an array. */
  commas?: true;
  /** This property is never set. It exists only to carry the value's TypeScript type for the library. */
  typed?: Value;
}

export const isText = (value: unknown): value is string => typeof value === 'string';
export const hasMethod = (value: unknown, name: string | symbol): boolean => typeof Object(value)[name] === 'function';
export const isRecord = (value: unknown): value is object =>
  Object.prototype.toString.call(value) === '[object Object]';
export const isScalar = (value: unknown): boolean => isText(value) || typeof value === 'number';

export const FLAG: ValueType<boolean> = {
  description: 'true or false',
  accepts: (value) => typeof value === 'boolean',
};

export const text = (placeholder: string): ValueType<string> => ({
  placeholder,
  description: 'a string',
  accepts: isText,
});

export const anyOf = (choices: readonly string[]): string => `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;

/** Accepts any string. The code that uses the option checks the choice, because some choices have other spellings. */
export const choice = <Choice extends string>(placeholder: string, choices: readonly Choice[]): ValueType<Choice> => ({
  placeholder,
  choices,
  description: `one of ${choices.join(', ')}`,
  accepts: isText,
});

/** Accepts a string as well as a number, because a command line gives its numbers as text. */
const scalar = <Value>(placeholder: string): ValueType<Value> => ({
  placeholder,
  description: 'a number or a string',
  accepts: isScalar,
});

export const COUNT = scalar<number>('n');
export const SCORE = scalar<number>('score');
export const SIZE = scalar<Size>('size');
export const DISTANCE = scalar<string | number>('distance');
export const COLUMN = scalar<Columns>('column');
export const COLUMNS = {
  ...scalar<Columns>('columns'),
  description: 'a number, a string, or a list of those',
  commas: true as const,
};
export const NAMES = { ...text('names'), description: 'a string, or a list of strings', commas: true as const };

export const KEYS: ValueType<Columns | readonly Columns[]> & { commas: true } = {
  placeholder: 'columns',
  commas: true,
  description: 'a number, a string, or a list of one for each table',
  accepts: (value) => [value].flat().every(isScalar),
};

export const CONDITIONS: ValueType<string | readonly string[]> = {
  placeholder: 'condition',
  description: 'a string, or a list of strings that must all be true',
  accepts: (value) => [value].flat().every(isText),
};

export const TOLERANCES: ValueType<string | number | readonly (string | number)[] | Record<string, string | number>> = {
  placeholder: 'amount',
  description: 'a number, a string, a list of those, or an object with one for each column',
  accepts: (value) => (isRecord(value) ? Object.values(value) : [value].flat()).every(isScalar),
};

export const STEPS: ValueType<object[]> = {
  placeholder: 'table',
  description: 'a list of objects, such as { table, on }',
  accepts: (value) => Array.isArray(value) && value.every(isRecord),
};

export const OUTPUT: ValueType<string | Writable> = {
  placeholder: 'path',
  description: 'a path or a Writable',
  accepts: (value) => isText(value) || (hasMethod(value, 'write') && hasMethod(value, 'on')),
};

export const PROPERTIES: ValueType<Record<string, string>> = {
  placeholder: 'name=value',
  description: 'an object of strings',
  accepts: (value) => isRecord(value) && Object.values(value).every(isText),
};

export const SIGNAL: ValueType<AbortSignal> = {
  description: 'an AbortSignal',
  accepts: (value) => hasMethod(value, 'throwIfAborted'),
};

export const PROGRESS_LISTENER: ValueType<(progress: Progress) => void> = {
  description: 'a function',
  accepts: (value) => typeof value === 'function',
};
