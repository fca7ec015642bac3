// Collects the counts and examples from which a run's report is built. Each thread or task has a tally of its own, and
// the driver merges them. Counts are added up, and examples are chosen by a fixed order, so the merged tally is the
// same however the work was divided.
import { compareBytes, textAt, viewOf } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import { type Bucket, Distances } from '../values/distances.js';
import { ComponentTally, noComponentCounts, type SizedComponent } from './components.js';
import { type Counts, noEscapes, noFindings } from './counts.js';
import { DiffExamples, type Example, noDiffCounts } from './diff/changes.js';
import { type FuzzyExampleData, FuzzyExamples, noFuzzyCounts } from './fuzzy/fuzzy-tally.js';
import { givesLeftAlone, type JoinType } from './join-types.js';
import { type CounterData, KeyCounter } from './key-counter.js';
import { KeySample, SAMPLE_SIZE, type SampleData } from './key-sample.js';
import { noOrderedCounts } from './ordered/ordered-tally.js';
import { type RankedRow, RowSample } from './row-sample.js';

/** The properties of a job that are needed to collect its counts for the report. */
export type Tallied = { tables: { key: unknown[] }[]; diagnose: boolean; tuning: { hashMask: number } } & (
  | {
      kind: 'join';
      type: JoinType;
      ordering?: unknown;
      fuzzy?: unknown;
      oneToOne?: boolean;
      fused?: Tallied[];
      groupings?: { by: string }[];
    }
  | { kind: 'self-join' }
);

/**
 * Returns the number of sides that a tally counts. A self-join has one table but two sides: its edges as looked up by
 * parent, and by child.
 */
export const sideCount = (job: Tallied): number => Math.max(2, job.tables.length);

/** A key, and how many rows each table has for it. */
export type KeyCounts = [key: ByteText, rows: number[]];

export interface Examples {
  /** A sample of each side's unmatched keys, followed by a sample of the matched keys. */
  samples: SampleData[];
  /** The number of rows of each unmatched key, for each side that has such keys. */
  counters: [side: number, counter: CounterData][];
  /** Some unmatched rows of each table, if the report is to show any. */
  rows: RankedRow[][];
  multipliers: KeyCounts[];
  /**
   * The row counts of the hot keys that were spread over several reducers. They are partial until all tallies are
   * merged.
   */
  spread: KeyCounts[];
  /** The distances between an as-of join's rows and their partners. */
  distances: Bucket[];
  /** Among the names that are their own ancestor, the one that comes first in byte order. */
  cycleMember?: ByteText;
  largestComponent?: SizedComponent;
  /** Some of the rows that a diff found to differ. */
  changes: Example[];
  /** The pairs of a fuzzy join that are worth checking, such as its weakest matches. */
  fuzzy: FuzzyExampleData;
}

export interface TallyData {
  counts: Counts;
  examples: Examples;
  fused: TallyData[];
}

const MULTIPLIERS_KEPT = 3;

/**
 * In a join of many tables, only this many have their unmatched keys counted. The later ones get just a small sample of
 * keys.
 */
const DETAILED_TABLES = 10;
const SMALL_SAMPLE_SIZE = 20;

export const productOf = (rows: number[]): number => rows.reduce((product, count) => product * count, 1);

/** The counts and examples that one thread or task has collected for the report. */
export class Tally {
  readonly counts: Counts;
  /** The tallies of the later steps of a chain that run in the same pass as this one. */
  readonly fused: Tally[];
  readonly hashMask: number;
  readonly distances = new Distances();
  readonly components: ComponentTally;
  readonly changes = new DiffExamples();
  readonly fuzzy = new FuzzyExamples();
  cycleMember?: ByteText;
  /** A sample of each table's unmatched rows. It is filled only if the report is to show them. */
  readonly rowSamples: RowSample[];
  private readonly samples: KeySample[];
  /** The counter of each side's most common unmatched keys. It is made when that side's first unmatched key comes. */
  private readonly counters: KeyCounter[] = [];
  /** Rows are counted for each unmatched key only in this many of the join's tables, starting with the left one. */
  private readonly countedSides: number;
  private readonly collectors: (() => void)[] = [];
  private readonly diagnose: boolean;
  private readonly selfJoin: boolean;
  private readonly multiplies: boolean;
  private readonly type: JoinType;
  private multipliers: KeyCounts[] = [];
  /**
   * The report lists the keys that produce the most result rows. Once that list is full, this is its lowest-ranked key,
   * which a new key has to beat.
   */
  private least: { product: number; key: DataView } = { product: 0, key: viewOf(Buffer.alloc(0)) };
  private readonly spread = new Map<ByteText, number[]>();

  constructor(job: Tallied) {
    const sides = Array.from({ length: sideCount(job) }, () => ({ rows: 0, matched: 0, unmatched: 0, nullKeys: 0 }));
    this.counts = {
      sides,
      findings: sides.map(noFindings),
      leftRowsMet: sides.map(() => 0),
      dropped: sides.map(() => 0),
      tied: sides.map(() => 0),
      kernelWritten: 0,
      graph: { names: 0, edges: 0, roots: 0, parentsWithNoRow: 0 },
      tree: { repeatedRows: 0, namelessRows: 0 },
      components: noComponentCounts(),
      diff: noDiffCounts(),
      written: 0,
      filtered: 0,
      updated: [],
      escapes: Array.from({ length: sides.length + 1 }, noEscapes),
      ordered: noOrderedCounts(),
      fuzzy: noFuzzyCounts(),
      extended: 0,
      cycleMembers: 0,
      longTotals: 0,
    };
    this.components = new ComponentTally(this.counts.components);
    const sizes = [...sides.map((_, side) => (side < DETAILED_TABLES ? SAMPLE_SIZE : SMALL_SAMPLE_SIZE)), SAMPLE_SIZE];
    this.samples = sizes.map((size) => new KeySample(size));
    this.rowSamples = sides.map(() => new RowSample());
    const countsKeys = job.diagnose && job.kind === 'join' && job.tables.every(({ key }) => key.length > 0);
    // Most right rows of a fuzzy, an as-of or a range join are not meant to be used, except under --one-to-one.
    this.countedSides = countsKeys ? (job.fuzzy || (job.ordering && !job.oneToOne) ? 1 : DETAILED_TABLES) : 0;
    this.fused = ((job.kind === 'join' && job.fused) || []).map((step) => new Tally(step));
    this.diagnose = job.diagnose;
    this.hashMask = job.tuning.hashMask;
    this.selfJoin = job.kind === 'self-join';
    this.type = job.kind === 'join' ? job.type : 'inner';
    // --agg gives each left row once, however many pairs it is in.
    this.multiplies = job.kind === 'join' && job.groupings?.[0]?.by !== 'left row' && !givesLeftAlone(job.type);
  }

  /**
   * Counts rows that were read from a table. A self-join's one table is both the left and the right side of the join,
   * so its rows are counted on both.
   */
  read(table: number, { count, nullKeys }: { count: number; nullKeys: number }): void {
    for (const side of this.selfJoin ? this.counts.sides : [this.counts.sides[table]]) {
      side.rows += count;
      side.nullKeys += nullKeys;
      side.unmatched += nullKeys;
    }
  }

  /** Returns the sample of a side's unmatched keys, or undefined if the report needs no examples. */
  unmatchedSample(side: number): KeySample | undefined {
    return this.diagnose ? this.samples[side] : undefined;
  }

  matchedSample(): KeySample | undefined {
    return this.unmatchedSample(this.samples.length - 1);
  }

  countsKeysOf(side: number): boolean {
    return side < this.countedSides;
  }

  /** Returns the counter of the rows of a side's unmatched keys, if the report names those keys. */
  keyCounter(side: number): KeyCounter | undefined {
    if (!this.countsKeysOf(side)) return undefined;
    this.counters[side] ??= new KeyCounter(this.hashMask);
    return this.counters[side];
  }

  /**
   * Records that `rows` rows with this key found no partner, for the report's sample and list of unmatched keys. The
   * caller has to add them to the totals in `counts.sides`.
   */
  unmatchedKey(side: number, view: DataView, start: number, end: number, rows: number): void {
    if (!this.diagnose) return;
    this.samples[side].offer(view, start, end);
    this.keyCounter(side)?.add(view, start, end, rows);
  }

  /** The fewest result rows that a key needs to be listed among those that multiply rows most. */
  get leastProduct(): number {
    return this.diagnose && this.multiplies ? this.least.product : Infinity;
  }

  /** Counts all the rows of one key as matched or unmatched. `rows` has the key's number of rows on each side. */
  key(view: DataView, start: number, end: number, rows: number[]): void {
    const { sides } = this.counts;
    let product = 1;
    for (let side = 0; side < sides.length; side++) product *= rows[side];
    const isMatched = product > 0 || (sides.length > 2 && this.isPartlyMatched(rows));
    if (sides.length > 2) this.countPartners(rows);
    for (let side = 0; side < sides.length; side++) {
      if (isMatched) sides[side].matched += rows[side];
      else sides[side].unmatched += rows[side];
      if (product > 0 || rows[side] === 0) continue;
      if (isMatched) this.unmatchedSample(side)?.offer(view, start, end);
      else this.unmatchedKey(side, view, start, end, rows[side]);
    }
    if (!this.diagnose || product === 0) return;
    this.samples[sides.length].offer(view, start, end);
    const { least } = this;
    if (product < least.product || !this.repeatsLeftRows(product, rows)) return;
    if (product === least.product && compareBytes(view, start, end, least.key, 0, least.key.byteLength) > 0) return;
    this.multiplier([textAt(view, start, end), [...rows]]);
  }

  /** Counts one reducer's share of the rows of a hot key that was spread over several reducers. */
  partOfKey(view: DataView, start: number, end: number, rows: number[], matched: boolean, counted: boolean[]): void {
    const share = rows.map((count, side) => (counted[side] ? count : 0));
    for (const [side, count] of share.entries()) {
      this.counts.sides[side][matched ? 'matched' : 'unmatched'] += count;
      if (count === 0) continue;
      if (matched) this.matchedSample()?.offer(view, start, end);
      else this.unmatchedKey(side, view, start, end, count);
    }
    if (this.diagnose && matched) this.addSpread([textAt(view, start, end), share]);
  }

  /**
   * Counts one name, or vertex, of a self-join's graph. `rows[0]` is the number of edges that have it as their parent,
   * and `rows[1]` the number that have it as their child.
   */
  name(view: DataView, start: number, end: number, rows: number[], hasRootRow: boolean): void {
    const { graph } = this.counts;
    // A root is not a missing parent, so it is left out of the sample of unmatched parents.
    if (hasRootRow && rows[1] === 0) this.counts.sides[0].unmatched += rows[0];
    else if (rows[0] + rows[1] > 0) this.key(view, start, end, rows);
    else return;
    graph.names++;
    if (rows[1] === 0) graph[hasRootRow ? 'roots' : 'parentsWithNoRow']++;
  }

  /** Resets the counts of result rows and cycles, since only the last round of a self-join writes its result. */
  forgetResult(): void {
    this.counts.written = 0;
    this.counts.cycleMembers = 0;
    this.cycleMember = undefined;
  }

  ownAncestor(key: ByteText): void {
    this.counts.cycleMembers++;
    this.offerCycleMember(key);
  }

  merge({ counts, examples, fused = [] }: Partial<TallyData>): void {
    for (const [step, tally] of fused.entries()) this.fused[step].merge(tally);
    if (counts) addNumbers(this.counts, counts);
    if (examples?.cycleMember !== undefined) this.offerCycleMember(examples.cycleMember);
    if (examples?.largestComponent) this.components.offer(examples.largestComponent);
    for (const [index, sample] of examples?.samples.entries() ?? []) this.samples[index].merge(sample);
    for (const [side, counter] of examples?.counters ?? []) this.keyCounter(side)?.merge(counter);
    for (const [table, rows] of examples?.rows.entries() ?? []) for (const row of rows) this.rowSamples[table].add(row);
    for (const key of examples?.multipliers ?? []) this.multiplier(key);
    for (const change of examples?.changes ?? []) this.changes.add(change);
    this.fuzzy.merge(examples?.fuzzy);
    this.distances.merge(examples?.distances ?? []);
    for (const key of examples?.spread ?? []) this.addSpread(key);
  }

  /**
   * Registers a callback that is run each time before the tally is read, so that code which keeps counts of its own can
   * add them to the tally.
   */
  beforeReading(collect: () => void): void {
    this.collectors.push(collect);
  }

  toJSON(): TallyData {
    for (const collect of this.collectors) collect();
    const samples = this.samples.map((sample) => sample.toJSON());
    const { counts, multipliers, cycleMember } = this;
    const examples: Examples = {
      samples,
      counters: this.counters.flatMap((counter, side) => [[side, counter.toJSON()]]),
      rows: this.rowSamples.map(({ rows }) => rows),
      multipliers,
      spread: [...this.spread],
      distances: this.distances.toJSON(),
      cycleMember,
      largestComponent: this.components.largest,
      changes: this.changes.toJSON(),
      fuzzy: this.fuzzy.toJSON(),
    };
    return { counts, examples, fused: this.fused.map((tally) => tally.toJSON()) };
  }

  /** Returns the keys that multiply left rows the most. It must be called only after all tallies have been merged. */
  topMultipliers(): KeyCounts[] {
    for (const key of this.spread) this.multiplier(key);
    this.spread.clear();
    return this.multipliers;
  }

  /**
   * Tells whether an outer join of three or more tables combines rows of a key even though some table lacks that key.
   */
  private isPartlyMatched(rows: number[]): boolean {
    const isInResult = this.type === 'full' || (this.type === 'left' && rows[0] > 0);
    return isInResult && rows.findIndex(Boolean) < rows.findLastIndex(Boolean);
  }

  private countPartners(rows: number[]): void {
    for (let side = 1; side < rows.length; side++) if (rows[side] > 0) this.counts.leftRowsMet[side] += rows[0];
  }

  private offerCycleMember(key: ByteText): void {
    if (this.cycleMember === undefined || key < this.cycleMember) this.cycleMember = key;
  }

  private addSpread([key, rows]: KeyCounts): void {
    const sum = this.spread.get(key);
    this.spread.set(key, sum ? sum.map((count, side) => count + rows[side]) : rows);
  }

  /**
   * Tells whether a key repeats left rows in the result. Many left orders for one right customer repeat no order, so
   * such a key is not reported.
   */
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

/** Adds each number in `other` to the one at the same place in `sums`. */
function addNumbers(sums: object, other: object): void {
  const own = sums as Record<string, number | object | undefined>;
  for (const [name, value] of Object.entries(other)) {
    if (typeof value === 'number') own[name] = ((own[name] as number) ?? 0) + value;
    else addNumbers(own[name] as object, value);
  }
}
