import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteBuffer } from '../../src/base/byte-buffer';
import { LF, SLACK, TAB, viewOf } from '../../src/base/bytes';

// These bytes spell quiet and signalling NaNs, infinities and negative zero.
const floatLike = fc.array(fc.constantFrom(0, 1, 0x61, 0x7f, 0x80, 0xf0, 0xf4, 0xf8, 0xff), {
  maxLength: 70,
  size: 'max',
});

test('a loose copy keeps every byte', () =>
  fc.assert(
    fc.property(floatLike, (bytes) => {
      const out = new ByteBuffer();
      const source = viewOf(Buffer.from([9, ...bytes, ...Array(SLACK).fill(1)]));
      out.appendOverread(source, 1, 1 + bytes.length, TAB);
      out.appendOverread(source, 1, 1 + bytes.length, LF);
      expect([...out.take()]).toEqual([...bytes, TAB, ...bytes, LF]);
    }),
    { seed: 1, numRuns: 5000 },
  ));

test.each([0, 9, 10, 99, 100, 123_456, 2 ** 31 - 1])('the number %i is written in digits', (value) => {
  const out = new ByteBuffer();
  out.appendNumber(value, LF);
  expect(String(out.take())).toBe(`${value}\n`);
});
