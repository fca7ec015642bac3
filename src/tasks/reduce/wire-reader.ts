import { findByte, LF, sameBytes, TAB, textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { inputName } from '../hadoop-env.js';
import { EMPTY_TAG, FAILURE_TAG, parseTag, type Tag } from '../wire.js';

export const shuffleError = (line: number, reason: string, remedy: string): JoinError =>
  new JoinError('BAD_SHUFFLE', reason, remedy, { file: inputName(), line });

export const foreignError = (line: number, text: string): JoinError =>
  shuffleError(
    line,
    `this line is not output of mrjoin-map: ${shown(text)}`,
    'Run it as: mrjoin-map … | sort | mrjoin-reduce',
  );

const NO_ROW = -1;

/** Steps through a block of the reducer's input, and finds the three parts of each `key TAB tag TAB row` line. */
export class WireReader {
  view: DataView = viewOf(Buffer.alloc(0));
  line = 0;
  start = 0;
  keyEnd = 0;
  rowStart = 0;
  end = -1;
  tag: Tag = { side: 0 };
  /** The tags of the tables in which a mapper found no rows. */
  readonly emptyTables: Tag[] = [];
  /**
   * Each table tag that has been seen in the input lines so far, with the table (left or right) that it stands for. The
   * text includes the tab after the tag.
   */
  readonly tagTexts: [side: number, text: ByteText][] = [];
  private length = 0;
  /**
   * A cache of the tags (the middle field of an input line) that have been parsed so far. A list is quick enough to
   * search, as a job has only a few tags.
   */
  private readonly known: { text: DataView; length: number; tag: Tag }[] = [];

  open(bytes: Uint8Array): void {
    this.view = viewOf(bytes);
    this.length = bytes.length;
    this.end = -1;
  }

  next(): boolean {
    while (this.nextLine()) if (this.rowStart !== NO_ROW) return true;
    return false;
  }

  /**
   * Skips ahead to the input line at the byte offset `start`. `lines` says how many lines further down that is, to keep
   * the line number right.
   */
  skipTo(start: number, lines: number): void {
    this.end = start - 1;
    this.line += lines - 1;
    this.nextLine();
  }

  private nextLine(): boolean {
    const { view, length } = this;
    const start = this.end + 1;
    if (start >= length) return false;
    this.line++;
    this.start = start;
    this.end = findByte(LF, view, start, length);
    this.keyEnd = findByte(TAB, view, start, this.end);
    if (this.keyEnd === this.end) throw this.foreign();
    this.readTag(this.keyEnd + 1);
    return true;
  }

  foreign(): JoinError {
    return foreignError(this.line, textAt(this.view, this.start, Math.min(this.end, this.start + 200)));
  }

  private readTag(start: number): void {
    const { view, end } = this;
    for (const { text, length, tag } of this.known) {
      if (start + length > end || !sameBytes(view, start, text, 0, length)) continue;
      this.tag = tag;
      this.rowStart = start + length;
      return;
    }
    const tagEnd = findByte(TAB, view, start, end);
    const text = textAt(view, start, tagEnd);
    if (text === FAILURE_TAG)
      throw new JoinError('BAD_SHUFFLE', 'mrjoin-map failed, so the result is incomplete', 'See its message above.');
    if (tagEnd === end) throw this.foreign();
    const tag = parseTag(text === EMPTY_TAG ? textAt(view, tagEnd + 1, end) : text);
    if (!tag) throw this.foreign();
    if (text === EMPTY_TAG) {
      this.emptyTables.push(tag);
      this.rowStart = NO_ROW;
      return;
    }
    const clashes = ({ tag: other }: { tag: Tag }) => other.side === tag.side || other.key?.length !== tag.key?.length;
    if (this.known.some(clashes)) {
      throw shuffleError(
        this.line,
        'this line and an earlier one come from mappers that do not fit together',
        'Give all mappers of a side the same key, both sides as many key columns, and --self-join to all or none.',
      );
    }
    if (tag.key) this.tagTexts.push([tag.side, `${text}\t`]);
    this.known.push({ text: viewOf(Buffer.from(`${text}\t`)), length: text.length + 1, tag });
    this.tag = tag;
    this.rowStart = tagEnd + 1;
  }
}
