// Opens two tables whose key is not known. A join finds a table's header by the key's name, and refuses a file that it
// could misread. Here the likeliest reading is taken, and the options that say so become part of every suggestion.
import { JoinError } from '../../base/errors.js';
import { parseDelimiter } from '../../formats/delimited/delimiter.js';
import type { JoinOptions } from '../../options/options.js';
import type { TableSpec } from '../../options/spec.js';
import { columnsNamed } from '../../rules/columns.js';
import { type FirstRows, firstRowsOf, hasNames } from '../first-rows.js';
import type { TableInput } from '../inputs.js';
import { openTable } from '../open-table.js';
import type { OpenedTable, SniffedTable } from '../sniffed.js';

/** The options for reading a table that `mrjoin suggest` had to guess, and that the suggested join must be given. */
export type Guessed = Pick<JoinOptions, 'delimiter' | 'comment'>;

export async function openByGuess(
  input: TableInput,
  options: TableSpec,
): Promise<{ opened: OpenedTable; guessed: Guessed }> {
  const guessed: Guessed = {};
  const open = (): Promise<OpenedTable> =>
    openTable(input, {
      ...options,
      delimiter: guessed.delimiter === undefined ? options.delimiter : parseDelimiter(guessed.delimiter),
      comment: guessed.comment ?? options.comment,
    });
  let opened = await open().catch((error) => {
    const reason = error instanceof JoinError ? error.reason : '';
    const [, likely] = /^the separator is unclear: .* of (\S+)s$/.exec(reason) ?? [];
    if (likely !== undefined) guessed.delimiter = likely;
    else if (/ lines all start with #/.test(reason)) guessed.comment = '#';
    else throw error;
    return open();
  });
  const [first, second] = opened.start.rows;
  const startsWithNotes = /^#[# ]/.test(first?.text ?? '') && second?.text.startsWith('#');
  if (startsWithNotes && options.comment === undefined && opened.start.rows.some(({ text }) => text[0] !== '#')) {
    guessed.comment = '#';
    opened = await open();
  }
  return { opened, guessed };
}

/** Decides which of the tables have a header, and sniffs them. */
export function sniffWithoutKey(opened: OpenedTable[]): SniffedTable[] {
  const tables = firstRowsOf(
    opened.map(({ start }) => start),
    opened.map(({ options }) => options),
  );
  return tables.map((table, side) => {
    const { options, top } = table;
    if (!top || options.names || !hasHeader(table, tables[1 - side]))
      return opened[side].sniff({ ...options, header: false, key: [0] });
    // Giving one of the header's names as the key lets the sniffer find the header even below lines of notes.
    const name = top.cells.find((cell) => cell.trim() !== '' && columnsNamed(cell, top.cells).length === 1);
    return opened[side].sniff({ ...options, header: true, key: [name ?? 0] });
  });
}

/**
 * Decides whether a table has a header. An unclear first row is one if the other table has a header, and has none of
 * this row's cells in its data.
 */
function hasHeader({ verdict, top }: FirstRows, other: FirstRows): boolean {
  if (verdict !== 'unclear') return verdict === 'header';
  const cells = new Set(top?.cells);
  const rows = other.start.rows.filter(({ line }) => line > (other.top?.line ?? 0));
  return hasNames(other) && !rows.some((row) => row.cells.some((cell) => cell !== '' && cells.has(cell)));
}
