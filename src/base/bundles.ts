// Loads the program's bundles with cached bytecode. Compiling a bundle takes about as long as a small join does, so the
// build saves each bundle's bytecode in a file beside it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';

/**
 * Node's modules that are loaded only on first use. Few joins need them, and they would add 5% to a small join's time.
 */
const LOADED_ON_USE = ['node:child_process', 'node:stream'];

/**
 * Returns the path of a bundle's cache file, which holds a label for Node's build, the bundle's text, and its bytecode.
 */
export const bytecodePath = (bundle: string): string => bundle.replace(/\.js$/, '.cache');

/**
 * Returns a label for this build of Node. Cached bytecode is used only if its label and its source text match exactly.
 * V8's own check is too weak: it compares only the text's length, and it accepts bytecode from any other release of
 * Node 20, which then crashes the process. The executable's size tells apart two builds of one release.
 */
export const bytecodeLabel = (): Buffer =>
  Buffer.from(`${process.version} ${process.arch} ${statSync(process.execPath, { throwIfNoEntry: false })?.size}\n`);

/**
 * Compiles a bundle's text, which is one function of `module`, `require` and `__dirname`. The build adds that wrapper,
 * to save copying the text at each start.
 */
export const compileBundle = (filename: string, text: Buffer, cachedData?: Buffer): Script =>
  new Script(text.toString(), { filename, cachedData });

/** Runs a bundle that lies beside this program, and returns its exports. */
export function loadBundle(name: string): unknown {
  const path = `${__dirname}/${name}`;
  const text = readFileSync(path);
  const saved = existsSync(bytecodePath(path)) ? readFileSync(bytecodePath(path)) : undefined;
  const bytecode = after(text, after(bytecodeLabel(), saved));
  const bundle = { exports: {} };
  compileBundle(path, text, bytecode).runInThisContext()(bundle, load, __dirname);
  return bundle.exports;
}

/** Returns what follows the prefix `start` in `bytes`, or undefined if they do not begin with it. */
const after = (start: Buffer, bytes?: Buffer): Buffer | undefined =>
  bytes?.subarray(0, start.length).equals(start) ? bytes.subarray(start.length) : undefined;

function load(name: string): unknown {
  if (name.endsWith('-rest.js')) return loadBundle(name.slice('./'.length));
  return LOADED_ON_USE.includes(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}
