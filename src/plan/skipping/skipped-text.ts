// Describes the files and row groups that a condition has ruled out, for --explain and the report.
import { counted, figure } from '../../base/text.js';
import type { Skipped, TableInput } from '../inputs.js';

/** Returns words such as `364 of 365 files and 3 of 4 row groups`. */
export function skippedText({ files, allFiles, rowGroups, allRowGroups }: Skipped): string {
  const ofFiles = `${figure(files)} of ${counted(allFiles, 'file')}`;
  const ofGroups = `${figure(rowGroups)} of ${counted(allRowGroups, 'row group')}`;
  if (allRowGroups === 0 || (rowGroups === 0 && files > 0)) return ofFiles;
  return files === 0 ? ofGroups : `${ofFiles} and ${ofGroups}`;
}

export const skippedNotes = ({ name, skipped }: TableInput): string[] =>
  skipped && skipped.files + skipped.rowGroups > 0
    ? [`${name}: the condition ruled out ${skippedText(skipped)}. Their rows were not read, and are in no count.`]
    : [];
