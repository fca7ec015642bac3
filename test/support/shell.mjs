import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '../..');
export const DIST = join(ROOT, 'dist');

/** A folder that holds these files (text or bytes, by path), and is removed when the test ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'test-mrjoin-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Starts a program with dist/ on PATH. `done` gives its status, signal, stdout (as text and `bytes`) and stderr. */
export function start(program, args, { cwd, env, input } = {}) {
  const PATH = [DIST, dirname(process.execPath), process.env.PATH].join(delimiter);
  const child = spawn(program, args, { cwd, env: { ...process.env, PATH, ...env } });
  const [out, err] = [[], []];
  child.stdout.on('data', (chunk) => out.push(chunk));
  child.stderr.on('data', (chunk) => err.push(chunk));
  child.stdin.on('error', () => {});
  // With `input: null`, the test writes to stdin itself.
  if (input !== null) child.stdin.end(input);
  const done = new Promise((resolveDone, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => {
      const bytes = Buffer.concat(out);
      resolveDone({ status, signal, bytes, stdout: bytes.toString(), stderr: Buffer.concat(err).toString() });
    });
  });
  return { child, done };
}

export const run = (program, args, options) => start(program, args, options).done;

export const bash = (line, options) => run('bash', ['-c', line], options);

export const sortedLines = (text) => text.split('\n').slice(0, -1).sort();
