// This module is the entry point for reading, comparing and spelling cells as values rather than as bytes.
//
// A `Scale` says what kind some columns hold. Numbers, times, durations and addresses are all read as exact decimals: a
// time in seconds since 1970, a duration in seconds, and an address as its bits. They are compared by their ranks. The
// kernel reads the usual spellings inside its loops, and hands any other cell back to `ValueReader`.
import { NULL_CELL } from '../base/escapes.js';
import { type ByteText, shown } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import * as scales from '../kernel/scales.js';
import { parseAddress } from './addresses.js';
import { parseDuration, spellDuration } from './durations.js';
import { kernelFormatOf } from './kernel-formats.js';
import { type Misfit, misfit } from './misfits.js';
import { canonicalNumber, isNumber } from './numbers.js';
import { rankOf, TEXT_PREFIX, unranked } from './ranks.js';
import type { Scale } from './scale.js';
import { trimmed } from './text.js';
import { spellTime, TimeReader } from './times.js';

/**
 * A cell's value in the form that is compared: the text of an exact decimal, in any spelling that --numeric reads.
 * Under --compare text, it is the cell itself.
 */
export type Value = ByteText;

export const isMisfit = (read: unknown): read is Misfit =>
  typeof read === 'object' && read !== null && 'reason' in read;

/** Returns whether a cell is null as a value: a true null, or a blank, `\N` or the null marker once it is trimmed. */
export function isNullValue(cell: ByteText, nullMarker?: ByteText): boolean {
  if (cell === NULL_CELL || cell === nullMarker) return true;
  const text = trimmed(cell);
  return text === '' || text === '\\N' || text === nullMarker;
}

/** Escapes a text's control bytes and spaces, and ends it with one space. The results sort as the texts do. */
export const sortableText = (text: ByteText): ByteText =>
  `${text.replace(/[\0-!]/g, (sign) => `!${String.fromCharCode(0x40 + sign.charCodeAt(0))}`)} `;

const KERNEL_KINDS = {
  number: scales.NUMBER_KIND,
  time: scales.TIME_KIND,
  duration: scales.DURATION_KIND,
  address: scales.ADDRESS_KIND,
  text: scales.UNREAD_KIND,
};

function kernelScaleOf({ kind = 'text', dated, zoned, takesIntegers, shifted }: Scale, zone = 0): number {
  const timeFlags = (dated ? scales.DATED : 0) | (zoned ? scales.ZONED : 0) | (zone << scales.ZONE_SHIFT);
  return KERNEL_KINDS[kind] | timeFlags | (takesIntegers ? scales.TAKES_INTEGERS : 0) | (shifted ? scales.SHIFTED : 0);
}

function shiftedPosition(text: ByteText): Value | Misfit {
  const position = canonicalNumber(text);
  if (/^-?\d+$/.test(position)) return String(BigInt(position) + 1n);
  return {
    reason: `${shown(text)} is not a whole number, as a position in a .bed file must be`,
    remedy: 'Mend the value or check the column.',
  };
}

/** Reads cells that are not null, and whose escapes have been taken out. Spaces around a value do not count. */
export class ValueReader {
  readonly times?: TimeReader;
  /**
   * The settings for reading these cells, packed into the integer that the kernel's functions take. That integer is
   * valid only on this thread.
   */
  readonly kernelScale: number;

  /** Under --time-zone, the kernel learns the zone's rules from the cells that it hands back to this reader. */
  constructor(
    readonly scale: Scale,
    kernel?: Kernel,
  ) {
    if (scale.kind === 'time') this.times = new TimeReader(scale, kernel);
    const format = kernelFormatOf(scale.timeFormat, scale.dated === true, kernel);
    this.kernelScale =
      format === scales.NOT_ISO ? scales.UNREAD_KIND : kernelScaleOf(scale, this.times?.zone?.number) | format;
  }

  read(cell: ByteText): Value | Misfit {
    const { kind, takesIntegers, shifted } = this.scale;
    if (kind === 'text') return cell;
    const text = trimmed(cell);
    if (this.times) return this.times.read(text);
    if (shifted) return shiftedPosition(text);
    if (kind === 'number') return isNumber(text) ? text : misfit(text, this.scale);
    if (kind === 'duration') return parseDuration(text) ?? misfit(text, this.scale);
    if (kind === 'address') return parseAddress(text, takesIntegers)?.toString() ?? misfit(text, this.scale);
    return {
      reason: `the first rows hold no value, so the kind of ${shown(text)} is not known`,
      remedy: 'Name the kind with --compare number, time, address or text.',
    };
  }

  /** Returns bytes that sort as the values do, and are equal only for equal values. Text is its own sort key. */
  rank(cell: ByteText): ByteText | Misfit {
    const value = this.read(cell);
    return isMisfit(value) || this.scale.kind === 'text' ? value : (rankOf(value) as ByteText);
  }

  /**
   * Returns a sort key for a value, to which more text can be appended without changing the order. The key has no
   * control byte, and its only space is its last byte.
   */
  sortText(value: Value): ByteText {
    return this.scale.kind === 'text' ? sortableText(value) : `${rankOf(value)} `;
  }
}

/** Turns a value's sort key back into text for a person to read. An address is shown as its number. */
export function readableRank(rank: ByteText, scale: Scale): ByteText {
  if (scale.kind === 'text' || rank === '') return rank;
  const value = unranked(rank);
  if (rank.startsWith(TEXT_PREFIX)) return value;
  return scale.kind === 'time' ? spellTime(value, scale) : scale.kind === 'duration' ? spellDuration(value) : value;
}
