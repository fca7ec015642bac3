import { pipeline, Readable } from 'node:stream';
import split2 from 'split2';
import { tuningFrom } from '../base/tuning.js';
import { type Block, type Cutter, cutBlock, nextBlockSize, oneBuffer, readBlocks } from '../formats/blocks.js';
import { ByteReader } from '../storage/byte-reader.js';

/**
 * After a row of more than this many bytes, the input is read as bytes and not through split2, which would hold the row
 * as several strings.
 */
const LONG_ROW_BYTES = 1 << 20;
/**
 * Only this much of the input goes through split2, and the rest is read as bytes. Making strings of the input costs
 * more than all other work on it.
 */
const MOST_SPLIT_BYTES = 4 << 20;
/**
 * The size of the chunks that become strings. It stays below 128 KB, as V8 gives each larger string pages of its own,
 * which takes twice the time.
 */
const CHUNK_BYTES = 120 << 10;

/**
 * Yields the input of a mapper or a reducer that a user runs directly, in blocks of whole rows, each valid until the
 * next. split2 splits off all the whole rows of a chunk as one piece, as a stream event for each row would take ten
 * times as long. The text is decoded as latin1, so that any bytes survive.
 */
export async function* splitBlocks(reader: ByteReader, cutter: Cutter, maxRowBytes: number): AsyncGenerator<Block> {
  const cut = (text: string, atEnd: boolean) => {
    const buffer = Buffer.allocUnsafe(text.length + 1);
    return cutBlock(cutter, buffer, buffer.write(text, 'latin1'), atEnd);
  };
  let worthCutting = 0;
  let splitBytes = 0;
  /**
   * Input that has already been read when the switch from split2 to bytes happens, and that still has to be cut into
   * blocks.
   */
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
    // The cast is needed because split2's types allow only splitters that give strings.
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
