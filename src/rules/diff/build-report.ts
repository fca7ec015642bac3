// Makes a diff's part of the report from its tally.
import { fromByteText, quoted, toByteText } from '../../base/text.js';
import { NULL_WORDS, partOfText } from '../keys.js';
import { loosenerOf, OPTIONS } from '../near-misses.js';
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

/**
 * Returns a note for each option, such as --numeric, that would make one of the sample changes go away. A diff compares
 * text as text, so a program that writes 1.5 for 1.50, or NA for a null, seems to have changed a whole column.
 */
export function spellingNotes({ samples }: DiffReport): string[] {
  const notes = new Map<string, string>();
  const shown = (cell: string | null): string => (cell === null ? 'a null' : quoted(cell));
  for (const { column, old, new: now } of samples.flatMap(({ cells }) => cells)) {
    const option = optionThatEquates(old ?? '', now ?? '');
    if (option && !notes.has(option))
      notes.set(
        option,
        `${quoted(column)} changed from ${shown(old)} to ${shown(now)}. Give ${option} if those are the same.`,
      );
  }
  return [...notes.values()];
}

/** Spells tabs and line breaks as a TSV file has them. */
const withBackslashes = (text: string): string =>
  text.replace(/[\t\n\r]/g, (sign) => JSON.stringify(sign).slice(1, -1));

function optionThatEquates(old: string, now: string): string | undefined {
  if (old === now) return undefined;
  if (old === '' || now === '') return NULL_WORDS.includes(old + now) ? `--null ${old + now}` : undefined;
  const escaped = [old, now].findIndex((cell, table) => cell === withBackslashes([now, old][table]));
  if (escaped >= 0) return `--${escaped === OLD ? 'left' : 'right'}-escape backslash`;
  // A change of letter case or accents is usually a real edit. It gets a note only where a program probably made it:
  // True for true, or é written as a letter and a combining mark.
  if (/^(?:true|false)$/i.test(old) && old.toLowerCase() === now.toLowerCase()) return OPTIONS.ignoreCase;
  if (old.normalize() === now.normalize()) return OPTIONS.ignoreAccents;
  const remedy = (['trim', 'numeric', 'time'] as const).find((name) => {
    const loosened = loosenerOf([name]);
    return loosened(partOfText(toByteText(old))) === loosened(partOfText(toByteText(now)));
  });
  return remedy && OPTIONS[remedy];
}
