import type { ValueKind } from '../values/scale.js';

const NANOSECONDS = { d: 864e11, h: 36e11, m: 6e10, s: 1e9, ms: 1e6, us: 1e3, ns: 1 };

/** Spells how far apart two values of a kind are. The distance between times or durations is given in seconds. */
export const readableDistance = (distance: number, kind?: ValueKind): string =>
  kind === 'time' || kind === 'duration' ? duration(distance) : String(Number(distance.toPrecision(15)));

/** Spells a duration in its largest unit and the next, such as `2h 5m`. */
function duration(seconds: number): string {
  const total = Math.round(seconds * 1e9);
  const units = Object.entries(NANOSECONDS)
    .filter(([, size]) => size <= total)
    .slice(0, 2);
  const parts = units.map(([unit, size], place) => [
    Math.floor((place === 0 ? total : total % units[0][1]) / size),
    unit,
  ]);
  return parts.flatMap(([count, unit]) => (count ? `${count}${unit}` : [])).join(' ') || '0s';
}
