/** Spells a share to a tenth of a percent. Only all is 100%, and only none is 0%. */
export function percent(part: number, whole: number): string {
  if (part === 0) return '0%';
  const rounded = Math.round((1000 * part) / whole) / 10;
  if (rounded === 100 && part < whole) return '>99.9%';
  return rounded === 0 ? '<0.1%' : `${rounded}%`;
}

/** Rows that --right-keep or a condition left out are no part of the share. */
export const matchedShare = ({ matched, unmatched }: { matched: number; unmatched: number }): string =>
  percent(matched, matched + unmatched);
