// This module keeps a histogram of the distances between an as-of join's rows and their partners, from which the report
// takes a median. A distance's bucket is given by the first bits of its float, so the buckets are fixed in advance, and
// the histograms of threads and tasks merge into the same whole however the work was divided.

/** Each power of two is divided into 256 buckets, so a bucket's width is at most 1/256 of the distances in it. */
const BUCKET_BITS = 8;
const BUCKETS = 1 << BUCKET_BITS;

export type Bucket = [count: number, least: number, greatest: number];

export interface DistanceSummary {
  median: number;
  /** A median that is not exact is within 0.4% of the true one. */
  medianIsExact: boolean;
  greatest: number;
}

export class Distances {
  /** The buckets for each exponent of a float. They are made when a distance first needs them. */
  private readonly octaves: Float64Array[] = Array(2048);

  /** Adds the first `count` distances to the histogram. The array must begin at the start of its ArrayBuffer. */
  addAll(distances: Float64Array, count: number): void {
    const words = new Int32Array(distances.buffer);
    for (let at = 0; at < count; at++) this.add(words[2 * at + 1], 1, distances[at], distances[at]);
  }

  merge(buckets: Bucket[]): void {
    for (const bucket of buckets) this.add(new Int32Array(Float64Array.of(bucket[1]).buffer)[1], ...bucket);
  }

  /**
   * Adds `count` distances to one bucket of the histogram. `top` picks the bucket: it is the high 32 bits of the least
   * of them as a 64-bit float.
   */
  private add(top: number, count: number, least: number, greatest: number): void {
    this.octaves[top >> 20] ??= new Float64Array(3 * BUCKETS);
    const octave = this.octaves[top >> 20];
    const at = 3 * ((top >> (20 - BUCKET_BITS)) & (BUCKETS - 1));
    if (octave[at] === 0 || least < octave[at + 1]) octave[at + 1] = least;
    if (greatest > octave[at + 2]) octave[at + 2] = greatest;
    octave[at] += count;
  }

  /** Returns the buckets that are not empty, in order of distance. */
  toJSON(): Bucket[] {
    const buckets: Bucket[] = [];
    for (const octave of Object.values(this.octaves)) {
      for (let at = 0; at < octave.length; at += 3) {
        if (octave[at] > 0) buckets.push([octave[at], octave[at + 1], octave[at + 2]]);
      }
    }
    return buckets;
  }

  /** Returns the median and the greatest distance, or undefined if no distance was added. */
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
}

function ranked(buckets: Bucket[], rank: number): { value: number; isExact: boolean } {
  let [bucket, within] = [0, rank];
  while (within >= buckets[bucket][0]) within -= buckets[bucket++][0];
  const [count, least, greatest] = buckets[bucket];
  const isLast = within === count - 1;
  return { value: isLast ? greatest : least, isExact: isLast || within === 0 || least === greatest };
}
