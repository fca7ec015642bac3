// Made-up tables for the tests of suggest.

/** Returns a generator of whole numbers below a limit, which gives the same ones for the same seed. */
export function dice(seed) {
  let state = seed * 7919 + 104_729;
  return (limit) => {
    state = (state * 48_271) % 0x7fffffff;
    return Math.floor((state / 0x7fffffff) * limit);
  };
}

export const range = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

export const csv = (header, rows) => `${[header, ...rows].filter(Boolean).join('\n')}\n`;

export const shuffled = (rows, roll) =>
  rows
    .map((row) => [roll(1e9), row])
    .sort((a, b) => a[0] - b[0])
    .map(([, row]) => row);

export const day = (number) => new Date(Date.UTC(2024, 0, number)).toISOString().slice(0, 10);

export const word = (roll) => range(7, () => (10 + roll(26)).toString(36)).join('');
