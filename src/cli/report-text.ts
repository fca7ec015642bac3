import { counted, figure, printable, quoted } from '../base/text.js';
import type { Report, SideReport } from '../library/index.js';
import { sideName } from '../rules/join-types.js';
import { paint } from './colour.js';

const LONGEST_CYCLE_SHOWN = 12;

export function reportText(report: Report, command: 'join' | 'self-join'): string {
  const label = (side: number): string =>
    command === 'join' ? sideName(side) : `${sideName(side)}, by ${['parent', 'child'][side]}`;
  const counts = report.tables.map(
    (table, side) =>
      `${label(side)} (${table.name}): ${counted(table.rows, 'row')}, ${figure(table.matched)} matched, ` +
      `${figure(table.unmatched)} unmatched, ${figure(table.nullKeys)} with a null key`,
  );
  const output = `output: ${counted(report.output.rows, 'row')}`;
  const warnings = [...nothingMatched(report.tables), ...nearMisses(report), ...cycles(report)];
  const plain = (line: string): string => printable(line).replaceAll('\n', '\\n');
  return [
    ...[...counts, output, ...multipliers(report)].map(plain),
    ...[...warnings, ...report.notes.map((note) => `note: ${note}`)].map((line) => paint('yellow', plain(line))),
    '',
  ].join('\n');
}

function nothingMatched(tables: SideReport[]): string[] {
  if (tables.some((table) => table.matched > 0) || tables.every((table) => table.rows === 0)) return [];
  const examples = tables.map(({ unmatchedExample, rows }, side) => {
    if (unmatchedExample !== undefined) return `a ${sideName(side)} key is ${quoted(unmatchedExample)}`;
    return `the ${sideName(side)} table has ${rows === 0 ? 'no rows' : 'no key to show'}`;
  });
  return [`nothing matched: ${examples.join(', ')}`];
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
