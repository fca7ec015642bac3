// Writes dist/: the three executables, the library with its types, and the files that the driver and the library share.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { type BuildOptions, buildSync } from 'esbuild';
import { BYTECODE_FILE, driverScript } from '../src/cli/launch';

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minify: true,
  legalComments: 'eof',
  logLevel: 'warning',
  // through2 brings a copy of Node's streams, for browsers.
  alias: { 'readable-stream': 'node:stream' },
  // tinyglobby hands this to createRequire as it loads, and CommonJS has no import.meta.
  define: { 'import.meta.url': 'process.execPath' },
  // `import()` would start Node's second module loader, which takes longer than a small join.
  supported: { 'dynamic-import': false },
};

// A copy under a package.json with "type": "module" is run as an ES module, which has no `require`.
const EXECUTABLE_BANNER = `#!/usr/bin/env node
var require = typeof require === "function" ? require : process.getBuiltinModule;`;

/** Few runs need these, so the driver has them beside it and does not parse them at every start. */
const RARELY_USED = ['iconv-lite', 'picomatch', 'tinyglobby'];

const DRIVER: BuildOptions = {
  ...COMMON,
  alias: { ...COMMON.alias, ...Object.fromEntries(RARELY_USED.map((name) => [name, `./${name}.js`])) },
  external: RARELY_USED.map((name) => `./${name}.js`),
};

mkdirSync('dist', { recursive: true });
for (const name of ['mrjoin', 'mrjoin-map', 'mrjoin-reduce']) {
  buildSync({ ...COMMON, entryPoints: [`bin/${name}.ts`], outfile: `dist/${name}`, banner: { js: EXECUTABLE_BANNER } });
  chmodSync(`dist/${name}`, 0o755);
}
buildSync({
  ...DRIVER,
  entryPoints: { driver: 'src/cli/main.ts', index: 'src/library/index.ts', worker: 'src/runners/local/worker.ts' },
  outdir: 'dist',
});
buildSync({ ...COMMON, entryPoints: Object.fromEntries(RARELY_USED.map((name) => [name, name])), outdir: 'dist' });

// Every function is compiled, but the bytecode has to be saved under the flags that it will be run with.
setFlagsFromString('--no-lazy');
const driver = driverScript('dist');
setFlagsFromString('--lazy');
writeFileSync(`dist/${BYTECODE_FILE}`, driver.createCachedData());

const runTool = (script: string, ...args: string[]) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: 'inherit' });
runTool('typescript/bin/tsc', '-p', 'src/library');
runTool('assemblyscript/bin/asc.js', '--config', 'src/kernel/assembly/asconfig.json');
