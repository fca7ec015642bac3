// The format of Avro's container files, which mrjoin reads but does not write.
import type { Format } from '../format.js';
import { CELLS } from '../spelling.js';
import { readBlocks } from './blocks.js';
import { AvroScanner } from './scanner.js';

export { cuts } from './blocks.js';
export { sniff } from './sniff.js';

/** The options refuse Avro as an output, so nothing calls this. */
function unwritable(): never {
  throw new Error('Avro is not written');
}

export const format = (): Format => ({
  blocks: (_reader, sizes, part = {}) => readBlocks(sizes, part),
  scanner: (scan, reading, _findings, kernel) => new AvroScanner(scan, reading, kernel),
  spelling: CELLS,
  writer: unwritable,
  header: unwritable,
});
