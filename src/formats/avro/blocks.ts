// Cuts a file into blocks of whole, decompressed rows. Small stored blocks are gathered. A large one, such as the single
// block that Polars writes, is read in pieces, and its rows are passed over one by one to find where a piece can end.
import type { RowSizes } from '../../base/tuning.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import type { Block } from '../blocks.js';
import type { FilePart } from '../format.js';
import { readHeader, type StoredBlock, storedBlocks } from './container.js';
import { CutShort, damaged, Input, located } from './input.js';
import { columnsOf, type Field, longRow, type Schema } from './schema.js';

export interface BlockDetail {
  file: string;
  schema: Schema;
  rows: number;
}

interface Piece {
  bytes: Buffer;
  rows: number;
}

/**
 * An Avro row of nothing but nulls takes no bytes, so a block's size sets no limit on the number of such rows. This
 * constant does.
 */
const MOST_EMPTY_ROWS = 1 << 24;

export async function* readBlocks(sizes: RowSizes, part: FilePart): AsyncGenerator<Block> {
  const { file, range, allocate = Buffer.allocUnsafeSlow } = part;
  if (!file) throw new Error('Avro is read from a whole file');
  if (file.size === 0) return;
  const name = range?.start ? `${file.name} (rows counted from byte ${range.start})` : file.name;
  try {
    const header = await readHeader(file);
    const columns = columnsOf(header.schema, sizes.maxRowBytes);
    let [gathered, size, rows, line] = [[] as Buffer[], 0, 0, 1];
    const block = (): Block => {
      // Buffers are used again, so they all get a size that most blocks fit in.
      const bytes = allocate(Math.max(size, Math.min(2 * sizes.tuning.blockBytes, 8 * (file.size ?? 0))));
      let end = 0;
      for (const piece of gathered) {
        if (piece.length > 0) bytes.fill(piece, end, end + piece.length);
        end += piece.length;
      }
      const detail: BlockDetail = { file: file.name, schema: header.schema, rows };
      const opens = { file: name, line };
      [gathered, size, rows, line] = [[], 0, 0, line + rows];
      return { bytes: bytes.subarray(0, end), opens, detail };
    };
    for await (const stored of storedBlocks(file, header, range)) {
      for await (const piece of piecesOf(stored, columns, sizes)) {
        gathered.push(piece.bytes);
        size += piece.bytes.length;
        rows += piece.rows;
        if (2 * Math.max(size, rows) >= sizes.tuning.blockBytes) yield block();
      }
    }
    if (rows + size > 0) yield block();
  } catch (error) {
    throw located(error, file.name);
  }
}

export async function* piecesOf(
  { rows, storedBytes, data }: StoredBlock,
  columns: Field[],
  { tuning, maxRowBytes }: RowSizes,
): AsyncGenerator<Piece> {
  let length = Math.min(tuning.blockBytes, 16 * storedBytes + 1);
  for (let left = rows; ; ) {
    const bytes = await data.peek(length);
    if (bytes.length < length) {
      if (left > bytes.length + MOST_EMPTY_ROWS) throw damaged('a block has fewer rows than it says');
      return yield { bytes, rows: left };
    }
    if (left === 0) throw damaged('a block has more rows than it says');
    const piece = wholeRows(bytes, left, columns);
    if (piece.bytes.length === 0 && length > maxRowBytes) throw longRow(maxRowBytes);
    length = piece.bytes.length === 0 ? Math.min(2 * length, maxRowBytes + 1) : Math.max(length, tuning.blockBytes);
    data.skip(piece.bytes.length);
    left -= piece.rows;
    yield piece;
  }
}

function wholeRows(bytes: Buffer, most: number, columns: Field[]): Piece {
  const input = new Input(bytes);
  let rows = 0;
  let end = 0;
  try {
    for (; rows < Math.min(most, bytes.length); rows++) {
      for (const { decoder } of columns) decoder.skip(input);
      end = input.at;
    }
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
  }
  if (rows > 0 && end === 0) throw damaged('a block has bytes that belong to no row');
  return { bytes: bytes.subarray(0, end), rows };
}

const CUTS = 4096;

/** A split may start anywhere, as it finds its own first block. So this offers evenly spread places. */
export async function cuts({ size = 0 }: Origin): Promise<ByteRange[]> {
  const step = Math.ceil(size / CUTS);
  return Array.from({ length: step && Math.ceil(size / step) }, (_, at) => ({
    start: at * step,
    end: Math.min((at + 1) * step, size),
  }));
}
