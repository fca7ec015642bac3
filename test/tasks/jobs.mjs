import { jobByHand } from '../../src/tasks/map/options';

/** The spec of a join of two tab-separated tables, with whole rows in its result. */
export function joinSpec(type, options = {}, tuning = {}) {
  const job = jobByHand(options);
  const widths = ['semi', 'anti'].includes(type) ? [1] : [1, 1];
  return { job: { ...job, type, layout: { marker: 'NULL', widths }, tuning: { ...job.tuning, ...tuning } } };
}
