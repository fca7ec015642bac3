import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const COMPILER = 'node_modules/assemblyscript';

/** Compiles a folder of AssemblyScript, which takes seconds, unless nothing that it is made from has changed. */
export function compileAssembly(folder: string): void {
  const config = join(folder, 'asconfig.json');
  const { entries, options } = JSON.parse(readFileSync(config, 'utf8')) as {
    entries: string[];
    options: { outFile: string };
  };
  const sources = new Set([config, `${COMPILER}/package.json`, ...entries.map((entry) => join(folder, entry))]);
  const hash = createHash('sha256');
  for (const source of sources) {
    const text = readFileSync(source, 'utf8');
    hash.update(text);
    for (const [, path] of text.matchAll(/\bfrom '(\.[^']*)'/g)) sources.add(join(dirname(source), `${path}.ts`));
  }
  const digest = hash.digest('hex');
  const output = join(folder, options.outFile);
  const stamp = `${output}.sources`;
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  execFileSync(process.execPath, [`${COMPILER}/bin/asc.js`, '--config', config], { stdio: 'inherit' });
  writeFileSync(stamp, digest);
}
