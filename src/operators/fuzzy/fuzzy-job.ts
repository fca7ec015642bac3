// What a fuzzy join adds to a job. This is the only file of its folder that other jobs load.
import type { ByteText } from '../../base/text.js';
import type { Spelling } from '../../formats/spelling.js';

/** The settings of a fuzzy join. The text that is compared is the first field of each table's rows. */
export interface Fuzzy {
  /** The lowest score at which two rows match, in thousandths. */
  minScore: number;
  /** The most partners that a left row gets. */
  top: number;
  /** For each table, the text that stands for a null. */
  nullMarkers: ByteText[];
  /**
   * A fuzzy match's score is passed to the row writer as if it were the row of a third table. These are that row's
   * fields, each of which repeats the score `count` times.
   */
  scoreFields: { count: number; spelling: Spelling }[];
}
