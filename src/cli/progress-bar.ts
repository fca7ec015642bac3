import type { WriteStream } from 'node:tty';
import { printable } from '../base/text.js';
import type { Progress } from '../library/index.js';
import { formatSize } from '../options/values.js';

const FIRST_DRAW_MS = 500;
const REDRAW_MS = 200;
const BAR_WIDTH = 20;
const CLEAR_LINE = '\r\x1b[K';

/** One line on a terminal, which appears only if the work takes a while. */
export class ProgressBar {
  private progress?: Progress;
  private phaseStart = Date.now();
  private drawn = false;
  private timer: NodeJS.Timeout;

  constructor(private readonly terminal: WriteStream) {
    this.timer = setTimeout(this.draw, FIRST_DRAW_MS).unref();
  }

  readonly update = (progress: Progress): void => {
    if (progress.phase !== this.progress?.phase) this.phaseStart = Date.now();
    this.progress = progress;
  };

  close(): void {
    clearTimeout(this.timer);
    if (this.drawn) this.terminal.write(CLEAR_LINE);
  }

  private readonly draw = (): void => {
    this.timer = setTimeout(this.draw, REDRAW_MS).unref();
    if (!this.progress) return;
    this.drawn = true;
    this.terminal.write(
      CLEAR_LINE + progressLine(this.progress, (Date.now() - this.phaseStart) / 1000, this.terminal.columns || 80),
    );
  };
}

export function progressLine({ phase, done, total, unit }: Progress, seconds: number, columns: number): string {
  const amount = (count: number): string =>
    unit === 'bytes' ? formatSize(Math.round(count)) : `${Math.round(count)} ${unit}`;
  const rate = done / Math.max(seconds, 0.001);
  const parts: string[] = [];
  if (total) {
    const share = Math.min(done / total, 1);
    parts.push(`[${'#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-')}] ${Math.floor(100 * share)}%`);
  } else if (done > 0) {
    parts.push(amount(done));
  }
  if (done > 0 && unit !== 'percent') parts.push(`${amount(rate)}/s`);
  parts.push(total && done > 0 ? `${duration(Math.max(total - done, 0) / rate)} left` : duration(seconds));
  const figures = parts.join('  ');
  // A line that wraps cannot be redrawn, and a letter beyond ASCII may be two columns wide.
  let name = printable(phase).replaceAll('\n', ' ');
  const widthOf = (text: string): number => text.length + text.replace(/[ -~]/g, '').length;
  while (name !== '' && widthOf(name) + figures.length + 3 > columns) name = name.slice(0, -1);
  return `${name}  ${figures.slice(0, columns - 3)}`;
}

function duration(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}
