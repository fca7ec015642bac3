// Detects lines that would be joined as rows but are not data: a title, a comment or a header in a table that is read
// without a header, and rows of units or totals in one that has a header.
import { JoinError } from '../base/errors.js';
import { shown } from '../base/text.js';
import { commonWidth, type HeadRow, isTitleLike } from '../formats/delimited/head-rows.js';
import { judgeRow } from '../formats/delimited/header-signs.js';
import { noHeaderOption, optionFor } from '../formats/delimited/remedies.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import type { Spec } from '../options/spec.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { type StrayLine, strayTotals, strayUnits } from './false-rows.js';
import { type FirstRows, headerOptions } from './first-rows.js';

/**
 * Refuses a line that seems not to be data, such as a title, if it could end up in an output. If it would only be
 * counted as an unmatched row, this returns a note for the report.
 */
export function strayLineNotes(tables: FirstRows[], sniffed: SniffedTable[], index: number, spec: Spec): string[] {
  const { start, options } = tables[index];
  const { key, sample } = sniffed[index];
  const isOtherKey = (cell?: string): boolean =>
    cell !== undefined &&
    sniffed.some((other, at) => at !== index && other.sample.some(({ cells }) => cells[other.key[0]] === cell));
  const stray = strayLine(tables[index], sniffed[index], isOtherKey);
  if (!stray) return [];
  const { row, what, remedy, ifData } = stray;
  const lacksKey = sample.some(({ line, cells }) => line <= row.line && cells.length <= Math.max(...key));
  const isMatched = ifData !== undefined && row.cells[key[0]] !== '' && isOtherKey(row.cells[key[0]]);
  if (!lacksKey && !isMatched && !writesUnmatchedRows(spec, index)) {
    return [`${start.file}:${row.line} looks like ${what}, and was counted as a row: ${shown(row.text)}. ${remedy}`];
  }
  const reason = `this line looks like ${what}, and would be joined as a row: ${shown(row.text)}`;
  const otherwise = ifData
    ? `\n  If it is data, give ${ifData}`
    : ` If it is data, give ${noHeaderOption(options.side)}.`;
  throw new JoinError('BAD_FILE', reason, remedy + otherwise, { file: start.file, line: row.line });
}

function strayLine(
  table: FirstRows,
  { header, key, sample }: SniffedTable,
  isOtherKey: (cell?: string) => boolean,
): StrayLine | undefined {
  const { side, startsWithData } = table.options;
  if (header) {
    if (!side) return undefined;
    const totals = strayTotals(header, sample, side);
    // A row of totals counts as data if the other table has its key too, as tables of statistics are often joined on
    // their totals.
    const isUnmatched = totals && !(totals.row.cells[key[0]] && isOtherKey(totals.row.cells[key[0]]));
    return strayUnits(header, sample, side) ?? (isUnmatched ? totals : undefined);
  }
  if (startsWithData) return undefined;
  const title = strayTitle(table, sample, key, isOtherKey);
  // If a table read as data starts with both a title and a header, the error is about the header, because the options
  // that it suggests skip the title too.
  return title && title.row === table.top ? title : (strayHeader(table, sample) ?? title);
}

function writesUnmatchedRows(spec: Spec, table: number): boolean {
  if (spec.kind === 'join')
    return spec.isCross || keepsUnmatchedRows(spec.type, table) || spec.tables[table].unmatchedPath !== undefined;
  const { ancestry } = spec;
  return (
    ancestry.goal === 'tree' ||
    ancestry.goal === 'closure' ||
    ancestry.goal === 'components' ||
    (ancestry.goal === 'depth' && ancestry.steps === 1)
  );
}

function strayHeader(table: FirstRows, sample: HeadRow[]): StrayLine | undefined {
  const { options, top, verdict } = table;
  if (!top || verdict !== 'header' || !sample.includes(top)) return undefined;
  const forAll = options.side ? ' (--header says it of all tables)' : '';
  return { row: top, what: 'a header', remedy: `If it is one, give ${headerOptions(table)}${forAll}.` };
}

/**
 * Finds a comment or a title at the top of a table. A title is a line of words with fewer cells than the rows below it.
 */
function strayTitle(
  { options }: FirstRows,
  sample: HeadRow[],
  key: number[],
  isOtherKey: (cell?: string) => boolean,
): StrayLine | undefined {
  const [row] = sample;
  if (!row || isOtherKey(row.cells[key[0]])) return undefined;
  const firstPlain = sample.findIndex(({ text }) => !text.startsWith('#'));
  if (firstPlain !== 0 && /^#([# !]|$)/.test(row.text) && options.comment === undefined) {
    return { row, what: 'a comment', remedy: `If it is one, give ${optionFor(options.side, 'comment')} '#'.` };
  }
  const width = sample[sample.length - 1].cells.length;
  const first = sample.findIndex((own) => own.cells.length >= width && !isTitleLike(own));
  const rest = sample.slice(first);
  if (first < 1 || commonWidth(rest) !== width || judgeRow(row, rest) === 'data') return undefined;
  // A data row with missing cells is narrow too. So a title needs another sign, such as a blank line after it, or a
  // phrase where the rows below have single words.
  const standsApart = rest[0].line > sample[first - 1].next.line;
  const isPhrase = /\S[ :]/.test(row.text) && !rest.some(({ cells }) => cells[0].includes(' '));
  const isShort = rest.length > 1 && row.cells.length < width && (row.cells.length === 1 || row.text.includes(' '));
  if (!standsApart && !isPhrase && !isShort) return undefined;
  return { row, what: 'a title', remedy: `If it is one, give ${optionFor(options.side, 'skip')} ${rest[0].line - 1}.` };
}
