// Compiling the driver takes longer than a small join does, so the build keeps its bytecode beside it.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export const BYTECODE_FILE = 'driver.cache';

/** V8 passes over bytecode that another release of Node made, and compiles the text. */
export function driverScript(folder: string, cachedData?: Buffer): Script {
  const filename = `${folder}/driver.js`;
  return new Script(`(function (module, require, __dirname) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
}

export function launch(args: string[]): Promise<void> {
  const driver = { exports: {} as typeof import('./main.js') };
  driverScript(__dirname, readFileSync(`${__dirname}/${BYTECODE_FILE}`)).runInThisContext()(driver, require, __dirname);
  return driver.exports.cliMain(args);
}
