import { counted, figure, printable, quoted } from '../base/text.js';
import type { Report, SideReport } from '../library/index.js';
import { sideName } from '../rules/join-types.js';
import { paint } from './colour.js';

const LONGEST_CYCLE_SHOWN = 12;

export function reportText(report: Report): string {
  const counts = report.graph ? [graphLine(report.left, report.graph)] : report.tables.map(tableLine);
  const output = `output: ${counted(report.output.rows, 'row')}`;
  const warnings = [...nothingMatched(report.tables), ...nearMisses(report), ...cycles(report)];
  const plain = (line: string): string => printable(line).replaceAll('\n', '\\n');
  return [
    ...[`joined on ${report.condition}`, ...counts, output, ...multipliers(report)].map(plain),
    ...[...warnings, ...report.notes.map((note) => `note: ${note}`)].map((line) => paint('yellow', plain(line))),
    '',
  ].join('\n');
}

function tableLine({ name, rows, matched, unmatched, nullKeys, leftRowsMatched }: SideReport, side: number): string {
  const partners = leftRowsMatched === undefined ? '' : `; has a partner for ${counted(leftRowsMatched, 'left row')}`;
  return (
    `${sideName(side)} (${name}): ${counted(rows, 'row')}, ${figure(matched)} matched, ` +
    `${figure(unmatched)} unmatched, ${figure(nullKeys)} with a null key${partners}`
  );
}

function graphLine(
  { name, rows }: SideReport,
  { names, edges, roots, parentsWithNoRow }: NonNullable<Report['graph']>,
): string {
  const counts = [counted(rows, 'row'), counted(names, 'name'), counted(edges, 'edge'), counted(roots, 'root')];
  return `${name}: ${counts.join(', ')}, ${counted(parentsWithNoRow, 'parent')} with no row`;
}

function nothingMatched(tables: SideReport[]): string[] {
  if (tables.some((table) => table.matched > 0) || tables.every((table) => table.rows === 0)) return [];
  const examples = tables.map(({ unmatchedExample, rows }, side) => {
    if (unmatchedExample !== undefined) return `a ${sideName(side)} key is ${quoted(unmatchedExample)}`;
    return `the ${sideName(side)} table has ${rows === 0 ? 'no rows' : 'no key to show'}`;
  });
  // Of three or more tables, those that do have partners for left rows are not to blame.
  const blamed = examples.filter((_, side) => !tables[side].leftRowsMatched);
  return [`nothing matched: ${blamed.length > 1 ? blamed.join(', ') : 'no key is in every table'}`];
}

function nearMisses({ nearMisses: misses, nearMissesSampled }: Report): string[] {
  return misses.map(
    ({ options, keys, example }) =>
      `near miss: ${options.join(' ')} would match ${counted(keys, 'more key')}${nearMissesSampled ? ' in a sample' : ''}, ` +
      `such as ${example.map(quoted).join(' and ')}`,
  );
}

function multipliers({ multipliers: keys }: Report): string[] {
  const listed = keys.map(
    ({ key, rows, output }) => `${quoted(key)} (${rows.map(figure).join(' × ')} = ${figure(output)})`,
  );
  return keys.length === 0 ? [] : [`keys that multiply rows most: ${listed.join(', ')}`];
}

function cycles({ cycles: found }: Report): string[] {
  if (!found?.members) return [];
  const names = found.example.map(quoted);
  if (names.length > LONGEST_CYCLE_SHOWN)
    names.splice(LONGEST_CYCLE_SHOWN - 2, names.length - LONGEST_CYCLE_SHOWN + 1, '…');
  return [`cycles: ${counted(found.members, 'member')}, such as ${names.join(' → ')}`];
}
