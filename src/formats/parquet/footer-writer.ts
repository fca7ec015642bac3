// Builds a Parquet file's footer. Each row group's metadata is serialised as soon as the group is complete, because
// objects would take twenty times the memory.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import {
  CompressionCodecs,
  ConvertedTypes,
  Encodings,
  FieldRepetitionTypes,
  ParquetTypes,
} from 'hyparquet/src/constants.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { logicalType } from 'hyparquet-writer/src/metadata.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { version } from '../../../package.json';
import { MAGIC } from './footer.js';
import type { FinishedChunk } from './frames.js';
import type { OutputSchema } from './output-schema.js';
import { binary, falseIf, i32, i64, list, startStructList, struct, writeStruct } from './thrift.js';

const PIECE_BYTES = 1 << 20;

export class FooterWriter {
  /** The deflated metadata of the earlier row groups. The metadata of the later ones is still in `writer`. */
  private readonly pieces: Uint8Array[] = [];
  private readonly writer = new ByteWriter();
  private readonly paths: Buffer[][];
  private groups = 0;
  private rows = 0;
  /** The offset in the file at which the next column chunk starts. */
  private offset = MAGIC.length;
  private group = { start: this.offset, size: 0, chunks: 0 };

  constructor(private readonly schema: OutputSchema) {
    this.paths = schema.leaves.map(({ path }) => path.map((name) => Buffer.from(name)));
  }

  get isInGroup(): boolean {
    return this.group.chunks > 0;
  }

  /** Records the metadata of the file's next column chunk. The chunk of the last leaf completes a row group. */
  add({ rows, codec, encodings, entries, storedBytes, size, dictionaryBytes, statistics }: FinishedChunk): void {
    const { writer, group, offset } = this;
    const { leaves } = this.schema;
    if (group.chunks === 0) startStructList(writer, leaves.length);
    const metadata = [
      i32(1, ParquetTypes.indexOf(leaves[group.chunks].physical)),
      list(
        2,
        encodings.map((encoding) => Encodings.indexOf(encoding)),
      ),
      list(3, this.paths[group.chunks]),
      i32(4, CompressionCodecs.indexOf(codec)),
      i64(5, entries),
      i64(6, size),
      i64(7, storedBytes),
      i64(9, offset + dictionaryBytes),
      i64(11, dictionaryBytes > 0 ? offset : undefined),
      struct(12, [
        i64(3, statistics.nulls),
        binary(5, statistics.greatest),
        binary(6, statistics.least),
        falseIf(7, statistics.isGreatestCut),
        falseIf(8, statistics.isLeastCut),
        i64(9, statistics.nans),
      ]),
    ];
    writeStruct(writer, [i64(2, 0), struct(3, metadata)]);
    this.offset += storedBytes;
    group.size += size;
    if (++group.chunks === leaves.length) this.endGroup(rows);
  }

  private endGroup(rows: number): void {
    const { writer, group, offset } = this;
    // Thrift stores a field's id as the difference from the one before, and field 1 has been written already. So these
    // fields are read back as 2, 3, 5 and 6.
    writeStruct(writer, [i64(1, group.size), i64(2, rows), i64(4, group.start), i64(5, offset - group.start)]);
    this.groups++;
    this.rows += rows;
    this.group = { start: offset, size: 0, chunks: 0 };
    if (writer.index < PIECE_BYTES) return;
    this.pieces.push(deflateRawSync(writer.getBytes(), { level: 1 }));
    writer.index = 0;
  }

  /** Yields the end of the file: the footer, its length, and the magic bytes `PAR1`. */
  *end(): Generator<Uint8Array> {
    const { elements, leaves, properties } = this.schema;
    const start = new ByteWriter();
    serializeTCompactProtocol(start, { field_1: 1, field_2: elements.map(thriftOf), field_3: BigInt(this.rows) });
    // The FileMetaData struct continues with the row groups, so the byte that ended it is taken back.
    start.index--;
    startStructList(start, this.groups);
    const end = this.writer;
    // These fields follow the row groups, which are field 4, so they are read back as the fields 5, 6 and 7.
    serializeTCompactProtocol(end, {
      field_1: properties()?.map(({ key, value }) => ({ field_1: key, field_2: value })),
      field_2: `mrjoin version ${version} (build ${version})`,
      field_3: leaves.map(() => ({ field_1: {} })),
    });
    end.appendUint32(start.index + end.offset);
    end.appendBytes(Buffer.from(MAGIC));
    yield start.getBytes();
    for (const piece of this.pieces) yield inflateRawSync(piece);
    yield end.getBytes();
  }
}

const thriftOf = (element: OutputSchema['elements'][number]) => ({
  field_1: element.type && ParquetTypes.indexOf(element.type),
  field_2: element.type_length,
  field_3: element.repetition_type && FieldRepetitionTypes.indexOf(element.repetition_type),
  field_4: element.name,
  field_5: element.num_children,
  field_6: element.converted_type && ConvertedTypes.indexOf(element.converted_type),
  field_7: element.scale,
  field_8: element.precision,
  // The cast is needed because the writing library has its own, older copy of the reading library's types.
  field_10: logicalType(element.logical_type as Parameters<typeof logicalType>[0]),
});
