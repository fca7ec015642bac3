// The one interface through which a worker thread, a mapper and a reducer run their work.
import type { Block } from '../formats/blocks.js';
import type { Chunk } from './outputs.js';

/**
 * A task takes one input after another, and gives its rows as chunks, lazily, so that one input may lead to any amount
 * of output. A thread calls `flush` and `result` after each input, so that nothing depends on which thread got which
 * input. A mapper or a reducer calls them once, after its last input.
 */
export interface Task<Input, Result = void> {
  // biome-ignore lint/suspicious/noConfusingVoidType: a task that writes no rows returns nothing
  take(input: Input): Iterable<Chunk> | void;
  /** Yields the output rows that the task still has in its buffers. */
  flush?(): Iterable<Chunk>;
  /** Returns what the driver needs to know about the inputs since the last call. */
  result?(): Result;
  /**
   * Returns the number of lines in the last block, if the task scans. The caller uses that to give an error its line in
   * the file.
   */
  lines?(): number;
}

export interface TableBlock extends Block {
  table: number;
  /**
   * The lowest number that the block's rows may get. Row numbers rise in the order of the table's files, but may have
   * gaps.
   */
  firstRow: number;
}

export interface BlockScanner<Batch> {
  scan(block: TableBlock): Iterable<Batch>;
  readonly lines: number;
}

/**
 * Returns a function that gives a table's scanner. It keeps only the last one, as a job may have hundreds of tables.
 */
export function latestScanner<Scanner>(scannerOf: (table: number) => Scanner): (table: number) => Scanner {
  let latest: { table: number; scanner: Scanner } | undefined;
  return (table) => {
    if (latest?.table !== table) latest = { table, scanner: scannerOf(table) };
    return latest.scanner;
  };
}

/** Makes the part of a task that scans blocks, and hands each batch to `visit`. */
export function scanning<Batch>(
  scannerOf: (table: number) => BlockScanner<Batch>,
  visit: (batch: Batch, block: TableBlock) => ReturnType<Task<Batch>['take']>,
): Pick<Task<TableBlock>, 'take' | 'lines'> {
  const scannerFor = latestScanner(scannerOf);
  let lines = 0;
  return {
    *take(block) {
      const scanner = scannerFor(block.table);
      for (const batch of scanner.scan(block)) {
        const chunks = visit(batch, block);
        if (chunks) yield* chunks;
      }
      lines = scanner.lines;
    },
    lines: () => lines,
  };
}

/** Makes a task that writes no rows, and only works out a result for each input. */
export function resultTask<Input, Result>(compute: (input: Input) => Result): Task<Input, Result> {
  let result: Result;
  return {
    take(input) {
      result = compute(input);
    },
    result: () => result,
  };
}
