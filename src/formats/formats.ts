import type { RowSizes } from '../base/tuning.js';
import { ByteReader } from '../storage/byte-reader.js';
import type { ClosableSink, Sink } from '../storage/sink.js';
import type { Origin } from '../storage/source.js';
import type { Block } from './blocks.js';
import { delimitedFormat } from './delimited/format.js';
import { folderFormat } from './folder/format.js';
import type { Assembler, FilePart, Format, FormatSpec } from './format.js';
import { innerFormat, untypedFormat } from './inner/format.js';
import { seeks, TYPED_FORMATS } from './registry.js';

export const formatOf = (spec: FormatSpec): Format =>
  spec.folder ? folderFormat(spec, spec.folder, plainFormat) : plainFormat(spec);

function plainFormat(spec: FormatSpec): Format {
  if (spec.name === 'inner') return spec.untyped ? untypedFormat(spec.untyped) : innerFormat;
  return spec.name === 'delimited' ? delimitedFormat(spec.dialect) : TYPED_FORMATS[spec.name].load().format(spec);
}

/** Reads one file as blocks. A format that is read by ranges uses the stored file, and any other uses `text`. */
export async function* fileBlocks(
  spec: FormatSpec,
  file: Origin,
  text: () => Promise<ByteReader>,
  sizes: RowSizes,
  part: FilePart,
): AsyncGenerator<Block> {
  const reader = seeks(spec) ? ByteReader.of(file.name, Buffer.alloc(0)) : await text();
  yield* formatOf(spec).blocks(reader, sizes, { ...part, file });
}

/**
 * Wraps a sink so that the bytes from a format's writers, wherever they ran, become one whole file. Closing the wrapper
 * does not close `sink`. The spec is read only when the first bytes come, as the types of a result may be settled after
 * its file has been opened.
 */
export function assembled(sink: Sink, spec: FormatSpec): ClosableSink {
  const create = formatOf(spec).assembler;
  if (!create) return { write: (bytes) => sink.write(bytes), close: async () => {} };
  let assembler: Assembler | undefined;
  const writeAll = async (piecesOf: (assembler: Assembler) => ReturnType<Assembler['end']>): Promise<void> => {
    assembler ??= create();
    for await (const piece of piecesOf(assembler)) await sink.write(piece);
  };
  return { write: (bytes) => writeAll((own) => own.push(bytes)), close: () => writeAll((own) => own.end()) };
}
