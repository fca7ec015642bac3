// Checks the names and types of the library's arguments. A caller in plain JavaScript has no type checker, and a
// misspelled option that was ignored would silently give a wrong result.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { camelCase, type Form, flagOf, formsOf } from './forms.js';
import type { JoinOptions, Request, StepOptions } from './options.js';
import { ourOption } from './other-words.js';
import { inStep, stepNumber } from './steps.js';
import { suggest } from './suggest.js';
import { hasMethod, isRecord, isText } from './value-types.js';

const isStream = (value: unknown): boolean => hasMethod(value, Symbol.asyncIterator);

type FormsByName = ReadonlyMap<string, Form>;
const libraryForms: Partial<Record<Request['kind'], FormsByName>> = {};

/**
 * Returns the options that a command takes, with their --left- and --right- variants, keyed by their camel-case names
 * in the library.
 */
export function formsByName(kind: Request['kind']): FormsByName {
  libraryForms[kind] ??= new Map(formsOf(kind, 'library').map((form) => [camelCase(form.name), form]));
  return libraryForms[kind];
}

export function checkRequest({ kind, inputs, options }: Request): void {
  for (const [index, input] of inputs.entries()) checkInput(input, `table ${index + 1}`);
  if (!isRecord(options) || isStream(options)) {
    throw usageError('the options are not an object', 'Three or more tables go in a list: join([a, b, c], options).');
  }
  checkOptions(options, formsByName(kind), `a ${kind}`);
  const { with: steps = [] } = options as JoinOptions;
  for (const [index, step] of steps.entries())
    inStep(stepNumber(inputs.length, index), step.table, () => checkStep(step));
  if (steps.length > 0 && inputs.length === 1) checkAllHaveAStep(options);
}

function checkInput(input: unknown, label: string): void {
  const { name, stream, bytes } = Object(input);
  if (input instanceof Promise) throw usageError(`${label} is a promise`, 'Await it first.');
  if (input === '') throw usageError(`the path of ${label} is empty`, 'Give a file, a folder or a glob.');
  if (isText(input) || isStream(input) || (isText(name) && (isStream(stream) || bytes))) return;
  throw usageError(
    `${label} is not a path, a stream or a list of objects`,
    'Give a string, a Readable, { name, stream }, a Buffer, an array or an iterable of objects, or a job.',
  );
}

function checkOptions(options: object, forms: FormsByName, owner: string): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const form = forms.get(name);
    if (!form) {
      const names = [...forms.keys()].sort();
      const ours = camelCase(ourOption(name) ?? '');
      const likely = forms.has(ours) ? ours : suggest(name, names);
      const remedy = likely ? `Did you mean ${likely}?` : `The options are ${names.join(', ')}.`;
      throw usageError(`${owner} has no option ${quoted(name)}`, remedy);
    }
    const { accepts, description } = form.option.value;
    if (form.side && Array.isArray(value)) {
      throw usageError(`the option ${name} does not take this kind of list`, 'Give one value, or a list of columns.');
    }
    if (!accepts(value)) throw usageError(`the option ${name} has a value of the wrong type`, `Give ${description}.`);
  }
}

function checkStep({ table, ...options }: StepOptions): void {
  if (table === undefined)
    throw usageError('this step has no table', "Give one, as in { table: 'planes.csv', on: 'tailnum' }.");
  checkInput(table, 'its table');
  const forms = formsByName('join');
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && forms.get(name)?.inStep === false)
      throw usageError(`${name} is an option of the whole join`, 'Give it beside `with`, and not inside a step.');
  }
  checkOptions(options, new Map([...forms].filter(([, form]) => form.inStep)), 'a step');
}

/**
 * Refuses an option such as --on that comes before the first --with when only one table is named there. Steps do not
 * inherit such an option, so it would apply to nothing. --as is allowed, as it names that table.
 */
function checkAllHaveAStep(options: object): void {
  for (const [name, value] of Object.entries(options)) {
    const form = formsByName('join').get(name);
    if (value === undefined || name === 'as' || !form?.inStep || form.option.step !== 'own') continue;
    throw usageError(
      `${flagOf(form)} comes before the first --with, so it belongs to no step`,
      `Put it after the --with of the table that it is for: --with TABLE ${flagOf(form)} …`,
    );
  }
}
