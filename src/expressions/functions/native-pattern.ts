// Runs simple regular expressions on JavaScript's own engine, which is many times as fast as the port of RE2.
//
// That engine backtracks, so its time can grow as a power of the text's length. A pattern is translated only if it is
// simple enough for its steps to be bounded: every repeat that could stop in more than one place multiplies them by the
// number of those places. A text that is too long for that bound still goes to RE2.

/** The part of RE2JS's `Matcher` that the functions use. */
export interface Matcher {
  find(): boolean;
  start(): number;
  end(): number;
  group(index: number): string | null;
}

export interface NativePattern {
  /** The translated regular expression, which has the flag `g`. */
  regExp: RegExp;
  /** The length of the longest text on which the regular expression is sure to be fast. */
  longest: number;
  /** True if the pattern can never match the empty string. */
  takesText: boolean;
  /** True if no match or group can start or end inside a UTF-8 character, so that a text need not be decoded. */
  takesBytes: boolean;
}

/** The most backtracking steps that a native match may take from each position in the text. */
const MOST_STEPS = 4096;
/** No longer text is matched natively, because the engine's stack grows with each character that a repeat takes. */
const LONGEST_TEXT = 1 << 20;

const ESCAPED_SIGN = String.raw`\\[!-/:-@[-\x60{-~]`;
const IN_CLASS = String.raw`[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|\\[dwstn](?!-[^\]])|(?:${ESCAPED_SIGN}|[^\\\][-])(?!-[^\]])`;
const CHARACTER = String.raw`\[(?!\^?\])\^?(?:${IN_CLASS})+-?\]|\\[dDwWsStn]|${ESCAPED_SIGN}|[^\\\][(){}|*+?^$]`;
const REPEAT = String.raw`[*+?]|\{(?:0|[1-9]\d?)(?:,(?:[1-9]\d?)?)?\}`;
/**
 * Matches one token of a pattern: a character and its repeat, a bracket, a bar or an anchor. Only `?` may follow a
 * group.
 */
const TOKEN = new RegExp(String.raw`(${CHARACTER})(?:(${REPEAT})\??)?|\((?:\?:)?|\)\??|[|^$]|\\b`, 'gy');

interface Token {
  text: string;
  /** The set of characters that the token matches, in JavaScript's syntax. */
  set?: string;
  least: number;
  most: number;
}

/**
 * Translates a character or a class from RE2's syntax into JavaScript's. RE2's `\s` is only ASCII, and its dot matches
 * a carriage return. Under the flag `u`, JavaScript refuses needless escapes.
 */
function setOf(character: string, isDotAll: boolean): string {
  if (character === '.') return isDotAll ? '[^]' : '[^\\n]';
  const set = character === '\\s' ? '[\\s]' : character === '\\S' ? '[^\\s]' : character;
  return set.replace(/\\(.)/g, (whole, sign: string) => {
    if (sign === 's') return '\\t\\n\\f\\r\\x20';
    return /[a-z]/i.test(sign) ? whole : `\\x${sign.charCodeAt(0).toString(16)}`;
  });
}

function boundsOf(repeat = '{1}'): [least: number, most: number] {
  const [least, most = least] = ({ '*': '0,', '+': '1,', '?': '0,1' }[repeat] ?? repeat.slice(1, -1)).split(',');
  return [Number(least), most === '' ? Infinity : Number(most)];
}

/** Splits a pattern into tokens, or returns undefined if JavaScript and RE2 might read any part of it differently. */
function tokensOf(pattern: string, isDotAll: boolean): Token[] | undefined {
  if (pattern.length > 200 || /[^ -~]/.test(pattern)) return undefined;
  const matches = [...pattern.matchAll(TOKEN)];
  if (matches.map(([text]) => text).join('') !== pattern) return undefined;
  const tokens = matches.map(([text, character, repeat]): Token => {
    if (character === undefined) return { text, least: 0, most: 0 };
    const [set, [least, most]] = [setOf(character, isDotAll), boundsOf(repeat)];
    return { text: set + text.slice(character.length), set, least, most };
  });
  // JavaScript and RE2 differ on an optional group that matches no text, so such a pattern is left to RE2.
  const mayBeEmpty = tokens.some(({ text }, at) => /^[(|]/.test(text) && !(tokens[at + 1]?.least > 0));
  return mayBeEmpty && tokens.some(({ text }) => text === ')?') ? undefined : tokens;
}

/** This character stands in for all those beyond ASCII, since no translated pattern tells them apart. */
const BEYOND_ASCII = '\u4e00';
const SAMPLES = [...Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)), BEYOND_ASCII];

function overlap(first: string, second: string, flags: string): boolean {
  const both = new RegExp(`(?=${first})${second}`, flags);
  return SAMPLES.some((character) => both.test(character));
}

/**
 * Classifies a repeat by where it can stop. It is `last` at the pattern's end, `certain` before a character that it
 * cannot match, and otherwise `ambiguous`.
 */
function endOfRepeat(tokens: Token[], at: number, flags: string): 'last' | 'certain' | 'ambiguous' {
  const rest = tokens.slice(at + 1).filter(({ text }) => !/^(\(|\)$)/.test(text));
  const [{ set = '' }, next] = [tokens[at], rest[0]];
  if (next === undefined) return 'last';
  if (tokens[at + 1] !== next && rest.some(({ text }) => text === '|' || text === ')?')) return 'ambiguous';
  const isApart = next.set !== undefined && next.least > 0 && !overlap(set, next.set, flags);
  return isApart || next.text === '$' ? 'certain' : 'ambiguous';
}

/** Returns a function that bounds the steps of a match from one position, given the length of the text. */
function stepCounter(tokens: Token[], ends: string[]): (length: number) => number {
  const branches = 2 ** tokens.filter(({ text }) => text === '|' || text === ')?').length;
  const placesOf = (end: string): number[] =>
    tokens.flatMap(({ least, most }, at) => (ends[at] === end ? most - least + 1 : []));
  // A repeat at the pattern's end is not counted, as nothing after it can fail and cause backtracking.
  const [ambiguous, certain] = [placesOf('ambiguous'), Math.max(1, ...placesOf('certain'))];
  return (length) =>
    ambiguous.reduce((steps, places) => steps * Math.min(places, length), branches * Math.min(certain, length));
}

/** Translates a pattern that RE2 has accepted into a JavaScript one, or returns undefined if that is not safe. */
export function nativePattern(pattern: string, ignoresCase: boolean, isDotAll: boolean): NativePattern | undefined {
  const tokens = tokensOf(pattern, isDotAll);
  if (!tokens) return undefined;
  const flags = ignoresCase ? 'ui' : 'u';
  const ends = tokens.map(({ least, most }, at) => (least === most ? 'fixed' : endOfRepeat(tokens, at, flags)));
  const stepsFor = stepCounter(tokens, ends);
  let longest = LONGEST_TEXT;
  while (longest > 0 && stepsFor(longest) > MOST_STEPS) longest = Math.floor(0.9 * longest);
  if (longest === 0) return undefined;

  const has = (wanted: string): boolean => tokens.some(({ text }) => text === wanted);
  const takesText = !has('|') && (has(')?') ? tokens.slice(0, 1) : tokens).some(({ least }) => least > 0);
  const keepsCharactersWhole = ({ text, set }: Token, at: number): boolean =>
    set === undefined ||
    !overlap(set, BEYOND_ASCII, flags) ||
    (/[*+]$/.test(text.slice(set.length)) && ends[at] !== 'ambiguous');
  const takesBytes = takesText && !ignoresCase && tokens.every(keepsCharactersWhole);
  return { regExp: new RegExp(tokens.map(({ text }) => text).join(''), `g${flags}`), longest, takesText, takesBytes };
}

export class NativeMatcher implements Matcher {
  private found: RegExpExecArray | null = null;

  constructor(
    private readonly regExp: RegExp,
    private readonly text: string,
  ) {}

  find(): boolean {
    const { regExp, text, found } = this;
    const end = found ? this.end() : 0;
    // After an empty match, the search goes on from the next character.
    regExp.lastIndex = found?.[0] === '' ? end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1) : end;
    this.found = regExp.exec(text);
    return this.found !== null;
  }

  start(): number {
    return this.found?.index ?? 0;
  }

  end(): number {
    return this.start() + (this.found?.[0].length ?? 0);
  }

  group(index: number): string | null {
    return this.found?.[index] ?? null;
  }
}
