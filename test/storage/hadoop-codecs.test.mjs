import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readStream } from '../../src/storage/byte-reader.js';
import { decompressed } from '../../src/storage/codecs.js';
import { lines } from '../support/library.mjs';
import { folderWith, run } from '../support/shell.mjs';

const TEXT = lines(12, (n) => `${n}\trow row row`);

/** That text and no text, as Hadoop 3.4 wrote them. Its buffers were small, so that a block has several chunks. */
const WRITTEN = {
  deflate: ['eJwz4CzKL1eAYi5DFJ4RCs8YhWeCwjNF4Zmh8MxReBYoPEtU2w1QuaiuAQBqKjcV', 'eJwDAAAAAAE='],
  snappy: [
    'AAAAFAAAABYUTDAJcm93IHJvdyByb3cKMQlyb3cgAAAAlgAAADRmJHJvdyByb3cKMgkNCgUOADMyDgAANDIOAAA1Mg4AADYyDgAANzIOACQ4CXJvdyByb3cgAAAAJDAkcm93CjkJcm93IA0ECAoxMDYPADQxCXJvdyByb3cgcm93CgAAAAA=',
    'AAAAAA==',
  ],
  lz4: [
    'AAAAFAAAABFjMAlyb3cgBABwCjEJcm93IAAAAJYAAAAvo3JvdyByb3cKMgkKAAEOABkzDgAZNA4AGTUOABk2DgAZNw4AGTgOAGA5CXJvdyAAAAAbs3JvdyByb3cKMTAJCwACDwAUMQ8AUCByb3cKAAAAAA==',
    'AAAAAA==',
  ],
  bz2: [
    'QlpoOTFBWSZTWcka3mUAABhZgAAwQAB/4AAAkIAgADFMABNAqUjQaPUyXvVtueu8ee1ohWFpGiGRMk0Q/F3JFOFCQyRreZQ=',
    'QlpoORdyRThQkAAAAAA=',
  ],
};

async function textOf(bytes, name) {
  const reader = await decompressed(readStream(name, Readable.from([bytes])), name);
  return String(await buffer(reader.chunks()));
}

describe.each(Object.keys(WRITTEN))('.%s', (ending) => {
  const [full, empty] = WRITTEN[ending].map((text) => Buffer.from(text, 'base64'));
  const name = `part-00000.${ending}`;

  test('a folder of parts is a table, with empty ones and ones put end to end', async () => {
    const cwd = folderWith({
      [`l/part-0.${ending}`]: empty,
      [`l/part-1.${ending}`]: '',
      [`l/part-2.${ending}`]: Buffer.concat([full, empty, full]),
      r: TEXT,
    });
    const job = await run('mrjoin', ['join', 'l', 'r', '--type', 'semi', '-q'], { cwd });
    expect(job.stdout, job.stderr).toBe(TEXT + TEXT);
  });

  test('a file that is cut short is refused, unless it ends with a block and the format has no end mark', async () => {
    const accepted = [];
    for (let length = 1; length < full.length; length++) {
      await textOf(full.subarray(0, length), name).then(
        (text) => accepted.push(text),
        (error) => expect(error).toMatchObject({ code: 'BAD_FILE', file: name }),
      );
    }
    expect(accepted).toEqual(['snappy', 'lz4'].includes(ending) ? [TEXT.slice(0, 20), TEXT] : []);
  });

  test('plain text under the name is refused, and the name is refused for an output', async () => {
    await expect(textOf(Buffer.from(TEXT), name)).rejects.toMatchObject({ code: 'BAD_FILE', file: name });
    const job = await run('mrjoin', ['join', 'r', 'r', '-o', name], { cwd: folderWith({ r: TEXT }) });
    expect(job.status).toBe(2);
  });
});

test('a .deflate file longer than one read goes on after its first member', async () => {
  const long = lines(200_000, (n) => `${n}\t${(n * 2654435761) % 2 ** 32}`);
  const text = await textOf(Buffer.concat([deflateSync(long), deflateSync(TEXT)]), 'x.deflate');
  expect(text === long + TEXT).toBe(true);
});
