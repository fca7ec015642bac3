// Compiling a bundle takes about as long as a small join does, so the build keeps its bytecode beside it.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Few joins use these, and they take a twentieth of a small one's time to load. */
const LOADED_ON_USE = ['node:child_process', 'node:stream'];

/** It has the text that was compiled, and then the bytecode. V8 itself would check only the text's length. */
export const bytecodePath = (bundle: string): string => bundle.replace(/\.js$/, '.cache');

/** V8 passes over bytecode that another release of Node made, and compiles the text. */
export const compileBundle = (filename: string, text: Buffer, cachedData?: Buffer): Script =>
  new Script(`(function (module, require, __dirname) {${text}\n})`, { filename, cachedData });

/** Runs a bundle that lies beside this program, and returns its exports. */
export function loadBundle(name: string): unknown {
  const path = `${__dirname}/${name}`;
  const text = readFileSync(path);
  const saved = existsSync(bytecodePath(path)) ? readFileSync(bytecodePath(path)) : undefined;
  const bytecode = saved?.subarray(0, text.length).equals(text) ? saved.subarray(text.length) : undefined;
  const bundle = { exports: {} };
  compileBundle(path, text, bytecode).runInThisContext()(bundle, load, __dirname);
  return bundle.exports;
}

function load(name: string): unknown {
  if (name.endsWith('-rest.js')) return loadBundle(name.slice('./'.length));
  return LOADED_ON_USE.includes(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}
