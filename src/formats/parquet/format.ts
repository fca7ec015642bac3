import type { Format, TypedSpec } from '../format.js';
import { CELLS } from '../spelling.js';
import { FileAssembler } from './assembler.js';
import { readBlocks } from './blocks.js';
import { schemaOf } from './output-schema.js';
import { PageWriter } from './page-writer.js';
import { ParquetScanner } from './scanner.js';
import { readSchema } from './schema.js';

export { cuts } from './blocks.js';
export { sniff } from './sniff.js';

export const format = (spec: TypedSpec): Format => ({
  blocks: (_reader, sizes, part = {}) => readBlocks(spec, sizes, part),
  scanner: (scan, reading, _findings, kernel) => new ParquetScanner(scan, reading, kernel),
  spelling: CELLS,
  writer() {
    const writer = new PageWriter(readSchema(schemaOf(spec.columns)).columns);
    return (rows) => writer.write(rows);
  },
  assembler() {
    const schema = schemaOf(spec.columns);
    return new FileAssembler(schema, readSchema(schema).leaves);
  },
  header: () => Buffer.alloc(0),
});
