// Runs the planner's surveys, which inspect large tables, as Hadoop jobs. See `tasks/surveys/survey.ts`.
import type { Cluster } from '../../plan/cluster.js';
import type { Jobs } from './jobs.js';
import { filesOfTable } from './map-inputs.js';

/**
 * Returns the object through which the planner runs surveys. `filesEach` is the number of files that one mapper looks
 * into.
 */
export const clusterOf = (jobs: Jobs, filesEach: number): Cluster => ({
  survey: (question, sources, format) =>
    jobs.survey({ task: 'survey', question, format }, filesOfTable(sources, 0, jobs.files, format)),
  surveyFiles: (question, sources, format) =>
    jobs.survey({ task: 'survey', question, format }, filesOfTable(sources, 0, jobs.files, format), filesEach),
});
