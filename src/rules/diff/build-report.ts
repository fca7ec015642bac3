// Makes a diff's part of the report from its tally.
import { fromByteText, quoted } from '../../base/text.js';
import { canonicalNumber, isNumber } from '../../values/numbers.js';
import type { TallyData } from '../tally.js';
import { type Comparison, NEW, OLD } from './comparison.js';
import type { DiffReport } from './diff-report.js';

export function diffReport(comparison: Comparison, { counts, examples }: Omit<TallyData, 'fused'>): DiffReport {
  const { columns, key, leftOut } = comparison;
  const { changed, repeatedKeys, columns: changes } = counts.diff;
  const [removed, added] = [OLD, NEW].map((table) => counts.sides[table].unmatched);
  const [onlyInOld, onlyInNew, ignored] = [leftOut.onlyInOld, leftOut.onlyInNew, leftOut.ignored].map((names) =>
    names.map(fromByteText),
  );
  const all = columns.map(({ name }, column) => ({ name: fromByteText(name), changed: changes[column] ?? 0 }));
  const repeated = examples.changes.find(({ kind }) => kind === 'repeated');
  return {
    differs: added + removed + changed + onlyInOld.length + onlyInNew.length > 0,
    added,
    removed,
    changed,
    same: counts.sides[OLD].matched - changed,
    key: (key.length > 0 ? key.map((column) => all[column]) : all).map(({ name }) => name),
    columns: key.length > 0 ? all.filter((_, column) => !key.includes(column)) : [],
    onlyInOld,
    onlyInNew,
    ignored,
    repeatedKeys,
    repeatedKeyExample: repeated?.key.join(),
    samples: examples.changes.flatMap(({ kind, key, cells }) =>
      kind === 'repeated' ? [] : { change: kind, key, cells },
    ),
  };
}

/** Text is compared as text, so a program that writes 1.5 for 1.50 seems to have changed a whole column. */
export function spellingNotes({ samples }: DiffReport): string[] {
  const respelled = samples
    .flatMap(({ cells }) => cells)
    .find(({ old, new: now }) => old && now && isNumber(old) && canonicalNumber(old) === canonicalNumber(now));
  if (!respelled) return [];
  const { column, old, new: now } = respelled;
  return [
    `${quoted(column)} changed from ${old} to ${now}, which is the same number. Give --numeric to compare numbers by value.`,
  ];
}
