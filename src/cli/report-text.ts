// Formats the report for a terminal. Long lists of tables and notes are cut short here, and are complete in the JSON
// report.
import { sum } from '../base/sum.js';
import { counted, figure, printable, quoted } from '../base/text.js';
import type { Report, SideReport } from '../library/index.js';
import type { ComponentsReport } from '../rules/components.js';
import { cycleText } from '../rules/cycles.js';
import { sideName } from '../rules/join-types.js';
import { matchedOfKeyed } from '../rules/min-match.js';
import { matchedShare, percent } from '../rules/percent.js';
import { MOST_TABLES_SHOWN, tablesToShow } from '../rules/tables-to-show.js';
import { paint } from './colour.js';
import { diffLines, diffWarnings } from './diff-text.js';
import { fuzzyLines } from './fuzzy-text.js';
import { orderedLines } from './ordered-text.js';

const MOST_NOTES_SHOWN = 10;
const MOST_COLUMNS_SHOWN = 8;
const MOST_EXAMPLES_SHOWN = 3;

const plain = (line: string): string => printable(line).replaceAll('\n', '\\n');
const warning = (line: string): string => paint('yellow', plain(line));

export function reportText(report: Report): string {
  const { steps, notes } = report;
  const lines = steps ? [...steps.flatMap(stepLines), outputLine(report)] : joinLines(report);
  const noted = atMost(MOST_NOTES_SHOWN, notes, (more) => `--report FILE has ${counted(more, 'more note')}`);
  return [...lines, ...noted.map((note) => warning(`note: ${note}`)), ''].join('\n');
}

/** Cuts a list short, and ends it with an item that says how many were left out. */
const atMost = (most: number, items: string[], rest: (more: number) => string): string[] =>
  items.length > most + 1 ? [...items.slice(0, most), rest(items.length - most)] : items;

function stepLines(step: Report, index: number): string[] {
  const [condition, ...rest] = joinLines(step);
  return [`step ${index + 1}: ${condition}`, ...rest.map((line) => `  ${line}`)];
}

function joinLines(report: Report): string[] {
  const { condition, type, graph, left, missingParents, diff, components } = report;
  if (components) return [...comparisons(report), ...componentLines(left, components), outputLine(report)].map(plain);
  if (diff) {
    const lines = diffLines(report, diff).toSpliced(1, 0, ...(diff.columns.length > 0 ? comparisons(report) : []));
    return [...lines.map(plain), ...[...diffWarnings(diff), ...nearMisses(report)].map(warning)];
  }
  return [
    ...[
      `joined on ${condition}${type ? ` (${type} join)` : ''}`,
      ...comparisons(report),
      ...(graph ? [graphLine(left, graph) + suchAs(missingParents)] : tableLines(report)),
      ...fuzzyLines(report),
      ...orderedLines(report),
      ...updates(report),
      ...minMatchLines(report),
      outputLine(report),
      ...multipliers(report),
    ].map(plain),
    ...[...nothingMatched(report), ...nearMisses(report), ...cycles(report)].map(warning),
  ];
}

/** Says which key columns were compared by value. There is no such line if the whole key was compared as text. */
function comparisons({ keysComparedAs: kinds }: Report): string[] {
  if (kinds.every((kind) => kind === 'text')) return [];
  return [`keys compared as ${kinds.map((kind) => (kind === 'text' ? kind : `${kind}s`)).join(' and ')}`];
}

function outputLine({ output: { rows, filtered, grouped } }: Report): string {
  const groups = grouped ? ', one for each group' : '';
  return `output: ${counted(rows, 'row')}${groups}${filtered ? `, after --where left out ${figure(filtered)}` : ''}`;
}

function tableLines({ tables }: Report): string[] {
  const shown = tablesToShow(tables);
  const others = tables.filter((_, side) => !shown.includes(side));
  if (others.length === 0) return tables.flatMap((table, side) => [tableLine(table, side), ...keysLine(table)]);
  const [rows, matched] = [sum(others.map((own) => own.rows)), sum(others.map((own) => own.matched))];
  const share = rows > 0 ? `; ${percent(matched, rows)} matched` : '';
  return [
    tableLine(tables[0], 0),
    ...keysLine(tables[0]),
    ...shown.slice(1).map((side) => tableLine(tables[side], side)),
    `${figure(others.length)} other tables, with partners for at least as many left rows: ${counted(rows, 'row')}${share}`,
  ];
}

function tableLine(table: SideReport, side: number): string {
  const { name, rows, matched, unmatched, nullKeys, dropped, tied, filtered, leftRowsMatched } = table;
  const counts = [
    counted(rows, 'row'),
    `${figure(matched)} matched`,
    `${figure(unmatched)} unmatched`,
    `${figure(nullKeys)} with a null key`,
    dropped &&
      `${figure(dropped)} left out by --right-keep${tied ? ` (the best rows of ${counted(tied, 'key')} tied)` : ''}`,
  ];
  const clauses = [
    counts.filter(Boolean).join(', '),
    matched + unmatched > 0 && `${matchedShare(table)} matched`,
    leftRowsMatched !== undefined && `has a partner for ${counted(leftRowsMatched, 'left row')}`,
    filtered && `${figure(filtered)} more left out by a condition`,
  ];
  return `${sideName(side)} (${name}): ${clauses.filter(Boolean).join('; ')}`;
}

function keysLine({ unmatchedKeys }: SideReport): string[] {
  if (!unmatchedKeys?.top.length) return [];
  const { top, exact, keys = 0 } = unmatchedKeys;
  const listed = top.map(({ key, rows }) => `${quoted(key)} (${exact ? '' : 'about '}${figure(rows)})`);
  const more = exact ? keys > top.length && `and ${counted(keys - top.length, 'more key')}` : 'and many more keys';
  return [`  unmatched rows by key: ${[...listed, more].filter(Boolean).join(', ')}`];
}

function updates({ updated }: Report): string[] {
  if (!updated) return [];
  const changed = updated.filter(({ cells }) => cells > 0).sort((a, b) => b.cells - a.cells);
  const listed = changed.map(({ column, cells }) => `${column} (${figure(cells)})`);
  const columns = atMost(MOST_COLUMNS_SHOWN, listed, (more) => `and ${counted(more, 'more column')}`).join(', ');
  return [`updated: ${counted(sum(changed.map(({ cells }) => cells)), 'cell')}${columns && `, in ${columns}`}`];
}

const minMatchLines = ({ left, minMatch }: Report): string[] =>
  minMatch
    ? [
        `--min-match ${minMatch.share} is ${minMatch.met ? 'met' : 'not met'}: ${matchedOfKeyed(left.matched, minMatch)}`,
      ]
    : [];

function graphLine(
  { name, rows }: SideReport,
  { names, edges, roots, parentsWithNoRow }: NonNullable<Report['graph']>,
): string {
  const counts = [counted(rows, 'row'), counted(names, 'name'), counted(edges, 'edge'), counted(roots, 'root')];
  return `${name}: ${counts.join(', ')}, ${counted(parentsWithNoRow, 'parent')} with no row`;
}

function componentLines({ name, rows }: SideReport, { count, names, alone, largest }: ComponentsReport): string[] {
  const found = `${name}: ${counted(rows, 'row')}, ${counted(names, 'name')} in ${counted(count, 'component')}`;
  const ofLargest = largest
    ? [`largest component: ${quoted(largest.component)}, with ${counted(largest.names, 'name')}`]
    : [];
  return [
    alone > 0 ? `${found}, of which ${figure(alone)} ${alone === 1 ? 'has' : 'have'} just one name` : found,
    ...ofLargest,
  ];
}

const suchAs = (names: string[] = []): string => (names.length > 0 ? `, such as ${names.map(quoted).join(', ')}` : '');

function nothingMatched({ tables, ordered, fuzzy, graph, suggestedKey }: Report): string[] {
  if (tables.some((table) => table.matched > 0) || tables.every((table) => table.rows === 0)) return [];
  if (graph && !graph.parentsWithNoRow) return [];
  if (fuzzy && !fuzzy.missingKey) return ['nothing matched'];
  if (ordered && tables.every(({ unmatchedExample }) => unmatchedExample === undefined)) return ['nothing matched'];
  const examples = tables.map(({ unmatchedExample, rows, filtered }, side) => {
    if (unmatchedExample !== undefined) return `a ${sideName(side)} key is ${quoted(unmatchedExample)}`;
    if (rows === 0 && filtered) return `a condition left out every ${sideName(side)} row`;
    return `the ${sideName(side)} table has ${rows === 0 ? 'no rows' : 'no key to show'}`;
  });
  // With three or more tables, a table that matches some left rows did not cause the empty result, so it is not listed.
  const blamed = examples.filter((_, side) => !tables[side].leftRowsMatched);
  const listed = atMost(MOST_EXAMPLES_SHOWN, blamed, () => 'and so on').join(', ');
  const advice = suggestedKey ? `; the first rows suggest ${suggestedKey}` : '';
  return [`nothing matched: ${blamed.length > 1 ? listed : 'no key is in every table'}${advice}`];
}

function nearMisses({ nearMisses: misses, nearMissesSampled }: Report): string[] {
  return misses.map(
    ({ options, keys, example, reason }) =>
      `near miss: ${options.join(' ')} would match ${counted(keys, 'more key')}${nearMissesSampled ? ' in a sample' : ''}, ` +
      `such as ${example.map(quoted).join(' and ')}${reason ? `: ${reason}` : ''}`,
  );
}

function multipliers({ multipliers: keys, graph, tables }: Report): string[] {
  const factors = (rows: number[]): string =>
    rows.length > MOST_TABLES_SHOWN ? '' : `${rows.map(figure).join(' × ')} = `;
  const listed = keys.map(({ key, rows, output }) => `${quoted(key)} (${factors(rows)}${figure(output)})`);
  const remedy =
    graph || tables.length > 2
      ? ''
      : '; --right-keep takes one right row for each key, and --one-to-one uses each row once';
  return keys.length === 0 ? [] : [`keys that multiply rows most: ${listed.join(', ')}${remedy}`];
}

function cycles({ cycles: found }: Report): string[] {
  if (!found?.members) return [];
  return [`cycles: ${counted(found.members, 'member')}, such as ${cycleText(found.example)}`];
}
