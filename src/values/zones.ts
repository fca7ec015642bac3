// Converts a zone's local time into an instant, by the time zone rules that come with Node. Asking Node is slow, so the
// offsets around each day are found once. If they differ, a binary search finds the second of the change.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { VALUES_REGION } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import { SLOT_BYTES, SLOT_ZONE, ZONE_DAYS } from '../kernel/regions/values.js';
import { DAY, OFFSET, offsetSeconds } from './calendar.js';

/**
 * A zone's offsets from UTC before and after one day. If they differ, `change` is the first second of the later one.
 */
interface Offsets {
  before: number;
  after: number;
  change: number;
}

const FIXED = new RegExp(`^(?:${OFFSET})$`, 'i');

/** Clamps an instant to the range of JavaScript's Date, which ends some 270,000 years either side of 1970. */
const withinDates = (instant: number): number => Math.min(Math.max(instant, -8e12), 8e12);

function offsetFinder(name: string): (instant: number) => number {
  const remedy = 'Give a name such as UTC, Europe/Paris or America/New_York, or an offset such as +05:30.';
  if (FIXED.test(name)) return () => offsetSeconds(name);
  // Abbreviations are refused, because Node would silently take IST for India, and BST for Bangladesh.
  if (/^[a-z]{2}T$/i.test(name)) throw usageError(`--time-zone ${quoted(name)} could mean several zones`, remedy);
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
    return (instant) => offsetSeconds(format.format(withinDates(instant) * 1000).split('GMT')[1]);
  } catch {
    throw usageError(`--time-zone ${quoted(name)} is unknown`, remedy);
  }
}

/**
 * The names of the zones that this thread has used. The kernel refers to a zone by its position in this list, from 1.
 */
const zoneNames: string[] = [];

/** A time zone. In its methods a `clock` is a local time as seconds since 1970, and an `instant` is the same in UTC. */
export class Zone {
  readonly number: number;
  private readonly kernelSlots?: Int32Array;
  private readonly offsetAt: (instant: number) => number;
  private readonly days = new Map<number, Offsets>();

  /** Each day that is looked up is also put into the kernel's cache, so that the kernel can read its other times. */
  constructor(
    readonly name: string,
    kernel?: Kernel,
  ) {
    this.number = zoneNames.indexOf(name) + 1 || zoneNames.push(name);
    this.kernelSlots = kernel?.words(VALUES_REGION, (ZONE_DAYS * SLOT_BYTES) / 4);
    this.offsetAt = offsetFinder(name);
  }

  /** Returns the instant of a local time, or NaN if the zone's clocks skipped that time or showed it twice. */
  instantOf(clock: number): number {
    const { before, after, change } = this.around(clock);
    const isBefore = clock - before < change;
    if (isBefore === clock - after >= change) return Number.NaN;
    return clock - (isBefore ? before : after);
  }

  /**
   * Returns when the zone's clocks first showed this time or a later one, so a day starts even if midnight is skipped.
   */
  firstInstantOf(clock: number): number {
    const { before, after, change } = this.around(clock);
    return clock - before < change ? clock - before : Math.max(clock - after, change);
  }

  /** Returns the local time that the zone's clocks showed at an instant. */
  clockOf(instant: number): number {
    const { before, after, change } = this.around(instant);
    return instant + (instant < change ? before : after);
  }

  skips(clock: number): boolean {
    const { before, after } = this.around(clock);
    return after > before;
  }

  private around(clock: number): Offsets {
    const day = Math.floor(clock / DAY);
    let offsets = this.days.get(day);
    if (!offsets) {
      offsets = this.between((day - 1) * DAY, (day + 2) * DAY);
      this.days.set(day, offsets);
    }
    const slot = [this.number, day, offsets.before, offsets.after, offsets.change - day * DAY];
    if (day === (day | 0)) this.kernelSlots?.set(slot, (SLOT_BYTES * (day & (ZONE_DAYS - 1)) + SLOT_ZONE) / 4);
    return offsets;
  }

  private between(start: number, end: number): Offsets {
    const [before, after] = [this.offsetAt(start), this.offsetAt(end)];
    let [early, change] = [start, end];
    while (before !== after && change - early > 1) {
      const middle = Math.floor((early + change) / 2);
      if (this.offsetAt(middle) === before) early = middle;
      else change = middle;
    }
    return { before, after, change };
  }
}
