// These are the entries for the text functions, such as `trim` and `substr`, in the table of functions.
import { BOOLEAN, INTEGER, TEXT } from '../expression.js';
import { eachRow } from '../operation.js';
import { lengthAt } from './characters.js';
import { contains, side, splitPart, startsWith, substr, trim } from './cut-text.js';
import { entry, type FunctionEntry } from './entry.js';
import { changeCase, concat, lpad, replace, stripAccents } from './make-text.js';

export const TEXT_FUNCTIONS: FunctionEntry[] = [
  entry('||', '', { takes: ['text'], repeats: true, gives: TEXT, run: concat }),
  ...['lower', 'upper'].map((name) =>
    entry(`${name}(text)`, `Gives the text in ${name} case.`, {
      takes: ['text'],
      gives: TEXT,
      run: ({ out, args }) => eachRow((row) => changeCase(out, args[0], row, name === 'upper')),
    }),
  ),
  entry('trim(text[, characters])', 'Removes spaces, or any of those characters, from both ends.', {
    takes: ['text', 'text'],
    least: 1,
    cleans: true,
    gives: TEXT,
    run: trim,
  }),
  entry('length(text)', 'Counts the characters.', {
    takes: ['text'],
    gives: INTEGER,
    run: ({ out, args }) => eachRow((row) => (out.values[row] = lengthAt(args[0], row))),
  }),
  entry(
    'substr(text, start[, length])',
    'Gives the characters from `start`, which counts from 1, or from the end if it is negative.',
    { takes: ['text', 'integer', 'integer'], least: 2, gives: TEXT, run: substr },
  ),
  entry('left(text, count)', 'Gives the first characters. A negative count leaves out the last ones.', {
    takes: ['text', 'integer'],
    gives: TEXT,
    run: side(true),
  }),
  entry('right(text, count)', 'Gives the last characters. A negative count leaves out the first ones.', {
    takes: ['text', 'integer'],
    gives: TEXT,
    run: side(false),
  }),
  entry('replace(text, old, new)', 'Replaces every `old` with `new`.', {
    takes: ['text', 'text', 'text'],
    gives: TEXT,
    cleans: true,
    run: replace,
  }),
  entry(
    'split_part(text, separator, number)',
    'Gives one part, counted from 1, or from the end if the number is negative. A missing part is empty.',
    { takes: ['text', 'text', 'integer'], gives: TEXT, run: splitPart },
  ),
  entry('lpad(text, length, pad)', 'Pads the text on the left, or cuts it, to that length.', {
    takes: ['text', 'integer', 'text'],
    gives: TEXT,
    run: lpad,
  }),
  entry('concat(value, …)', 'Puts the values together as text, and leaves out nulls.', {
    takes: ['text'],
    repeats: true,
    gives: TEXT,
    takesNulls: true,
    run: concat,
  }),
  entry('starts_with(text, start)', 'Tells whether the text starts so.', {
    takes: ['text', 'text'],
    gives: BOOLEAN,
    run: startsWith,
  }),
  entry('contains(text, part)', 'Tells whether the part is anywhere in the text.', {
    takes: ['text', 'text'],
    gives: BOOLEAN,
    run: contains,
  }),
  entry('strip_accents(text)', 'Removes accents, so `é` becomes `e`.', {
    takes: ['text'],
    gives: TEXT,
    run: stripAccents,
  }),
];
