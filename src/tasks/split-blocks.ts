import { pipeline, Readable } from 'node:stream';
import split2 from 'split2';
import { type Block, type Cutter, cutBlock, nextBlockSize } from '../formats/blocks.js';
import type { ByteReader } from '../storage/byte-reader.js';

/**
 * Reads the input of a bare mapper or reducer through split2, which here splits off all the whole rows of a chunk as one
 * piece: a stream event for each row would take ten times as long. The text is latin1, so that any bytes survive it.
 */
export async function* splitBlocks(reader: ByteReader, cutter: Cutter, maxRowBytes: number): AsyncGenerator<Block> {
  const cut = (text: string, atEnd: boolean) => {
    const buffer = Buffer.allocUnsafe(text.length + 1);
    return cutBlock(cutter, buffer, buffer.write(text, 'latin1'), atEnd);
  };
  let worthCutting = 0;
  const matcher = {
    [Symbol.split](text: string): (Block | string)[] {
      if (text.length < worthCutting) return [text];
      const { block, unused } = cut(text, false);
      worthCutting = nextBlockSize(unused.length, 0, maxRowBytes);
      return [block, block.fault ? '' : text.slice(text.length - unused.length)];
    },
  };
  const toBlock = (piece: Block | string): Block => (typeof piece === 'string' ? cut(piece, true).block : piece);
  async function* text(): AsyncGenerator<string> {
    for await (const chunk of reader.chunks()) yield chunk.toString('latin1');
  }

  try {
    let { opens } = cutter;
    // split2's types know only splitters that give strings.
    const splitter = split2(matcher as unknown as RegExp, toBlock, { decodeStrings: false, readableHighWaterMark: 2 });
    for await (const block of pipeline(Readable.from(text()), splitter, () => {}) as AsyncIterable<Block>) {
      yield { ...block, opens };
      opens = undefined;
    }
  } finally {
    await reader.close();
  }
}
