// The first lines of a file, from which its dialect and header are settled.
import { JoinError } from '../join/errors.js';
import { type Dialect, isCsv } from '../join/job.js';
import { unquote } from '../join/keys.js';
import type { ByteText } from '../join/text.js';
import type { ByteReader } from './byte-reader.js';
import { csvCells } from './csv.js';
import { afterLineEnd, csvRowEnd, isComment, lineEnd, tooLong } from './record-ends.js';

export const HEAD_BYTES = 1 << 16;
export const HEAD_ROWS = 1000;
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

/** Peeks at whole lines: a few beyond the `skip` that are to be dropped, and more if they are short. */
export async function peekHead(reader: ByteReader, skip: number, maxRowBytes: number): Promise<Buffer> {
  const start = (await reader.peek(HEAD_BYTES)).toString('latin1');
  const [, what, remedy] = NOT_TEXT.find(([signature]) => signature.test(start)) ?? [];
  if (remedy) throw new JoinError('BAD_FILE', `this is ${what}`, remedy, { file: reader.name });

  for (let size = HEAD_BYTES; ; size *= 2) {
    const bytes = await reader.peek(size);
    if (bytes.length < size) return bytes;
    let lines = 0;
    let whole = 0;
    for (let end = lineEnd(bytes, 0); end < size - 1; end = lineEnd(bytes, whole)) {
      whole = afterLineEnd(bytes, end);
      lines++;
    }
    if (lines > skip + 1) return bytes.subarray(0, whole);
    if (size - whole > maxRowBytes + 1) {
      const fault = tooLong(maxRowBytes, false);
      throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { file: reader.name, line: lines + 1 });
    }
  }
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
  for (let count = 0; offset < head.length && count < HEAD_ROWS; ) {
    const comment = isComment(head, offset, dialect.comment);
    const csvEnd = isCsv(delimiter) ? csvRowEnd(head, offset, delimiter.charCodeAt(0)) : -1;
    const ownLineEnd = lineEnd(head, offset);
    const wellFormed = csvEnd >= 0 && !(comment && csvEnd > ownLineEnd);
    const end = wellFormed ? csvEnd : ownLineEnd;
    const text = head.toString('latin1', offset, end);
    const cells = wellFormed ? csvCells(text, delimiter) : literalCells(text, delimiter);
    const next = { offset: afterLineEnd(head, end), line: line + text.split(/\r\n?|\n/).length };
    if (cells.some((cell) => cell !== '') && /[^ ]/.test(text)) {
      count++;
      yield { line, text, cells, comment, next };
    }
    ({ offset, line } = next);
  }
}

function literalCells(text: ByteText, delimiter: string): ByteText[] {
  if (isCsv(delimiter)) return [text];
  return (delimiter === ' ' ? text.split(' ').filter(Boolean) : text.split('\t')).map(unquote);
}
