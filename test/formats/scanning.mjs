// Runs text through the cutter and a scanner, as a job does. Text here has one character for each byte.
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { textAt } from '../../src/base/bytes';
import { unescapeCell } from '../../src/base/escapes';
import { NULL_KEY } from '../../src/base/rows';
import { tuningFrom } from '../../src/base/tuning';
import { readBlocks } from '../../src/formats/blocks';
import { rowCutter } from '../../src/formats/delimited/cut-rows';
import { formatOf } from '../../src/formats/formats';
import { CELLS } from '../../src/formats/spelling';
import { createHeap } from '../../src/kernel/heap';
import { Kernel } from '../../src/kernel/kernel';
import { withNormalisedKeys } from '../../src/operators/key-normaliser';
import { inOrder } from '../../src/operators/table-scanner';
import { noFindings } from '../../src/rules/counts';
import { ROW_END } from '../../src/rules/layout';
import { readStream } from '../../src/storage/byte-reader';

const KERNEL = Kernel.of(createHeap(0, 1), 0);

export const WHOLE_ROW = [[0, ROW_END]];

/** Gives the rows and their keys, or the error. `findings` counts the rows that the kernel took. */
export async function scan(text, dialect, options = {}) {
  const {
    kernel,
    rules = {},
    maxRowBytes = 100_000,
    findings = noFindings(),
    blockBytes,
    windowBytes,
    ...own
  } = options;
  const format = { name: 'delimited', dialect: { skip: 0, ...dialect } };
  const tuning = tuningFrom(JSON.stringify({ blockBytes, windowBytes }));
  const reading = { rules, maxRowBytes, tuning };
  const fields = [{ ranges: WHOLE_ROW, spelling: CELLS, filler: '' }];
  const spec = { format, key: [0], nullMarker: '', fields, ...own };
  const used = kernel ? KERNEL : undefined;
  const scanner = withNormalisedKeys(formatOf(format).scanner(spec, reading, findings, used), spec, 0, rules, used);
  const rowsIn = inOrder(scanner);
  const reader = readStream('f', Readable.from([Buffer.from(text, 'latin1')]));
  const cutter = () => rowCutter(format.dialect, maxRowBytes, { file: 'f', line: 1 });
  const found = { rows: [], keys: [], nullKeys: 0, lines: 0 };
  try {
    for await (const block of readBlocks(reader, cutter, reading)) {
      for (const { count, nullKeys, view, starts, ends, keyStarts, keyEnds } of rowsIn(block)) {
        found.nullKeys += nullKeys;
        for (let row = 0; row < count; row++) {
          found.rows.push(textAt(view, starts[row], ends[row]));
          found.keys.push(keyStarts[row] === NULL_KEY ? null : textAt(view, keyStarts[row], keyEnds[row]));
        }
      }
      found.lines += scanner.lines;
    }
  } catch (error) {
    if (error.code !== 'BAD_ROW') throw error;
    return { fault: { file: error.file, line: error.line, reason: error.reason } };
  }
  return { ...found, widest: scanner.widest };
}

export const cellsOf = ({ rows }) => rows.map((row) => row.split('\t').map(unescapeCell));

export const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
