// Compiling the driver takes about as long as a small join does, so the build keeps its bytecode beside it.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export const DRIVER_FILE = 'driver.js';
/** The text that was compiled, and then its bytecode. V8 itself would check only the text's length. */
export const BYTECODE_FILE = 'driver.cache';

/** V8 passes over bytecode that another release of Node made, and compiles the text. */
export function loadDriver(folder: string, text: Buffer, load: NodeJS.Require, cachedData?: Buffer) {
  const filename = `${folder}/${DRIVER_FILE}`;
  const script = new Script(`(function (module, require, __dirname) {${text}\n})`, { filename, cachedData });
  const driver = { exports: {} as typeof import('./main.js') };
  script.runInThisContext()(driver, load, folder);
  return { script, cliMain: driver.exports.cliMain };
}

function bytecodeFor(text: Buffer): Buffer | undefined {
  const path = `${__dirname}/${BYTECODE_FILE}`;
  const saved = existsSync(path) ? readFileSync(path) : undefined;
  return saved?.subarray(0, text.length).equals(text) ? saved.subarray(text.length) : undefined;
}

export function launch(args: string[]): Promise<void> {
  const text = readFileSync(`${__dirname}/${DRIVER_FILE}`);
  return loadDriver(__dirname, text, require, bytecodeFor(text)).cliMain(args);
}
