// Tells from their size whether plain numbers look like times since 1970, and in which unit.

const UNITS = ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'];

/** The years 1980 and 2100, in seconds since 1970. This range does not overlap itself when scaled to another unit. */
const [EARLIEST, LATEST] = [315_532_800, 4_102_444_800];

/** More than this share of the cells must look like times. The rest may hold a value such as 0 for "never". */
const LEAST_SHARE = 0.8;

export interface EpochUnit {
  name: string;
  perSecond: number;
}

export function epochUnitOf(cells: string[]): EpochUnit | undefined {
  const units = UNITS.map((name, place) => ({ name, perSecond: 1000 ** place }));
  return units.find(({ perSecond }) => {
    const fitting = cells.filter((cell) => Number(cell) >= EARLIEST * perSecond && Number(cell) < LATEST * perSecond);
    return fitting.length > LEAST_SHARE * cells.length;
  });
}
