// Divides a job's input among its mappers, from the files' sizes alone: a large file is cut into ranges, and small ones
// share a task.
import { usageError } from '../../base/errors.js';
import { sum } from '../../base/sum.js';
import { figure } from '../../base/text.js';
import type { FormatSpec } from '../../formats/format.js';
import { seeks } from '../../formats/registry.js';
import { hasMiddleIn } from '../../formats/typed/row-groups.js';
import { codecOf } from '../../storage/codecs.js';
import type { ByteRange } from '../../storage/file-system.js';
import { encodeList, type Field } from '../../storage/hadoop/fields.js';
import { type HadoopFile, rangeFields } from '../../storage/hadoop/files.js';
import type { RangeLabel } from '../../tasks/hadoop-streams.js';
import type { FileLabel } from '../../tasks/task-spec.js';

/** A file that the mappers read. If it has no `format`, its mapper gets the whole file and can seek in it. */
export interface MapInput {
  label: FileLabel;
  file: HadoopFile;
  format?: FormatSpec;
}

/**
 * A range of bytes in an input file. If the file was cut into ranges of equal length without regard to rows, `step` is
 * that length. `tasks/row-finder.ts` explains how a mapper then finds where the rows start.
 */
export type InputRange = ByteRange & { input: MapInput; step?: number };

/** The ranges of files that one mapper reads. */
export type Split = InputRange[];

/** Starting a task takes longer than mapping 128 MB, so a split is usually two of HDFS's blocks. */
const USUAL_SPLIT_BYTES = 256 << 20;
const BLOCK_BYTES = 128 << 20;
/** As in Hadoop, a split may exceed its planned size by this factor, which avoids a tiny split at the end of a file. */
const SLACK = 1.1;
/** Opening a file takes about as long as mapping this many bytes. */
const OPENING_BYTES = 64 << 10;
/** Mapping a byte of Parquet or Avro takes about twice as long as mapping a byte of text. */
const COLUMNAR_RATIO = 2;

/**
 * Hadoop fails a job whose splits' locations take over 10 MB, which happens at about 70,000 splits, and its app master
 * keeps every task in a heap of 1 GB. So a very large job gets larger splits. Files that don't fill theirs can double
 * the planned number.
 */
const MOST_PLANNED_SPLITS = 10_000;
const MOST_SPLITS = 50_000;

/**
 * Returns the stretches of a file that a range has to read. Row groups that a condition rules out are not among them.
 */
const readIn = ({ label }: MapInput, range: ByteRange): ByteRange[] =>
  label.keptGroups?.filter((group) => hasMiddleIn(group, range)) ?? [range];

const lengthOf = (ranges: ByteRange[]): number => sum(ranges.map(({ start, end }) => end - start));

const isSought = ({ format }: MapInput): boolean => !format || seeks(format);

/** Estimates the work of mapping a range of a file, as the number of bytes of plain text that would take as long. */
function workOf(input: MapInput, range: ByteRange = { start: 0, end: input.file.size }): number {
  const ratio = isSought(input) ? COLUMNAR_RATIO : (codecOf(input.file.path)?.usualRatio ?? 1);
  return ratio * (input.label.keptGroups ? lengthOf(readIn(input, range)) : range.end - range.start);
}

/**
 * Returns the size to plan for each split, in bytes of plain text. It obeys Hadoop's usual properties for the size of
 * splits and the number of mappers.
 */
export function splitBytes(inputs: MapInput[], properties: Record<string, string>, mostMaps = Infinity): number {
  const [least, most] = ['min', 'max'].map((end) =>
    Number(properties[`mapreduce.input.fileinputformat.split.${end}size`]),
  );
  const total = inputs.reduce((all, input) => all + workOf(input), 0);
  const share = Math.ceil(total / Number(properties['mapreduce.job.maps']));
  const ofLargeJob = Math.ceil((total + OPENING_BYTES * inputs.length) / Math.min(MOST_PLANNED_SPLITS, mostMaps / 2));
  const usual = Math.min(share || Infinity, Math.max(least ? BLOCK_BYTES : USUAL_SPLIT_BYTES, ofLargeJob));
  const bytes = Math.max(least || 1, Math.min(most || Infinity, usual));
  if (total / bytes <= MOST_SPLITS) return bytes;
  throw usageError(
    `the -D settings ask for ${figure(Math.ceil(total / bytes))} mappers, but a job may have only ${figure(MOST_SPLITS)}`,
    'Lower mapreduce.job.maps, raise mapreduce.input.fileinputformat.split.maxsize, or leave both out.',
  );
}

/**
 * Returns the offsets that divide a file into ranges of about `bytes`, counting only the row groups that are read. A
 * file that is compressed or has to be decoded is not divided.
 */
export function placesIn(input: MapInput, bytes: number): number[] {
  const count = Math.ceil(workOf(input) / bytes - (SLACK - 1));
  if (count < 2 || codecOf(input.file.path) || input.label.encoding) return [];
  const ranges = readIn(input, { start: 0, end: input.file.size });
  const step = Math.ceil(lengthOf(ranges) / count);
  const places: number[] = [];
  let before = 0;
  for (const { start, end } of ranges) {
    const next = (): number => start + step * (places.length + 1) - before;
    while (next() < end) places.push(next());
    before += end - start;
  }
  return places;
}

/**
 * Divides the input files into splits of about `bytes`. `knownBoundaries` has the starts of rows or row groups for the
 * files that the driver has looked into.
 */
export function planSplits(inputs: MapInput[], bytes: number, knownBoundaries?: Map<MapInput, number[]>): Split[] {
  const splits: Split[] = [[]];
  let filled = 0;
  for (const input of inputs) {
    const { size } = input.file;
    const known = knownBoundaries?.get(input);
    const boundaries = known
      ? [...new Set(known)].filter((boundary) => boundary > 0 && boundary < size)
      : placesIn(input, bytes);
    const step = known || isSought(input) ? undefined : boundaries[0];
    for (let index = 0; index <= boundaries.length && size > 0; index++) {
      const range = { input, start: index > 0 ? boundaries[index - 1] : 0, end: boundaries.at(index) ?? size, step };
      const work = workOf(input, range);
      if (work === 0) continue;
      const weight = work + Math.min(OPENING_BYTES, bytes / 4096);
      if (filled > 0 && filled + weight > SLACK * bytes) {
        splits.push([]);
        filled = 0;
      }
      splits[splits.length - 1].push(range);
      filled += weight;
    }
  }
  return splits;
}

/** Makes splits of `filesEach` whole files, or of more if there would otherwise be too many mappers. */
export function splitsOfFiles(inputs: MapInput[], filesEach: number): Split[] {
  const ranges = inputs.filter(({ file }) => file.size > 0).map((input) => ({ input, start: 0, end: input.file.size }));
  const each = Math.max(filesEach, Math.ceil(ranges.length / MOST_PLANNED_SPLITS));
  return Array.from({ length: Math.ceil(ranges.length / each) || 1 }, (_, split) =>
    ranges.slice(split * each, (split + 1) * each),
  );
}

/** Encodes the splits, one at a time, as the list that adapter/mrjoin/RangeInputFormat.java reads. */
export function* encodeSplits(splits: Split[]): Generator<Buffer> {
  yield encodeList([splits.length]);
  for (const [split, ranges] of splits.entries()) {
    const fields: Field[] = [];
    for (const { input, start, end, step } of ranges) {
      const fileSize = step !== undefined || isSought(input) ? input.file.size : undefined;
      const label: RangeLabel = { split, start, length: end - start, fileSize, step, ...input.label };
      fields.push(...rangeFields(input.file, { start, end }), JSON.stringify(label), fileSize ? 'asked' : 'sent');
    }
    yield encodeList(fields);
  }
}
