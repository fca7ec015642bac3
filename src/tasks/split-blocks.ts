import { pipeline, Readable } from 'node:stream';
import split2 from 'split2';
import { tuningFrom } from '../base/tuning.js';
import { type Block, type Cutter, cutBlock, nextBlockSize, oneBuffer, readBlocks } from '../formats/blocks.js';
import { ByteReader } from '../storage/byte-reader.js';

/** split2 would hold a longer row as several strings, so from such a row on the input is read as bytes. */
const LONG_ROW_BYTES = 1 << 20;
/** Making strings of the input costs more than all other work on it, so beyond this size it is read as bytes too. */
const MOST_SPLIT_BYTES = 4 << 20;
/** V8 gives each string past 128 KB pages of its own, which takes twice the time. */
const CHUNK_BYTES = 120 << 10;

/**
 * Reads the input of a bare mapper or reducer through split2, which here splits off all the whole rows of a chunk as one
 * piece: a stream event for each row would take ten times as long. The text is latin1, so that any bytes survive it.
 * Each block is valid until the next.
 */
export async function* splitBlocks(reader: ByteReader, cutter: Cutter, maxRowBytes: number): AsyncGenerator<Block> {
  const cut = (text: string, atEnd: boolean) => {
    const buffer = Buffer.allocUnsafe(text.length + 1);
    return cutBlock(cutter, buffer, buffer.write(text, 'latin1'), atEnd);
  };
  let worthCutting = 0;
  let splitBytes = 0;
  /** The text that has been read, but is to be cut as bytes. */
  const unsplit: Buffer[] = [];
  const matcher = {
    [Symbol.split](text: string): (Block | string)[] {
      if (unsplit.length > 0) {
        unsplit.push(Buffer.from(text, 'latin1'));
        return [''];
      }
      if (text.length < worthCutting) return [text];
      const { block, unused } = cut(text, false);
      splitBytes += block.bytes.length;
      if ((unused.length > LONG_ROW_BYTES || splitBytes > MOST_SPLIT_BYTES) && !block.fault) unsplit.push(unused);
      worthCutting = nextBlockSize(unused.length, 0, maxRowBytes);
      return [block, block.fault || unsplit.length > 0 ? '' : text.slice(text.length - unused.length)];
    },
  };
  const toBlock = (piece: Block | string): Block => (typeof piece === 'string' ? cut(piece, true).block : piece);
  async function* text(): AsyncGenerator<string> {
    for await (const chunk of reader.chunks(Buffer.allocUnsafe(CHUNK_BYTES))) {
      yield chunk.toString('latin1');
      if (unsplit.length > 0) return;
    }
  }

  try {
    let { opens } = cutter;
    // split2's types know only splitters that give strings.
    const splitter = split2(matcher as unknown as RegExp, toBlock, { decodeStrings: false, readableHighWaterMark: 2 });
    for await (const block of pipeline(Readable.from(text()), splitter, () => {}) as AsyncIterable<Block>) {
      yield { ...block, opens };
      opens = undefined;
    }
    if (unsplit.length === 0) return;
    const sizes = { maxRowBytes, tuning: tuningFrom() };
    const start = ByteReader.of(reader.name, Buffer.concat(unsplit.splice(0)));
    const rest = new ByteReader(
      reader.name,
      async (into) => (await start.fill(into)) || reader.fill(into),
      reader.close,
    );
    yield* readBlocks(rest, () => ({ ...cutter, opens }), sizes, oneBuffer());
  } finally {
    await reader.close();
  }
}
