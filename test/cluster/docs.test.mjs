import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { consoleCommands } from '../support/console-blocks.mjs';
import { ROOT } from '../support/shell.mjs';
import { exec } from './cluster.mjs';

test('the commands in docs/hadoop.md print what the page shows', async () => {
  const commands = consoleCommands(readFileSync(join(ROOT, 'docs/hadoop.md'), 'utf8'));
  expect(commands.length).toBeGreaterThan(4);
  await exec(['hadoop', 'fs', '-rm', '-r', '-f', '/demo']);
  for (const { command, output } of commands) {
    const { status, stdout, stderr } = await exec(['bash', '-c', command]);
    expect({ command, status, output: stdout + stderr }).toEqual({ command, status: 0, output });
  }
});
