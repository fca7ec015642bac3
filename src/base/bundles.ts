// Compiling a bundle takes about as long as a small join does, so the build keeps its bytecode beside it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';

/** Few joins use these, and they take a twentieth of a small one's time to load. */
const LOADED_ON_USE = ['node:child_process', 'node:stream'];

/** The file holds the label that `bytecodeLabel` gives, then the text that was compiled, and then its bytecode. */
export const bytecodePath = (bundle: string): string => bundle.replace(/\.js$/, '.cache');

/**
 * Names this build of Node. Bytecode is used only if its label and its text are exactly those at hand.
 * V8's own check is too weak: it compares only the text's length, and it accepts bytecode from any other release of
 * Node 20, which then crashes the process. The program's size tells apart two builds of one release.
 */
export const bytecodeLabel = (): Buffer =>
  Buffer.from(`${process.version} ${process.arch} ${statSync(process.execPath, { throwIfNoEntry: false })?.size}\n`);

/** The text is one function of `module`, `require` and `__dirname`. The build wraps it, to spare a copy at each start. */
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

/** Gives the rest of `bytes`, if they begin with `start`. */
const after = (start: Buffer, bytes?: Buffer): Buffer | undefined =>
  bytes?.subarray(0, start.length).equals(start) ? bytes.subarray(start.length) : undefined;

function load(name: string): unknown {
  if (name.endsWith('-rest.js')) return loadBundle(name.slice('./'.length));
  return LOADED_ON_USE.includes(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}
