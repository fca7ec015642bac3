// The parser in plain TypeScript. It defines what every line means, and builds the error for a bad one.
import { isUtf8 } from 'node:buffer';
import { CR, LF, QUOTE, SPACE, TAB } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { type Block, type RowFault, tooLong } from '../blocks.js';
import { type KeyTree, ROW } from './key-tree.js';
import { BOOLEAN, FRACTION, INTEGER, MOST_DEPTH, NESTED, NULL, RESPELLED, STRING } from './layout.js';

export const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET, COMMA, COLON, BACKSLASH] = Buffer.from('{}[],:\\');
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORD = /null|true|false/y;
const STRING_STOP = /["\\\0-\x1f]/g;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

const ONE_A_LINE =
  'JSON Lines has one whole object on each line. `jq -c .` writes that. For one list of objects, give --format json.';

export interface Listener {
  /** Called for a key that the tree lacks. The listener may add the key, and then returns its node. */
  onNew?(parent: number, key: ByteText): number | undefined;
  /** Called for the value of a key that the tree has. `start` and `end` are offsets in the line. */
  onValue(node: number, kind: number, start: number, end: number): void;
}

export const badLine = ({ reason, remedy }: RowFault, line: number): JoinError =>
  new JoinError('BAD_ROW', reason, remedy, { line });

export const isSpace = (code: number): boolean => code === SPACE || code === TAB || code === CR;

export const isBlank = (line: ByteText): boolean => /^(\xef\xbb\xbf)?[ \t\r]*$/.test(line);

export function checkIsUtf8({ bytes }: Block): void {
  for (let start = 0, line = 1, isFaulty = !isUtf8(bytes); isFaulty; line++) {
    const end = bytes.indexOf(LF, start) + 1;
    if (!isUtf8(bytes.subarray(start, end))) {
      const remedy = 'Give the encoding that the file was saved in, such as --encoding windows-1252.';
      throw badLine({ reason: 'this line is not UTF-8, as JSON has to be', remedy }, line);
    }
    start = end;
  }
}

export class LineParser {
  /** The line that is being parsed, without its line end. */
  text: ByteText = '';
  private at = 0;
  private line = 0;
  private spaces = 0;
  private readonly seenIn: number[] = [];
  private parsed = 0;

  constructor(
    private readonly tree: KeyTree,
    private readonly listener: Listener,
    private readonly maxRowBytes: number,
  ) {}

  /** Parses one line, and returns false if it is blank. `line` is its number, for an error. */
  parse(bytes: Buffer, start: number, end: number, line: number): boolean {
    this.line = line;
    if (end - start > this.maxRowBytes) throw this.error(tooLong(this.maxRowBytes, false));
    this.text = bytes.toString('latin1', start, end);
    // A byte-order mark may start any line, as files are often put end to end.
    this.at = this.text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    this.parsed++;
    if (Number.isNaN(this.peek())) return false;
    if (this.peek() !== OPEN_BRACE) {
      throw this.error({
        reason: `this line is not a JSON object: ${shown(this.text.slice(0, 200))}`,
        remedy: ONE_A_LINE,
      });
    }
    this.object(ROW, 1);
    if (!Number.isNaN(this.peek())) throw this.unexpected('the end of the line', ONE_A_LINE);
    return true;
  }

  error(fault: RowFault): JoinError {
    return badLine(fault, this.line);
  }

  /** Skips spaces, and returns the next byte, or NaN at the line's end. */
  private peek(): number {
    for (; isSpace(this.text.charCodeAt(this.at)); this.at++) this.spaces++;
    return this.text.charCodeAt(this.at);
  }

  private takes(sign: number): boolean {
    if (this.peek() !== sign) return false;
    this.at++;
    return true;
  }

  private object(parent: number | undefined, depth: number): void {
    this.at++;
    if (this.takes(CLOSE_BRACE)) return;
    do {
      if (this.peek() !== QUOTE) throw this.unexpected('a key in double quotes');
      const keyStart = this.at + 1;
      this.string();
      const spelling = this.text.slice(keyStart, this.at - 1);
      if (!this.takes(COLON)) throw this.unexpected('a colon');
      const node = parent === undefined ? undefined : this.tree.find(parent, spelling, this.listener.onNew);
      this.peek();
      const start = this.at;
      const kind = this.value(node, depth);
      if (node === undefined) continue;
      // Only a row's top-level keys must be unique. If a nested object repeats a key, the last value counts.
      if (parent === ROW && this.seenIn[node] === this.parsed) {
        throw this.error({ reason: `the key ${shown(spelling)} comes twice`, remedy: 'Drop or rename one of them.' });
      }
      this.seenIn[node] = this.parsed;
      this.listener.onValue(node, kind, start, this.at);
    } while (this.takes(COMMA));
    if (!this.takes(CLOSE_BRACE)) throw this.unexpected('a comma or }');
  }

  private list(depth: number): void {
    this.at++;
    if (this.takes(CLOSE_BRACKET)) return;
    do this.value(undefined, depth);
    while (this.takes(COMMA));
    if (!this.takes(CLOSE_BRACKET)) throw this.unexpected('a comma or ]');
  }

  private value(node: number | undefined, depth: number): number {
    const first = this.peek();
    if (first === QUOTE) return this.string();
    if (first === OPEN_BRACE || first === OPEN_BRACKET) {
      if (depth >= MOST_DEPTH) {
        throw this.error({
          reason: `this line is nested more than ${MOST_DEPTH} deep`,
          remedy: 'Flatten it, or drop it.',
        });
      }
      const { spaces } = this;
      if (first === OPEN_BRACKET) this.list(depth + 1);
      else this.object(node !== undefined && this.tree.nodes[node].isEntered ? node : undefined, depth + 1);
      return spaces === this.spaces ? NESTED : NESTED | RESPELLED;
    }
    const number = this.match(NUMBER);
    if (number) return (number[1] ?? number[2]) ? FRACTION : INTEGER;
    const word = this.match(WORD);
    if (word) return word[0] === 'null' ? NULL : BOOLEAN;
    const isNotFinite = /^(NaN|-?Infinity)/.test(this.text.slice(this.at, this.at + 9));
    throw this.unexpected('a value', isNotFinite ? 'JSON has no NaN or Infinity. Write null, or a string.' : undefined);
  }

  private string(): number {
    let kind = STRING;
    for (this.at++; ; kind |= RESPELLED) {
      this.at = this.match(STRING_STOP)?.index ?? this.text.length;
      const stop = this.text.charCodeAt(this.at);
      if (stop === QUOTE) break;
      if (stop !== BACKSLASH)
        throw this.unexpected('a closing quote', 'In a string, a control character needs an escape.');
      if (!this.match(ESCAPE)) throw this.unexpected('an escape that JSON has', 'A backslash itself is written twice.');
    }
    this.at++;
    return kind;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private unexpected(wanted: string, remedy = 'Mend the line, or drop it.'): JoinError {
    const rest = this.text.slice(this.at, this.at + 200);
    if (/^\r?$/.test(rest)) {
      const reason = 'this line ends inside its JSON object';
      return this.error({ reason, remedy: `If the file was cut short, drop the line. ${ONE_A_LINE}` });
    }
    return this.error({
      reason: `this is not JSON: byte ${this.at + 1} should be ${wanted}, and starts ${shown(rest)}`,
      remedy,
    });
  }
}

/** Returns a list or an object without the spaces between its parts. */
export function compacted(json: ByteText): ByteText {
  let isInString = false;
  return json.replace(/\\.|"|[ \t\r\n]+/g, (part) => {
    if (part === '"') isInString = !isInString;
    return isInString || part === '"' ? part : '';
  });
}
