import type { RowSizes } from '../base/tuning.js';
import { ByteReader } from '../storage/byte-reader.js';
import type { ClosableSink, Sink } from '../storage/sink.js';
import type { Origin } from '../storage/source.js';
import type { Block } from './blocks.js';
import { delimitedFormat } from './delimited/format.js';
import { folderFormat } from './folder/format.js';
import type { FilePart, Format, FormatSpec } from './format.js';
import { innerFormat } from './inner/format.js';
import { seeks, TYPED_FORMATS } from './registry.js';

export const formatOf = (spec: FormatSpec): Format =>
  spec.folder ? folderFormat(spec, spec.folder, plainFormat) : plainFormat(spec);

function plainFormat(spec: FormatSpec): Format {
  if (spec.name === 'inner') return innerFormat;
  return spec.name === 'delimited' ? delimitedFormat(spec.dialect) : TYPED_FORMATS[spec.name].load().format(spec);
}

/** One file's blocks: from its `text`, or from its stored bytes if the format seeks. */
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

/** Makes one whole file of what the format's writers give, wherever they ran. It does not close `sink`. */
export function assembled(sink: Sink, spec: FormatSpec): ClosableSink {
  const assembler = formatOf(spec).assembler?.();
  if (!assembler) return { write: (bytes) => sink.write(bytes), close: async () => {} };
  const writeAll = async (pieces: Iterable<Uint8Array>): Promise<void> => {
    for (const piece of pieces) await sink.write(piece);
  };
  return { write: async (bytes) => writeAll(assembler.push(bytes)), close: async () => writeAll(assembler.end()) };
}
