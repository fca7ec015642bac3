import { gzipSync, inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ByteReader } from '../../src/storage/byte-reader.ts';
import { decompress } from '../../src/storage/gzip.ts';
import { compress } from '../../src/storage/gzip-writer.ts';

/** The reader takes steps that double from 16 KB, so one of them ends here. */
const CHUNK = 1008 << 10;
const [A, B] = [gzipSync('1\ta\n'), gzipSync('2\tb\n')];
/** A short file is decompressed at once, and this makes one long. */
const LONG = gzipSync('x'.repeat(600_000), { level: 0 });
const zeros = (count) => Buffer.alloc(count);

async function textOf(...parts) {
  const chunks = [];
  for await (const chunk of decompress(ByteReader.of('t.gz', Buffer.concat(parts))).chunks()) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

test.each([0, 1, 2, 511, CHUNK - A.length, 3 * CHUNK])('members with %i zero bytes after each', async (count) => {
  expect(await textOf(A, zeros(count), B, zeros(count), A, zeros(count))).toBe('1\ta\n2\tb\n1\ta\n');
  expect((await textOf(LONG, zeros(count), LONG, B, zeros(count))).slice(1_199_999)).toBe('x2\tb\n');
});

test.each([-2, -1, 0, 1])("a member that ends %i bytes from a chunk's end", async (offset) => {
  const stored = (length) => gzipSync('x'.repeat(length), { level: 0 });
  const length = 2 * CHUNK + offset - stored(CHUNK).length;
  const near = [-10, -5, 0, 5, 10].map((step) => length + step).find((own) => stored(own).length === CHUNK + offset);
  for (const padding of [0, 1, 9])
    expect((await textOf(stored(near), zeros(padding), B)).slice(near - 1)).toBe('x2\tb\n');
});

test('a short file whose text is long', async () =>
  expect(await textOf(gzipSync('x'.repeat(9e6)), B)).toHaveLength(9e6 + 4));

test('padding after a member that swells to many chunks', async () => {
  const text = await textOf(gzipSync('x'.repeat(20 * CHUNK + 7)), zeros(CHUNK), B);
  expect([text.length, text.slice(-5)]).toEqual([20 * CHUNK + 11, 'x2\tb\n']);
});

test.each([
  ['text', Buffer.from('3\tc\n')],
  ['one byte', Buffer.from('\n')],
  ['half a member', B.subarray(0, 12)],
  ['the first byte of a member', B.subarray(0, 1)],
])('%s after the last member is refused', async (_, rest) => {
  for (const [member, padding] of [
    [A, 0],
    [A, 5],
    [LONG, 0],
    [LONG, 5],
  ])
    await expect(textOf(member, zeros(padding), rest)).rejects.toMatchObject({ code: 'BAD_FILE', file: 't.gz' });
});

test('zero bytes alone are not gzip', () => expect(textOf(zeros(100))).rejects.toThrow('is not gzip'));

test.each([0, 1 << 20, (7 << 20) + 5])('%i bytes are written as one member, and read back', async (size) => {
  const text = Buffer.alloc(size, 'some text, ');
  for (let at = 0; at + 4 < size; at += 97) text.writeUInt32LE(at, at);
  const pieces = [];
  const sink = compress({ write: async (bytes) => void pieces.push(Buffer.from(bytes)), close: async () => {} });
  for (let at = 0; at < size; at += 300_000) await sink.write(text.subarray(at, at + 300_000));
  await sink.close();
  const file = Buffer.concat(pieces);
  // Inflating stops at the end of the first member.
  expect(inflateRawSync(file.subarray(10)).equals(text)).toBe(true);
  const read = Buffer.alloc(size + 1);
  expect(await decompress(ByteReader.of('t.gz', file)).fill(read)).toBe(size);
  expect(read.subarray(0, size).equals(text)).toBe(true);
});
