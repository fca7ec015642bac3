// What a fuzzy join adds to a job. This is the only file of its folder that other jobs load.
import type { ByteText } from '../../base/text.js';
import type { Spelling } from '../../formats/spelling.js';

/** The text that is compared is the first field of each table's rows. */
export interface Fuzzy {
  /** The least score that counts, in thousandths. */
  minScore: number;
  /** The most partners that a left row gets. */
  top: number;
  /** For each table, the text that stands for a null. */
  nullMarkers: ByteText[];
  /** The layout takes the score from a row of its own. Each field of that row has the score so many times. */
  scoreFields: { count: number; spelling: Spelling }[];
}
