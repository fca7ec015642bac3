// The examples in the docs give what the pages show.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { consoleCommands } from '../support/console-blocks.mjs';
import { bash, folderWith, ROOT } from '../support/shell.mjs';

const NEED_A_CLUSTER_OR_LONG = ['hadoop.md', 'cluster.md', 'performance.md'];

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

function examplesFolder() {
  const folder = folderWith();
  cpSync(join(ROOT, 'docs/examples'), folder, { recursive: true });
  return folder;
}

const outputOf = async (command, cwd) => (await bash(`exec 2>&1\n${command}`, { cwd })).stdout;

const pages = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md') && !NEED_A_CLUSTER_OR_LONG.includes(name))
  .map((name) => [name, consoleCommands(read(`docs/${name}`))])
  .filter(([, commands]) => commands.length > 0);

test('console blocks are parsed', () => {
  expect(consoleCommands('```sh\n$ no\n```\n\n```console\n$ a \\\n  b\n$ c\n1\n\n2\n```\n')).toEqual([
    { command: 'a \\\n  b', output: '' },
    { command: 'c', output: '1\n\n2\n' },
  ]);
});

test.each(pages)('%s', async (_, commands) => {
  const folder = examplesFolder();
  for (const { command, output } of commands) expect.soft(await outputOf(command, folder), command).toBe(output);
});

test("the README's example", async () => {
  const command = JSON.parse(read('package.json')).scripts.example.replace('scripts/ready && ', '');
  const blocks = [...read('README.md').matchAll(/^```\w*\n(.*?)^```$/gms)].map(([, text]) => text);
  expect(blocks).toContain(await outputOf(command, ROOT));
});

test("the README's pipe", async () => {
  const [{ command, output }] = consoleCommands(read('README.md'));
  expect(await outputOf(command, ROOT)).toBe(output);
});

test("the README's hadoop jar command is the one that the cluster tests run", () => {
  const [command] = /^hadoop jar (.*\\\n)*.*/m.exec(read('README.md'));
  expect(read('docs/hadoop.md')).toContain(`$ ${command}`);
});

test("the library's examples", async () => {
  const folder = examplesFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/mrjoin'));
  const page = read('docs/library.md');
  const examples = [...page.matchAll(/^```js\n(.*?)^```\n```\n(.*?)^```$/gms)];
  expect(examples).toHaveLength(page.match(/^```js$/gm).length);
  for (const [, program, output] of examples) {
    writeFileSync(join(folder, 'example.mjs'), program);
    expect.soft(await outputOf('node example.mjs', folder)).toBe(output);
  }
  expect(readFileSync(join(folder, 'ancestors.csv'), 'utf8')).toContain('hal,eve,2\n');
});

test("the README's daily tasks run", async () => {
  const [, commands] = /^## Daily tasks.*?^```sh\n(.*?)^```$/ms.exec(read('README.md'));
  const { status, stderr } = await bash(`set -e\n${commands}`, { cwd: examplesFolder() });
  expect([status, stderr.match(/^output: [1-9]/gm)?.length]).toEqual([
    0,
    commands.match(/^mrjoin (self-)?join/gm).length,
  ]);
});
