// Writes the report as the rows of one sheet, with a row for each finding, so that the sheet's filter works on them
// all.
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import { sum } from '../../base/sum.js';
import { type Column, INT64, STRING } from '../../formats/typed/types.js';
import { LONGEST_TEXT } from '../../formats/xlsx/limits.js';
import { percent } from '../../rules/percent.js';
import type { Phrase, ReportBlock, ReportCell, ReportPage } from './blocks.js';

/**
 * The columns of the report's sheet. Share and Count come after Finding and are empty beside a long finding, so a
 * spreadsheet lets the finding's text overflow into them.
 */
export const REPORT_COLUMNS: Column[] = [
  { name: 'Section', type: STRING },
  { name: 'Subject', type: STRING },
  { name: 'Finding', type: STRING },
  { name: 'Share', type: STRING },
  { name: 'Count', type: INT64 },
];

interface Finding {
  subject?: string;
  count?: number;
  share?: string;
  finding: string;
}

/** Returns the rows of the report's sheet, in the internal tab-separated `cells` format. */
export function sheetRows({ kind, headline, lead, alerts, figures, sections }: ReportPage): Buffer {
  const summary: Finding[] = [
    { subject: kind, finding: headline },
    { subject: kind, finding: plain(lead) },
    ...alerts.flatMap(findingsOf),
    ...figures.map(({ label, count }) => ({ count, finding: label })),
  ];
  const lines = [
    ...summary.map((finding) => lineOf('Summary', finding)),
    ...sections.flatMap(({ title, blocks }) => blocks.flatMap(findingsOf).map((finding) => lineOf(title, finding))),
  ];
  return Buffer.from(lines.join(''));
}

function lineOf(section: string, { subject, count, share, finding }: Finding): string {
  const cells = [section, subject, finding, share, count];
  return `${cells.map((cell) => (cell === undefined ? NULL_CELL : escapeCell(String(cell).slice(0, LONGEST_TEXT)))).join('\t')}\n`;
}

const plain = (phrase: Phrase): string =>
  phrase.map((part) => (typeof part === 'string' ? part : part.literal)).join('');

const textOf = (cell: ReportCell): string =>
  cell === null ? 'null' : typeof cell === 'string' ? cell : textOf(cell.text);

function findingsOf(block: ReportBlock): Finding[] {
  switch (block.kind) {
    case 'heading':
      return [];
    case 'subject':
    case 'text':
      return [{ finding: plain(block.text) }];
    case 'parts': {
      const whole = sum(block.parts.map(({ count }) => count));
      const parts = block.parts.filter(({ count }) => count > 0);
      return parts.map(({ label, count }) => ({
        subject: block.title,
        count,
        share: percent(count, whole),
        finding: label,
      }));
    }
    case 'bars': {
      const { title, whole, items } = block;
      const shareOf = (count: number) => (whole === undefined ? undefined : percent(Math.min(count, whole), whole));
      return items.map(({ label, count }) => ({ subject: title, count, share: shareOf(count), finding: label }));
    }
    case 'table':
      return block.rows.map((cells) => ({
        subject: block.title,
        finding: cells.map((cell, column) => `${block.columns[column]}: ${textOf(cell)}`).join('; '),
      }));
  }
}
