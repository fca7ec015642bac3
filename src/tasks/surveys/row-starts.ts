// Reads CSV files from their top, to find for certain where their rows start.
import type { FormatSpec } from '../../formats/format.js';
import type { Origin } from '../../storage/source.js';
import { heartbeat } from '../hadoop-env.js';
import { RowFinder, type RowStart } from '../row-finder.js';
import type { Question } from '../task-spec.js';
import type { Survey } from './survey.js';

/**
 * The survey of the starts of rows. Its answer has a list for each file, in order, with the last row that starts at or
 * before each offset in the file's `places`.
 */
export const rowStartSurvey: Survey<Question, RowStart[][]> = {
  async answer({ maxRowBytes }, parts, format) {
    const found: RowStart[][] = [];
    for await (const { label, file } of parts) {
      const { headerless, places = [] } = label;
      const finder = await RowFinder.of({
        file: file as Origin,
        format: format as FormatSpec,
        headerless,
        maxRowBytes,
      });
      found.push(await finder.lastRowStarts(places, () => heartbeat('finding rows')));
    }
    return found;
  },
  merge: (earlier, later) => earlier.concat(later),
};
