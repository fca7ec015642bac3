// Rewrites the keys that a scanner gives into what the job compares: trimmed and folded text, and one spelling for each
// value. This is the one place where that happens, for every format.
//
// The kernel rewrites its own batch in place, and stops at a key that it leaves to `PartNormaliser`. A batch outside
// the kernel's memory, or one whose new keys do not fit there, is copied together with its new keys.

import { ByteBuffer } from '../base/byte-buffer.js';
import { textAt } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { NULL_CELL } from '../base/escapes.js';
import { NULL_KEY, Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { Scanner } from '../formats/format.js';
import { KEYS_REGION, NULL_KEYS } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import { ProgramWriter } from '../kernel/program-writer.js';
import * as region from '../kernel/regions/keys.js';
import { type KeyRules, keyPartOf } from '../rules/keys.js';
import { PartNormaliser } from '../rules/part-normaliser.js';
import { TextTable } from '../values/text-table.js';
import type { JobTable } from './job.js';
import { mapBatches } from './map-batches.js';

/**
 * Wraps a scanner so that it normalises its keys, or returns it unchanged if they need no change. `table` is the number
 * of the scanned table in its job.
 */
export function withNormalisedKeys(scanner: Scanner, scan: JobTable, table: number, rules: KeyRules, kernel?: Kernel) {
  const { key, keyCells, keyMarkers, nullMarker } = scan;
  // A self-join's parent that is trimmed to nothing makes a root, in a typed table too.
  const blankIsNull = nullMarker === NULL_CELL ? '' : nullMarker;
  const parts = key.map((_, part) => {
    // Where a chain of joins takes a key from several earlier tables, the scanner has already found the key's nulls, as
    // only it knows which table, and so which null marker, each cell has.
    const markers = keyCells?.[part] ?? [
      rules.findsRoots && part === 1 ? blankIsNull : (keyMarkers?.[part] ?? nullMarker),
    ];
    return new PartNormaliser(
      rules,
      keyPartOf(rules, part),
      table,
      markers.length === 1 ? markers[0] : NULL_CELL,
      kernel,
    );
  });
  if (!parts.some((part) => part.changesParts)) return scanner;
  const normaliser = new KeyNormaliser(parts, rules, kernel);
  return mapBatches(scanner, (rows, lineOf) => {
    try {
      return normaliser.normalised(rows);
    } catch (error) {
      // An error in a later step of a chain gets no line, as its rows come from the step before and not from a user's
      // file.
      if (!(error instanceof JoinError) || keyCells) throw error;
      throw JoinError.from({ ...error.toJSON(), line: lineOf(normaliser.row) });
    }
  });
}

/** What a thread needs for the kernel to normalise keys. */
interface InKernel {
  kernel: Kernel;
  program: Int32Array;
  table: TextTable;
  /** The header of the kernel's memory region for keys, as 32-bit integers. */
  words: Int32Array;
}

class KeyNormaliser {
  /** The row whose key was last normalised in TypeScript, which an error is blamed on. */
  row = 0;
  private readonly inKernel?: InKernel;
  private readonly copies = new ByteBuffer();
  private readonly copiedRows = new Rows();

  constructor(
    private readonly parts: PartNormaliser[],
    rules: KeyRules,
    kernel?: Kernel,
  ) {
    if (!kernel) return;
    const table = new TextTable(kernel, rules);
    const program = keyProgram(kernel, parts, table.flags, rules);
    const words = kernel.words(KEYS_REGION, region.CHARACTERS / 4);
    this.inKernel = program && { kernel, program, table, words };
  }

  normalised(rows: Rows): Rows {
    const { inKernel } = this;
    const done = rows === inKernel?.kernel.rows ? this.rewriteInPlace(rows, inKernel) : 0;
    return done === rows.count ? rows : this.copied(rows, done);
  }

  /**
   * Normalises the keys of the kernel's batch in the kernel's memory. Returns the number of rows that it did before it
   * ran out of room.
   */
  private rewriteInPlace(rows: Rows, { kernel, program, table, words }: InKernel): number {
    const { count, keyStarts, keyEnds } = rows;
    const start = kernel.address + KEYS_REGION;
    // The settings for normalising keys are loaded again for each batch, as several tables' scanners may share one
    // kernel.
    words.set(program, region.KEY_PROGRAM / 4);
    table.open();
    words[region.NEXT_KEY / 4] = start + region.KEY_TEXT;
    for (let row = 0; ; ) {
      row = kernel.wasm.normaliseKeys(row, count);
      rows.nullKeys += kernel.results[NULL_KEYS / 4];
      if (table.fillMissingEntry()) continue;
      if (row === count) return row;
      const key = this.keyOf(rows, row);
      const at = words[region.NEXT_KEY / 4];
      if (at + (key?.length ?? 0) > start + region.KEY_TEXT_END) return row;
      if (key === null) rows.nullKeys++;
      keyStarts[row] = key === null ? NULL_KEY : at;
      keyEnds[row] = at + kernel.bytes.write(key ?? '', at, 'latin1');
      words[region.NEXT_KEY / 4] = keyEnds[row++];
    }
  }

  /** Returns a copy of the batch with normalised keys. The first `done` rows have their new keys already. */
  private copied(rows: Rows, done: number): Rows {
    const { copies, copiedRows } = this;
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    copies.length = 0;
    copiedRows.clear();
    for (let row = 0; row < count; row++) {
      const isNull = keyStarts[row] === NULL_KEY;
      const key = isNull ? null : row < done ? textAt(view, keyStarts[row], keyEnds[row]) : this.keyOf(rows, row);
      const keyStart = copies.length;
      copies.appendText(key ?? '');
      const start = copies.length;
      copies.append(view, starts[row], ends[row]);
      copiedRows.add(start, copies.length, key === null ? NULL_KEY : keyStart, start);
    }
    copiedRows.view = copies.view;
    return copiedRows;
  }

  private keyOf({ view, keyStarts, keyEnds }: Rows, row: number): ByteText | null {
    this.row = row;
    const scanned = textAt(view, keyStarts[row], keyEnds[row]).split('\t');
    const parts = this.parts.map((part, index) => part.normalise(scanned[index]));
    return parts.includes(null) ? null : parts.join('\t');
  }
}

const PART_KINDS = {
  text: region.TEXT_PART,
  number: region.NUMBER_PART,
  time: region.RANKED_PART,
  duration: region.RANKED_PART,
};

/**
 * Returns the block of settings that tells the kernel how to normalise each part of a key, or undefined if the key has
 * so many parts that the block would not fit.
 */
function keyProgram(kernel: Kernel, parts: PartNormaliser[], textFlags: number, rules: KeyRules) {
  const writer = new ProgramWriter(kernel.address + KEYS_REGION + region.KEY_PROGRAM, region.KEY_HEADER_BYTES);
  const entries = parts.map(({ part: { scale, columns }, nullMarker, values, exactDigits, changesParts }) => [
    changesParts ? PART_KINDS[scale.kind] : region.UNCHANGED_PART,
    ...(nullMarker === NULL_CELL ? [0, -1] : writer.text(nullMarker)),
    Number(columns !== undefined),
    exactDigits,
    values.kernelScale,
  ]);
  const flags = textFlags | (rules.matchNulls ? region.MATCHES_NULL_PARTS : 0) | (rules.ranked ? region.RANKS : 0);
  return writer.set(region.RULES, flags).set(region.PARTS, writer.list(entries)).finish();
}
