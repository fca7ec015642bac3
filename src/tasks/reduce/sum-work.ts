import { bufferOf } from '../../base/bytes.js';
import type { Block } from '../../formats/blocks.js';
import { addMatchCounts, type MatchCounts } from '../../operators/hash/match-counts.js';
import { packMatchCounts, unpackMatchCounts } from '../../operators/hash/serialise.js';
import type { Job } from '../../operators/job.js';
import { Tally } from '../../rules/tally.js';
import type { Work } from '../run-task.js';

/** The one reducer of a join that its mappers have done. Each line is a mapper's match counts, and it adds them up. */
export function sumWork(job: Job): Work<Block> {
  let sum: MatchCounts[] = [];
  return {
    tally: new Tally(job),
    take({ bytes }) {
      for (const line of bufferOf(bytes).toString('latin1').split('\n').slice(0, -1)) sum = withMatchCounts(sum, line);
      return [];
    },
    finish: () => [],
    packMatchCounts: () => packMatchCounts(sum),
  };
}

export function withMatchCounts(sum: MatchCounts[], packed: string): MatchCounts[] {
  const counts = unpackMatchCounts(packed);
  for (const [step, own] of sum.entries()) addMatchCounts(own, counts[step]);
  return sum.length > 0 ? sum : counts;
}
