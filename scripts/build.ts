// Writes dist/: the three executables, the library with its types, and the files that the driver and the library share.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { type BuildOptions, buildSync } from 'esbuild';
import { compileAssembly } from './build/assembly';
import { runSmallJoins, saveBytecode } from './build/bytecode';
import { lazyPackages } from './build/imports';
import { buildInTwo, LAZY_WASM, wasmFileOf } from './build/lazy-source';
import { documentOptionTypes } from './build/option-types';
import { writeZstdWasm } from './build/zstd-wasm';

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minify: true,
  loader: { '.wasm': 'base64' },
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

const SHARED = { driver: 'src/cli/main.ts', index: 'src/library/index.ts', thread: 'src/runners/local/worker.ts' };
const SURVEY_THREAD = { 'survey-thread': 'src/formats/jsonl/survey-thread.ts' };

for (const folder of ['kernel', 'formats/jsonl', 'formats/parquet']) compileAssembly(`src/${folder}/assembly`);
writeZstdWasm('build/zstd.wasm');

mkdirSync('dist', { recursive: true });
copyFileSync('adapter/mrjoin-hadoop.jar', 'dist/mrjoin-hadoop.jar');
for (const name of ['mrjoin', 'mrjoin-map', 'mrjoin-reduce']) {
  buildSync({ ...COMMON, entryPoints: [`bin/${name}.ts`], outfile: `dist/${name}`, banner: { js: EXECUTABLE_BANNER } });
  chmodSync(`dist/${name}`, 0o755);
}
buildSync({ ...COMMON, entryPoints: ['bin/worker.ts'], outdir: 'dist' });

// A package that only `import()` or `require` leads to is a file of its own, which is not even read until it is needed.
const lazy = lazyPackages(COMMON, Object.values(SHARED));
const fileOf = (name: string): string => `lib-${name.replace(/\W+/g, '-')}`;
const aliases = Object.fromEntries(lazy.map((name) => [name, `./${fileOf(name)}.js`]));
const withLazyPackages = {
  ...COMMON,
  outdir: 'dist',
  alias: { ...COMMON.alias, ...aliases },
  external: Object.values(aliases),
};
buildSync({ ...withLazyPackages, entryPoints: SURVEY_THREAD });
for (const name of LAZY_WASM) {
  const contents = `export { default } from './build/${name}.wasm';`;
  buildSync({ ...COMMON, stdin: { contents, resolveDir: '.' }, outfile: `dist/${wasmFileOf(name)}.js` });
}
buildSync({ ...COMMON, entryPoints: lazy.map((name) => ({ in: name, out: fileOf(name) })), outdir: 'dist' });

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src/library'], { stdio: 'inherit' });
documentOptionTypes('dist/types/options/options.d.ts');

const halves = Object.entries(SHARED).map(([name, entryPoint]) => buildInTwo(name, entryPoint, withLazyPackages));
void Promise.all(halves).then(async () => {
  for (const name of ['driver-rest', 'thread', 'thread-rest']) await saveBytecode(`dist/${name}.js`);
  await saveBytecode('dist/driver.js', runSmallJoins);
});
