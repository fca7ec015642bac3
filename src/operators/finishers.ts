// Makes the finishers of a job: the steps that filter, compute or group rows between its join and its format's writer.
// Most jobs have none.
import type { Kernel } from '../kernel/kernel.js';
import type { Counts } from '../rules/counts.js';
import { GroupingFinisher } from './aggregate/grouping-finisher.js';
import type { Finisher } from './computing/computing.js';
import { Projector } from './computing/projector.js';
import { tabbedCells } from './computing/tabbed-cells.js';
import { groupsPairs, type Job } from './job.js';

/** Returns the steps that filter, compute or group a join's result, in the order in which they take the rows. */
export function finishersOf(job: Job, counts: Counts, kernel?: Kernel): Finisher[] {
  // Where --agg groups a join's rows by their left row, --update and the computed columns are applied later, by the
  // stage that merges those groups.
  const finishes = groupsPairs(job) ? [] : [job.update, job.finish].filter((finish) => finish !== undefined);
  const hasTabbedCells = job.kind === 'self-join' && job.finish && !job.tree;
  const [grouping] = job.groupings ?? [];
  return [
    ...(hasTabbedCells ? [tabbedCells] : []),
    ...finishes.map((finish) => new Projector(finish, counts, kernel)),
    ...(grouping ? [new GroupingFinisher(grouping, job, counts, kernel)] : []),
  ];
}
