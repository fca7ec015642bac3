// Divides a job's input among its mappers: a large file is cut at row ends, and small ones share a task.
import { sum } from '../../base/sum.js';
import type { FormatSpec } from '../../formats/format.js';
import { seeks } from '../../formats/registry.js';
import { hasMiddleIn, keptGroupsOf } from '../../formats/typed/row-groups.js';
import { codecOf } from '../../storage/codecs.js';
import type { ByteRange } from '../../storage/file-system.js';
import { encodeList } from '../../storage/hadoop/fields.js';
import { type HadoopFile, rangeFields } from '../../storage/hadoop/files.js';
import type { RangeLabel } from '../../tasks/hadoop-streams.js';

/** A file that the mappers read. */
export interface MapInput extends Pick<RangeLabel, 'name' | 'table' | 'headerless'> {
  file: HadoopFile;
  format: FormatSpec;
}

/** One mapper's work. */
export type Split = (ByteRange & { input: MapInput })[];

/** Gives a row's start near each of these places, in order, or fewer. */
export type FindCuts = (input: MapInput, places: number[]) => Promise<number[]>;

/** A task takes longer to start than to map a block of 128 MB. */
const USUAL_SPLIT_BYTES = 256 << 20;
const BLOCK_BYTES = 128 << 20;
/** As in Hadoop, a split may be this much too large, to save a tiny one. */
const SLACK = 1.1;
/** Opening a file takes about as long as mapping this much. */
const OPENING_BYTES = 64 << 10;

/** A byte of Parquet is about twice the work of a byte of text. */
const COLUMNAR_RATIO = 2;

/** Returns the stretches of a file that a split has to read. Row groups that a condition rules out are not among them. */
const readIn = ({ format, name }: MapInput, split: ByteRange): ByteRange[] =>
  keptGroupsOf(format, name)?.filter((group) => hasMiddleIn(group, split)) ?? [split];

const lengthOf = (ranges: ByteRange[]): number => sum(ranges.map(({ start, end }) => end - start));

function textBytes(input: MapInput, split: ByteRange = { start: 0, end: input.file.size }): number {
  const ratio = seeks(input.format) ? COLUMNAR_RATIO : (codecOf(input.file.path)?.usualRatio ?? 1);
  return lengthOf(readIn(input, split)) * ratio;
}

/** Returns the file offsets that divide the ranges into `count` shares of equal length. */
function evenPlaces(ranges: ByteRange[], count: number): number[] {
  const total = lengthOf(ranges);
  const places: number[] = [];
  let before = 0;
  for (const { start, end } of ranges) {
    const next = (): number => start + Math.floor((total * (places.length + 1)) / count) - before;
    while (places.length < count - 1 && next() < end) places.push(next());
    before += end - start;
  }
  return places;
}

/** Hadoop's own properties have their usual meanings. */
export function splitBytes(inputs: MapInput[], properties: Record<string, string>): number {
  const [least, most] = ['min', 'max'].map((end) =>
    Number(properties[`mapreduce.input.fileinputformat.split.${end}size`]),
  );
  const total = sum(inputs.map((input) => textBytes(input)));
  const share = Math.ceil(total / Number(properties['mapreduce.job.maps']));
  const usual = Math.min(share || Infinity, least ? BLOCK_BYTES : USUAL_SPLIT_BYTES);
  return Math.max(least || 1, Math.min(most || Infinity, usual));
}

export async function planSplits(inputs: MapInput[], bytes: number, findCuts: FindCuts): Promise<Split[]> {
  const splits: Split[] = [[]];
  let filled = 0;
  for (const input of inputs.filter(({ file }) => file.size > 0)) {
    const { size, path } = input.file;
    const count = codecOf(path) ? 1 : Math.ceil(textBytes(input) / bytes - (SLACK - 1));
    const places = evenPlaces(readIn(input, { start: 0, end: size }), count);
    const cuts = places.length > 0 ? await findCuts(input, places) : [];
    const ends = [...new Set([...cuts.filter((cut) => cut > 0), size])].sort((a, b) => a - b);
    for (const [index, end] of ends.entries()) {
      const start = ends[index - 1] ?? 0;
      if (readIn(input, { start, end }).length === 0) continue;
      const weight = textBytes(input, { start, end }) + Math.min(OPENING_BYTES, bytes / 4096);
      if (filled > 0 && filled + weight > SLACK * bytes) {
        splits.push([]);
        filled = 0;
      }
      splits[splits.length - 1].push({ input, start, end });
      filled += weight;
    }
  }
  return splits;
}

/** The list that adapter/mrjoin/RangeInputFormat.java reads. */
export const encodeSplits = (splits: Split[]): Buffer[] => [
  encodeList([splits.length]),
  ...splits.map((ranges, split) =>
    encodeList(
      ranges.flatMap(({ input: { file, format, name, table, headerless }, start, end }) => {
        const fileSize = seeks(format) ? file.size : undefined;
        const label: RangeLabel = { name, table, headerless, split, start, length: end - start, fileSize };
        return [...rangeFields(file, { start, end }), JSON.stringify(label), seeks(format) ? 'asked' : 'sent'];
      }),
    ),
  ),
];
