// A survey is a job that answers one of the planner's questions about a table that is too large for the driver to look
// through, such as which schemas its files have. Each mapper answers for its own split, and one reducer merges the
// answers in the order of the files.
import type { FormatSpec } from '../../formats/format.js';
import type { SplitPart } from '../map/split-parts.js';
import type { Question } from '../task-spec.js';

export interface Survey<Asked extends Question = Question, Answer = unknown> {
  /**
   * Answers the question for one mapper's split, as plain data. `format` is the table's format, if the planner knows
   * it.
   */
  answer(question: Asked, parts: AsyncIterable<SplitPart>, format?: FormatSpec): Promise<Answer>;
  /** Combines the answers for two consecutive sequences of splits. It may change and return `earlier`. */
  merge(earlier: Answer, later: Answer): Answer;
}
