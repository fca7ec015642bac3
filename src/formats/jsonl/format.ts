// JSON Lines: one object on each line, whose keys are the table's columns.
import { setImmediate } from 'node:timers/promises';
import type { RowSizes } from '../../base/tuning.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import type { Source } from '../../storage/source.js';
import { type Block, LineCounter, oneBuffer, readBlocks } from '../blocks.js';
import type { FilePart, Format, TypedSpec } from '../format.js';
import { lineCutter } from '../inner/format.js';
import { CELLS_OR_JSON } from '../spelling.js';
import type { SniffOptions, TypedTable } from '../typed/table.js';
import { JsonScanner } from './scanner.js';
import { Survey } from './survey.js';
import { jsonWriter } from './writer.js';

const blocks = (reader: ByteReader, sizes: RowSizes, part?: FilePart): AsyncGenerator<Block> =>
  readBlocks(reader, () => lineCutter(reader.name, sizes.maxRowBytes), sizes, part?.allocate);

export function format({ columns, nested = [] }: TypedSpec): Format {
  const paths = () => [...columns, ...nested].map(({ name, path = [name] }) => path);
  return {
    blocks,
    scanner: (scan, reading, findings, kernel) => new JsonScanner(paths(), scan, reading, findings, kernel),
    spelling: CELLS_OR_JSON,
    writer: () => jsonWriter(columns),
    header: () => Buffer.alloc(0),
  };
}

export async function sniff(sources: Source[], options: SniffOptions): Promise<TypedTable> {
  const { scope, tuning, types } = options;
  const size = sources.reduce((total, source) => total + source.expectedSize, 0);
  const total = sources.some(({ codec }) => codec) ? undefined : size;
  const survey = new Survey(options, size >= tuning.kernelBytes);
  const counter = new LineCounter();
  // One is filled while the other is looked at.
  const buffers = [oneBuffer(), oneBuffer()];
  let done = 0;
  for (const source of sources) {
    const own = blocks(await source.open(), options, { allocate: (bytes) => buffers[0](bytes) });
    for (let step = await own.next(); !step.done; ) {
      buffers.reverse();
      const ahead = own.next();
      ahead.catch(() => {});
      // The read starts only once the generator has had its turn.
      await setImmediate();
      scope.signal.throwIfAborted();
      counter.enter(step.value);
      try {
        counter.leave(survey.add(step.value));
      } catch (error) {
        throw counter.locate(error);
      }
      done += step.value.bytes.length;
      scope.progress({ phase: `finding the keys of ${source.name}`, done, total, unit: 'bytes' });
      step = await ahead;
    }
  }
  return survey.table(types);
}
