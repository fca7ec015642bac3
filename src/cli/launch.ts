// Compiling the driver takes about as long as a small join does, so the build keeps its bytecode beside it.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export const DRIVER_FILE = 'driver.js';
/** The text that was compiled, and then its bytecode. V8 itself would check only the text's length. */
export const BYTECODE_FILE = 'driver.cache';

/** V8 passes over bytecode that another release of Node made, and compiles the text. */
export function compileDriver(folder: string, text: Buffer, cachedData?: Buffer): Script {
  const filename = `${folder}/${DRIVER_FILE}`;
  return new Script(`(function (module, require, __dirname) {${text}\n})`, { filename, cachedData });
}

function bytecodeFor(text: Buffer): Buffer | undefined {
  const path = `${__dirname}/${BYTECODE_FILE}`;
  const saved = existsSync(path) ? readFileSync(path) : undefined;
  return saved?.subarray(0, text.length).equals(text) ? saved.subarray(text.length) : undefined;
}

export function launch(args: string[]): Promise<void> {
  const text = readFileSync(`${__dirname}/${DRIVER_FILE}`);
  const driver = { exports: {} as typeof import('./main.js') };
  compileDriver(__dirname, text, bytecodeFor(text)).runInThisContext()(driver, require, __dirname);
  return driver.exports.cliMain(args);
}
