// Plans the `score` column of a fuzzy join.
import { DOUBLE } from '../formats/typed/types.js';
import type { Fuzzy } from '../operators/fuzzy/fuzzy-job.js';
import type { FuzzySpec } from '../options/fuzzy-spec.js';
import { type PlanValue, SCORE, type ScoreColumn } from '../rules/plan-values.js';
import type { AggColumn, Formulas } from './formulas.js';
import type { WantedField } from './wanted-fields.js';

/**
 * Returns the score column of a fuzzy join. Like a column of --agg, it counts among the right table's columns, but is
 * not read from that table.
 */
export const scoreOfTable = (table: number): AggColumn & ScoreColumn => ({
  table,
  column: -1,
  isScore: true,
  aggregate: { name: SCORE, type: DOUBLE, sample: async () => ['1'] },
});

/**
 * Returns the fuzzy settings of a job. `texts` has the column or expression that is compared in each table, and
 * `scores` has the output fields that contain the score.
 */
export const planFuzzy = (
  { minScore, top }: FuzzySpec,
  texts: PlanValue[][],
  scores: WantedField[],
  formulas: Formulas,
): Fuzzy => ({
  minScore,
  top,
  nullMarkers: texts.map(([value]) => formulas.markerOf(value)),
  scoreFields: scores.map(({ values, spelling }) => ({ count: values.length, spelling })),
});
