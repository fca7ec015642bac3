import { isFinished, type Result, type WorkloadResults } from '../results';
import { timeOf } from './tables';

const MARGIN = 20;
const HEADING_HEIGHT = 52;
const PANEL_WIDTH = 420;
const PANELS_PER_ROW = 2;
const LINE_HEIGHT = 22;
const NAME_WIDTH = 84;
const LONGEST_BAR = 200;
const COLOURS = { ours: '#0b63c5', peer: '#a3adb8', text: '#1f2328', note: '#59636e' };

/** A panel of bars for each workload in which mrjoin meets a peer. */
export function drawChart(all: WorkloadResults[]): string {
  const compared = all
    .map(({ workload, results }) => ({ workload, results: results.filter(({ contender }) => !contender.baselineBin) }))
    .filter(({ results }) => results.some(({ contender }) => contender.peer !== undefined));
  const panels: string[] = [];
  let top = MARGIN + HEADING_HEIGHT;
  for (let first = 0; first < compared.length; first += PANELS_PER_ROW) {
    const row = compared.slice(first, first + PANELS_PER_ROW);
    panels.push(...row.map((workload, column) => panel(workload, MARGIN + column * PANEL_WIDTH, top)));
    top += (Math.max(...row.map(({ results }) => results.length)) + 2) * LINE_HEIGHT;
  }
  const width = 2 * MARGIN + PANELS_PER_ROW * PANEL_WIDTH;
  const font = `font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${COLOURS.text}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${top}" viewBox="0 0 ${width} ${top}" ${font}>`,
    '<title>Time and peak memory of mrjoin and its peers</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(MARGIN, MARGIN + 12, 'Time and peak memory, file to file', 'font-size="17" font-weight="bold"'),
    text(
      MARGIN,
      MARGIN + 32,
      'Bars show time: shorter is better. Each panel has its own scale.',
      `fill="${COLOURS.note}"`,
    ),
    ...panels,
    '</svg>\n',
  ].join('\n');
}

function panel({ workload, results }: WorkloadResults, left: number, top: number): string {
  const slowest = Math.max(...results.map(secondsOf));
  return [
    `<g transform="translate(${left} ${top})">`,
    text(0, 14, workload.title, 'font-weight="bold"'),
    ...results.map((result, index) => bar(result, (index + 1) * LINE_HEIGHT, slowest, index === 0)),
    '</g>',
  ].join('\n');
}

function bar(result: Result, top: number, slowest: number, isOurs: boolean): string {
  const seconds = secondsOf(result);
  const length = seconds === 0 ? 0 : Math.max(1, Math.round((LONGEST_BAR * seconds) / slowest));
  const colour = COLOURS[isOurs ? 'ours' : 'peer'];
  const memory = isFinished(result) ? `, ${Math.round(result.outcome.peakMib ?? 0)} MB` : '';
  return [
    text(NAME_WIDTH - 8, top + 13, result.contender.name, 'text-anchor="end"'),
    `<rect x="${NAME_WIDTH}" y="${top + 1}" width="${length}" height="16" fill="${colour}"/>`,
    text(
      NAME_WIDTH + length + 6,
      top + 13,
      timeOf(result.outcome) + memory,
      `fill="${COLOURS[isOurs ? 'ours' : 'note']}"`,
    ),
  ].join('');
}

function secondsOf({ outcome }: Result): number {
  return outcome.status === 'finished' ? outcome.seconds : 0;
}

function text(x: number, y: number, content: string, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}
