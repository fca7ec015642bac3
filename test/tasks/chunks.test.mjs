import { expect, test } from 'vitest';
import { map, reduce } from './in-process.mjs';
import { joinSpec } from './jobs.mjs';

const GBK = '\xd5\xc5\x81\x5c';
const INPUT = `\xef\xbb\xbfa\t1\r\n\r\n${GBK}\t\xe9\r!\nb\t\xc3\xa9\n\nb\t\r\nc`;
const MAPPED = `6900\tL\ta\t1\n9590957495066400\tL\t${GBK}\t\xe9\x103!\n7000\tL\tb\t\xc3\xa9\n7000\tL\tb\t\n7100\tL\tc\n`;

/** Each place alone, and then all of them. */
function cutsOf(text) {
  const places = Array.from(text, (_, at) => at);
  return [...places.map((at) => [at]), places];
}

test('the mapper gives the same lines wherever its input is cut', async () => {
  for (const cuts of cutsOf(INPUT)) {
    expect((await map(await joinSpec('full'), 0, INPUT, cuts)).channels[0], `cut at ${cuts}`).toBe(MAPPED);
  }
});

test('a CRLF that is cut in two counts as one line', async () => {
  const input = 'a\t1\r\n\r\nb\t2\r\nshort\r\n';
  for (const cuts of cutsOf(input)) {
    await expect(map(await joinSpec('full', { on: '2' }), 0, input, cuts)).rejects.toMatchObject({
      code: 'BAD_ROW',
      line: 4,
    });
  }
});

test('the reducer gives the same rows wherever its input is cut', async () => {
  const input = `6900\tL\ta\t1\n7000\tL\tb\t\n7000\tR\tb\t\xc3\xa9\n7000\tL\tb\t${GBK}\n7100\tR\tc`;
  const joined = `a\t1\tNULL\nb\t\tb\t\xc3\xa9\nb\t${GBK}\tb\t\xc3\xa9\nNULL\tc\n`;
  for (const cuts of cutsOf(input)) {
    expect((await reduce(await joinSpec('full'), input, cuts)).channels[0], `cut at ${cuts}`).toBe(joined);
  }
});
