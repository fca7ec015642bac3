import { JoinError } from '../../base/errors.js';
import { rowUnescaper } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import type { RowSizes } from '../../base/tuning.js';
import { noEscapes } from '../../rules/counts.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { type Allocate, type Block, type Cutter, readBlocks } from '../blocks.js';
import type { FilePart, Format } from '../format.js';
import { type Spelling, spellCell, unspellableFault } from '../spelling.js';
import { rowCutter } from './cut-rows.js';
import { type Dialect, quotingOf } from './dialect.js';
import { peekHead } from './head.js';
import { rowsStart } from './header.js';
import { KernelScanner } from './kernel-scanner.js';
import { ReferenceScanner } from './reference-scanner.js';
import { respeller } from './respell.js';
import { backslashWriter, tsvWriter } from './tsv-writer.js';

export function delimitedFormat(dialect: Dialect): Format {
  const { delimiter } = dialect;
  const spelling: Spelling = {
    style: quotingOf(dialect) === 'csv' ? 'csv' : 'literal',
    delimiter,
    ...(dialect.backslash && { doublesBackslashes: true }),
  };
  const writerOf = (seen = noEscapes()) => {
    if (spelling.doublesBackslashes) return backslashWriter();
    return spelling.style === 'literal' && delimiter === '\t' ? tsvWriter(seen) : rowUnescaper();
  };
  return {
    blocks: (reader, sizes, part = {}) => blocksOf(reader, dialect, sizes, part),
    scanner(scan, reading, findings, kernel) {
      const reference = new ReferenceScanner(dialect, scan, reading, findings);
      return (kernel && KernelScanner.create(dialect, scan, reading, reference, kernel)) ?? reference;
    },
    spelling,
    writer(given, seen) {
      const write = writerOf(seen);
      if (given.style !== 'cells') return write;
      const respell = respeller(spelling);
      return (rows) => write(respell(rows));
    },
    header: (names) => writerOf()(headerLine(names, spelling)),
  };
}

async function* blocksOf(reader: ByteReader, dialect: Dialect, sizes: RowSizes, part: FilePart): AsyncGenerator<Block> {
  try {
    yield* fittedBlocks(reader, await startRows(reader, dialect, sizes.maxRowBytes, part), sizes, part.allocate);
  } finally {
    await reader.close();
  }
}

/** Reads a file as blocks, with a buffer no larger than the file if sniffing has already read all of it. */
export function fittedBlocks(
  reader: ByteReader,
  cutter: Cutter,
  sizes: RowSizes,
  allocate: Allocate = Buffer.allocUnsafe,
) {
  const { maxRowBytes, tuning } = sizes;
  const blockBytes = Math.min(tuning.blockBytes, (reader.left ?? Infinity) + 1);
  return readBlocks(reader, () => cutter, { maxRowBytes, tuning: { ...tuning, blockBytes } }, allocate);
}

export const withoutHeader = (dialect: Dialect): Dialect => ({
  ...dialect,
  skip: 0,
  header: undefined,
  edgeHeader: false,
});

/** Skips the titles and the header above a file's rows, and returns the cutter for the rest. */
export async function startRows(
  reader: ByteReader,
  dialect: Dialect,
  maxRowBytes: number,
  { headerless = false, startsFile = true }: FilePart,
): Promise<Cutter> {
  const file = reader.name;
  // Only files with LF line ends are split, so a later split ignores the dialect's line end, which is the first file's.
  if (!startsFile) return rowCutter({ ...dialect, crEndsRows: false }, maxRowBytes, { file, line: 1 });
  const own = headerless ? withoutHeader(dialect) : dialect;
  const head = await peekHead(reader, own.skip, maxRowBytes, own.comment);
  const { offset, line, crEndsRows, columns } = rowsStart(head, own, file);
  reader.skip(offset);
  const cutter = rowCutter({ ...dialect, crEndsRows }, maxRowBytes, { file, line });
  return columns ? { ...cutter, cut: (bytes, atEnd) => ({ ...cutter.cut(bytes, atEnd), columns }) } : cutter;
}

function headerLine(names: ByteText[], spelling: Spelling): Buffer {
  const cells = names.map((name) => {
    const spelled = spellCell(name, spelling);
    if (spelled !== undefined) return spelled;
    const { reason, remedy } = unspellableFault(spelling);
    throw new JoinError('USAGE', reason, remedy);
  });
  return Buffer.from(`${cells.join(spelling.delimiter) || (spelling.style === 'csv' ? '""' : '')}\n`, 'latin1');
}
