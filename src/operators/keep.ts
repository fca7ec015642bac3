// Implements --right-keep, which keeps one of each key's rows.
//
// For `min:` and `max:`, each compared cell is a field of its own, before the fields of the result. As a table is
// scanned, that field is replaced by the cell's rank: bytes that sort as the values do. So each value is read once,
// while its line is still known, and choosing between two rows is a comparison of bytes, wherever the rows have been in
// between.
import { ByteBuffer } from '../base/byte-buffer.js';
import { compareBytes, findByte, textAt } from '../base/bytes.js';
import { JoinError, type Place } from '../base/errors.js';
import { FIELD_SEPARATOR, unescapeCell } from '../base/escapes.js';
import { NULL_KEY, Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { Scanner } from '../formats/format.js';
import { HASH_REGION } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import {
  LONGEST_RANK_MARKER,
  MOST_RANKS,
  RANK_NULL_MARKER,
  RANK_SCALES,
  RANKED,
  RANKED_BYTES,
  RANKED_ENDS,
} from '../kernel/regions/hash.js';
import { localValueIn } from '../values/local-forms.js';
import { type Misfit, misfit } from '../values/misfits.js';
import { findScale, type Scale, type ValueOptions } from '../values/scale.js';
import { trimmed } from '../values/text.js';
import { isMisfit, isNullValue, sortableText, ValueReader } from '../values/values.js';
import type { JobTable, Keep } from './job.js';
import { mapBatches } from './map-batches.js';

/**
 * Finds the scale of a tie-breaking column of --right-keep, from a sample of its cells. --compare describes only the
 * first column, so a later one is compared as text if its cells are not numbers, times or durations. Numbers and times
 * in a local spelling are refused instead.
 */
export function tieBreakingScale(cells: ByteText[], options: ValueOptions, place: Place): Scale {
  const scale = findScale(cells, { ...options, compare: 'text', areHints: true });
  const local = scale.kind === 'text' && options.compare !== 'text' ? localValueIn(cells.map(trimmed)) : undefined;
  if (local === undefined) return scale;
  const { reason, remedy } = misfit(local, {});
  throw new JoinError('BAD_ROW', reason, remedy, { file: place.file });
}

/** Returns the offset at which one of a row's fields starts. */
function fieldStart(field: number, view: DataView, start: number, end: number): number {
  let from = start;
  for (let before = 0; before < field; before++) from = findByte(FIELD_SEPARATOR, view, from, end) + 1;
  return from;
}

/**
 * Compares a row with the row kept so far, which has the same key and stood earlier in the table. The result is above
 * zero if the row is the better one, and zero if they tie. Both must have come through `checkingValues`. The first
 * column in which they differ decides, and a null loses.
 */
export function compareWithKept(
  { which, by }: Keep,
  view: DataView,
  start: number,
  end: number,
  keptView: DataView,
  keptStart: number,
  keptEnd: number,
): number {
  if (!by) return which === 'last' ? 1 : -1;
  let rank = fieldStart(by.field, view, start, end);
  let keptRank = fieldStart(by.field, keptView, keptStart, keptEnd);
  for (let column = 0; column < by.scales.length; column++) {
    const rankEnd = findByte(FIELD_SEPARATOR, view, rank, end);
    const keptRankEnd = findByte(FIELD_SEPARATOR, keptView, keptRank, keptEnd);
    const order = compareBytes(view, rank, rankEnd, keptView, keptRank, keptRankEnd);
    if (order !== 0) return which === 'min' && rank < rankEnd && keptRank < keptRankEnd ? -order : order;
    rank = rankEnd + 1;
    keptRank = keptRankEnd + 1;
  }
  return 0;
}

/**
 * Says whether a row replaces the one that --right-keep has kept so far. Of two rows that tie, the earlier one stays.
 */
export const replacesKept = (...rows: Parameters<typeof compareWithKept>): boolean => compareWithKept(...rows) > 0;

/**
 * Wraps a scanner, so that each cell that --right-keep compares is replaced by a sort key, which is empty for a null. A
 * cell that cannot be read as its column's kind of value fails the job.
 */
export function checkingValues(scanner: Scanner, { keep }: JobTable, kernel: Kernel): Scanner {
  if (!keep?.by) return scanner;
  const ranker = new Ranker(keep.by, kernel);
  return mapBatches(scanner, (rows, lineOf) =>
    ranker.rank(rows, ({ reason, remedy }, row) => new JoinError('BAD_ROW', reason, remedy, { line: lineOf(row) })),
  );
}

/**
 * Copies a batch's rows end to end, each with the cells that --right-keep compares rewritten as sort keys. The copies
 * stay in the kernel's memory if they fit there.
 */
class Ranker {
  private readonly readers: ValueReader[];
  private readonly copies: ByteBuffer;
  /** The offset at which each copied row ends. */
  private readonly ends: Int32Array;
  private readonly marker: Buffer;
  private readonly scales: Int32Array;
  private readonly ownRows = new Rows();

  constructor(
    private readonly by: NonNullable<Keep['by']>,
    private readonly kernel: Kernel,
  ) {
    this.readers = by.scales.map((scale) => new ValueReader(scale, kernel));
    this.scales = kernel.words(HASH_REGION + RANK_SCALES, MOST_RANKS);
    this.copies = new ByteBuffer(kernel.region(HASH_REGION + RANKED, RANKED_BYTES));
    this.ends = kernel.words(HASH_REGION + RANKED_ENDS);
    this.marker = kernel.region(HASH_REGION + RANK_NULL_MARKER, LONGEST_RANK_MARKER);
  }

  rank(rows: Rows, refuse: (misfit: Misfit, row: number) => JoinError): Rows {
    const { by, copies, ends, kernel, readers } = this;
    const isInKernel = (): boolean => rows === kernel.rows && copies.isInGivenMemory && readers.length <= MOST_RANKS;
    // The null marker and the scales are set again for each batch, as several tables' scanners may share one kernel.
    const markerLength = this.marker.write(by.nullMarker, 'latin1');
    this.scales.set(readers.slice(0, MOST_RANKS).map(({ kernelScale }) => kernelScale));
    copies.take();
    for (let row = 0; row < rows.count; row++) {
      if (isInKernel()) {
        const wholeMarker = markerLength === by.nullMarker.length ? markerLength : 0;
        row = kernel.wasm.rankRows(row, rows.count, by.field, readers.length, wholeMarker);
        copies.length = row > 0 ? ends[row - 1] : 0;
        if (row === rows.count) break;
      }
      const misfit = this.copyRow(rows, row);
      if (misfit) throw refuse(misfit, row);
      ends[row] = copies.length;
    }
    if (!isInKernel()) return this.withKeys(rows);
    kernel.wasm.useRankedRows(rows.count);
    return rows;
  }

  private copyRow({ view, starts, ends }: Rows, row: number): Misfit | undefined {
    const { by, copies } = this;
    let at = fieldStart(by.field, view, starts[row], ends[row]);
    copies.append(view, starts[row], at);
    for (const reader of this.readers) {
      if (reader !== this.readers[0]) copies.appendByte(view.getUint8(at++));
      const from = at;
      at = findByte(FIELD_SEPARATOR, view, from, ends[row]);
      const cell = textAt(view, from, at);
      if (isNullValue(cell, by.nullMarker)) continue;
      const rank = reader.rank(unescapeCell(cell));
      if (isMisfit(rank)) return rank;
      // Text is its own sort key, but it has to be escaped in an order-preserving way, as a row in the internal form
      // cannot hold every byte.
      copies.appendText(reader.scale.kind === 'text' ? sortableText(rank) : rank);
    }
    copies.append(view, at, ends[row]);
    return undefined;
  }

  /** Makes a batch of the copies. A batch's rows and keys must lie in the same memory, so the keys are copied too. */
  private withKeys({ count, view, keyStarts, keyEnds }: Rows): Rows {
    const { copies, ends } = this;
    const rows = this.ownRows.clear();
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row] === NULL_KEY ? NULL_KEY : copies.length;
      if (key !== NULL_KEY) copies.append(view, keyStarts[row], keyEnds[row]);
      rows.add(row > 0 ? ends[row - 1] : 0, ends[row], key, copies.length);
    }
    rows.view = copies.view;
    return rows;
  }
}
