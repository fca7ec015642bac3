import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launcherScript, Shipment } from '../../../src/runners/hadoop/job-files.ts';
import { folderWith, run } from '../../support/shell.mjs';

test('a file whose path Hadoop would fail on is shipped through a link', async () => {
  const folder = folderWith({ 'my files, old/节点 20.tar.gz': 'archive' });
  const shipment = new Shipment(folder);
  const path = shipment.pathOf(join(folder, 'my files, old/节点 20.tar.gz'));
  await shipment.write();
  expect(path).toBe(join(folder, '---20.tar.gz'));
  expect(readFileSync(path, 'utf8')).toBe('archive');
});

test("the launcher takes the user's path as text", async () => {
  const node = `./it's $(touch x) "here"`;
  const cwd = folderWith({
    launch: launcherScript(node),
    [node]: '#!/bin/sh\necho "$@"\n',
    absent: launcherScript('./none'),
  });
  chmodSync(join(cwd, node), 0o755);
  expect((await run('sh', ['launch', 'a', 'b'], { cwd })).stdout).toBe('a b\n');
  expect((await run('sh', ['absent'], { cwd })).status).toBe(127);
});
