// Splits an expression into tokens: words, numbers, string literals, quoted names and operators.
import { type ByteText, shown } from '../base/text.js';
import { mistake, type Span, textOf } from './syntax.js';

export interface Token extends Span {
  kind: 'word' | 'number' | 'text' | 'name' | 'place' | 'sign' | 'end';
  /**
   * The token's text. A word is in lower case, a string or a quoted name has no quotes, and a position (`#3`) no `#`.
   */
  value: ByteText;
}

const SPACES = /[ \t\r\n]*/y;
const WORD = /[a-z_\x80-\xff][\w$\x80-\xff]*/iy;
const PATTERNS: [Token['kind'], RegExp][] = [
  // A point before a name is not part of a number, because `3.name` means a column of the third table.
  ['number', /(?:\d+\.?\d*|\.\d+)e[+-]?\d+\b|\d+(?:\.(?![a-z_"#\x80-\xff])\d*)?|\.\d+/iy],
  ['word', WORD],
  ['place', /#\d+/y],
  ['sign', /<=|>=|<>|!=|\|\||::|[-+*/%=<>(),.]/y],
];
/**
 * A point directly after a name never starts a number, and digits after that point are a column's position (`left.2`).
 */
const POINT: typeof PATTERNS = [['sign', /\./y]];
const DIGITS: typeof PATTERNS = [['place', /\d+(?![\w$])/y]];

/** Patterns for the syntax of other languages that users may try, each with advice on what to write in SQL. */
const FOREIGN: [RegExp, string][] = [
  [/===?/y, 'Write one = to compare.'],
  [/&&?/y, 'Write `and`.'],
  [/\|(?!\|)/y, 'Write `or`, or || to put texts together.'],
  [/!==|=!/y, 'Write != for "is not equal to".'],
  [/=>|=</y, 'Write >= or <=.'],
  [/[=!]?~/y, "Write regexp_matches(column, 'pattern')."],
  [/!(?!=)/y, 'Write `not`.'],
  [/--/y, 'An expression has no comments. To subtract a negative number, put a space between the signs.'],
  [/\*\*|\^|\/\//y, 'The operators for numbers are + - * / and %.'],
  [/`|\[/y, 'Put a column\'s name in double quotes, as in "unit price", and a list in round brackets.'],
  [/\$/y, "Write a column's name with no $, or #3 for the third column."],
  [/#(?!\d)/y, "Write a column's number after it, as in #3."],
  [/\xe2\x80[\x98\x99\x9c\x9d]/y, "Write straight quotes: 'text' for a text, and \"name\" for a column's name."],
];
const MAY_BE_FOREIGN = new RegExp(FOREIGN.map(([pattern]) => pattern.source).join('|'), 'y');

export function tokensOf(source: Span['source']): Token[] {
  const { text } = source;
  const tokens: Token[] = [];
  const endOf = (pattern: RegExp, at: number): number => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : at;
  };
  const next = (start: number): Token => {
    if (endOf(MAY_BE_FOREIGN, start) > start) {
      const [pattern, remedy] = FOREIGN.filter(([pattern]) => endOf(pattern, start) > start)[0];
      const span = { source, start, end: endOf(pattern, start) };
      throw mistake(span, `${shown(textOf(span))} is not part of SQL's expressions`, remedy);
    }
    if (text[start] === "'" || text[start] === '"') return inQuotes(source, start);
    const last = tokens.at(-1);
    const adjoining = last?.end !== start ? [] : last.kind !== 'sign' ? POINT : last.value === '.' ? DIGITS : [];
    for (const [kind, pattern] of [...adjoining, ...PATTERNS]) {
      const end = endOf(pattern, start);
      if (end === start) continue;
      const written = text.slice(start, end);
      return { kind, value: kind === 'word' ? written.toLowerCase() : written.replace('#', ''), source, start, end };
    }
    const remedy = 'If it is part of a column\'s name, put the name in double quotes, as in "price?".';
    throw mistake({ source, start, end: start + 1 }, `${shown(text[start])} has no meaning here`, remedy);
  };
  for (let at = endOf(SPACES, 0); at < text.length; at = endOf(SPACES, tokens[tokens.length - 1].end)) {
    tokens.push(next(at));
  }
  return [...tokens, { kind: 'end', value: '', source, start: text.length, end: text.length }];
}

function inQuotes(source: Span['source'], start: number): Token {
  const { text } = source;
  const quote = text[start];
  let close = text.indexOf(quote, start + 1);
  while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2);
  if (close < 0) {
    const remedy = `Add the closing ${quote}. A quote inside quotes is written twice (${quote}${quote}).`;
    throw mistake({ source, start, end: start + 1 }, 'this quote is never closed', remedy);
  }
  const value = text.slice(start + 1, close).replaceAll(quote + quote, quote);
  return { kind: quote === '"' ? 'name' : 'text', value, source, start, end: close + 1 };
}

/** Walks through the tokens of one expression. */
export class Cursor {
  private at = 0;

  constructor(private readonly tokens: Token[]) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.at + ahead, this.tokens.length - 1)];
  }

  take(): Token {
    const token = this.peek();
    this.at++;
    return token;
  }

  /** Tells whether the next tokens are these words or operators. */
  sees(...values: string[]): boolean {
    return values.every((value, ahead) => {
      const token = this.peek(ahead);
      return token.value === value && (token.kind === 'word' || token.kind === 'sign');
    });
  }

  /** Consumes these words or operators if they are the next tokens, and returns whether they were. */
  skips(...values: string[]): boolean {
    const sees = this.sees(...values);
    if (sees) this.at += values.length;
    return sees;
  }

  expect(value: string, remedy: string): void {
    if (!this.skips(value)) throw this.unexpected(`"${value}"`, remedy);
  }

  unexpected(wanted: string, remedy: string): Error {
    const token = this.peek();
    const found = token.kind === 'end' ? 'the expression ends' : `${shown(textOf(token))} stands`;
    return mistake(token, `${found} where ${wanted} should be`, remedy);
  }

  /** Returns the span from `first` to the last token that was taken. */
  since(first: Span): Span {
    return { source: first.source, start: first.start, end: this.peek(-1).end };
  }
}
