import type { Rows } from '../base/rows.js';
import type { Scope } from '../base/scope.js';
import { type Allocate, type Block, dialectOfFile, oneBuffer, readBlocks } from '../formats/delimited/blocks.js';
import { FileScanner } from '../formats/delimited/row-scanner.js';
import type { Reading, Table } from '../rules/job.js';
import type { Source } from '../storage/source.js';
import { expectedSize, type TableInput } from './inputs.js';

export interface TableRead {
  input: TableInput;
  /** Read just this one of its sources. */
  only?: Source;
  table: Table;
  reading: Reading;
  scope: Scope;
  /** What the progress bar calls it. */
  phase: string;
}

export async function* tableBlocks(
  { input, only, table, reading, scope, phase }: TableRead,
  allocate: Allocate,
): AsyncGenerator<Block> {
  const names = new Set(input.sources.map((source) => source.name));
  const size = expectedSize(input);
  const total = Number.isFinite(size) && !input.sources.some((source) => source.codec) ? size : undefined;
  let done = 0;
  for (const source of only ? [only] : input.sources) {
    const dialect = dialectOfFile(source.name, names, table.dialect);
    for await (const block of readBlocks(await source.open(), dialect, reading, allocate)) {
      scope.signal.throwIfAborted();
      done += block.bytes.length;
      scope.progress({ phase: `${phase} ${input.name}`, done, total, unit: 'bytes' });
      yield block;
    }
  }
}

/** Reads a table on this thread. Each batch is valid until the next. */
export async function* tableRows(
  read: TableRead,
  scanner = new FileScanner(read.table, read.reading),
): AsyncGenerator<Rows> {
  for await (const block of tableBlocks(read, oneBuffer())) yield scanner.scan(block);
}
