// The summary at the top of the report's page, for a single join and for a chain.
import { counted, figure } from '../../base/text.js';
import { sideName } from '../../rules/join-types.js';
import { matchedShare } from '../../rules/percent.js';
import { type Report, type SideReport, stepsIn } from '../../rules/report.js';
import type { Count, ReportBlock, Section, Summary } from './blocks.js';

export const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** Returns the tables' names without their folders, as far as that still tells them apart. */
export function shortNames({ tables, graph, components }: Report): string[] {
  const short = tables.map(({ name }) => /(?:^|\/)((?:[^/]+\/[^/]*[*?][^/]*|[^/]+))\/*$/.exec(name)?.[1] ?? name);
  if (graph || components) return short;
  const isShared = (names: string[], at: number): boolean => names.indexOf(names[at]) !== names.lastIndexOf(names[at]);
  const names = short.map((name, side) => (isShared(short, side) ? tables[side].name : name));
  return names.map((name, side) => (isShared(names, side) ? `${name} (${sideName(side)})` : name));
}

/** Says whether the result was written, which it is not if a step falls short of --min-match. */
export const isWritten = (report: Report): boolean => stepsIn(report).every(({ minMatch }) => minMatch?.met !== false);

export const rowsOrNone = (rows: number): string => (rows === 0 ? 'no rows' : counted(rows, 'row'));

const resultFigure = (report: Report): Count => ({
  label: isWritten(report) ? 'Rows in the result' : 'Rows that were not written',
  count: report.output.rows,
});

function headlineOf(left: SideReport, name: string, other: string): string {
  if (left.rows === 0) return `${name} has no rows to match`;
  if (left.matched === 0) return `No row of ${name} found a match in ${other}`;
  if (left.unmatched === 0) return `Every row of ${name} found a match in ${other}`;
  const share = matchedShare(left).replace('>', 'Over ').replace('<', 'Under ');
  return `${share} of the rows of ${name} found a match in ${other}`;
}

export function joinSummary(report: Report, [name, ...others]: string[]): Summary {
  const { left, type, ordered, output } = report;
  const other = others.length === 1 ? others[0] : `the other ${figure(others.length)} tables`;
  const match = report.fuzzy ? 'fuzzy ' : ordered && (ordered.match === 'as-of' ? 'as-of ' : 'range ');
  const lost = left.unmatched > 0 && left.matched > 0 ? `${counted(left.unmatched, 'row')} did not. ` : '';
  return {
    kind: capitalised(`${type} ${match ?? ''}join`),
    headline:
      type === 'cross' ? `Every row of ${name} was paired with every row of ${other}` : headlineOf(left, name, other),
    lead: [`${lost}The result ${isWritten(report) ? 'has' : 'would have had'} ${rowsOrNone(output.rows)}.`],
    figures: [
      { label: `Rows in ${name}`, count: left.rows },
      { label: 'Found a match', count: left.matched, tone: 'good' },
      { label: 'Found no match', count: left.unmatched, tone: 'warning' },
      resultFigure(report),
    ],
  };
}

export function chainSummary(report: Report, steps: Report[]): Summary {
  const { left, output, tables } = report;
  const [name] = shortNames(steps[0]);
  const shares = steps.map(({ left: own }) => (own.rows === 0 ? 1 : own.matched / own.rows));
  const worst = shares.indexOf(Math.min(...shares));
  const { left: fewest, tables: met } = steps[worst];
  const other = met.length > 2 ? 'its tables' : shortNames(steps[worst])[1];
  const lead =
    shares[worst] === 1
      ? 'No step left a row without a match.'
      : `Step ${worst + 1} matched least: ${matchedShare(fewest)} of its rows found a match in ${other}.`;
  return {
    kind: `Join in ${counted(steps.length, 'step')}`,
    headline: `${name} was joined to ${counted(tables.length - 1, 'table')}, which gave ${rowsOrNone(output.rows)}`,
    lead: [lead],
    figures: [
      { label: `Rows in ${name}`, count: left.rows },
      { label: 'Steps', count: steps.length },
      { label: `Found no match in step ${worst + 1}`, count: fewest.unmatched, tone: 'warning' },
      resultFigure(report),
    ],
  };
}

export const chainOverview = (steps: Report[]): Section => ({
  title: 'How much matched in each step',
  blocks: steps.map((step, index) =>
    matchBar(step.left, `Step ${index + 1}: matched in ${shortNames(step).slice(1, 4).join(', ')}`),
  ),
});

/**
 * Makes a bar that divides a table's rows into matched, unmatched and so on. With `isUnused`, the unmatched rows are
 * shown as unused, in a neutral colour.
 */
export function matchBar(
  { matched, unmatched, nullKeys, dropped = 0 }: SideReport,
  title: string,
  detail?: string,
  isUnused = false,
): ReportBlock {
  return {
    kind: 'parts',
    title,
    detail,
    unit: 'row',
    parts: [
      { label: 'matched', count: matched, tone: 'good' },
      {
        label: isUnused ? 'not used' : 'no match',
        count: unmatched - nullKeys,
        tone: isUnused ? 'neutral' : 'warning',
      },
      { label: 'empty key', count: nullKeys, tone: 'bad' },
      { label: 'set aside for another row of the key', count: dropped, tone: 'accent' },
    ],
  };
}

/**
 * Says whether a table serves only as a lookup table, so that its unmatched rows are expected and are no sign of lost
 * data.
 */
export const isLookup = ({ type, ordered, fuzzy, oneToOne, updated }: Report, side: number): boolean =>
  side > 0 &&
  !oneToOne &&
  !updated &&
  type !== 'full' &&
  type !== 'right' &&
  (type !== 'inner' || (ordered ?? fuzzy) !== undefined);
