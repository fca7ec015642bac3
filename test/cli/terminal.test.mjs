import { createWriteStream } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { progressLine } from '../../src/cli/progress-line.ts';
import { AS_IF_LARGE, filesAt, lines } from '../support/library.mjs';
import { run, start } from '../support/shell.mjs';

test.each([
  [{ done: 2 ** 20, total: 2 ** 22 }, 80, 'joining a.csv  [#####---------------] 25%  512 KB/s  0:06 left'],
  [{ done: 2 ** 20, total: 2 ** 22 }, 55, 'joini  [#####---------------] 25%  512 KB/s  0:06 left'],
  [{ done: 2 ** 20 }, 80, 'joining a.csv  1 MB  512 KB/s  0:02'],
  [{ done: 0 }, 80, 'joining a.csv  0:02'],
])('the progress line for %j in %i columns', (amounts, columns, line) => {
  expect(progressLine({ phase: 'joining a.csv', unit: 'bytes', ...amounts }, 2, columns)).toBe(line);
});

test('a name is cut by the columns that its letters take', () => {
  const line = (phase) => progressLine({ phase, done: 0, unit: 'bytes' }, 2, 13);
  expect([line('éééééééé'), line('北京北京北京')]).toEqual(['éééééé  0:02', '北京北  0:02']);
});

// This is util-linux's `script`, which gives a command a terminal.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  const TABLES = { l: 'A\t1\n', r: 'a\tx\n' };
  const onTerminal = (line, at, env) =>
    start('script', ['-qec', line, '/dev/null'], {
      cwd: at(),
      env: { SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: undefined, CI: undefined, MRJOIN_TUNING: AS_IF_LARGE, ...env },
      input: null,
    });

  test('long work shows a bar that is wiped before the report, and a log gets none', async () => {
    const at = filesAt(TABLES);
    await run('mkfifo', [at('first'), at('second')]);
    const job = (pipe) => `mrjoin join ${pipe} r --strategy broadcast --threads 1 -o /dev/null`;
    // The job with the log is fed first and ended last, so it has had as long to draw a bar.
    const logged = start('sh', ['-c', job('first')], { cwd: at(), env: { TERM: 'xterm', MRJOIN_TUNING: AS_IF_LARGE } });
    const feed = (name) =>
      new Promise((resolve) => {
        const pipe = createWriteStream(at(name));
        pipe.write(
          lines(100_000, (n) => `${n}\tb`),
          () => resolve(pipe),
        );
      });
    const first = await feed('first');
    const { child, done } = onTerminal(job('second'), at);
    const drawn = new Promise((resolve) => child.stdout.on('data', (bytes) => bytes.includes('B/s') && resolve()));
    const second = await feed('second');
    await drawn;
    for (const pipe of [second, first]) pipe.end();
    const redraws = (await done).stdout.split('\r\x1b[K');
    expect(redraws.at(-2)).toMatch(/^\w+ second {2}[\d.]+ [KM]?B {2}[\d.]+ [KM]?B\/s {2}\d+:\d\d$/);
    expect(redraws.at(-1)).toMatch(/^joined on .*\r\nleft \(second\): 100,000 rows/);
    expect((await logged.done).stderr).toMatch(/^joined on .*\nleft \(first\): 100,000 rows[\n -~]*$/);
  });

  test.each([
    [{}, true],
    [{ NO_COLOR: '1' }, false],
    [{ TERM: 'dumb' }, false],
  ])('with %j, colour is %s', async (env, coloured) => {
    const { stdout } = await onTerminal('mrjoin join l r; mrjoin join l none', filesAt(TABLES), env).done;
    expect(stdout).toContain('near miss');
    expect([stdout.includes('\x1b[33mnear miss'), stdout.includes('\x1b[31mmrjoin:')]).toEqual([coloured, coloured]);
  });
});
