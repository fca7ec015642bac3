// Finds the different headers of a table's files, whose columns --union-by-name puts together.
import type { ByteText } from '../base/text.js';
import type { HeadRow } from '../formats/delimited/head-rows.js';
import { followsHeaderPart, headerPartsOf } from '../storage/names.js';
import type { Source } from '../storage/source.js';
import type { Examples } from '../tasks/surveys/examples.js';
import { type HeaderSearch, headerOfFile } from '../tasks/surveys/headers.js';
import { clusterFor, hasManyFiles, sampledFiles } from './cluster.js';
import type { TableInput } from './inputs.js';

/** Returns each different header of the table, with the first file that has it. */
export async function headersOf(input: TableInput, search: HeaderSearch) {
  const headerParts = headerPartsOf(input.sources);
  const sources = input.sources.filter(({ name }) => !followsHeaderPart(name, headerParts));
  const found = new Map<ByteText, { file: string; names: ByteText[]; header: HeadRow }>();
  for (const source of hasManyFiles({ ...input, sources }) ? await examplesOf(input, sources, search) : sources) {
    const header = await headerOfFile(source, search);
    if (header && !found.has(header.text)) found.set(header.text, { file: source.name, names: header.cells, header });
  }
  return [...found.values()];
}

/**
 * Caches the results of the Hadoop jobs that list the different headers of a table's files, by the table and the
 * search's settings. A table is opened several times while a join is planned.
 */
const surveyed = new WeakMap<Source[], Map<string, Promise<Examples>>>();

/**
 * Returns one file for each different header of a table on Hadoop. When no survey may run, as under --explain, it
 * returns a sample of the files.
 */
async function examplesOf(input: TableInput, sources: Source[], search: HeaderSearch): Promise<Source[]> {
  const cluster = clusterFor(input);
  if (!cluster || !input.run) return sampledFiles({ ...input, sources });
  const answers = surveyed.get(input.sources) ?? new Map<string, Promise<Examples>>();
  const asked = JSON.stringify(search);
  const question = { kind: 'headers', tuning: input.run.sizes.tuning, ...search } as const;
  const answer = answers.get(asked) ?? cluster.surveyFiles<Examples>(question, sources);
  surveyed.set(input.sources, answers.set(asked, answer));
  const names = new Set((await answer).map(([, file]) => file));
  return sources.filter(({ name }) => names.has(name));
}
