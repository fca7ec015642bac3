// Copies a table's text to a file, for a pipe that has to be read twice or text that another process cannot decode.
import { JoinError } from '../../base/errors.js';
import { ByteReader } from '../../storage/byte-reader.js';
import { type LocalFile, openFile } from '../../storage/local/read.js';
import { toTempFile } from '../../storage/sink.js';
import { type Allocate, oneBuffer, type RowSizes, readBlocks } from './blocks.js';
import type { Dialect } from './dialect.js';
import { afterLineEnd, lineEnd } from './record-ends.js';

/** Rows are cut on the way, so that one that never ends is refused before it has filled the disk. */
export async function spool(reader: ByteReader, path: string, dialect: Dialect, sizes: RowSizes, signal: AbortSignal) {
  const copy = { name: reader.name, path, size: 0 };
  const reuse = oneBuffer();
  const fault = await toTempFile(path, async (sink) => {
    const readAndCopy = async (into: Buffer): Promise<number> => {
      signal.throwIfAborted();
      const count = await reader.fill(into);
      await sink.write(into.subarray(0, count));
      copy.size += count;
      return count;
    };
    const copying = new ByteReader(reader.name, readAndCopy, async () => {});
    for await (const block of readBlocks(copying, dialect, sizes, reuse)) if (block.fault) return block.fault;
    return undefined;
  }).finally(reader.close);
  if (!fault) return copy;
  const line = await lineOfFault(copy, dialect, sizes, reuse);
  throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { file: copy.name, line });
}

/** Counting lines is left until one is needed. */
async function lineOfFault(copy: LocalFile, dialect: Dialect, sizes: RowSizes, allocate: Allocate) {
  let line = 1;
  for await (const { bytes, opens, fault } of readBlocks(await openFile(copy), dialect, sizes, allocate)) {
    line = opens?.line ?? line;
    for (let at = 0; at < bytes.length; at = afterLineEnd(bytes, lineEnd(bytes, at))) line++;
    if (fault) return line;
  }
  return undefined;
}
