// Tells the punctuation that separates an option's items from the same punctuation inside an expression.
//
// A comma, an `=` or an ` as ` inside brackets or quotes belongs to the expression. Column names may hold brackets and
// quotes too, as in `owner's name` or `5" pipe`, so these count only where they come in pairs and stand outside words.
import type { ByteText } from '../base/text.js';

const QUOTED = /(?<![\w\x80-\uffff])(?:'(?:[^']|'')*'|"(?:[^"]|"")*")(?![\w\x80-\uffff])/g;

/** Returns text of the same length, in which all that stands in brackets or quotes is replaced by underscores. */
export function masked(text: string): string {
  const signs = text.replace(QUOTED, (quoted) => '_'.repeat(quoted.length)).split('');
  const open: number[] = [];
  const pairs: [from: number, to: number][] = [];
  for (const [at, sign] of signs.entries()) {
    if (sign === '(') open.push(at);
    const from = sign === ')' ? open.pop() : undefined;
    if (from === undefined) continue;
    while ((pairs.at(-1)?.[0] ?? -1) > from) pairs.pop();
    pairs.push([from, at + 1]);
  }
  for (const [from, to] of pairs) signs.fill('_', from, to);
  return signs.join('');
}

const SIGN_OF_EXPRESSION =
  /[('+\-*/%|<>=!#]|::|^\s*(?:true|false|null|\d*\.?\d+)\s*$|(?:^|\s)(?:case|not|is|in|i?like|between|and|or)\s/i;

/**
 * Tells whether an item of an option could be an expression. It is treated as one only if no column has that exact
 * name.
 */
export const mayBeExpression = (item: number | ByteText): item is ByteText =>
  typeof item === 'string' && SIGN_OF_EXPRESSION.test(item);
