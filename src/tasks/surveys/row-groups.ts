// Finds the row groups of each Parquet file that a condition does not rule out.
import type { Expression } from '../../expressions/expression.js';
import type { FormatSpec } from '../../formats/format.js';
import { type FileGroups, TableSkipper } from '../../operators/skipping/table-skipper.js';
import type { Origin } from '../../storage/source.js';
import type { Question } from '../task-spec.js';
import type { Survey } from './survey.js';

export interface RowGroupQuestion extends Question {
  kind: 'row groups';
  condition: Expression;
  /** For each column that the filter condition reads, its position in the table. */
  columns: number[];
}

/** The survey of the row groups that a condition keeps. Its answer has an entry for each file, in order. */
export const rowGroupSurvey: Survey<RowGroupQuestion, FileGroups[]> = {
  async answer({ condition, columns }, parts, format) {
    const skipper = new TableSkipper(format as FormatSpec, condition, columns);
    const found: FileGroups[] = [];
    for await (const { file } of parts) found.push(await skipper.wantedGroups(file as Origin));
    return found;
  },
  merge(earlier, later) {
    for (const groups of later) earlier.push(groups);
    return earlier;
  },
};
