// Copies a table's text to a file, for a pipe that has to be read twice or text that another process cannot decode.

import { JoinError } from '../base/errors.js';
import type { RowSizes } from '../base/tuning.js';
import { ByteReader } from '../storage/byte-reader.js';
import { openFile } from '../storage/local/read.js';
import { toTempFile } from '../storage/sink.js';
import { type Block, countLines, oneBuffer } from './blocks.js';
import type { FilePart, Format } from './format.js';

/**
 * Copies a table's text to a file. It looks for row ends on the way, so an endless row is refused before it fills the
 * disk.
 */
export async function spool(
  reader: ByteReader,
  path: string,
  format: Format,
  part: FilePart,
  sizes: RowSizes,
  signal: AbortSignal,
) {
  const copy = { name: reader.name, path, size: 0 };
  const allocate = oneBuffer();
  const blocksOf = (text: ByteReader) => format.blocks(text, sizes, { ...part, allocate });
  const fault = await toTempFile(path, async (sink) => {
    const readAndCopy = async (into: Buffer): Promise<number> => {
      signal.throwIfAborted();
      const count = await reader.fill(into);
      await sink.write(into.subarray(0, count));
      copy.size += count;
      return count;
    };
    const copying = new ByteReader(reader.name, readAndCopy, async () => {});
    for await (const block of blocksOf(copying)) if (block.fault) return block.fault;
    return undefined;
  }).finally(reader.close);
  if (!fault) return copy;
  const line = await lineOfFault(blocksOf(await openFile(copy)));
  throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { file: copy.name, line });
}

export async function spoolBytes(reader: ByteReader, path: string, signal: AbortSignal) {
  const copy = { name: reader.name, path, size: 0 };
  await toTempFile(path, async (sink) => {
    for await (const chunk of reader.chunks()) {
      signal.throwIfAborted();
      await sink.write(chunk);
      copy.size += chunk.length;
    }
  }).finally(reader.close);
  return copy;
}

/**
 * Finds the line of the row that stopped a copy, by reading the copy again. Lines are counted only for such an error.
 */
async function lineOfFault(blocks: AsyncIterable<Block>): Promise<number | undefined> {
  let line = 1;
  for await (const block of blocks) {
    line = (block.opens?.line ?? line) + countLines(block);
    if (block.fault) return line;
  }
  return undefined;
}
