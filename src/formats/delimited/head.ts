// The first lines of a file, from which its dialect and header are settled.
import { JoinError } from '../../base/errors.js';
import type { ByteText } from '../../base/text.js';
import { unquote } from '../../rules/keys.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { csvCells } from './csv.js';
import { type Dialect, isCsv } from './dialect.js';
import { afterLineEnd, csvRowEnd, isComment, lineEnd, OPEN_QUOTE, tooLong } from './record-ends.js';

export const HEAD_BYTES = 1 << 16;
const HEAD_ROWS = 1000;
/** Where rows are long, the head grows to hold this many, or until it is long itself. */
const USUAL_HEAD_ROWS = 30;
const LONG_HEAD_BYTES = 1 << 20;
const LONGEST_PREAMBLE = 1 << 25;
/** The most that `peekHead` looks at. */
export const longestHead = (maxRowBytes: number): number => 2 * LONGEST_PREAMBLE + maxRowBytes;
const FILLERS = [...Buffer.from(' \t,;|')];
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

const NOT_TEXT: [signature: RegExp, what: string, remedy: string][] = [
  [/^\x1f\x8b\x08/, 'gzip data', 'End its name in .gz, or pipe it through gunzip.'],
  [/^(PK\x03\x04|\xd0\xcf\x11\xe0\xa1)/, 'a workbook or a zip file', 'Save the sheet as CSV, or unpack the file.'],
  [/^(BZh\d1AY&SY|\x28\xb5\x2f\xfd|\xfd7zXZ\0)/, 'compressed, but not with gzip', 'Unpack it, or pipe it in.'],
  [/^(PAR1\x15|SEQ\x06|Obj\x01)/, 'a binary table', 'Export it as TSV or CSV.'],
  [/^(\xff\xfe\0\0|\0\0\xfe\xff)/, 'UTF-32 text', 'Use mrjoin with --encoding utf-32.'],
  [/^(\xff\xfe|\xfe\xff)/, 'UTF-16 text', 'Use mrjoin, which converts it, or pipe it through iconv.'],
  [/^([^\0]\0){3}[\s\S]*?[\r\n]\0/, 'UTF-16 text with no byte-order mark', 'Use mrjoin with --encoding utf-16le.'],
  [/^(\0[^\0]){3}[\s\S]*?\0[\r\n]/, 'UTF-16 text with no byte-order mark', 'Use mrjoin with --encoding utf-16be.'],
];

export interface HeadRow {
  line: number;
  text: ByteText;
  /** Without their quotes. */
  cells: ByteText[];
  comment: boolean;
  /** Where the next row starts. */
  next: { offset: number; line: number };
}

/** Outgrown buffers are freed late, so they grow in few steps, and the last goes straight to `enough`. */
export const nextReadSize = (size: number, enough: number): number => (8 * size > enough ? enough : 4 * size);

/** Peeks at whole lines: those to be skipped, any comments, and enough rows to get past a table's titles. */
export async function peekHead(reader: ByteReader, skip: number, maxRowBytes: number, comment?: ByteText) {
  const start = (await reader.peek(HEAD_BYTES)).toString('latin1');
  const [, what, remedy] = NOT_TEXT.find(([signature]) => signature.test(start)) ?? [];
  if (remedy) throw new JoinError('BAD_FILE', `this is ${what}`, remedy, { file: reader.name });

  let [whole, lines, rows] = [0, 0, 0];
  for (let size = HEAD_BYTES; ; size = nextReadSize(size, Math.max(whole + maxRowBytes + 2, 2 * whole))) {
    const bytes = await reader.peek(size);
    if (bytes.length < size) return bytes;
    for (let end = lineEnd(bytes, whole); end < size - 1; end = lineEnd(bytes, whole)) {
      const from = whole === 0 ? textStart(bytes, 0).offset : whole;
      if (++lines > skip && !isBlank(bytes, from, end) && !isComment(bytes, from, comment)) rows++;
      whole = afterLineEnd(bytes, end);
    }
    if (rows >= (size < LONG_HEAD_BYTES ? USUAL_HEAD_ROWS : 2)) return bytes.subarray(0, whole);
    if (size - whole > maxRowBytes + 1) {
      const fault = tooLong(maxRowBytes, false);
      throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { file: reader.name, line: lines + 1 });
    }
    if (whole > LONGEST_PREAMBLE && rows > 0) return bytes.subarray(0, whole);
    if (whole > LONGEST_PREAMBLE) {
      const reason = `no row starts in the first ${LONGEST_PREAMBLE} bytes`;
      throw new JoinError('BAD_FILE', reason, 'Check --skip and --comment, or cut the top off.', { file: reader.name });
    }
  }
}

function isBlank(bytes: Buffer, start: number, end: number): boolean {
  let at = start;
  while (at < end && FILLERS.includes(bytes[at])) at++;
  return at === end;
}

/** Where the text starts, after a byte-order mark and `skip` lines. */
export function textStart(head: Buffer, skip: number): HeadRow['next'] {
  let offset = head.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0;
  for (let line = 0; line < skip && offset < head.length; line++) offset = afterLineEnd(head, lineEnd(head, offset));
  return { offset, line: skip + 1 };
}

/** The rows that are not blank. A title need not be well-formed CSV, so a line that isn't is taken as one cell. */
export function* headRows(head: Buffer, dialect: Dialect): Generator<HeadRow> {
  const { delimiter } = dialect;
  let { offset, line } = textStart(head, dialect.skip);
  let inTable = false;
  for (let count = 0; offset < head.length && count < HEAD_ROWS; ) {
    const comment = isComment(head, offset, dialect.comment);
    const csvEnd = isCsv(delimiter) ? csvRowEnd(head, offset, delimiter.charCodeAt(0)) : undefined;
    // The head may end inside a cell that spans lines. Its pieces are no rows.
    if (csvEnd === OPEN_QUOTE && inTable && !comment && count > 1) return;
    const ownLineEnd = lineEnd(head, offset);
    const wellFormed = csvEnd !== undefined && csvEnd >= 0 && !(comment && csvEnd > ownLineEnd);
    const end = wellFormed ? csvEnd : ownLineEnd;
    const text = head.toString('latin1', offset, end);
    const cells = wellFormed ? csvCells(text, delimiter) : literalCells(text, delimiter);
    const next = { offset: afterLineEnd(head, end), line: line + text.split(/\r\n?|\n/).length };
    if (cells.some((cell) => cell !== '') && /[^ ]/.test(text)) {
      if (!comment) count++;
      inTable = !comment && cells.length > 1;
      yield { line, text, cells, comment, next };
    }
    ({ offset, line } = next);
  }
}

function literalCells(text: ByteText, delimiter: string): ByteText[] {
  if (isCsv(delimiter)) return [text];
  return (delimiter === ' ' ? text.split(' ').filter(Boolean) : text.split('\t')).map(unquote);
}
