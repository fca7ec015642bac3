// Reads a table's blocks or rows on the calling thread, and reports the progress.
import type { Rows } from '../base/rows.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import type { RowSizes } from '../base/tuning.js';
import { type Allocate, type Block, oneBuffer } from '../formats/blocks.js';
import type { FormatSpec, Scanner } from '../formats/format.js';
import { fileBlocks } from '../formats/formats.js';
import { seeks } from '../formats/registry.js';
import { inOrder } from '../operators/table-scanner.js';
import { followsHeaderPart } from '../storage/names.js';
import type { Source } from '../storage/source.js';
import type { TableInput } from './inputs.js';

export interface TableRead {
  input: TableInput;
  /** If this is set, only this file of the table is read, and its other files are skipped. */
  only?: Source;
  format: FormatSpec;
  sizes: RowSizes;
  scope: Scope;
  /** The word that the progress bar shows for this read, such as `sampling`. */
  phase: string;
}

export async function* tableBlocks(
  { input, only, format, sizes, scope, phase }: TableRead,
  allocate: Allocate,
): AsyncGenerator<Block> {
  const names = new Set(input.sources.map((source) => source.name));
  const size = sum(input.sources.map((source) => source.expectedSize));
  const total =
    Number.isFinite(size) && !seeks(format) && !input.sources.some((source) => source.codec) ? size : undefined;
  let done = 0;
  for (const source of only ? [only] : input.sources) {
    const part = { allocate, tempDir: scope.tempDir, headerless: followsHeaderPart(source.name, names) };
    for await (const block of fileBlocks(format, source.origin, () => source.open(), sizes, part)) {
      scope.signal.throwIfAborted();
      done += block.bytes.length;
      scope.progress({ phase: `${phase} ${input.name}`, done, total, unit: 'bytes' });
      yield block;
    }
  }
}

/** Reads a table's rows on this thread. Each batch is valid only until the next one is read. */
export async function* tableRows(read: TableRead, scanner: Scanner): AsyncGenerator<Rows> {
  const scan = inOrder(scanner);
  for await (const block of tableBlocks(read, oneBuffer())) yield* scan(block);
}
