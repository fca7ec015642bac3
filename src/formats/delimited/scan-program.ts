// Translates a table's dialect and wanted columns into a scan program, the block of data that the kernel's scanner
// follows.
import { CR, LF, SPACE } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import * as program from '../../kernel/programs.js';
import { ROW_END } from '../../rules/layout.js';
import type { Reading, Scan } from '../format.js';
import type { Spelling } from '../spelling.js';
import { type Dialect, quotingOf } from './dialect.js';
import { keepsBytes, keepsEmptyQuotes } from './reference-scanner.js';

export const lineEndOf = (crEndsRows?: boolean): number => (crEndsRows ? CR : LF);

const largest = (counts: number[]): number => counts.reduce((most, count) => Math.max(most, count), 1);

/**
 * Builds the block of settings that tells the WebAssembly kernel how to scan a table, or returns undefined if it is too
 * large for the kernel.
 */
export function scanProgram(address: number, dialect: Dialect, scan: Scan, reading: Reading): Int32Array | undefined {
  const { key, fields, width = ROW_END, mixed } = scan;
  const runs = fields.flatMap(({ ranges, spelling }) =>
    ranges.map(([from, to], index) => {
      const delimiter = spelling.delimiter.charCodeAt(0);
      const closer = index === ranges.length - 1 ? FIELD_SEPARATOR : delimiter;
      return [from, to === ROW_END ? program.ROW_END : to, delimiter, styleOf(dialect, spelling), closer];
    }),
  );
  const ends = [...key.map((column) => column + 1), ...runs.map(([, to]) => (to === program.ROW_END ? 0 : to))];
  const hasSingleCells =
    runs.length > 0 &&
    runs.every(
      ([from, to, delimiter]) =>
        to === from + 1 && (delimiter === dialect.delimiter.charCodeAt(0) || delimiter < SPACE),
    );
  const usualWidth = mixed?.width ?? dialect.usualWidth ?? 0;
  // A closing separator and cells beyond the table's width are checked, so such rows need the end of every cell.
  const bounds =
    dialect.closingDelimiter || usualWidth > width
      ? [usualWidth - 1]
      : [1, ...key, ...ends, ...runs.map(([from]) => from)].filter((bound) => bound < usualWidth);
  const writer = new ProgramWriter(address, program.SCAN_HEADER_BYTES);
  const keyName = dialect.header?.names[key[0] ?? 0];
  return writer
    .set(program.DELIMITER, dialect.delimiter.charCodeAt(0))
    .set(program.FLAGS, flagsOf(dialect, reading, hasSingleCells))
    .set(program.CELLS_NEEDED, largest(ends))
    .set(program.LISTED_CELLS, largest(bounds))
    .set(program.WIDTH, width)
    .set(program.USUAL_WIDTH, usualWidth)
    .set(program.SKIPPED_WIDTH, mixed?.widths.find((other) => other !== mixed.width) ?? 0)
    .set(program.LONGEST_ROW, Math.min(reading.maxRowBytes, 2 ** 30))
    .set(program.COMMENT, dialect.comment?.charCodeAt(0) ?? -1)
    .set(program.NULL_MARKER, writer.text(scan.nullMarker))
    .set(program.KEY_NAME, keyName === undefined ? [0, -1] : writer.text(keyName))
    .set(program.KEY_COLUMNS, writer.list(key))
    .set(program.RUNS, writer.list(runs))
    .finish();
}

function flagsOf(dialect: Dialect, { rules }: Reading, hasSingleCells: boolean): number {
  const flags: [number, unknown][] = [
    [program.MATCHES_NULLS, rules.matchNulls],
    [program.HAS_SINGLE_CELLS, hasSingleCells],
    [program.READS_QUOTES, quotingOf(dialect) !== 'none'],
    [program.QUOTES_SPAN_LINES, quotingOf(dialect) === 'csv'],
    [program.READS_BACKSLASHES, dialect.backslash],
    [program.CHECKS_BACKSLASHES, dialect.backslash === undefined && dialect.usualWidth !== undefined],
    [program.HAS_CLOSING_DELIMITER, dialect.closingDelimiter],
  ];
  return flags.reduce((all, [flag, isSet]) => (isSet ? all | flag : all), 0);
}

function styleOf(dialect: Dialect, spelling: Spelling): number {
  if (keepsBytes(dialect, spelling)) return program.KEEP_QUOTES;
  if (spelling.style === 'cells') return program.UNQUOTE_AND_ESCAPE;
  if (spelling.style === 'literal') return program.UNQUOTE_AND_BACKSLASH;
  return keepsEmptyQuotes(dialect, spelling) ? program.QUOTE_IF_NEEDED_OR_EMPTY : program.QUOTE_IF_NEEDED;
}
