// Finds the columns of a Parquet or an Avro table on Hadoop that has too many files for the driver to open.
import { sum } from '../base/sum.js';
import type { SelfDescribing } from '../formats/registry.js';
import type { TypedTable } from '../formats/typed/table.js';
import { looseName } from '../rules/columns.js';
import type { Source } from '../storage/source.js';
import type { SchemaQuestion, Schemas } from '../tasks/surveys/schemas.js';
import { clusterFor, sampledFiles, scaledUp } from './cluster.js';
import type { TableInput } from './inputs.js';

/**
 * The number of files that are sampled from a table with a transaction log. The log declares the columns, so files are
 * opened only to estimate sizes.
 */
const SAMPLED_IF_LOGGED = 32;

const storedBytes = (sources: Source[]): number => sum(sources.map(({ storedSize = 0 }) => storedSize));

/**
 * Finds the columns of a table with many files. Any file may widen a column's type, so a survey looks at them all. When
 * no survey may run, as under --explain, a sample of the files is used. `sniff` reads the schemas of the files that the
 * driver opens.
 */
export async function sniffManyFiles(
  formatName: SelfDescribing,
  input: TableInput & Required<Pick<TableInput, 'run'>>,
  sniff: (sources: Source[]) => Promise<TypedTable>,
): Promise<TypedTable> {
  const { sources, logged, run } = input;
  const cluster = clusterFor(input);
  const sample = sampledFiles(input, logged && SAMPLED_IF_LOGGED);
  if (logged || !cluster || sample.length === 0) {
    const table = await sniff(sample);
    const factor = storedBytes(sources) / (storedBytes(sample) || 1);
    return scaledUp(table, factor);
  }
  const { maxRowBytes, tuning } = run.sizes;
  const question: SchemaQuestion = { kind: 'schemas', formatName, maxRowBytes, tuning };
  const { examples, rowCount, textBytes } = await cluster.surveyFiles<Schemas>(question, sources);
  const [names, sizes] = [new Set(examples.map(([, file]) => file)), new Map(textBytes)];
  const table = await sniff(sources.filter(({ name }) => names.has(name)));
  const columns = [...table.columns, ...(table.nested ?? [])];
  return { ...table, rowCount, textBytes: columns.map(({ name }) => sizes.get(looseName(name)) ?? 0) };
}
