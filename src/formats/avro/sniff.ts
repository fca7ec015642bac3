// An Avro table's columns come from its files' headers. Nothing records its size, so that is guessed from its first rows.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import type { Origin, Source } from '../../storage/source.js';
import { type Measured, mergedColumns } from '../typed/merged-columns.js';
import type { SniffOptions, TypedTable } from '../typed/table.js';
import { piecesOf } from './blocks.js';
import { type Header, readHeader, storedBlocks } from './container.js';
import { Input, located } from './input.js';
import { columnsOf, type Decoder, type Field, fieldsOf } from './schema.js';

const SAMPLED_ROWS = 200;

/** A group of a table's Avro files that all have the same schema. */
interface Group {
  file: string;
  fields: Field[];
  storedBytes: number;
  sample?: Sample;
}

/**
 * The number of rows, and the bytes of text in each column, that one stored byte of an Avro file yields on average.
 * Both are estimated from the first rows.
 */
interface Sample {
  rows: number;
  textBytes: number[];
}

export async function sniff(sources: Source[], options: SniffOptions): Promise<TypedTable> {
  const groups = new Map<string, Group>();
  for (const { origin, name } of sources.filter(({ origin }) => origin.size !== 0)) {
    options.scope.signal.throwIfAborted();
    try {
      const header = await readHeader(origin);
      const { text } = header.schema;
      const group = groups.get(text) ?? {
        file: name,
        // A date that can't be read is refused by the scan, and only if its column is wanted.
        fields: columnsOf({ text, hasOldCalendar: false }, options.maxRowBytes),
        storedBytes: 0,
      };
      groups.set(text, group);
      group.storedBytes += (origin.size ?? 0) - header.end;
      group.sample ??= await sampleOf(origin, header, group.fields, options);
    } catch (error) {
      throw located(error, name);
    }
  }
  const files = [...groups.values()].map(({ file, fields, storedBytes, sample }) => ({
    file,
    rows: Math.ceil((sample?.rows ?? 0) * storedBytes),
    columns: fields.map(({ name, decoder }, at): Measured => {
      const bytes = Math.ceil((sample?.textBytes[at] ?? 0) * storedBytes);
      return { name, type: decoder.type, bytes, inner: innerOf(decoder, '', bytes) };
    }),
  }));
  return { rowCount: sum(files.map(({ rows }) => rows)), ...mergedColumns(files, options.unionByName ?? false) };
}

/** Lists the fields inside a record, each with an even share of its bytes. */
function innerOf(decoder: Decoder, path: string, total: number): Measured[] {
  return fieldsOf(decoder).flatMap((field, _, { length }) => {
    const [name, bytes] = [`${path}.${field.name}`, Math.ceil(total / length)];
    return [{ name, type: field.decoder.type, bytes, inner: [] }, ...innerOf(field.decoder, name, bytes)];
  });
}

async function sampleOf(file: Origin, header: Header, fields: Field[], sizes: RowSizes): Promise<Sample | undefined> {
  for await (const stored of storedBlocks(file, header)) {
    for await (const { bytes, rows } of piecesOf(stored, fields, sizes)) {
      if (rows === 0) continue;
      const [input, text, count] = [new Input(bytes), new ByteBuffer(), Math.min(rows, SAMPLED_ROWS)];
      const perByte = stored.rows / (stored.storedBytes + header.marker.length);
      const textBytes = fields.map(() => 0);
      for (let row = 0; row < count; row++) {
        for (const [at, { decoder }] of fields.entries()) {
          decoder.spell(input, text);
          textBytes[at] += (text.take().length * perByte) / count;
        }
      }
      return { rows: perByte, textBytes };
    }
  }
  return undefined;
}
