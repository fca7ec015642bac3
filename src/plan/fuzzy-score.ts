// The column `score` of a fuzzy join, and what the job needs to write it.
import { DOUBLE } from '../formats/typed/types.js';
import type { Fuzzy } from '../operators/fuzzy/fuzzy-job.js';
import type { FuzzySpec } from '../options/fuzzy-spec.js';
import { type PlanValue, SCORE, type ScoreColumn } from '../rules/plan-values.js';
import type { AggColumn, Formulas } from './formulas.js';
import type { WantedField } from './wanted-fields.js';

/** Like a column of --agg, the score counts among a right table's columns, but is not read from that table. */
export const scoreOfTable = (table: number): AggColumn & ScoreColumn => ({
  table,
  column: -1,
  isScore: true,
  aggregate: { name: SCORE, type: DOUBLE, sample: async () => ['1'] },
});

/** `texts` has the value that each table is compared by, and `scores` are the fields that the step's layout wants of the score. */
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
