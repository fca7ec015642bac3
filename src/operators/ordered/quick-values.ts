// The usual spellings of values, straight from bytes to fixed point. Any other cell is left to rules/ordered.
import { DAY, daysSince1970, isDate } from '../../rules/ordered/calendar.js';
import type { Scale } from '../../rules/ordered/scale.js';
import { agreesWithIso } from '../../rules/ordered/time-format.js';
import type { Zone } from '../../rules/ordered/zones.js';
import { BILLION, INEXACT, MILLION, storeSigned } from './fixed-point.js';

/** What a parser made of a cell. */
export const NOT_READ = 0;
export const READ = 1;
/** A date with no time. */
export const READ_DATE = 2;

/** A cell is followed by a byte that is no part of any value, so a parser may look at `end`. */
export interface QuickParser {
  parse(view: DataView, start: number, end: number, into: Float64Array, at: number): number;
}

const [PLUS, MINUS, POINT, SLASH, ZERO, COLON, SPACE, T, Z] = Buffer.from('+-./0: TZ');

const POWERS = Float64Array.from({ length: 10 }, (_, power) => 10 ** power);

const isDigit = (digit: number): boolean => digit >>> 0 <= 9;

/** The digits after a point, in billionths. */
class Fraction {
  billionths = 0;

  /** Returns where they end. */
  read(view: DataView, start: number): number {
    let at = start;
    let sum = 0;
    let digit = view.getUint8(at) - ZERO;
    for (; isDigit(digit) && at - start < 9; digit = view.getUint8(++at) - ZERO) sum = (sum * 10 + digit) | 0;
    let billionths = sum * POWERS[9 - (at - start)];
    let beyond = 0;
    for (; isDigit(digit); digit = view.getUint8(++at) - ZERO) beyond |= digit;
    if (beyond !== 0) billionths += INEXACT;
    this.billionths = billionths;
    return at;
  }
}

function storeWhole(into: Float64Array, at: number, whole: number, billionths: number): void {
  const millions = Math.floor(whole / MILLION);
  into[at] = millions;
  into[at + 1] = (whole - millions * MILLION) * BILLION + billionths;
}

class NumberParser implements QuickParser {
  private readonly fraction = new Fraction();

  parse(view: DataView, start: number, end: number, into: Float64Array, at: number): number {
    const isNegative = view.getUint8(start) === MINUS;
    const first = isNegative ? start + 1 : start;
    let point = first;
    while (isDigit(view.getUint8(point) - ZERO)) point++;
    if (point === first || point - first > 21) return NOT_READ;
    if (point < end && (view.getUint8(point) !== POINT || this.fraction.read(view, point + 1) !== end)) return NOT_READ;
    let [millions, units, place] = [0, 0, first];
    for (; place < point - 6; place++) millions = millions * 10 + (view.getUint8(place) - ZERO);
    for (; place < point; place++) units = (units * 10 + view.getUint8(place) - ZERO) | 0;
    storeSigned(into, at, isNegative, millions, units * BILLION + (point < end ? this.fraction.billionths : 0));
    return READ;
  }
}

/** Above 9999 if they are not both digits. */
function twoDigits(view: DataView, at: number): number {
  const tens = view.getUint8(at) - ZERO;
  const units = view.getUint8(at + 1) - ZERO;
  return isDigit(tens) && isDigit(units) ? 10 * tens + units : 10_000;
}

class IsoTimeParser implements QuickParser {
  private readonly fraction = new Fraction();

  constructor(
    private readonly dated: boolean,
    private readonly zoned: boolean,
    private readonly zone?: Zone,
  ) {}

  parse(view: DataView, start: number, end: number, into: Float64Array, at: number): number {
    if (!this.dated) return this.zone ? NOT_READ : this.parseClock(view, start, end, 0, into, at);
    if (end - start < 10 || view.getUint8(start + 4) !== MINUS || view.getUint8(start + 7) !== MINUS) return NOT_READ;
    const year = 100 * twoDigits(view, start) + twoDigits(view, start + 2);
    const month = twoDigits(view, start + 5);
    const day = twoDigits(view, start + 8);
    if (year > 9999 || !isDate(year, month, day)) return NOT_READ;
    const days = daysSince1970(year, month, day);
    if (end - start > 10) {
      const between = view.getUint8(start + 10);
      return between === T || between === SPACE ? this.parseClock(view, start + 11, end, days, into, at) : NOT_READ;
    }
    if (this.zoned || this.zone) return NOT_READ;
    storeWhole(into, at, days * DAY, 0);
    return READ_DATE;
  }

  private parseClock(view: DataView, start: number, end: number, days: number, into: Float64Array, at: number): number {
    if (end - start < 5 || view.getUint8(start + 2) !== COLON) return NOT_READ;
    const hour = twoDigits(view, start);
    const minute = twoDigits(view, start + 3);
    let [second, billionths, place] = [0, 0, start + 5];
    if (end - place >= 3 && view.getUint8(place) === COLON) {
      second = twoDigits(view, place + 1);
      place += 3;
      if (view.getUint8(place) === POINT && isDigit(view.getUint8(place + 1) - ZERO)) {
        place = this.fraction.read(view, place + 1);
        billionths = this.fraction.billionths;
      }
    }
    if (hour > 23 || minute > 59 || second > 59) return NOT_READ;
    let seconds = days * DAY + (hour * 3600 + minute * 60 + second);
    if (place < end) seconds -= offsetAt(view, place, end);
    else if (this.zone) seconds = this.zone.instantOf(seconds);
    if (Number.isNaN(seconds) || (!this.zone && place < end !== this.zoned)) return NOT_READ;
    storeWhole(into, at, seconds, billionths);
    return READ;
  }
}

/** Z, +02 or +02:00, in seconds. Otherwise NaN. */
function offsetAt(view: DataView, start: number, end: number): number {
  const sign = view.getUint8(start);
  if (end - start === 1 && sign === Z) return 0;
  const hasMinutes = end - start === 6 && view.getUint8(start + 3) === COLON;
  if ((sign !== PLUS && sign !== MINUS) || (end - start !== 3 && !hasMinutes)) return Number.NaN;
  const hours = twoDigits(view, start + 1);
  const minutes = hasMinutes ? twoDigits(view, start + 4) : 0;
  if (hours > 23 || minutes > 59) return Number.NaN;
  return (sign === PLUS ? 60 : -60) * (60 * hours + minutes);
}

export class Ipv4Parser implements QuickParser {
  /** Of the last address read. */
  private address = 0;

  parse(view: DataView, start: number, end: number, into: Float64Array, at: number): number {
    if (this.readAddress(view, start) !== end) return NOT_READ;
    storeWhole(into, at, this.address >>> 0, 0);
    return READ;
  }

  /** Stores a CIDR block's first and last address. */
  parseBlock(view: DataView, start: number, end: number, lows: Float64Array, highs: Float64Array, at: number): number {
    const slash = this.readAddress(view, start);
    const digits = end - slash - 1;
    if (slash < 0 || view.getUint8(slash) !== SLASH || digits < 1 || digits > 2) return NOT_READ;
    const length = digits === 2 ? twoDigits(view, slash + 1) : view.getUint8(slash + 1) - ZERO;
    if (length >>> 0 > (digits === 2 ? 32 : 9)) return NOT_READ;
    const mask = length === 32 ? 0 : -1 >>> length;
    storeWhole(lows, at, (this.address & ~mask) >>> 0, 0);
    storeWhole(highs, at, (this.address | mask) >>> 0, 0);
    return READ;
  }

  /** Returns where it ends, or -1. */
  private readAddress(view: DataView, start: number): number {
    let [address, at] = [0, start];
    for (let part = 0; ; part++, at++) {
      let byte = view.getUint8(at) - ZERO;
      if (!isDigit(byte)) return -1;
      for (let digit = view.getUint8(++at) - ZERO; isDigit(digit); digit = view.getUint8(++at) - ZERO) {
        if (byte === 0 || byte > 25) return -1;
        byte = byte * 10 + digit;
      }
      if (byte > 255) return -1;
      address = (address << 8) | byte;
      if (part === 3) break;
      if (view.getUint8(at) !== POINT) return -1;
    }
    this.address = address;
    return at;
  }
}

export function quickParser({ kind, dated, zoned, timeFormat }: Scale, zone?: Zone): QuickParser | undefined {
  if (kind === 'number') return new NumberParser();
  if (kind === 'address') return new Ipv4Parser();
  const readsIso = kind === 'time' && (timeFormat === undefined || (agreesWithIso(timeFormat) && dated));
  return readsIso ? new IsoTimeParser(Boolean(dated), Boolean(zoned), zone) : undefined;
}
