// Refuses the job settings under which Hadoop Streaming would give a wrong result without any error.
import { usageError } from '../base/errors.js';
import { inTask, isOnlyReducer, property } from './hadoop-env.js';

export const KEY_PARTITIONER = 'org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner';

export function checkShuffleSettings(): void {
  if (!inTask()) return;
  for (const name of ['stream.map.output.field.separator', 'mapreduce.map.output.key.field.separator']) {
    if ((property(name) ?? '\t') !== '\t') throw usageError(`${name} is not a tab`, 'Leave that setting out.');
  }
  const fields = property('stream.num.map.output.key.fields') ?? '1';
  const reader = property('stream.map.output')?.toLowerCase() ?? 'text';
  const wholeLine = reader === 'keyonlytext';
  const setting = wholeLine ? `stream.map.output=${reader}` : `stream.num.map.output.key.fields=${fields}`;
  const sortsOnMore = wholeLine || fields !== '1';

  if (sortsOnMore && !isOnlyReducer() && !partitionsOnKey()) {
    throw usageError(
      `${setting} would send one key's lines to different reducers`,
      `Leave it out, or add -D mapreduce.partition.keypartitioner.options=-k1,1 and -partitioner ${KEY_PARTITIONER}.`,
    );
  }

  const comparator = property('mapreduce.partition.keycomparator.options');
  const harmless = !sortsOnMore ? /^-k1(,1)?$/ : fields === '2' && !wholeLine ? /^-k1(,2|,1 +-k2(,2)?r?)?$/ : /^-k1$/;
  if (comparator && !harmless.test(comparator.trim())) {
    throw usageError(
      `mapreduce.partition.keycomparator.options=${comparator} would make Hadoop treat different keys or tags as equal`,
      'Leave the comparator out. The default order is the right one.',
    );
  }
  checkGrouping();
}

export function checkGrouping(): void {
  if (property('mapreduce.job.output.group.comparator.class')) {
    throw usageError(
      "mapreduce.job.output.group.comparator.class would make Hadoop replace the key or the tag of some lines with another line's",
      'Leave that setting out.',
    );
  }
}

function partitionsOnKey(): boolean {
  const partitioner = property('mapred.partitioner.class');
  const options = property('mapreduce.partition.keypartitioner.options');
  // Hadoop still reads the old setting num.key.fields.for.partition, and prefers it to the key partitioner's options.
  const fields = property('num.key.fields.for.partition');
  const onFirstField = fields === undefined ? options?.trim() === '-k1,1' : fields === '1';
  return onFirstField && (partitioner?.endsWith('.KeyFieldBasedPartitioner') ?? false);
}

export function checkInputFormat(sideByFile: boolean): void {
  const format = property('mapred.input.format.class') ?? '';
  const remedy = 'Leave -inputformat out';
  if (sideByFile && /Combine/.test(format)) {
    throw usageError(`${format} mixes files in one task, so a row's side can't be told by its file`, `${remedy}.`);
  }
  if (/CombineText|NLine/.test(format) && property('stream.map.input.ignoreKey') !== 'true') {
    throw usageError(
      `${format} puts a byte offset before each row`,
      `${remedy}, or add -D stream.map.input.ignoreKey=true.`,
    );
  }
}
