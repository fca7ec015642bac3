// The summary and the sections of the report's page for a diff, whose first table is the old one and whose second is
// the new one.
import { counted, figure } from '../../base/text.js';
import type { Change, DiffReport } from '../../rules/diff/diff-report.js';
import {
  listOf,
  literal,
  type Phrase,
  type ReportBlock,
  type ReportCell,
  type SectionOf,
  type Summary,
  say,
  section,
  text,
} from './blocks.js';

const MOST_COLUMNS = 24;
const MOST_CELLS_OF_A_ROW = 5;

export function diffSummary({ differs, added, removed, changed, same }: DiffReport, [old, newer]: string[]): Summary {
  const changes = Object.entries({ changed, added, removed }).filter(([, rows]) => rows > 0);
  const counts = listOf(
    changes.map(([change, rows], at) =>
      at ? `${figure(rows)} ${change}` : `${counted(rows, 'row')} ${rows === 1 ? 'was' : 'were'} ${change}`,
    ),
  ).join('');
  const verdict = differs ? 'have the same rows, but not the same columns' : 'are the same';
  return {
    kind: 'Comparison',
    headline: counts ? `From ${old} to ${newer}, ${counts}` : `${old} and ${newer} ${verdict}`,
    lead: [
      same === 0
        ? 'No row is the same in both tables.'
        : `${counted(same, 'row')} ${same === 1 ? 'is' : 'are'} the same in both tables.`,
    ],
    figures: [
      { label: 'Changed', count: changed, tone: 'warning' },
      { label: 'Added', count: added, tone: 'good' },
      { label: 'Removed', count: removed, tone: 'bad' },
      { label: 'The same', count: same },
    ],
  };
}

function columnList(names: string[]): Phrase {
  const more = names.length > MOST_COLUMNS ? [`${figure(names.length - MOST_COLUMNS)} more`] : [];
  return listOf([...names.slice(0, MOST_COLUMNS).map(literal), ...more]);
}

const theColumns = (names: string[]): Phrase => say`the column${names.length > 1 ? 's' : ''} ${columnList(names)}`;

export const rowsSection: SectionOf = ({ diff, left, right }, [old, newer]) => {
  if (!diff) return undefined;
  const { added, removed, changed, same, key, repeatedKeys, repeatedKeyExample } = diff;
  const example = repeatedKeyExample === undefined ? [] : say`, such as ${literal(repeatedKeyExample)}`;
  return section('Rows', [
    text(
      say`The old table, ${old}, has ${counted(left.rows, 'row')}, and the new one, ${newer}, has ${figure(right.rows)}. Rows were paired by ${columnList(key)}.`,
    ),
    {
      kind: 'parts',
      title: 'The rows of either table',
      unit: 'row',
      parts: [
        { label: 'the same', count: same, tone: 'neutral' },
        { label: 'changed', count: changed, tone: 'warning' },
        { label: 'added', count: added, tone: 'good' },
        { label: 'removed', count: removed, tone: 'bad' },
      ],
    },
    repeatedKeys > 0 &&
      text(
        say`More than one row has the same key, for ${counted(repeatedKeys, 'key')}${example}. Where such rows differ, they count as removed and added, and never as changed.`,
        'warning',
      ),
  ]);
};

export const columnsSection: SectionOf = ({ diff }, [old, newer]) => {
  if (!diff) return undefined;
  const { columns, changed, onlyInOld, onlyInNew, ignored } = diff;
  const items = columns.filter((own) => own.changed > 0).map((own) => ({ label: own.name, count: own.changed }));
  const top = items.sort((a, b) => b.count - a.count).slice(0, MOST_COLUMNS);
  const title = `Changed rows by column${top.length < items.length ? ` (the top ${top.length} of ${figure(items.length)})` : ''}`;
  return section('Columns', [
    onlyInOld.length > 0 && text(say`Only ${old} has ${theColumns(onlyInOld)}.`, 'bad'),
    onlyInNew.length > 0 && text(say`Only ${newer} has ${theColumns(onlyInNew)}.`, 'good'),
    top.length > 0 && {
      kind: 'bars',
      title,
      heads: ['Column', 'Rows'],
      items: top,
      tone: 'warning',
      whole: changed,
      hasLiterals: true,
    },
    ignored.length > 0 && text(say`The comparison left out ${theColumns(ignored)}.`),
  ]);
};

export const changesSection: SectionOf = ({ diff }) =>
  diff &&
  section(
    'What changed',
    (['changed', 'added', 'removed'] as const).map((change) => samplesBlock(diff, change)),
  );

function samplesBlock(diff: DiffReport, change: Change): ReportBlock | undefined {
  const samples = diff.samples.filter((own) => own.change === change);
  if (samples.length === 0) return undefined;
  const key = diff.key.slice(0, MOST_COLUMNS);
  const keys = samples.map((own) => own.key.slice(0, key.length));
  const some = samples.length < diff[change] ? `${samples.length} of the ${figure(diff[change])}` : 'The';
  const title = `${some} ${change} row${diff[change] === 1 ? '' : 's'}`;
  if (change !== 'changed') {
    if (key.length > 1) return { kind: 'table', title, columns: key, rows: keys };
    return text(
      say`${title}, by ${key[0]}: ${listOf(keys.map(([cell]) => literal(cell ?? 'null')))}.`,
      change === 'added' ? 'good' : 'bad',
    );
  }
  const rows = samples.flatMap(({ cells }, at) =>
    cells
      .slice(0, MOST_CELLS_OF_A_ROW)
      .map((cell): ReportCell[] => [
        ...keys[at],
        cell.column,
        { text: cell.old, tone: 'bad' },
        { text: cell.new, tone: 'good' },
      ]),
  );
  return { kind: 'table', title, columns: [...key, 'Column', 'Old', 'New'], rows, keyColumns: key.length };
}
