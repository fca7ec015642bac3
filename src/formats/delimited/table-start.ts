// Reads the start of a table and finds its grammar. Whether it has a header is decided later, as that may depend on the
// other tables.
import { LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { type ByteText, figure } from '../../base/text.js';
import type { ColumnRef, Suggest } from '../../rules/columns.js';
import { HEADER_PART } from '../../storage/names.js';
import type { Source } from '../../storage/source.js';
import { findDelimiter, isTblName, usualDelimiter, withDelimiter } from './delimiter.js';
import type { Dialect } from './dialect.js';
import { checkIsNotDrawn } from './drawn-tables.js';
import { findHeader } from './find-header.js';
import { peekHead, peekShortHead } from './head.js';
import { dataRows, endsRowsWithCr, type HeadRow, headRows } from './head-rows.js';
import { optionFor, type Side } from './remedies.js';

/** The options that the user gave for reading a table. */
export interface ReadOptions {
  key: ColumnRef[];
  header: boolean;
  /** Whether the table has a header, if an option said so explicitly. */
  headerSaid?: boolean;
  /** Whether the first row is data, even if it looks like a header. */
  startsWithData?: boolean;
  /** The names of the columns, for a table with no header line. */
  names?: ByteText[];
  delimiter?: string;
  skip: number;
  comment?: ByteText;
  literalQuotes: boolean;
  csvQuotes?: boolean;
  /** The style of backslash escapes. It is false if the user said that backslashes are ordinary characters. */
  backslash?: Dialect['backslash'];
  trim?: boolean;
  edges: boolean;
  maxRowBytes: number;
  suggest?: Suggest;
  side?: Side;
  /** The table is one of very many, so only a few of its rows are looked at. */
  isOneOfMany?: boolean;
}

export interface TableStart {
  /** The name of the first of the table's files that holds any text, or the table's own name if none does. */
  file: string;
  head: Buffer;
  dialect: Dialect;
  /** The first rows of the file, including its titles and its header. */
  rows: HeadRow[];
  /** Whether none of the table's files holds a row or a header. */
  empty: boolean;
  isOneFile: boolean;
}

/**
 * In a join of more tables than this, all but the first two are sniffed from fewer lines, and each is compared with
 * only this many others.
 */
export const FULLY_SNIFFED_TABLES = 20;

/**
 * The most files of just one line that are passed over in search of rows, which would show whether that line is a
 * header.
 */
const MOST_ONE_LINE_FILES = 8;
/** A file is refused as all comments only if its head has at least this many lines, as the head of a long file does. */
const FEWEST_COMMENT_LINES = 30;

export async function readStart(name: string, sources: Source[], options: ReadOptions): Promise<TableStart> {
  const { skip, maxRowBytes, comment } = options;
  const isOneFile = sources.length === 1;
  const brief = options.isOneOfMany && sources.length > 0 && (await briefStartOf(sources[0], options));
  if (brief) return { ...brief, isOneFile };
  let first: TableStart | undefined;
  let oneLineFiles = 0;
  for (const source of sources) {
    const head = sharedHead(source, await source.peekAt((reader) => peekHead(reader, skip, maxRowBytes, comment)));
    if (first) {
      const rows = dataRows(head, first.dialect);
      if (rows.length > 0 && rows[0].text !== first.rows[0].text) break;
      if (rows.length > 1) return { ...first, file: source.name, head, rows };
      if (++oneLineFiles === MOST_ONE_LINE_FILES) break;
      continue;
    }
    const start = { ...startOf(source.name, head, options), isOneFile };
    if (start.empty) continue;
    // Spark writes a header even into a part with no rows. Only a later part can show whether a single line is a
    // header.
    if (start.rows.length !== 1 || options.header || options.headerSaid === false || isHeaderPart(start)) return start;
    first = start;
  }
  return first ?? { ...startOf(sources[0]?.name ?? name, Buffer.alloc(0), options), file: name, isOneFile };
}

const knownHeads = new WeakMap<Source, WeakRef<Buffer>>();

/**
 * Returns the earlier buffer if a table is sniffed twice with the same head, so that `dataRows` can reuse its cached
 * rows.
 */
function sharedHead(source: Source, head: Buffer): Buffer {
  const known = knownHeads.get(source)?.deref();
  if (known?.equals(head)) return known;
  knownHeads.set(source, new WeakRef(head));
  return head;
}

export const isHeaderPart = ({ file }: Pick<TableStart, 'file'>): boolean => file.endsWith(`/${HEADER_PART}`);

/** The Markdown code fence, which often surrounds a table that was copied from a chat or a README. */
export const FENCE = '```';

function startOf(file: string, head: Buffer, options: ReadOptions): Omit<TableStart, 'isOneFile'> {
  const { names, edges } = options;
  const key = names ? [] : options.key;
  const said: Dialect = {
    delimiter: options.delimiter ?? usualDelimiter(file),
    quoting: options.literalQuotes
      ? 'none'
      : options.csvQuotes || options.backslash === 'in quotes'
        ? 'csv'
        : undefined,
    backslash: options.backslash,
    trimsQuoted: options.trim,
    skip: options.skip,
    comment: options.comment,
  };
  const [top] = headRows(head, said);
  if (top && said.comment === undefined && /^```\w*$/.test(top.text)) said.comment = FENCE;
  if (options.headerSaid !== false && head.includes('---')) checkIsNotDrawn(file, dataRows(head, said));

  if (options.delimiter === undefined) checkHasRows(file, dataRows(head, said), options);

  const evidence = { file, head, dialect: said, key, width: names?.length, edges };
  const dialect = withDelimiter(said, options.delimiter ?? (top ? findDelimiter(evidence) : said.delimiter));
  if (dialect.delimiter === '|' && isTblName(file) && endWithBars(dataRows(head, dialect))) {
    dialect.closingDelimiter = true;
  }
  const rows = dataRows(head, dialect);
  const empty = rows.length === 0 && !(options.header && findHeader(head, dialect, key));
  return { file, head, dialect: { ...dialect, crEndsRows: endsRowsWithCr(head, dialect) }, rows, empty };
}

const BRIEF_LINES = 30;

/**
 * Sniffs a file from its first lines alone, as hundreds of whole heads would fill the memory. Returns undefined if too few of
 * those lines are rows below the header.
 */
async function briefStartOf(source: Source, options: ReadOptions) {
  const { skip, maxRowBytes, comment } = options;
  const head = await source.peekAt((reader) => peekShortHead(reader, skip, maxRowBytes, comment));
  let end = 0;
  for (let line = 0; line < skip + BRIEF_LINES; line++) end = head.indexOf(LF, end) + 1 || head.length;
  const start = startOf(source.name, Buffer.from(head.subarray(0, end)), options);
  const top = findHeader(start.head, start.dialect, options.names ? [] : options.key);
  return top && start.rows.filter(({ line }) => line > top.line).length >= BRIEF_LINES / 2 ? start : undefined;
}

/** Refuses a file whose whole head is lines that start with #, as a VCF file with many comments can be. */
function checkHasRows(file: string, rows: HeadRow[], { side }: ReadOptions): void {
  if (rows.length < FEWEST_COMMENT_LINES || !rows.every(({ text }) => /^#[# ][^\t]*$/.test(text))) return;
  throw new JoinError(
    'BAD_FILE',
    `the first ${figure(rows.length)} lines all start with #, so no header or row was found`,
    `If they are comments, give ${optionFor(side, 'comment')} '#'. If they are rows, give their separator with ${optionFor(side, 'delimiter')}.`,
    { file },
  );
}

/**
 * Says whether all rows end in a bar, as TPC-H's do. A header that was added by hand may lack it, and is not checked.
 */
function endWithBars(rows: HeadRow[]): boolean {
  const isHeader = rows.length > 1 && rows[0].cells.length === rows[1].cells.length - 1;
  return rows.slice(isHeader ? 1 : 0).every(({ text }) => text.endsWith('|'));
}
