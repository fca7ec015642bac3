// Runs a join on equal keys under --one-to-one, where the result need not be sorted. Rows are routed by the hash of
// their key, as in a hash join. Each partition is then sorted by key and merged. That sort is stable, so each key's
// rows come in the order of their files, and can be paired in turn. Under --sorted, the merge operator does the same
// with ranges of keys.
import type { ExchangePlan, Method, Operator } from '../exchange/exchange.js';
import { withRowNumbers } from '../exchange/row-numbers.js';
import { hashOperator } from '../hash/operator.js';
import type { JoinJob } from '../job.js';
import { LEFT } from '../ordered/ordering.js';
import { mergeJoiner } from '../sorted/merge-operator.js';

export const inTurnOperator: Operator<ExchangePlan<Method, JoinJob>> = {
  router: (plan, routing) => hashOperator.router({ ...plan, method: { operator: 'hash', probe: LEFT } }, routing),

  joiner(plan, workspace) {
    const job = plan.job.numbered ? withRowNumbers(plan.job) : plan.job;
    return mergeJoiner({ ...plan, job }, workspace, 'hash');
  },
};
