// Refuses a header, or a list of names, that does not fit the rows around it.
import { JoinError } from '../../base/errors.js';
import { type ByteText, counted, shown } from '../../base/text.js';
import { isName } from '../../rules/columns.js';
import { filledCells, type HeadRow, LONGEST_HEAD_CELL } from './head-rows.js';
import { sameNames } from './header.js';
import { judgeRow, likelyHeader } from './header-signs.js';
import { columnList, noHeaderOption, optionFor } from './remedies.js';
import type { ReadOptions, TableStart } from './table-start.js';

function refuse({ file }: TableStart, { line }: HeadRow, reason: string, remedy: string): never {
  throw new JoinError('BAD_FILE', reason, remedy, { file, line });
}

export function checkHeader(start: TableStart, options: ReadOptions, header: HeadRow, sample: HeadRow[]): void {
  if (header.isAbridged) {
    refuse(
      start,
      header,
      `a name in the header is longer than ${LONGEST_HEAD_CELL} bytes`,
      'Check that this line is the header.',
    );
  }
  if (!options.key.some(isName) && !header.comment) checkNoLaterHeader(start, options, header, sample);
  checkNoRowSkipped(start, options, header, sample);
  checkNoNameMissing(start, options, header, sample);
}

/**
 * Refuses a header if a later line looks more like one. With no name to look for, a line of notes may have been chosen.
 */
function checkNoLaterHeader(start: TableStart, { side }: ReadOptions, header: HeadRow, sample: HeadRow[]): void {
  const firstWide = sample.findIndex((row) => filledCells(row) > header.cells.length + 1);
  const isWideHeader = firstWide >= 0 && judgeRow(sample[firstWide], sample.slice(firstWide + 1)) === 'header';
  const likely = isWideHeader ? sample[firstWide] : likelyHeader([header, ...sample]);
  if (!likely || likely === header) return;
  refuse(
    start,
    likely,
    `this line looks like the header, but line ${header.line} comes first: ${shown(likely.text)}`,
    `Give ${optionFor(side, 'skip')} ${likely.line - 1}, or give the key by its name.`,
  );
}

/** Refuses a header that seems to lie among the table's rows, since the lines above a header are dropped. */
function checkNoRowSkipped(start: TableStart, { key, side }: ReadOptions, header: HeadRow, sample: HeadRow[]): void {
  const above = start.rows.filter(({ line }) => line < header.line);
  const last = above.at(-1);
  if (!last || header.comment) return;
  const verdict = judgeRow(header, sample);
  if (verdict === 'header' && above.filter((row) => filledCells(row) >= filledCells(header)).length < 3) return;
  const touches = last.next.line === header.line;
  const isAmongRows = key.some(isName)
    ? touches && filledCells(last) >= filledCells(header) && (verdict !== 'header' || looksLikeRow(last, sample))
    : verdict === 'data';
  if (!isAmongRows) return;
  if (last.fault === 'space-before-quote') {
    refuse(start, last, 'a space comes before the opening quote of a cell', 'Give --trim to read it as a quoted cell.');
  }
  if (/^"[^"]*"$/.test(last.text) && !key.some(isName)) checkNoNameMissing(start, { side }, last, [header, ...sample]);
  refuse(
    start,
    header,
    `this line would be the header, but it looks like one of the rows: ${shown(header.text)}`,
    `If it is the header, give ${optionFor(side, 'skip')} ${header.line - 1}. If there is none, give ` +
      (side ? `${optionFor(side, 'names')}, or ${noHeaderOption(side)} and a column number.` : 'columns by number.'),
  );
}

const looksLikeRow = (row: HeadRow, sample: HeadRow[]): boolean => judgeRow(row, sample) === 'data';

/**
 * Refuses a header that is one name short of every row. R leaves its column of row names unnamed, which would put every
 * name over the wrong column.
 */
function checkNoNameMissing(
  start: TableStart,
  { side }: Pick<ReadOptions, 'side'>,
  header: HeadRow,
  sample: HeadRow[],
): void {
  const width = header.cells.length + 1;
  if (!sample.every(({ cells }) => cells.length === width) || !sample.some(({ cells }) => cells[width - 1])) return;
  const first = header.cells.includes('row') ? 'row_name' : 'row';
  const skip = `${optionFor(side, 'skip')} ${header.next.line - 1}`;
  refuse(
    start,
    sample[0],
    `the row has ${width} cells, as all the first rows have, but the header has ${counted(width - 1, 'name')}`,
    `If the first cell is the row's name, as R writes it, give ${skip} ` +
      (side ? `${optionFor(side, 'names')} ${columnList([first, ...header.cells])}` : 'and the columns by number') +
      '\n  If a cell holds the separator, put it in quotes.',
  );
}

export function checkNames(start: TableStart, { side, startsWithData }: ReadOptions, names: ByteText[]): void {
  const [first, ...rest] = start.rows;
  const isOwnHeader = sameNames(first.cells, names) || sameNames(first.cells, names.slice(1));
  const mayBeHeader = start.dialect.skip === 0 && rest.length > 1 && judgeRow(first, rest) === 'header';
  if (!startsWithData && (isOwnHeader || mayBeHeader)) {
    refuse(
      start,
      first,
      `${optionFor(side, 'names')} is for a table with no header, but this line looks like one: ${shown(first.text)}`,
      `Give ${optionFor(side, 'skip')} ${first.next.line - 1} to drop it. If it is data, give ${noHeaderOption(side)} too.`,
    );
  }
  const widest = Math.max(...start.rows.map(({ cells }) => cells.length));
  if (widest >= names.length || start.rows.some(({ fault }) => fault)) return;
  refuse(
    start,
    first,
    `${optionFor(side, 'names')} gives ${names.length} names, but the first rows have ${counted(widest, 'cell')}`,
    `Give one name for each column, or the separator with ${optionFor(side, 'delimiter')}.`,
  );
}
