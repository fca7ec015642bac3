import type { Format, TypedSpec } from '../format.js';
import { CELLS } from '../spelling.js';
import { FileAssembler } from './assembler.js';
import { readBlocks } from './blocks.js';
import { outputSchema } from './output-schema.js';
import { RowWriter } from './row-writer.js';
import { ParquetScanner } from './scanner.js';

export { cuts } from './blocks.js';
export { sniff } from './sniff.js';

export const format = (spec: TypedSpec): Format => ({
  blocks: (_reader, sizes, part = {}) => readBlocks(spec, sizes, part),
  scanner: (scan, reading, _findings, kernel) => new ParquetScanner(scan, reading, kernel),
  spelling: CELLS,
  writer() {
    const writer = new RowWriter(outputSchema(spec.columns).columns);
    return (rows) => writer.write(rows);
  },
  passThrough: (table, sizes) =>
    new (require('./pass-through.js') as typeof import('./pass-through.js')).ParquetPassThrough(spec, table, sizes),
  assembler: () => new FileAssembler(outputSchema(spec.columns)),
  header: () => Buffer.alloc(0),
});
