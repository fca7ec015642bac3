/** Formats a share to a tenth of a percent. It never rounds to 100% or to 0%, but gives `>99.9%` or `<0.1%`. */
export function percent(part: number, whole: number): string {
  if (part === 0) return '0%';
  const rounded = Math.round((1000 * part) / whole) / 10;
  if (rounded === 100 && part < whole) return '>99.9%';
  return rounded === 0 ? '<0.1%' : `${rounded}%`;
}

/**
 * Returns the percentage of a table's rows that matched. Rows that --right-keep or a condition left out are not
 * counted.
 */
export const matchedShare = ({ matched, unmatched }: { matched: number; unmatched: number }): string =>
  percent(matched, matched + unmatched);
