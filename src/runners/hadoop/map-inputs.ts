// Lists the files that a job's mappers read, each with its label.

import { type FormatSpec, INNER } from '../../formats/format.js';
import { partitionValuesOf } from '../../formats/typed/logged.js';
import { keptGroupsOf } from '../../formats/typed/row-groups.js';
import type { PreparedTable } from '../../plan/prepared.js';
import type { RelationName } from '../../plan/stages.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import { followsHeaderPart, headerPartsOf } from '../../storage/names.js';
import { isHadoopPath } from '../../storage/schemes.js';
import type { Source } from '../../storage/source.js';
import type { FileLabel } from '../../tasks/task-spec.js';
import { copyTo, type Relation, relationOf, type StageContext } from '../runner.js';
import type { JobStage } from './job-orders.js';
import type { Jobs } from './jobs.js';
import type { MapInput } from './splits.js';

export function filesOfTable(sources: Source[], table: number, files: HadoopFiles, format?: FormatSpec): MapInput[] {
  const headerParts = headerPartsOf(sources);
  const log = format && 'columns' in format && format.log?.partitions.length ? format.log : undefined;
  return sources.map(({ name, encoding }) => {
    // A table may have a million files, so a label has only the properties that it needs.
    const label: FileLabel = { name, table };
    const keptGroups = format && keptGroupsOf(format, name);
    if (followsHeaderPart(name, headerParts)) label.headerless = true;
    if (encoding) label.encoding = encoding;
    if (log) label.partitionValues = partitionValuesOf(log, name);
    if (keptGroups) label.keptGroups = keptGroups;
    return { label, file: files.asListed(name), format };
  });
}

/**
 * Returns the tables that a stage's mappers read. Each comes with the name of the relation that is read in its place,
 * or with null if the user's own files are read.
 */
const tablesOf = (stage: JobStage): [table: number, relation: RelationName | null][] =>
  [...stage.inputs.entries()].filter(([table]) => stage.kind !== 'probe' || table === stage.probe);

/**
 * Returns the user's own files among those that a stage reads, for --explain. Intermediate relations are left out, as
 * they exist only once the plan runs.
 */
export const ownFilesOfStage = (stage: JobStage, tables: PreparedTable[], files: HadoopFiles): MapInput[] =>
  tablesOf(stage).flatMap(([table, relation]) =>
    relation ? [] : filesOfTable(tables[table].sources, table, files, stage.job.tables[table].format),
  );

export async function filesOfStage(stage: JobStage, jobs: Jobs, context: StageContext): Promise<MapInput[]> {
  const inputs = tablesOf(stage).map(async ([table, relation]): Promise<MapInput[]> => {
    if (!relation)
      return filesOfTable(context.tables[table].sources, table, jobs.files, stage.job.tables[table].format);
    const parts = await jobs.files.list(await onHadoop(relationOf(relation, context), jobs));
    return parts.map((file) => ({ label: { name: file.name, table }, file, format: INNER }));
  });
  return (await Promise.all(inputs)).flat();
}

/**
 * Returns the path on Hadoop of a stage's temporary result. If that was written on this machine, it is first copied to
 * the cluster.
 */
async function onHadoop(relation: Relation, jobs: Jobs): Promise<string> {
  if (isHadoopPath(relation.file.path)) return relation.file.path;
  const path = await jobs.newPath('copy');
  await jobs.files.create(path, async (sink) => copyTo(sink, await relation.open()));
  return path;
}
