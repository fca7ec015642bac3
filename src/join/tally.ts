import { textAt } from './bytes.js';
import { JoinError } from './errors.js';
import { type Job, sideCount } from './job.js';
import { givesLeftAlone, sideName } from './join-types.js';
import { KeySample, type SampleData } from './key-sample.js';
import { type KeyRules, readableKey } from './keys.js';
import { type ByteText, quoted } from './text.js';

export interface SideCounts {
  rows: number;
  matched: number;
  /** Includes the rows with a null key. */
  unmatched: number;
  nullKeys: number;
}

export interface Counts {
  sides: SideCounts[];
  written: number;
  /** Routes that a round of a self-join made by putting two together. */
  extended: number;
}

/** A key, and how many rows each table has for it. */
export type KeyCounts = [key: ByteText, rows: number[]];

export interface Examples {
  /** The unmatched keys of each side, then the matched keys. */
  samples: SampleData[];
  multipliers: KeyCounts[];
  /** Parts of keys that were spread over reducers. */
  spread: KeyCounts[];
}

export interface TallyData {
  counts: Counts;
  examples: Examples;
}

const MULTIPLIERS_KEPT = 3;

export const productOf = (rows: number[]): number => rows.reduce((product, count) => product * count, 1);

/** What one thread or task saw. Tallies merge into the same whole, however the work was divided. */
export class Tally {
  readonly counts: Counts;
  private readonly samples: KeySample[];
  private readonly diagnose: boolean;
  private readonly multiplies: boolean;
  private multipliers: KeyCounts[] = [];
  private leastProduct = 2;
  private readonly spread = new Map<ByteText, number[]>();

  constructor(job: Job) {
    const sides = Array.from({ length: sideCount(job) }, () => ({ rows: 0, matched: 0, unmatched: 0, nullKeys: 0 }));
    this.counts = { sides, written: 0, extended: 0 };
    this.samples = Array.from({ length: sides.length + 1 }, () => new KeySample());
    this.diagnose = job.diagnose;
    this.multiplies = job.kind === 'join' && !givesLeftAlone(job.type);
  }

  read(side: number, rows: number, nullKeys: number): void {
    const counts = this.counts.sides[side];
    counts.rows += rows;
    counts.nullKeys += nullKeys;
    counts.unmatched += nullKeys;
  }

  /** One row whose key no other table has. */
  loneRow(side: number, view: DataView, start: number, end: number): void {
    this.counts.sides[side].unmatched++;
    if (this.diagnose) this.samples[side].offer(view, start, end);
  }

  /** All the rows of one key, as a count for each side. */
  key(view: DataView, start: number, end: number, rows: number[]): void {
    const { sides } = this.counts;
    let product = 1;
    for (let side = 0; side < sides.length; side++) product *= rows[side];
    for (let side = 0; side < sides.length; side++) {
      if (product > 0) sides[side].matched += rows[side];
      else sides[side].unmatched += rows[side];
      if (this.diagnose && product === 0 && rows[side] > 0) this.samples[side].offer(view, start, end);
    }
    if (!this.diagnose || product === 0) return;
    this.samples[sides.length].offer(view, start, end);
    if (product >= this.leastProduct) this.multiplier([textAt(view, start, end), [...rows]]);
  }

  /** One reducer's share of a key that was spread over several. */
  partOfKey(view: DataView, start: number, end: number, rows: number[], matched: boolean, counted: boolean[]): void {
    const share = rows.map((count, side) => (counted[side] ? count : 0));
    for (const [side, count] of share.entries()) {
      this.counts.sides[side][matched ? 'matched' : 'unmatched'] += count;
      if (this.diagnose && count > 0) this.samples[matched ? share.length : side].offer(view, start, end);
    }
    if (this.diagnose && matched) this.addSpread([textAt(view, start, end), share]);
  }

  merge({ counts, examples }: Partial<TallyData>): void {
    for (const [side, other] of counts?.sides.entries() ?? []) {
      for (const name of Object.keys(other) as (keyof SideCounts)[]) this.counts.sides[side][name] += other[name];
    }
    this.counts.written += counts?.written ?? 0;
    this.counts.extended += counts?.extended ?? 0;
    for (const [index, sample] of examples?.samples.entries() ?? []) this.samples[index].merge(sample);
    for (const key of examples?.multipliers ?? []) this.multiplier(key);
    for (const key of examples?.spread ?? []) this.addSpread(key);
  }

  toJSON(): TallyData {
    const samples = this.samples.map((sample) => sample.toJSON());
    return { counts: this.counts, examples: { samples, multipliers: this.multipliers, spread: [...this.spread] } };
  }

  /** The keys that repeat left rows most, once every part has been merged. */
  topMultipliers(): KeyCounts[] {
    for (const key of this.spread) this.multiplier(key);
    this.spread.clear();
    return this.multipliers;
  }

  private addSpread([key, rows]: KeyCounts): void {
    const sum = this.spread.get(key);
    this.spread.set(key, sum ? sum.map((count, side) => count + rows[side]) : rows);
  }

  private multiplier(key: KeyCounts): void {
    // Many orders for one customer multiply no order: a key counts when it repeats the left rows.
    if (!this.multiplies || productOf(key[1]) <= key[1][0]) return;
    this.multipliers = [...this.multipliers, key]
      .sort((a, b) => productOf(b[1]) - productOf(a[1]) || (a[0] < b[0] ? -1 : 1))
      .slice(0, MULTIPLIERS_KEPT);
    if (this.multipliers.length === MULTIPLIERS_KEPT) {
      this.leastProduct = productOf(this.multipliers[MULTIPLIERS_KEPT - 1][1]);
    }
  }
}

export const repeatedKeyError = (table: number, file: string, key: ByteText, rules: KeyRules): JoinError =>
  new JoinError(
    'REPEATED_KEY',
    `the ${sideName(table)} table repeats the key ${quoted(readableKey(key, rules))}, and --validate says it must not`,
    'Remove the repeated rows, add a column to the key, or mark this side "m".',
    { file },
  );
