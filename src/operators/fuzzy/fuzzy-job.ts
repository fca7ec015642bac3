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
   * The row writer reads the score as if it were a third table's row. Each field of that row repeats the score `count`
   * times.
   */
  scoreFields: { count: number; spelling: Spelling }[];
}
