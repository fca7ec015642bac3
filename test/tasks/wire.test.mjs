import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteBuffer } from '../../src/base/byte-buffer';
import { viewOf } from '../../src/base/bytes';
import { JoinError } from '../../src/base/errors';
import { appendNullKey, appendWireKey, parseTag, tableTag, WireKey } from '../../src/tasks/wire';
import { reduce } from './in-process.mjs';
import { joinSpec } from './jobs.mjs';

const FUZZ = { seed: 1, numRuns: 2000 };

function encode(key) {
  const out = new ByteBuffer();
  appendWireKey(out, viewOf(Buffer.from(key, 'latin1')), 0, key.length);
  return out.take().toString().slice(0, -1);
}

function decode(digits) {
  const key = new WireKey();
  if (!key.decode(viewOf(Buffer.from(digits, 'latin1')), 0, digits.length)) return undefined;
  return { key: key.bytes.take().toString('latin1'), isNull: key.isNull };
}

const textOf = (signs, maxLength) => fc.string({ unit: fc.constantFrom(...signs), maxLength });
const EVERY_BYTE = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
const keys = fc.oneof(textOf(EVERY_BYTE, 20), textOf('\0\b\t\x1f z{\xde\xdf\xff', 3));

test.each([
  ['', '00'],
  ['42', '242200'],
  ['a\tb', '69017000'],
  ['\0 z{\xff', '030004949500963200'],
])('the key %j is %s on the wire', (key, digits) => expect(encode(key)).toBe(digits));

test('a key comes back from its digits', () => {
  fc.assert(
    fc.property(keys, (key) => {
      expect(encode(key)).toMatch(/^\d+$/);
      expect(decode(encode(key))).toEqual({ key, isNull: false });
    }),
    FUZZ,
  );
});

test('digits sort as the parts of their keys do, and none start with those of another key', () => {
  const partsInHex = (key) =>
    key
      .split('\t')
      .map((part) => Buffer.from(part, 'latin1').toString('hex'))
      .join(' ');
  fc.assert(
    fc.property(keys, keys, (a, b) => {
      expect(encode(a) < encode(b)).toBe(partsInHex(a) < partsInHex(b));
      expect(encode(a).startsWith(encode(b))).toBe(a === b);
    }),
    FUZZ,
  );
});

test('a null key sorts after every other', () => {
  const out = new ByteBuffer();
  appendNullKey(out, viewOf(Buffer.from('row')), 0, 3);
  expect(out.take().toString()).toMatch(/^99\d\d00\t$/);
  expect(decode('990700').isNull).toBe(true);
  expect(encode('\xff') < '990000' && encode('') < '990000').toBe(true);
});

test('no key has a second spelling', () => {
  const codes = fc.constantFrom(
    '00',
    '01',
    '02',
    '03',
    '09',
    '32',
    '33',
    '94',
    '95',
    '96',
    '97',
    '98',
    '99',
    '5',
    'a0',
  );
  fc.assert(
    fc.property(fc.string({ unit: codes, maxLength: 4 }), (start) => {
      const digits = `${start}00`;
      const decoded = decode(digits);
      if (decoded) expect(digits).toMatch(decoded.isNull ? /^99\d\d00$/ : new RegExp(`^${encode(decoded.key)}$`));
    }),
    FUZZ,
  );
});

test.each([
  [0, [0], 'L'],
  [1, [0, 2], 'R1.3'],
  [0, [11], 'L12'],
])('table %i with the key %j has the tag %s', (side, key, tag) => {
  expect(tableTag(side, key)).toBe(tag);
  expect(parseTag(tag)).toEqual({ side, key });
});

test('damaged lines are joined or refused with a cause, and never crash the reducer', async () => {
  const digits = fc.constantFrom('6900', '7000', '990100', '69980100', '00', '', '69', '690', 'ab');
  const tags = fc.constantFrom('L', 'R', 'L2', 'R1.2', 'S', 'C', 'P', 'FAILED', 'EMPTY', '', 'L0', '?');
  const rows = fc.oneof(textOf('a1\t\r\n\xff', 6), fc.constant('a\t1\tb\tc'));
  const lines = fc.array(
    fc.tuple(digits, tags, rows).map((fields) => fields.join('\t')),
    { maxLength: 4 },
  );
  const specs = [
    await joinSpec('full'),
    { job: { ...(await joinSpec('full')).job, kind: 'self-join', ancestry: { goal: 'closure' } } },
  ];
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom(...specs), async (some, spec) => {
      const failure = await reduce(spec, some.join('\n')).then(
        () => undefined,
        (error) => error,
      );
      if (failure) expect(failure).toBeInstanceOf(JoinError);
      outcomes.add(failure?.code);
    }),
    { seed: 1, numRuns: 600 },
  );
  expect(outcomes).toEqual(new Set([undefined, 'BAD_SHUFFLE']));
});
