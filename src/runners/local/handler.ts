import type { Chunk } from '../../operators/outputs.js';

/** Works on one morsel after another, in one thread. It gives a morsel's rows in chunks, and then its result. */
export type Handler<Morsel, Result = void> = (morsel: Morsel) => Iterator<Chunk, Result>;

export interface Scanned {
  lines: number;
}

/** For work that writes no rows. */
export const withoutRows =
  <Morsel, Result>(work: (morsel: Morsel) => Result): Handler<Morsel, Result> =>
  (morsel) => ({ next: () => ({ done: true, value: work(morsel) }) });
