// Plain JavaScript has no type checker, and an option that is ignored gives a wrong result in silence.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { camelCase, formsOf } from './forms.js';
import type { Request } from './options.js';
import { suggest } from './suggest.js';
import { hasMethod, isRecord, isText } from './value-types.js';

const isStream = (value: unknown): boolean => hasMethod(value, Symbol.asyncIterator);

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
  const forms = new Map(formsOf(kind, 'library').map((form) => [camelCase(form.name), form]));
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const form = forms.get(name);
    if (!form) {
      const names = [...forms.keys()].sort();
      const likely = suggest(name, names);
      const remedy = likely ? `Did you mean ${likely}?` : `The options are ${names.join(', ')}.`;
      throw usageError(`a ${kind} has no option ${quoted(name)}`, remedy);
    }
    if (form.side && Array.isArray(value)) {
      throw usageError(`the option ${name} is a list`, 'Give one value. Several columns have commas between them.');
    }
    const { accepts, description } = form.option.value;
    if (!accepts(value)) throw usageError(`the option ${name} has a value of the wrong type`, `Give ${description}.`);
  }
}
