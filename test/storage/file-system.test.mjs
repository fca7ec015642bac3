import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Scope } from '../../src/base/scope.ts';
import { fileSystemOf } from '../../src/storage/schemes.ts';
import { filesAt, lines } from '../support/library.mjs';
import { start } from '../support/shell.mjs';

const withFileSystem = (at, work) => Scope.run(at(), {}, async (scope) => work(await fileSystemOf(at(), scope)));

async function textOf(opening) {
  const reader = await opening;
  return (await reader.peek(1 << 20).finally(reader.close)).toString();
}

describe.each([
  ['small', lines(10, String)],
  ['large', lines(30_000, String)],
])('a %s file', (_, text) => {
  test('is read by ranges', () => {
    const at = filesAt({ t: text });
    return withFileSystem(at, async (fileSystem) => {
      const [file] = await fileSystem.list(at('t'));
      const { size } = file;
      for (const [start, end] of [
        [0, size],
        [3, 9],
        [5, 5],
        [size - 4, size + 4],
        [size + 1, size + 2],
      ])
        expect(await textOf(fileSystem.open(file, { start, end }))).toBe(text.slice(start, end));
    });
  });

  test.each([
    ['appended to', (path) => appendFileSync(path, 'more\n')],
    ['emptied', (path) => writeFileSync(path, '')],
    ['removed', (path) => rmSync(path)],
  ])('that is %s between two passes fails the second', (_, change) => {
    const at = filesAt({ t: text });
    return withFileSystem(at, async (fileSystem) => {
      const [file] = await fileSystem.list(at('t'));
      expect(await textOf(fileSystem.open(file))).toBe(text);
      change(at('t'));
      await expect(textOf(fileSystem.open(file))).rejects.toThrow('the file changed');
    });
  });
});

test('a file is created, renamed and removed', () => {
  const at = filesAt({});
  return withFileSystem(at, async (fileSystem) => {
    await fileSystem.create(at('a'), (sink) => Promise.all(['1', '2'].map((text) => sink.write(Buffer.from(text)))));
    await fileSystem.rename(at('a'), at('b'));
    const [file] = await fileSystem.list(at());
    expect([file.name, await textOf(fileSystem.open(file))]).toEqual([at('b'), '12']);
    await fileSystem.remove(at('b'));
    expect(await fileSystem.list(at())).toEqual([]);
  });
});

test('a file that is redirected to standard input may not change either', async () => {
  // It has to be longer than what is read ahead of the first output.
  const at = filesAt({ l: lines(2_000_000, (n) => `${n % 2}\ta longer left row`), r: '1\tx\n' });
  const { child, done } = start('bash', ['-c', 'mrjoin join - r --threads 1 < l'], { cwd: at() });
  child.stdout.once('data', () => appendFileSync(at('l'), '1\tlate\n'));
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringContaining('standard input: the file changed') });
});
