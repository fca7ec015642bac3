import { describe, expect, test } from 'vitest';
import { filesAt, lines } from '../support/library.mjs';
import { start } from '../support/shell.mjs';

// This is util-linux's `script`, which gives a command a terminal.
describe.runIf(process.platform === 'linux')('a diff on a terminal', () => {
  const FILES = {
    'a.csv': 'id,city\n1,北京\n2,"a\nb"\n30,Oslo\n',
    'b.csv': 'id,city\n1,Bern \n2,\x1b]0;title\x07\n4,Rome\n',
    'many.csv': `id,city\n${lines(2500, (n) => `${n + 100},x`)}`,
  };
  async function screenOf(args, env) {
    const own = { SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: undefined, CI: undefined, ...env };
    const options = { cwd: filesAt(FILES)(), env: own, input: null };
    const { stdout } = await start('script', ['-qec', `mrjoin diff ${args} --on id -q`, '/dev/null'], options).done;
    return stdout.replaceAll('\r\n', '\n');
  }

  test('rows are aligned, and control characters are shown as escapes', async () => {
    expect((await screenOf('a.csv b.csv', { NO_COLOR: '1' })).split('\n')).toEqual([
      'change   id  column  old   new',
      'changed  1   city    北京  "Bern "',
      'changed  2   city    a\\nb  \\u001b]0;title\\u0007',
      'removed  30',
      'added    4',
      '',
    ]);
  });

  test('old values are red and new ones green, unless a format is asked for', async () => {
    const screen = await screenOf('a.csv b.csv');
    for (const text of ['\x1b[31m北京', '\x1b[32m"Bern "', '\x1b[31mremoved', '\x1b[32madded'])
      expect(screen).toContain(text);
    expect(await screenOf('a.csv b.csv --output-format csv')).toContain('\nremoved,30,,,\n');
  });

  test('a long result has one header, and all its rows', async () => {
    const rows = (await screenOf('a.csv many.csv --rows', { NO_COLOR: '1' })).trimEnd().split('\n');
    expect([rows.length, rows.filter((row) => row.startsWith('change ')).length]).toEqual([2504, 1]);
  });
});
