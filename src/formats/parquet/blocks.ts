// Cuts a file into blocks. A block holds the wanted columns' pages, still compressed, for a run of the file's rows.
import { collectGarbage } from '../../base/garbage.js';
import type { RowSizes } from '../../base/tuning.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import type { Block } from '../blocks.js';
import type { FilePart, TypedSpec } from '../format.js';
import { hasMiddleIn, keptGroupsOf } from '../typed/row-groups.js';
import { readFooter } from './footer.js';
import { GroupCutter } from './group-cutter.js';
import { type Group, rangeOfGroup } from './groups.js';
import type { Cut, Slice } from './page-runs.js';
import type { StoredColumn } from './schema.js';
import { wantedShapes } from './wanted-shapes.js';

export type { Slice };

/** The facts about a block that the scanner needs beside its bytes. */
export interface BlockDetail extends Omit<Cut, 'bytes'> {
  file: string;
  /** How the file stores each wanted column, by its number in the table. A column that the file lacks has no entry. */
  shapes: Map<number, StoredColumn>;
}

// The readers of a block take some kilobytes for each leaf. For a wide table they outlive V8's quick collections, and
// up to 100 MB of them would pile up. When memory is short, such a table is scanned on this thread, so a full
// collection is requested here now and then.
const MANY_LEAVES = 1000;
const LEAVES_PER_COLLECTION = 10_000;

export async function* readBlocks(spec: TypedSpec, { tuning }: RowSizes, part: FilePart): AsyncGenerator<Block> {
  const { file, range } = part;
  if (!file) throw new Error('Parquet is read from a whole file');
  if (file.size === 0) return;
  const footer = await readFooter(file);
  const shapes = wantedShapes(spec, footer.columns, file.name);
  const wanted = new Map([...shapes.values()].flatMap((shape) => shape.leaves).map((leaf) => [leaf.index, leaf]));
  const leaves = [...wanted.values()].sort((a, b) => a.index - b.index);
  const kept = keptGroupsOf(spec, file.name);
  const keptStarts = kept && new Set(kept.map(({ start }) => start));
  const isRead = (group: Group): boolean => {
    const place = rangeOfGroup(group);
    return (!range || hasMiddleIn(place, range)) && keptStarts?.has(place.start) !== false;
  };
  const cutter = new GroupCutter(file, footer, leaves, { ...part, ...tuning, wholeGroupBytes: spec.wholeGroupBytes });
  let scannedLeaves = 0;
  for await (const { bytes, ...cut } of cutter.cut(isRead)) {
    const detail: BlockDetail = { ...cut, file: file.name, shapes };
    yield { bytes, opens: { file: file.name, line: cut.firstRow + 1 }, detail };
    if (leaves.length >= MANY_LEAVES) scannedLeaves += leaves.length;
    if (scannedLeaves < LEAVES_PER_COLLECTION) continue;
    scannedLeaves = 0;
    await collectGarbage();
  }
}

/** Returns where the row groups lie, so that each of Hadoop's splits can be given some. */
export const cuts = async (file: Origin): Promise<ByteRange[]> =>
  file.size === 0 ? [] : Array.from((await readFooter(file)).groups(), rangeOfGroup);
