// How far as-of matches lie from their rows: a histogram that merges into the same whole however the work was divided.

/** Each bucket spans 1/256 of its distance, and has its count, its least and its greatest. */
const BUCKET_BITS = 8;
const BUCKETS = 1 << BUCKET_BITS;

export type Bucket = [count: number, least: number, greatest: number];

export interface DistanceSummary {
  median: number;
  /** If not, it is within 0.4%. */
  medianIsExact: boolean;
  greatest: number;
}

const bits = new DataView(new ArrayBuffer(8));

export class Distances {
  /** By a float's exponent. */
  private readonly octaves = new Array<Float64Array | undefined>(2048).fill(undefined);

  add(least: number, count = 1, greatest = least): void {
    bits.setFloat64(0, least, true);
    const top = bits.getInt32(4, true) & 0x7fffffff;
    const octave = this.octaves[top >> 20] ?? this.open(top >> 20);
    const at = 3 * ((top >> (20 - BUCKET_BITS)) & (BUCKETS - 1));
    if (octave[at] === 0 || least < octave[at + 1]) octave[at + 1] = least;
    if (greatest > octave[at + 2]) octave[at + 2] = greatest;
    octave[at] += count;
  }

  merge(buckets: Bucket[]): void {
    for (const [count, least, greatest] of buckets) this.add(least, count, greatest);
  }

  /** In order. */
  toJSON(): Bucket[] {
    const buckets: Bucket[] = [];
    for (const octave of this.octaves) {
      for (let at = 0; octave && at < octave.length; at += 3) {
        if (octave[at] > 0) buckets.push([octave[at], octave[at + 1], octave[at + 2]]);
      }
    }
    return buckets;
  }

  /** Absent if there are none. */
  summary(): DistanceSummary | undefined {
    const buckets = this.toJSON();
    if (buckets.length === 0) return undefined;
    const total = buckets.reduce((sum, [count]) => sum + count, 0);
    const [lower, upper] = [Math.floor((total - 1) / 2), Math.floor(total / 2)].map((rank) => ranked(buckets, rank));
    return {
      median: lower.value / 2 + upper.value / 2,
      medianIsExact: lower.isExact && upper.isExact,
      greatest: buckets[buckets.length - 1][2],
    };
  }

  private open(exponent: number): Float64Array {
    const octave = new Float64Array(3 * BUCKETS);
    this.octaves[exponent] = octave;
    return octave;
  }
}

function ranked(buckets: Bucket[], rank: number): { value: number; isExact: boolean } {
  let [bucket, within] = [0, rank];
  while (within >= buckets[bucket][0]) within -= buckets[bucket++][0];
  const [count, least, greatest] = buckets[bucket];
  const isLast = within === count - 1;
  return { value: isLast ? greatest : least, isExact: isLast || within === 0 || least === greatest };
}
