import { isFinished, type Outcome, type Result, type WorkloadResults } from '../results';
import { meets, type Target } from '../targets';

/** The figures and then the targets, as Markdown that also lines up on a terminal. */
export function resultTables(all: WorkloadResults[]): string {
  const figures = all.flatMap(({ workload, results }) =>
    results.map((result, index) => [index === 0 ? workload.title : '', ...figureCells(result, results[0])]),
  );
  const targets = all.flatMap(({ workload, results }) =>
    workload.targets.map((target, index) => [index === 0 ? workload.title : '', ...targetCells(target, results)]),
  );
  return [
    markdownTable(['workload', 'contender', 'time', 'ratio', 'memory', 'rows out', 'runs'], figures, 2),
    markdownTable(['workload', 'target', 'measured', 'must', 'aim'], targets),
  ].join('\n\n');
}

export function timeOf(outcome: Outcome): string {
  if (outcome.status === 'stopped') return `over ${outcome.limitSeconds} s`;
  if (outcome.status !== 'finished') return outcome.status;
  const { seconds } = outcome;
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

function figureCells(result: Result, first: Result | undefined): string[] {
  const cells = [result.contender.name, timeOf(result.outcome)];
  if (!isFinished(result)) return cells;
  const { seconds, peakMib, rows, runs } = result.outcome;
  return [
    ...cells,
    first && isFinished(first) ? (seconds / first.outcome.seconds).toFixed(2) : '',
    peakMib === undefined ? '' : `${Math.round(peakMib)} MB`,
    rows?.toLocaleString('en-US') ?? '',
    String(runs),
  ];
}

function targetCells(target: Target, results: Result[]): string[] {
  const { label, value } = target.read(results);
  const sign = target.unit === 'times as fast' ? '≥' : '≤';
  const verdicts = [target.must, target.aim].map((bound) => {
    if (bound === undefined) return '';
    return value === undefined
      ? `${sign} ${bound}`
      : `${sign} ${bound}: ${meets(target, value, bound) ? 'met' : 'missed'}`;
  });
  const measured =
    value === undefined ? 'not measured' : `${value.toFixed(target.unit === 'MB' ? 0 : 2)} ${target.unit}`;
  return [label, measured, ...verdicts];
}

/** Columns with nothing in them are left out. */
function markdownTable(header: string[], rows: string[][], firstNumberColumn = header.length): string {
  const columns = header.flatMap((name, index) => {
    const cells = rows.map((row) => row[index] ?? '');
    if (cells.every((cell) => cell === '')) return [];
    const width = Math.max(name.length, ...cells.map((cell) => cell.length));
    const isNumber = index >= firstNumberColumn;
    const rule = isNumber ? ':'.padStart(width, '-') : '-'.repeat(width);
    return [[name, rule, ...cells].map((cell) => (isNumber ? cell.padStart(width) : cell.padEnd(width)))];
  });
  const lines = Array.from({ length: rows.length + 2 }, (_, line) => columns.map((column) => column[line]));
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
