import { readdirSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Scope } from '../../src/base/scope.ts';
import { ByteReader } from '../../src/storage/byte-reader.ts';
import { compressed, decompressed } from '../../src/storage/codecs.ts';
import { decompressFrames as expand } from '../../src/storage/zstd.ts';
import { filesAt, join, lines, rowsOf, STRATEGIES } from '../support/library.mjs';

const hex = (text) => Buffer.from(text, 'hex');

// As the zstd command wrote them, with checksums.
const A = hex('28b52ffd0458550000203109610a0100200543f698bc17');
const B = hex('28b52ffd04582100003209620a8bba4428');
const EMPTY = hex('28b52ffd240001000099e9d851');
const WIDE_WINDOW = hex('28b52ffd04a0110000310a4f665130');
const A_TEXT = `1\t${'a'.repeat(100)}\n`;
const skippable = (length) =>
  Buffer.concat([hex('5a2a4d18'), Buffer.from(Uint32Array.of(length).buffer), Buffer.alloc(length, 7)]);

async function read(name, ...parts) {
  const reader = await decompressed(ByteReader.of(name, Buffer.concat(parts)), name);
  return String(await buffer(reader.chunks()).finally(reader.close));
}

function written(...texts) {
  return Scope.run('', {}, async (scope) => {
    const chunks = [];
    const sink = await compressed({ write: async (bytes) => chunks.push(bytes), close() {} }, 't.zst', scope);
    for (const text of texts) await sink.write(Buffer.from(text));
    await sink.close();
    return Buffer.concat(chunks);
  });
}

test('frames are read one after another, past empty and skippable ones', async () => {
  expect(await read('t.zst', skippable(0), A, EMPTY, skippable(600_000), B, skippable(3))).toBe(`${A_TEXT}2\tb\n`);
  expect(await read('t.zst')).toBe('');
});

test('a file that is cut anywhere but between frames is refused', async () => {
  const file = Buffer.concat([A, skippable(5), B]);
  for (let length = 1; length < file.length; length++) {
    if (length === A.length || length === file.length - B.length) continue;
    await expect(read('t.zst', file.subarray(0, length))).rejects.toThrow('t.zst: the zstd file is truncated');
  }
});

test('no changed byte changes the text', async () => {
  let refused = 0;
  for (let at = 0; at < A.length; at++) {
    const text = await read(
      't.zst',
      A.map((byte, index) => (index === at ? byte ^ 1 : byte)),
    ).catch((error) => error);
    if (text !== A_TEXT) expect([text.code, ++refused]).toEqual(['BAD_FILE', refused]);
  }
  expect(refused).toBeGreaterThan(A.length - 4);
  await expect(read('t.zst', A, Buffer.from('3\tc\nand more\n'))).rejects.toThrow('has other bytes after its data');
});

test('the largest window is read, by one reader and by two at once', async () => {
  const largest = WIDE_WINDOW.with(5, 0x88);
  expect(await read('t.zst', largest)).toBe('1\n');
  expect(await Promise.all([read('a.zst', largest), read('b.zst', largest)])).toEqual(['1\n', '1\n']);
});

test('a window past the limit is named', () => expect(read('t.zst', WIDE_WINDOW)).rejects.toThrow('--long=31'));

test('what is written is read back, by two readers at once', async () => {
  const text = lines(200_000, (n) => `${n}\t${Math.imul(n, 0x9e3779b1)}`);
  const [long, none] = await Promise.all([written(text.slice(0, 5), text.slice(5)), written()]);
  const texts = await Promise.all([read('a.zst', long), read('b.zst', long, none, A)]);
  expect([texts[0] === text, texts[1] === text + A_TEXT]).toEqual([true, true]);
});

test('whole frames of a known size', () => {
  expect(String(Buffer.from(expand(A, A_TEXT.length)))).toBe(A_TEXT);
  for (const size of [A_TEXT.length - 1, A_TEXT.length + 1]) expect(() => expand(A, size)).toThrow('damaged');
});

/** One of bgzip's members: gzip with its own length in an extra field. */
function bgzf(text) {
  const data = deflateRawSync(text);
  const length = Buffer.from(Uint16Array.of(data.length + 25).buffer);
  return Buffer.concat([hex('1f8b08040000000000ff060042430200'), length, data, gzipSync(text).subarray(-8)]);
}

test('a bgzip file that is cut between members is refused', async () => {
  expect(await read('t.bgz', bgzf('1\ta\n'), bgzf(''), bgzf('2\tb\n'), bgzf(''))).toBe('1\ta\n2\tb\n');
  await expect(read('t.vcf.gz', bgzf('1\ta\n'), bgzf('2\tb\n'))).rejects.toThrow('lacks its end mark');
});

describe.each(STRATEGIES)('under %s', (strategy) => {
  test('.zst and .bgz are joined, and a cut file leaves no output', async () => {
    const long = await written(lines(100_000, (n) => `${n}\ta`));
    const r = Buffer.concat([bgzf('2,x\n'), bgzf('')]);
    const at = filesAt({
      'l.zst': Buffer.concat([A, B]),
      'r.csv.bgz': r,
      'cut.zst': long.subarray(0, -1),
      'out/.keep': '',
    });
    expect(await rowsOf(join(at('l.zst'), at('r.csv.bgz'), { strategy }))).toEqual([['2', 'b', '2', 'x']]);
    const job = join(at('cut.zst'), at('r.csv.bgz'), { strategy, output: at('out/rows') });
    await expect(job.run()).rejects.toMatchObject({ code: 'BAD_FILE', file: at('cut.zst') });
    expect(readdirSync(at('out'))).toEqual(['.keep']);
  });
});

test('a name that ends in .zst is written in the format before that', async () => {
  const at = filesAt({ l: '1\ta,b\n' });
  await join(at('l'), at('l'), { output: at('out.csv.zst') }).run();
  expect(await read('out.zst', readFileSync(at('out.csv.zst')))).toBe('1,"a,b",1,"a,b"\n');
});

test.each([
  ['t.orc', 'ORC\x11\0\0\n\x06', 'an ORC file', 'pyarrow.orc'],
  ['000000_0', 'ORC\n\x0b\n\x03\0\0\0', 'an ORC file', 'pyarrow.orc'],
  ['part-0', 'SEQ\x06\x19org.apache', 'a SequenceFile', 'hadoop fs -text'],
  ['t.csv.lzo', '\x89LZO\0\r\n', 'lzo data', 'lzop -d'],
  ['a b.csv.xz', '\xfd7zXZ\0', 'xz data', "xz -dk '"],
  ['t.zip', 'PK\x03\x04', 'zip archive', 'unzip'],
  ['t.xls', '\xd0\xcf\x11\xe0\xa1\xb1', 'an .xls workbook', 'soffice'],
  ['t.xls', '<html><table>', 'HTML or XML', 'soffice'],
  ['t.csv', '\x28\xb5\x2f\xfd\0', 'zstd data', '.zst'],
])('%s that starts %j is refused as %s', async (name, start, what, command) => {
  const at = filesAt({ [name]: Buffer.from(start, 'latin1'), r: '1\ta\n' });
  const fault = { code: 'BAD_FILE', reason: expect.stringContaining(what), remedy: expect.stringContaining(command) };
  await expect(join(at(name), at('r')).run()).rejects.toMatchObject(fault);
});

test('text is read under the name .xls or .seq, and may start as ORC does', async () => {
  const at = filesAt({ 'l.xls': 'ORCID\ta\n', 'r.seq': 'ORCID\tb\n' });
  expect(await rowsOf(join(at('l.xls'), at('r.seq'), { header: false }))).toEqual([['ORCID', 'a', 'ORCID', 'b']]);
});
