// Reads a `.json` file that is one list of objects, or an object that has one such list among its members.
//
// The list is streamed into a temporary file of JSON Lines, which is then read as any other is. The code here only follows
// strings and brackets, to find where each object of the list ends. The parser of lines checks what is inside the objects.
// Each object is put on the line where it started, or on the next free one, so errors give the line of the original file.
import { LF, QUOTE, SPACE } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { type ByteText, shown } from '../../base/text.js';
import { type ByteReader, readChunks } from '../../storage/byte-reader.js';
import { openStored } from '../../storage/local/read.js';
import { fileOrigin, Source } from '../../storage/source.js';
import { spoolBytes } from '../spool.js';
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isSpace,
  OPEN_BRACE,
  OPEN_BRACKET,
} from './line-parser.js';

const START = /^(\xef\xbb\xbf)?[ \t\r\n]*/;
const PEEKED_BYTES = 1 << 12;
const CHUNK_BYTES = 1 << 18;
const LONGEST_NAME = 100;
const MOST_NOTES = 5;
/** Once this many files on Hadoop have turned out to be JSON Lines, the driver does not open the others. */
const MOST_PEEKED_ON_HADOOP = 100;
/** An empty list under one of these names is taken for a table with no rows, and not for a cell of a single row. */
const NAME_OF_ROWS =
  /^(rows|data|items|results?|records|values?|hits|entries|content|features|documents|docs|objects)$/i;
/** Any empty list is taken for a table if its object has a count or a total of zero. */
const NO_ROWS = /"\w*(count|total)\w*"\s*:\s*0\s*[,}]/i;

/**
 * The position at which a JSON file's list of rows starts. If `isSure` is false, the list is empty, and may instead be
 * just a value in the file's only row.
 */
interface List {
  start: number;
  /** The name of the JSON property that holds the list, if the list is in an object. */
  member?: ByteText;
  isSure: boolean;
}

/**
 * Replaces each of a table's sources that holds a list, among those that `isJson`, with a copy in JSON Lines. Returns
 * notes for the report that name the JSON properties which were read, as an object's one list may be its `errors`.
 */
export async function convertLists(
  sources: Source[],
  isJson: (source: Source) => boolean,
  scope: Scope,
): Promise<string[]> {
  const copy = (text: ByteReader) => spoolBytes(text, scope.tempPath(), scope.signal);
  const lists = new Map<number, List>();
  // A JSON Lines file of one row may look like an object that wraps a list of rows. It is read as one row if another of
  // the table's files is JSON Lines.
  let hasLines = !sources.every(isJson);
  for (const [index, source] of sources.entries()) {
    if (hasLines && lists.size === 0 && source.remote && index >= MOST_PEEKED_ON_HADOOP) break;
    const head = isJson(source) ? (await source.peekAt((reader) => reader.peek(PEEKED_BYTES))).toString('latin1') : '';
    const first = head.replace(START, '')[0];
    if (first === '[') lists.set(index, { start: head.indexOf('['), isSure: true });
    if (first !== '{') continue;
    // Spark writes JSON Lines under the ending .json.
    hasLines ||= /(^|\/)part-\d[^/]*$/.test(source.name);
    if (hasLines) continue;
    if (!source.repeatable) await source.asFile(copy);
    const list = await source.peekAt((reader) => findList(reader, scope));
    if (list) lists.set(index, { ...list, isSure: list.isSure || NO_ROWS.test(head) });
    else hasLines = true;
  }
  const opensObjects = !hasLines && [...lists.values()].some(({ isSure }) => isSure);
  const notes = new Map<ByteText, string>();
  for (const [index, list] of lists) {
    const { member } = list;
    if (member !== undefined && !opensObjects) continue;
    if (member !== undefined && !notes.has(member) && notes.size < MOST_NOTES) {
      const note = `the rows are those of its list ${shown(member)}. If the whole object is one row, give --format jsonl`;
      notes.set(member, `${sources[index].name}: ${note}`);
    }
    const reader = await sources[index].open();
    const lines = readChunks(sources[index].name, linesOf(reader, list), reader.close);
    const source = new Source(fileOrigin(await copy(lines), { open: openStored }));
    scope.defer(() => source.release());
    sources[index] = source;
  }
  return [...notes.values()];
}

/** Finds the one list of objects in a file's object. Returns undefined if it has none, or if further objects follow. */
async function findList(reader: ByteReader, { signal }: Scope): Promise<List | undefined> {
  const lists: { start: number; member: ByteText }[] = [];
  let emptyList: (typeof lists)[number] | undefined;
  let [depth, offset, bracket, last, name] = [0, 0, 0, 0, ''];
  let [isInString, isEscaped, hasEnded, spansLines] = [false, false, false, false];
  for await (const chunk of reader.chunks(Buffer.allocUnsafe(PEEKED_BYTES << 4))) {
    signal.throwIfAborted();
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (isInString) {
        isInString = isEscaped || byte !== QUOTE;
        isEscaped = !isEscaped && byte === BACKSLASH;
        if (depth === 1 && isInString && name.length < LONGEST_NAME) name += String.fromCharCode(byte);
      } else if (byte === LF) spansLines ||= depth > 0;
      else if (!isSpace(byte)) {
        if (hasEnded) return undefined;
        const opensList = depth === 2 && last === OPEN_BRACKET;
        if (opensList && byte === OPEN_BRACE && lists.length < 2) lists.push({ start: bracket, member: name });
        const isEmptyList = opensList && byte === CLOSE_BRACKET;
        if (isEmptyList && !NAME_OF_ROWS.test(emptyList?.member ?? '')) emptyList = { start: bracket, member: name };
        if (byte === OPEN_BRACKET) bracket = offset + at;
        if (byte === QUOTE && depth === 1) name = '';
        isInString = byte === QUOTE;
        if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth++;
        else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) hasEnded = --depth === 0;
        last = byte;
      }
    }
    offset += chunk.length;
  }
  const file = reader.name;
  if (lists.length === 0) {
    if (!hasEnded || !emptyList) return undefined;
    return { ...emptyList, isSure: spansLines || NAME_OF_ROWS.test(emptyList.member) };
  }
  if (!hasEnded) throw cutShort(file);
  if (lists.length === 1) return { ...lists[0], isSure: true };
  const reason = `this object has more than one list of objects, such as ${lists.map((list) => shown(list.member)).join(' and ')}`;
  const remedy =
    "Take out the one that is the table, as `jq -c '.NAME[]'` does. To read the object as one row, give --format jsonl.";
  throw new JoinError('BAD_FILE', reason, remedy, { file });
}

const cutShort = (file: string): JoinError =>
  new JoinError(
    'BAD_FILE',
    'the file ends inside its JSON',
    'If it was cut short, copy it again. Otherwise look for a quote or a bracket that never closes.',
    { file },
  );

async function* linesOf(reader: ByteReader, list: List): AsyncGenerator<Buffer> {
  const splitter = new ListSplitter(reader.name, list);
  for await (const chunk of reader.chunks(Buffer.allocUnsafe(CHUNK_BYTES))) {
    yield* splitter.split(chunk);
    if (splitter.expects === 'nothing' && list.member !== undefined) return;
  }
  if (splitter.expects !== 'nothing') throw cutShort(reader.name);
}

class ListSplitter {
  /** The token that may come next in the JSON list, when the splitter is not inside one of its objects. */
  expects: 'an object or ]' | 'an object' | 'a comma or ]' | 'nothing' = 'an object or ]';
  private line = 1;
  private writtenLines = 0;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  private skipped = 0;
  private readonly out = Buffer.allocUnsafe(2 * CHUNK_BYTES);
  private length = 0;

  constructor(
    private readonly file: string,
    private readonly list: List,
  ) {}

  /** Gives the lines that the next chunk of the file makes. Each buffer is valid until the next is asked for. */
  *split(chunk: Buffer): Generator<Buffer> {
    let at = 0;
    for (; at < chunk.length && this.skipped <= this.list.start; at++, this.skipped++)
      if (chunk[at] === LF) this.line++;
    while (at < chunk.length) {
      if (this.depth > 0) at = this.copyObject(chunk, at);
      else if (chunk[at] === OPEN_BRACE && this.expects.startsWith('an object')) {
        for (this.writtenLines++; this.writtenLines < this.line; this.writtenLines++) {
          if (this.length >= CHUNK_BYTES / 2) yield this.take();
          this.out[this.length++] = LF;
        }
        this.expects = 'a comma or ]';
        at = this.copyObject(chunk, at);
      } else if (this.expects === 'nothing' && this.list.member !== undefined) break;
      else this.passSign(chunk, at++);
    }
    yield this.take();
  }

  private take(): Buffer {
    const { length } = this;
    this.length = 0;
    return this.out.subarray(0, length);
  }

  private passSign(chunk: Buffer, at: number): void {
    const byte = chunk[at];
    const { expects, file, line } = this;
    if (byte === LF) this.line++;
    else if (byte === COMMA && expects === 'a comma or ]') this.expects = 'an object';
    else if (byte === CLOSE_BRACKET && expects.endsWith(']')) this.expects = 'nothing';
    else if (!isSpace(byte)) {
      const reason = `${expects} should follow here, but the JSON goes on with ${shown(chunk.toString('latin1', at, at + 40))}`;
      throw new JoinError('BAD_ROW', reason, 'A table in JSON is one list, with an object for each row.', {
        file,
        line,
      });
    }
  }

  /** Copies bytes until the object or the chunk ends, without its line breaks and indents. Returns where it stopped. */
  private copyObject(chunk: Buffer, from: number): number {
    const { out } = this;
    let { depth, isInString, isEscaped, length } = this;
    let at = from;
    while (at < chunk.length) {
      const byte = chunk[at++];
      if (isInString) {
        isInString = isEscaped || byte !== QUOTE;
        isEscaped = !isEscaped && byte === BACKSLASH;
        out[length++] = byte;
      } else if (byte === LF || isSpace(byte)) {
        if (byte === LF) this.line++;
        // One space is kept after a value, so that invalid JSON such as `1 2` does not turn into `12`.
        const last = length > 0 ? out[length - 1] : 0;
        if (last !== SPACE && last !== COMMA && last !== COLON && last !== OPEN_BRACE) out[length++] = SPACE;
      } else {
        out[length++] = byte;
        if (byte === QUOTE) isInString = true;
        else if (byte === OPEN_BRACE) depth++;
        else if (byte === CLOSE_BRACE && --depth === 0) {
          out[length++] = LF;
          break;
        }
      }
    }
    this.depth = depth;
    this.isInString = isInString;
    this.isEscaped = isEscaped;
    this.length = length;
    return at;
  }
}
