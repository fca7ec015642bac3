// The one place that settles a table's dialect and header. Every runner uses its answer.

import { JoinError } from '../../base/errors.js';
import { type ByteText, counted, shown } from '../../base/text.js';
import { type ColumnRef, isName, resolveColumn, type Suggest } from '../../rules/columns.js';
import type { Source } from '../../storage/source.js';
import {
  declaredDelimiter,
  delimiterByNames,
  delimiterByShape,
  delimiterName,
  type Evidence,
  SEPARATORS,
  usualDelimiter,
} from './delimiter.js';
import { type Dialect, dialectOf } from './dialect.js';
import { noticeFirstRows, noticeLaterHeader, noticeQuotedTab, noticeReversedEdges } from './format-warnings.js';
import { type HeadRow, headRows, peekHead } from './head.js';
import { afterTitles, dataRows, filledCells, findHeader, isEdgeHeader, rowsStart } from './header.js';

/** What the user said about a table. */
export interface ReadOptions {
  key: ColumnRef[];
  header: boolean;
  delimiter?: string;
  skip: number;
  comment?: ByteText;
  literalQuotes: boolean;
  edges: boolean;
  maxRowBytes: number;
  suggest?: Suggest;
}

export interface SniffedTable {
  dialect: Dialect;
  key: number[];
  names?: ByteText[];
  /** The first rows of data. */
  sample: HeadRow[];
  /** It has no row and no header. */
  empty: boolean;
  notes: string[];
}

/** The first source that holds any text decides. With `checkAll`, the others must use its separator. */
export async function sniffTable(name: string, sources: Source[], wishes: ReadOptions, checkAll: boolean) {
  let settled: SniffedTable | undefined;
  for (const source of sources) {
    const head = await source.peekAt((reader) => peekHead(reader, wishes.skip, wishes.maxRowBytes, wishes.comment));
    const evidence = evidenceOf(source.name, head, wishes);
    if (!settled && wishes.comment === undefined && isFenced(head, evidence.dialect)) evidence.dialect.comment = FENCE;
    if (dataRows(head, evidence.dialect).length === 0 && !findHeader(head, evidence.dialect, wishes.key)) continue;
    if (settled) checkSameDelimiter(evidence, settled);
    settled ??= settleFile(evidence, wishes);
    if (sources.length === 1) settled.dialect.preambleBytes = rowsStart(head, settled.dialect, source.name).offset;
    if (!checkAll || wishes.header || wishes.delimiter) break;
  }
  settled ??= settleEmpty(sources[0]?.name ?? name, wishes);
  return settled;
}

/** Text that was copied from a chat or a README comes between these. */
const FENCE = '```';

function isFenced(head: Buffer, dialect: Dialect): boolean {
  const [first] = headRows(head, dialect);
  return /^```[a-z]*$/i.test(first?.text ?? '');
}

function evidenceOf(file: string, head: Buffer, { delimiter, skip, comment, key, edges }: ReadOptions): Evidence {
  return { file, head, key, edges, dialect: { ...dialectOf(delimiter ?? usualDelimiter(file)), skip, comment } };
}

function settleFile(evidence: Evidence, wishes: ReadOptions): SniffedTable {
  const { file, head, key } = evidence;
  const delimiter =
    wishes.delimiter ??
    declaredDelimiter(evidence) ??
    (key.some(isName) ? (delimiterByNames(evidence) ?? widestDelimiter(evidence)) : delimiterByShape(evidence));
  const dialect: Dialect = { ...evidence.dialect, delimiter, edgeHeader: wishes.edges };
  const rows = dataRows(head, dialect);
  const notes: string[] = [];
  if (dialect.comment !== wishes.comment) notes.push(`${file}: skipped the lines of a code fence (${FENCE})`);

  // With no line that has the names, the likeliest header's columns go into the error.
  const header = wishes.header ? (findHeader(head, dialect, key) ?? likeliestHeader(rows)) : undefined;
  const names = header?.cells;
  const otherwise = wishes.edges ? '' : ' If the tables name the key differently, give --left-on and --right-on.';
  const indexes = key.map((column) =>
    names ? resolveColumn(column, names, file, wishes.suggest, otherwise) : Number(column),
  );
  const firstLine = header?.line ?? (wishes.edges && rows[0] && isEdgeHeader(rows[0]) ? rows[0].line : 0);
  const sample = rows.filter((row) => row.line > firstLine);
  if (header) {
    dialect.header = { key, names: header.cells };
    if (header.line > wishes.skip + 1) {
      const skipped = counted(header.line - wishes.skip - 1, 'line');
      notes.push(`${file}: skipped ${skipped} above the header, which is line ${header.line}: ${shown(header.text)}`);
    }
    if (!key.some(isName)) notes.push(...noticeLaterHeader(file, header, sample, indexes));
  }
  const reversed = wishes.edges ? noticeReversedEdges(file, header ?? rows[0], indexes) : [];
  notes.push(...(firstLine === 0 && reversed.length === 0 ? noticeFirstRows(file, sample, indexes) : reversed));
  if (delimiter === '\t' && !wishes.literalQuotes) {
    const unquoted = afterTitles(sample).find((row) => !row.text.includes('"'));
    dialect.quoteCheck = { usualWidth: names?.length ?? unquoted?.cells.length ?? 0 };
    notes.push(...noticeQuotedTab(file, sample, dialect.quoteCheck.usualWidth));
  }
  return { dialect, key: indexes, names, sample, empty: false, notes };
}

function likeliestHeader(rows: HeadRow[]): HeadRow | undefined {
  const candidates = afterTitles(rows).slice(0, 100);
  const usual = candidates.map(filledCells).sort((a, b) => a - b)[candidates.length >> 1];
  return candidates.find((row) => filledCells(row) >= usual);
}

function widestDelimiter({ head, dialect }: Evidence): string {
  const widths = SEPARATORS.map((delimiter) => filledCells(likeliestHeader(dataRows(head, { ...dialect, delimiter }))));
  return SEPARATORS[widths.indexOf(Math.max(...widths))];
}

function checkSameDelimiter(evidence: Evidence, { dialect }: SniffedTable): void {
  if (dataRows(evidence.head, dialect).some((row) => row.cells.length > 1)) return;
  const own = declaredDelimiter(evidence) ?? delimiterByShape(evidence);
  if (!dataRows(evidence.head, { ...dialect, delimiter: own }).some((row) => row.cells.length > 1)) return;
  throw new JoinError(
    'BAD_FILE',
    `this file's separator is the ${delimiterName(own)}, and that of the table's first file the ${delimiterName(dialect.delimiter)}`,
    'Save every file of a table in one format.',
    { file: evidence.file },
  );
}

/** An empty file has no header to read, so its columns are the ones that the key names. */
function settleEmpty(name: string, wishes: ReadOptions): SniffedTable {
  const { dialect } = evidenceOf(name, Buffer.alloc(0), wishes);
  const names = wishes.key.every(isName) ? [...new Set(wishes.key)] : undefined;
  const key = wishes.key.map((column, index) => (isName(column) ? (names?.indexOf(column) ?? index) : column));
  return { dialect, key, names, sample: [], empty: true, notes: [] };
}
