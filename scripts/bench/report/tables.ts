import { type Finished, fastestPeer, isFinished, type Outcome, type Result, type WorkloadResults } from '../results';
import { meets, type Target } from '../targets';

/**
 * The manual's table, with one line for each workload. A workload without peers is compared with its own second
 * command, or shows only its memory.
 */
export function summaryTable(all: WorkloadResults[]): string {
  const rows = all.flatMap(({ workload, results }) => {
    const [ours] = results;
    if (ours === undefined || !isFinished(ours)) return [];
    const memoryLimit = workload.targets.find(({ unit }) => unit === 'MB');
    const peakMib = memoryLimit?.read(results).value ?? ours.outcome.peakMib;
    const memory = peakMib === undefined ? '' : `${Math.round(peakMib)} MB`;
    const comparison = comparisonCells(ours, { workload, results });
    return [[workload.title, `\`${workload.id}\``, timeOf(ours.outcome), memory, ...comparison]];
  });
  return markdownTable(['workload', 'name', 'mrjoin', 'memory', 'compared with', 'its time', 'ratio'], rows);
}

function comparisonCells(ours: Result<Finished>, { workload, results }: WorkloadResults): string[] {
  const peer = fastestPeer(results);
  const hasRatio = workload.targets.some(({ unit }) => unit !== 'MB');
  const rival = peer ?? (hasRatio ? results.filter(isFinished)[1] : undefined);
  if (rival === undefined) return [];
  const speed = rival.outcome.seconds / ours.outcome.seconds;
  const ratio = peer ? `${speed.toFixed(2)}× as fast` : `${(1 / speed).toFixed(2)}× as long`;
  return [rival.contender.name, timeOf(rival.outcome), ratio];
}

/** One line for each workload, and a column for mrjoin and for each of the `named` contenders. */
export function gridTable(all: WorkloadResults[], named: string[]): string {
  const rows = all.map(({ workload, results: [ours, ...rest] }) => {
    const columns = named.map((name) => rest.find(({ contender }) => contender.name === name));
    const others = rest.filter((result) => !columns.includes(result));
    return [
      workload.title,
      ...[ours, ...columns].map((result) => (result ? gridCell(result) : '')),
      others.map((result) => `${result.contender.name}: ${gridCell(result)}`).join('; '),
    ];
  });
  const table = markdownTable(['workload', 'mrjoin', ...named, 'others'], rows);
  return `${table}\n\nEach cell has the time and the peak memory. † marks a single run.`;
}

/** One line for each contender. */
export function figureTable(all: WorkloadResults[]): string {
  const rows = all.flatMap(({ workload, results }) =>
    results.map((result, index) => [index === 0 ? workload.title : '', ...figureCells(result, results[0])]),
  );
  return markdownTable(['workload', 'contender', 'time', 'ratio', 'rows out', 'runs'], rows, 2);
}

export function targetTable(all: WorkloadResults[]): string {
  const rows = all.flatMap(({ workload, results }) =>
    workload.targets.map((target, index) => [index === 0 ? workload.title : '', ...targetCells(target, results)]),
  );
  return markdownTable(['workload', 'target', 'measured', 'must', 'aim'], rows);
}

function timeOf(outcome: Outcome): string {
  if (outcome.status !== 'finished') return outcome.status;
  const { seconds } = outcome;
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

function gridCell(result: Result): string {
  const time = timeOf(result.outcome);
  if (!isFinished(result)) return time;
  return `${time}${result.outcome.runs === 1 ? '†' : ''}, ${Math.round(result.outcome.peakMib ?? 0)} MB`;
}

function figureCells(result: Result, first: Result | undefined): string[] {
  const cells = [result.contender.name, timeOf(result.outcome)];
  if (!isFinished(result)) return cells;
  const { seconds, rows, runs } = result.outcome;
  return [
    ...cells,
    first && isFinished(first) ? (seconds / first.outcome.seconds).toFixed(2) : '',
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

/** Markdown that also lines up on a terminal. Columns with nothing in them are left out. */
export function markdownTable(header: string[], rows: string[][], firstNumberColumn = header.length): string {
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
