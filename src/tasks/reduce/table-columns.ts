// Finds or checks each table's width and key columns, for a reducer that a user runs directly. --pad, --coalesce and
// --select need them, and such a reducer has only its options and its input to go by.
import { findByte, TAB } from '../../base/bytes.js';
import { usageError } from '../../base/errors.js';
import type { Block } from '../../formats/blocks.js';
import { sideName } from '../../rules/join-types.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { COMPUTED_PART } from '../wire.js';
import { shuffleError, WireReader } from './wire-reader.js';

export interface TableColumns {
  width: number;
  key?: number[];
}

/**
 * Throws if the mapper computed its key, because --coalesce merges the two tables' key columns and a computed key has
 * none.
 */
export function checkKeyHasColumns(key: number[] = []): void {
  if (!key.includes(COMPUTED_PART)) return;
  throw usageError(
    "--coalesce merges key columns, but the mapper's key is computed",
    'Leave it out, or pick the columns with --select.',
  );
}

/**
 * Calls `onRow` for each line of a block, with the table that the line belongs to (left or right) and its row's number
 * of cells.
 */
function measure(lines: WireReader, { bytes }: Block, onRow: (side: number, cells: number) => void): void {
  lines.open(bytes);
  while (lines.next()) {
    let cells = 0;
    for (let at = lines.rowStart; at <= lines.end; at = findByte(TAB, lines.view, at, lines.end) + 1) cells++;
    onRow(lines.tag.side, cells);
  }
}

/**
 * Reads the whole input into a temporary file, and finds each table's width and key columns. Returns those, and the
 * input's blocks to be read again.
 */
export async function measureColumns(blocks: AsyncIterable<Block>) {
  const lines = new WireReader();
  const tableColumns: TableColumns[] = [{ width: 0 }, { width: 0 }];
  const file = new ScratchFile();
  const saved: { position: number; length: number; fault: Block['fault'] }[] = [];
  for await (const block of blocks) {
    measure(lines, block, (side, cells) => {
      tableColumns[side].width = Math.max(tableColumns[side].width, cells);
      tableColumns[side].key = lines.tag.key;
    });
    saved.push({ position: file.append(block.bytes), length: block.bytes.length, fault: block.fault });
    if (block.fault) break;
  }
  for (const { side, key } of lines.emptyTables) if (tableColumns[side]) tableColumns[side].key ??= key;
  async function* again(): AsyncGenerator<Block> {
    for (const { position, length, fault } of saved) {
      const bytes = Buffer.allocUnsafe(length);
      file.read(position, length, bytes);
      yield { bytes, fault };
    }
    file.close();
  }
  return { tableColumns, blocks: again() };
}

/**
 * Passes the input's blocks on, and fails at a row that is wider than its table's given width, or whose key columns are
 * not the given ones.
 */
export async function* checkColumns(blocks: AsyncIterable<Block>, tableColumns: TableColumns[]): AsyncGenerator<Block> {
  const lines = new WireReader();
  for await (const block of blocks) {
    measure(lines, block, (side, cells) => {
      const { width, key } = tableColumns[side];
      const name = sideName(side);
      if (cells > width) {
        throw shuffleError(
          lines.line,
          `a ${name} row has ${cells} cells, more than --${name}-width ${width}`,
          `Raise --${name}-width.`,
        );
      }
      if (key) checkKeyHasColumns(lines.tag.key);
      if (key && String(key) !== String(lines.tag.key)) {
        const columns = lines.tag.key?.map((column) => column + 1);
        throw shuffleError(
          lines.line,
          `the mapper's ${name} key is column ${columns}`,
          `Give --${name}-on ${columns} here too.`,
        );
      }
    });
    yield block;
  }
}
