import stringWidth from 'string-width';
import { printable } from '../base/text.js';
import type { Progress } from '../library/index.js';
import { formatSize } from '../options/values.js';

const BAR_WIDTH = 20;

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
  // The phase's name is shortened to fit the terminal, because a line that wraps cannot be redrawn in place.
  const letters = [...printable(phase).replaceAll('\n', ' ')];
  while (letters.length > 0 && stringWidth(letters.join('')) + figures.length + 3 > columns) letters.pop();
  return `${letters.join('')}  ${figures.slice(0, columns - 3)}`;
}

function duration(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}
