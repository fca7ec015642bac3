// A misfit is a cell that cannot be read as its column's kind of value, such as a word among numbers. This module words
// the reason and the remedy of the error.
import { type ByteText, quoted, shown } from '../base/text.js';
import { parseAddress } from './addresses.js';

export interface Misfit {
  reason: string;
  remedy: string;
  /** True if the cell is a time, but its zone or its lack of one keeps it from being compared with the other times. */
  isZoneFault?: boolean;
}

const WANTED: Record<string, string> = {
  number: 'is not a number, unlike the other values',
  time: 'is not an ISO 8601 date or time, unlike the other values',
  duration: 'is not a duration, unlike the other values',
  address: 'is not an IP address, unlike the other values',
};

/** Tells whether a cell is what people and programs write for a missing value. */
export const isWordForNull = (cell: ByteText): boolean => /^(?:NA|N\/A|NaN|null|none|nil|NaT|-|\.)$/i.test(cell);

function remedyFor(cell: ByteText, kind: string, timeFormat?: string): string {
  if (isWordForNull(cell) || /^[+-]?inf(?:inity)?$/i.test(cell)) {
    return `If it stands for no value, or for an open end, give --null ${cell} for CSV or TSV. In Parquet, JSON Lines, a workbook or objects, make it a real null.`;
  }
  if (/^[\da-f.:]+\/\d+$/i.test(cell) && /[.:]/.test(cell)) {
    return 'A CIDR block is a range, such as 192.0.2.0/24: give it as the one right column of --between.';
  }
  if (kind === 'number' && parseAddress(cell) !== undefined) {
    return 'To compare addresses with integers that stand for IPv4 addresses, give --compare address.';
  }
  if (kind === 'address' && /^\d+$/.test(cell)) {
    return 'Under --compare address, an integer below 4294967296 with no leading zero is an IPv4 address.';
  }
  if (/^\d+(?:\.\d+){3}$/.test(cell)) return 'Each part of an address is 0 to 255, with no leading zero.';
  if (/^[+-]?\d+(?:,\d+)+(?:\.\d+)?$/.test(cell)) return 'Write numbers with a point, and nothing between thousands.';
  if (timeFormat !== undefined) return 'Mend the value, or the format.';
  if (kind === 'duration') return 'Mend the value or check the column. A duration is like PT90S, 00:01:30 or 90s.';
  if (kind === 'address')
    return 'Mend the value or check the column. An address is like 192.0.2.1 or 2001:db8::1, with no port.';
  if (kind === 'number' && /^\d{4}-\d\d-\d\d/.test(cell))
    return "Times can't be compared with numbers: check the columns.";
  if (/\d[-/.: ]\w+[-/.:, ]|\d[-/:]\d/.test(cell)) {
    return "If it is a date or a time, say how to read it, as in --time-format '%d/%m/%Y' or '%m/%d/%Y %H:%M'.";
  }
  return 'Mend the value or check the column. A header line needs --header, other times need --time-format, and --compare text orders by bytes.';
}

export function misfit(cell: ByteText, { kind = '', timeFormat }: { kind?: string; timeFormat?: string }): Misfit {
  const wanted =
    timeFormat === undefined
      ? (WANTED[kind] ?? 'is not a number, an ISO 8601 date or time, or an IP address')
      : `does not fit --time-format ${quoted(timeFormat)}`;
  return { reason: `${shown(cell)} ${wanted}`, remedy: remedyFor(cell, kind, timeFormat) };
}
