import type { WriteStream } from 'node:tty';
import type { Progress } from '../library/index.js';

const FIRST_DRAW_MS = 500;
const REDRAW_MS = 200;
const CLEAR_LINE = '\r\x1b[K';

/** Draws a job's progress on one line of a terminal. Nothing is drawn for a job that ends within half a second. */
export class ProgressBar {
  private progress?: Progress;
  private phaseStart = Date.now();
  private drawn = false;
  private closed = false;
  private timer: NodeJS.Timeout;

  constructor(private readonly terminal: WriteStream) {
    this.timer = setTimeout(this.draw, FIRST_DRAW_MS).unref();
  }

  readonly update = (progress: Progress): void => {
    if (progress.phase !== this.progress?.phase) this.phaseStart = Date.now();
    this.progress = progress;
  };

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    if (this.drawn) this.terminal.write(CLEAR_LINE);
  }

  private readonly draw = async (): Promise<void> => {
    this.timer = setTimeout(this.draw, REDRAW_MS).unref();
    const { progressLine } = await import('./progress-line.js');
    if (!this.progress || this.closed) return;
    this.drawn = true;
    this.terminal.write(
      CLEAR_LINE + progressLine(this.progress, (Date.now() - this.phaseStart) / 1000, this.terminal.columns || 80),
    );
  };
}
