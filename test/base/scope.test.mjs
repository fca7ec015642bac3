import { getEventListeners } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Scope } from '../../src/base/scope.ts';
import { folderWith } from '../support/shell.mjs';

const forever = () => new Promise(() => {});
const mine = new Error('mine');
const throwMine = () => {
  throw mine;
};

test.each([
  ['throws', throwMine],
  ['rejects', async () => throwMine()],
])('an onProgress that %s in a listener ends the run', async (_, onProgress) => {
  const folder = folderWith();
  const run = Scope.run(folder, { onProgress }, (scope) => {
    scope.tempFolder();
    setImmediate(scope.progress, {});
    return forever();
  });
  await expect(run).rejects.toMatchObject({ reason: 'onProgress threw: mine', cause: mine });
  expect(readdirSync(folder)).toEqual([]);
});

test('an unforeseen error is kept as the cause', () =>
  expect(Scope.run('', {}, throwMine)).rejects.toMatchObject({ code: 'JOB_FAILED', cause: mine }));

test('runs share one listener on a signal, and leave none', async () => {
  const stop = new AbortController();
  const { signal } = stop;
  await Scope.run('', { signal }, async () => {});
  expect(getEventListeners(signal, 'abort')).toHaveLength(0);
  const runs = Array.from({ length: 20 }, () => Scope.run('', { signal }, forever).catch((reason) => reason));
  await Scope.run('', { signal }, async () => {});
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  stop.abort('enough');
  expect(await Promise.all(runs)).toEqual(runs.map(() => 'enough'));
  expect(getEventListeners(signal, 'abort')).toHaveLength(0);
});
