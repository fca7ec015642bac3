import { wholeRows } from '../../src/rules/layout';
import { jobByHand } from '../../src/tasks/map/job-by-hand';

/** The spec of a join of two tab-separated tables, with whole rows in its result. */
export async function joinSpec(type, options = {}, tuning = {}) {
  const job = await jobByHand(options);
  const fieldCounts = ['semi', 'anti'].includes(type) ? [1] : [1, 1];
  const layout = { pieces: wholeRows(fieldCounts.length, 'NULL'), delimiter: '\t', fieldCounts };
  return { job: { ...job, type, layout, tuning: { ...job.tuning, ...tuning } } };
}
