import type { SideReport } from './report.js';

export const MOST_TABLES_SHOWN = 8;
const WORST_TABLES_SHOWN = 4;

/**
 * Returns the numbers of the tables that a person's report describes one by one. If there are many, those are the first
 * table and the ones with partners for the fewest left rows.
 */
export function tablesToShow(tables: SideReport[]): number[] {
  const sides = [...tables.keys()];
  if (tables.length <= MOST_TABLES_SHOWN) return sides;
  const partners = (side: number): number => tables[side].leftRowsMatched ?? 0;
  const worstFirst = sides.slice(1).sort((a, b) => partners(a) - partners(b));
  return [0, ...worstFirst.slice(0, WORST_TABLES_SHOWN)];
}
