// Sends the rows of an as-of join under --one-to-one to partitions, both when they are scanned and when a partition is
// split.
import { PICKED } from '../../kernel/area.js';
import { NO_PARTITION } from '../../kernel/entries.js';
import { type Partitioner, partitionOfKey } from '../exchange/partitioner.js';
import type { ValueBatch } from '../ordered/batch.js';
import type { Entries } from '../ordered/entries.js';

/** Returns a list with each row's partition, from 0 up to `partitions`, which is chosen by the hash of its key. */
export function chooseByKey(batch: ValueBatch, { kernel }: Partitioner, seed: number, partitions: number): Int32Array {
  const { count, view, keyStarts, keyEnds } = batch;
  const choices = kernel.words(PICKED);
  if (batch.kernel === kernel) kernel.wasm.hashPartitions(count, seed, partitions, 0);
  else {
    for (let row = 0; row < count; row++)
      choices[row] = partitionOfKey(view, keyStarts[row], keyEnds[row], seed, partitions);
  }
  return choices;
}

/** Gives the partitioner an entry for each row whose choice is not NO_PARTITION. */
export function gather(batch: ValueBatch, choices: Int32Array, table: Entries, partitioner: Partitioner): void {
  const { entries } = partitioner;
  for (let row = 0; row < batch.count; row++) {
    if (choices[row] === NO_PARTITION) continue;
    const start = entries.length;
    table.append(batch, row, entries);
    partitioner.addItem(choices[row], start, entries.length - start);
  }
}
