import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { filesAt, join, rowsOf } from '../support/library.mjs';

const joinTo = (left) => rowsOf(join(left, filesAt({ r: '1\tx\n2\ty\n' })('r')));

test.each([
  ['a readline interface', () => createInterface({ input: Readable.from(['1\ta\n']) })],
  ['lines without their ends', () => Readable.from(['1\ta', '2\tb'])],
])('%s is refused', (_, make) => expect(joinTo(make())).rejects.toMatchObject({ code: 'USAGE' }));

test.each([undefined, 'EPIPE', 'ENOENT'])("a stream's error with the code %s is the cause", async (code) => {
  const cause = Object.assign(new Error('the database went away'), { code });
  async function* text() {
    yield '1\ta\n';
    throw cause;
  }
  const error = await joinTo(text()).catch((thrown) => thrown);
  expect(error.cause).toBe(cause);
  expect([error.exitStatus, error.message.includes('bug')]).toEqual([1, false]);
});
