// Implements the regular expression functions. Patterns have RE2's syntax, as in DuckDB, and are run by a port of RE2,
// whose time is linear in the text's length whatever the pattern. Simple ones take the quicker way of
// native-pattern.ts.
import type { RE2JS } from 're2js';
import { JoinError, usageError } from '../../base/errors.js';
import { type ByteText, fromByteText, shown, toByteText } from '../../base/text.js';
import { isUnicode } from '../../values/text.js';
import { BOOLEAN, TEXT, type Type } from '../expression.js';
import { type Call, eachRow, remembering } from '../operation.js';
import { mistake } from '../syntax.js';
import { type Term, withCaret } from '../terms.js';
import { entry, type FunctionEntry } from './entry.js';
import { hasRoom } from './make-text.js';
import { type Matcher, NativeMatcher, type NativePattern, nativePattern } from './native-pattern.js';

const ignoresCase = (options: string): boolean => /i[^c]*$/.test(options);
const isDotAll = (options: string): boolean => /s[^mnp]*$/.test(options);

function compile(pattern: ByteText, options = ''): RE2JS {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const flags = (ignoresCase(options) ? RE2JS.CASE_INSENSITIVE : 0) | (isDotAll(options) ? RE2JS.DOTALL : 0);
  try {
    return RE2JS.compile(options.includes('l') ? RE2JS.quote(fromByteText(pattern)) : fromByteText(pattern), flags);
  } catch (error) {
    const reason = `${shown(pattern)} is not a valid regular expression: ${(error as Error).message.replace(/^.*?: /, '')}`;
    throw usageError(reason, "Patterns have RE2's syntax, which has no lookarounds and no backreferences.");
  }
}

/**
 * Returns a function's type rule, which also checks the pattern if it is a literal. The argument at the index
 * `optionsAt` may hold only the option letters in `letters`.
 */
const checking =
  (type: Type, optionsAt: number, letters: string) =>
  (args: Term[]): Type => {
    const [pattern, options] = [args[1].expression.text, args[optionsAt]?.expression.text ?? ''];
    if ([...options].some((letter) => !letters.includes(letter))) {
      const remedy =
        'Give i to ignore case, s to let a dot match a line break, or in regexp_replace g for every match.';
      throw mistake(args[optionsAt].span, 'these options are not known', remedy);
    }
    if (pattern !== undefined) withCaret(args[1].span, () => compile(pattern, options));
    return type;
  };

/** The compiled pattern for one row. `native` is present only if JavaScript's engine may be used on the row's text. */
interface Pattern {
  re2: RE2JS;
  native?: NativePattern;
}

const matcherOf = ({ re2, native }: Pattern, text: string): Matcher =>
  native ? new NativeMatcher(native.regExp, text) : re2.matcher(text);

/**
 * Returns the step that applies a row's pattern to its text. Text that is not UTF-8 is matched as Latin-1, and
 * `encode` turns a part of it back into the same bytes.
 */
function matcher<Result>(
  { args, expression, fail }: Call,
  optionsAt: number,
  apply: (pattern: Pattern, text: string, encode: (part: string) => ByteText, row: number) => Result,
): (row: number) => Result | undefined {
  const options = expression.args[optionsAt]?.text ?? '';
  const compiled = remembering((pattern): Pattern => ({ re2: compile(pattern, options) }));
  const literal = expression.args[1].text;
  const fixed = literal === undefined ? undefined : compiled(literal);
  const native =
    fixed && !options.includes('l') ? nativePattern(literal ?? '', ignoresCase(options), isDotAll(options)) : undefined;
  const [quick, longest] = fixed && native ? [{ ...fixed, native }, native.longest] : [fixed, -1];
  // Case-insensitive matching of text beyond ASCII is left to RE2, as JavaScript folds a few such letters differently.
  const longestWide = ignoresCase(options) ? -1 : longest;
  let current = 0;
  const run = (text: ByteText): Result | undefined => {
    const isMatchedAsBytes = native?.takesBytes && text.length <= longest;
    const isWide = !isMatchedAsBytes && /[\x80-\xff]/.test(text) && isUnicode(text);
    try {
      const pattern =
        (text.length <= (isWide ? longestWide : longest) ? quick : fixed) ?? compiled(args[1].text(current));
      return isWide ? apply(pattern, fromByteText(text), toByteText, current) : apply(pattern, text, String, current);
    } catch (error) {
      // A bad pattern or replacement that comes from a column is an error in this row, and not in the options.
      if (!(error instanceof JoinError) || error.code !== 'USAGE') throw error;
      return void fail(current, error.reason, error.remedy);
    }
  };
  const isFixed = expression.args.slice(1).every(({ op }) => op === 'literal');
  const step = isFixed && !native ? remembering(run) : run;
  return (row) => {
    current = row;
    return step(args[0].text(row));
  };
}

function extract(call: Call): (row: number) => ByteText | undefined {
  return matcher(call, 3, (pattern, text, encode, row) => {
    const group = call.args[2]?.values[row] ?? 0;
    const found = matcherOf(pattern, text);
    return group >= 0 && group <= pattern.re2.groupCount() && found.find() ? encode(found.group(group) ?? '') : '';
  });
}

/** Splits a replacement into literal texts and the numbers of the capture groups that it refers to. */
function piecesOf(replacement: ByteText, pattern: RE2JS): (ByteText | number)[] {
  return Array.from(replacement.matchAll(/\\(.?)|[^\\]+/gs), ([piece, sign]) => {
    if (sign === undefined || sign === '\\') return sign ?? piece;
    if (/\d/.test(sign) && Number(sign) <= pattern.groupCount()) return Number(sign);
    const remedy = 'Write \\1 for the first group in brackets, and \\\\ for a backslash.';
    throw usageError(`the replacement has ${fromByteText(piece)}, which is not a group of the pattern`, remedy);
  });
}

function replacedType(args: Term[]): Type {
  const [, pattern, replacement, options] = args.map(({ expression }) => expression.text);
  checking(TEXT, 3, 'cgilmnps')(args);
  if (pattern !== undefined) withCaret(args[2].span, () => piecesOf(replacement ?? '', compile(pattern, options)));
  return TEXT;
}

function replace(call: Call): (row: number) => ByteText | undefined {
  const [, literalPattern, literal, options] = call.expression.args.map(({ text }) => text);
  const isGlobal = options?.includes('g');
  const fixed =
    literalPattern === undefined || literal === undefined
      ? undefined
      : piecesOf(literal, compile(literalPattern, options));
  // A replacement of at most one plain character cannot make the text longer.
  const plain = isGlobal && literal !== undefined && /^[^\\\x80-\xff]?$/.test(literal) ? literal : undefined;
  return matcher(call, 3, (pattern, text, encode, row) => {
    if (plain !== undefined && pattern.native?.takesText) return encode(text.replace(pattern.native.regExp, plain));
    const pieces = fixed ?? piecesOf(call.args[2].text(row), pattern.re2);
    const found = matcherOf(pattern, text);
    let result = '';
    let end = -1;
    while ((isGlobal || end < 0) && hasRoom(call, row, result.length) && found.find()) {
      // An empty match right after another match does not count.
      if (found.end() === end) continue;
      result += encode(text.slice(Math.max(end, 0), found.start()));
      for (const piece of pieces) result += typeof piece === 'string' ? piece : encode(found.group(piece) ?? '');
      end = found.end();
    }
    return result + encode(text.slice(Math.max(end, 0)));
  });
}

const givingText = (stepOf: typeof extract) => (call: Call) => {
  const step = stepOf(call);
  return eachRow((row) => call.out.setText(row, step(row) ?? ''));
};

export const PATTERN_FUNCTIONS: FunctionEntry[] = [
  entry('regexp_matches(text, pattern[, options])', 'Tells whether the pattern matches anywhere in the text.', {
    takes: ['text', 'text', 'literal'],
    least: 2,
    gives: checking(BOOLEAN, 2, 'cilmnps'),
    run(call) {
      const test = matcher(call, 2, ({ re2, native }, text) =>
        native ? text.search(native.regExp) >= 0 : re2.test(text),
      );
      return eachRow((row) => (call.out.values[row] = Number(test(row))));
    },
  }),
  entry(
    'regexp_extract(text, pattern[, group[, options]])',
    'Gives the first match, or that group of it. With no match, it is empty.',
    {
      takes: ['text', 'text', 'integer', 'literal'],
      least: 2,
      gives: checking(TEXT, 3, 'cilmnps'),
      run: givingText(extract),
    },
  ),
  entry(
    'regexp_replace(text, pattern, new[, options])',
    "Replaces the first match, or every match with the option `'g'`. In `new`, `\\1` is the first group.",
    {
      takes: ['text', 'text', 'text', 'literal'],
      cleans: true,
      least: 3,
      gives: replacedType,
      run: givingText(replace),
    },
  ),
];
