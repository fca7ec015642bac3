import fc from 'fast-check';

/** MRJOIN_SEED tries other cases, and MRJOIN_RUNS multiplies their number. */
export function forAll(cases, runs, check) {
  const { MRJOIN_SEED = 1, MRJOIN_RUNS = 1 } = process.env;
  return fc.assert(fc.asyncProperty(cases, check), {
    seed: 1000 * Number(MRJOIN_SEED) + runs,
    numRuns: Math.ceil(runs * Number(MRJOIN_RUNS)),
    // Shrinking starts processes too, and would outlast the test's time limit.
    endOnFailure: !process.env.MRJOIN_SHRINK,
    unbiased: true,
  });
}
