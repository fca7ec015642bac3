import { compareBytes, textAt, viewOf } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { type ByteText, quoted } from '../base/text.js';
import { type Job, sideCount } from './job.js';
import { givesLeftAlone, sideName } from './join-types.js';
import { KeySample, type SampleData } from './key-sample.js';
import { type KeyRules, readableKey } from './keys.js';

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
  /** Names that are their own ancestor. */
  cycleMembers: number;
}

/** A key, and how many rows each table has for it. */
export type KeyCounts = [key: ByteText, rows: number[]];

export interface Examples {
  /** The unmatched keys of each side, then the matched keys. */
  samples: SampleData[];
  multipliers: KeyCounts[];
  /** Parts of keys that were spread over reducers. */
  spread: KeyCounts[];
  /** The first in byte order of the keys that are their own ancestor. */
  cycleMember?: ByteText;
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
  cycleMember?: ByteText;
  private readonly samples: KeySample[];
  private readonly diagnose: boolean;
  private readonly selfJoin: boolean;
  private readonly multiplies: boolean;
  private multipliers: KeyCounts[] = [];
  /** The last of the multipliers, once there are enough: the one to beat. */
  private least: { product: number; key: DataView } = { product: 0, key: viewOf(Buffer.alloc(0)) };
  private readonly spread = new Map<ByteText, number[]>();

  constructor(job: Job) {
    const sides = Array.from({ length: sideCount(job) }, () => ({ rows: 0, matched: 0, unmatched: 0, nullKeys: 0 }));
    this.counts = { sides, written: 0, extended: 0, cycleMembers: 0 };
    this.samples = Array.from({ length: sides.length + 1 }, () => new KeySample());
    this.diagnose = job.diagnose;
    this.selfJoin = job.kind === 'self-join';
    this.multiplies = job.kind === 'join' && !givesLeftAlone(job.type);
  }

  /** A self-join's rows count on both sides. */
  read(table: number, { count, nullKeys }: { count: number; nullKeys: number }): void {
    for (const side of this.selfJoin ? this.counts.sides : [this.counts.sides[table]]) {
      side.rows += count;
      side.nullKeys += nullKeys;
      side.unmatched += nullKeys;
    }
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
    const { least } = this;
    if (product < least.product || !this.repeatsLeftRows(product, rows)) return;
    if (product === least.product && compareBytes(view, start, end, least.key, 0, least.key.byteLength) > 0) return;
    this.multiplier([textAt(view, start, end), [...rows]]);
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

  ownAncestor(key: ByteText): void {
    this.counts.cycleMembers++;
    this.offerCycleMember(key);
  }

  merge({ counts, examples }: Partial<TallyData>): void {
    for (const [side, other] of counts?.sides.entries() ?? []) {
      for (const name of Object.keys(other) as (keyof SideCounts)[]) this.counts.sides[side][name] += other[name];
    }
    this.counts.written += counts?.written ?? 0;
    this.counts.extended += counts?.extended ?? 0;
    this.counts.cycleMembers += counts?.cycleMembers ?? 0;
    if (examples?.cycleMember !== undefined) this.offerCycleMember(examples.cycleMember);
    for (const [index, sample] of examples?.samples.entries() ?? []) this.samples[index].merge(sample);
    for (const key of examples?.multipliers ?? []) this.multiplier(key);
    for (const key of examples?.spread ?? []) this.addSpread(key);
  }

  toJSON(): TallyData {
    const samples = this.samples.map((sample) => sample.toJSON());
    const { counts, multipliers, cycleMember } = this;
    return { counts, examples: { samples, multipliers, spread: [...this.spread], cycleMember } };
  }

  /** The keys that repeat left rows most, once every part has been merged. */
  topMultipliers(): KeyCounts[] {
    for (const key of this.spread) this.multiplier(key);
    this.spread.clear();
    return this.multipliers;
  }

  private offerCycleMember(key: ByteText): void {
    if (this.cycleMember === undefined || key < this.cycleMember) this.cycleMember = key;
  }

  private addSpread([key, rows]: KeyCounts): void {
    const sum = this.spread.get(key);
    this.spread.set(key, sum ? sum.map((count, side) => count + rows[side]) : rows);
  }

  /** Many orders for one customer multiply no order, so such a key is not worth naming. */
  private repeatsLeftRows(product: number, rows: number[]): boolean {
    return this.multiplies && product > rows[0];
  }

  private multiplier(key: KeyCounts): void {
    if (!this.repeatsLeftRows(productOf(key[1]), key[1])) return;
    this.multipliers = [...this.multipliers, key]
      .sort((a, b) => productOf(b[1]) - productOf(a[1]) || (a[0] < b[0] ? -1 : 1))
      .slice(0, MULTIPLIERS_KEPT);
    const last = this.multipliers.at(MULTIPLIERS_KEPT - 1);
    if (last) this.least = { product: productOf(last[1]), key: viewOf(Buffer.from(last[0], 'latin1')) };
  }
}

export const repeatedKeyError = (table: number, file: string, key: ByteText, rules: KeyRules): JoinError =>
  new JoinError(
    'REPEATED_KEY',
    `the ${sideName(table)} table repeats the key ${quoted(readableKey(key, rules))}, and --validate says it must not`,
    'Remove the repeated rows, add a column to the key, or mark this side "m".',
    { file },
  );
