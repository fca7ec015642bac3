// The lines of a diff's report on a terminal.
import { counted, figure, quoted } from '../base/text.js';
import type { DiffReport } from '../rules/diff/diff-report.js';
import type { Report, SideReport } from '../rules/report.js';

const MOST_COLUMNS_SHOWN = 12;

function listed(items: string[]): string {
  const more = items.length - MOST_COLUMNS_SHOWN;
  return items.slice(0, MOST_COLUMNS_SHOWN).join(', ') + (more > 0 ? `, and ${figure(more)} more` : '');
}

const listLine = (title: string, items: string[]): string[] => (items.length > 0 ? [`${title}: ${listed(items)}`] : []);

const tableLine = (age: string, { name, rows, filtered }: SideReport, option: string): string =>
  `${age} (${name}): ${counted(rows, 'row')}${filtered ? `; ${figure(filtered)} more left out by ${option}` : ''}`;

/** Returns the lines of a diff's report. Callers rely on the first line being the one that names the key. */
export function diffLines({ condition, left, right }: Report, diff: DiffReport): string[] {
  const counts = (['added', 'removed', 'changed'] as const).map((change) => `${figure(diff[change])} ${change}`);
  const changed = diff.columns.filter((column) => column.changed > 0).sort((a, b) => b.changed - a.changed);
  return [
    `compared on ${condition}`,
    tableLine('old', left, '--left-where'),
    tableLine('new', right, '--right-where'),
    diff.differs ? `rows: ${counts.join(', ')}, ${figure(diff.same)} the same` : 'no differences',
    ...listLine(
      'changes by column',
      changed.map((column) => `${column.name} (${figure(column.changed)})`),
    ),
    ...listLine('columns only in the old table', diff.onlyInOld),
    ...listLine('columns only in the new table', diff.onlyInNew),
    ...listLine('columns ignored', diff.ignored),
  ];
}

export function diffWarnings({ repeatedKeys, repeatedKeyExample }: DiffReport): string[] {
  if (repeatedKeys === 0) return [];
  const example = repeatedKeyExample === undefined ? '' : `, such as ${quoted(repeatedKeyExample)}`;
  return [
    `the key repeats: ${counted(repeatedKeys, 'key')} with several rows${example}; ` +
      'their rows count as removed and added, never as changed',
  ];
}
