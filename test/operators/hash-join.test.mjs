import { expect, test } from 'vitest';
import { bash, folderWith } from '../support/shell.mjs';

test('a semi join that saves unmatched right rows writes each left row once', async () => {
  const cwd = folderWith({ l: '1\ta\n2\tb\n', r: '1\tx\n1\ty\n3\tz\n' });
  const { stdout } = await bash('mrjoin join l r --type semi --unmatched-right rest && echo && cat rest', { cwd });
  expect(stdout).toBe('1\ta\n\n3\tz\n');
});
