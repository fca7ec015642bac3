// Writes dist/: the three executables, the library with its types, and the files that the driver and the library share.
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { compileAssembly } from './build/assembly';
import { runSmallJoins, saveBytecode } from './build/bytecode';
import { embedded, embeddedPackages } from './build/embedded-packages';
import { buildInHalves } from './build/halves';
import { lazyPackages } from './build/imports';
import { asComment, noticesOf } from './build/notices';
import { documentOptionTypes } from './build/option-types';
import { LAZY_WASM, lazyWasm, wasmFileOf } from './build/wasm-files';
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

/** These bundles are run by `loadBundle`, from saved bytecode. */
const CACHED = { driver: 'src/cli/main.ts', thread: 'src/runners/local/worker.ts' };
const [FUNCTION_START, FUNCTION_END] = ['(function (module, require, __dirname) {', '})'];
const LIBRARY = { index: 'src/library/index.ts' };
const SURVEY_THREAD = { 'survey-thread': 'src/formats/jsonl/survey-thread.ts' };

async function buildAll(): Promise<void> {
  for (const folder of ['kernel', 'formats/jsonl', 'formats/parquet', 'formats/typed', 'formats/xlsx'])
    compileAssembly(`src/${folder}/assembly`);
  writeZstdWasm('build/zstd.wasm');

  mkdirSync('dist', { recursive: true });
  copyFileSync('adapter/mrjoin-hadoop.jar', 'dist/mrjoin-hadoop.jar');
  const builds = await Promise.all([
    buildCommand(),
    ...['mrjoin-map', 'mrjoin-reduce'].map((name) => buildTask(name, `bin/${name}.ts`)),
    bundle({ entryPoints: ['bin/worker.ts'], outdir: 'dist' }),
    ...buildShared(),
  ]);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesOf(builds.flat()));

  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src/library'], { stdio: 'inherit' });
  documentOptionTypes('dist/types/options/options.d.ts');

  for (const name of ['thread', 'driver-rest']) await saveBytecode(`dist/${name}.js`);
  await saveBytecode('dist/driver.js', runSmallJoins);
}

async function bundle(options: BuildOptions): Promise<Metafile> {
  return (await build({ ...COMMON, ...options, metafile: true })).metafile;
}

async function buildCommand(): Promise<Metafile> {
  const options = { entryPoints: ['bin/mrjoin.ts'], outfile: 'dist/mrjoin', banner: { js: EXECUTABLE_BANNER } };
  const built = await bundle(options);
  chmodSync(options.outfile, 0o755);
  return built;
}

/** The mapper and the reducer are copied to other machines alone, so each is one file, and carries its own notices. */
async function buildTask(name: string, entryPoint: string): Promise<Metafile[]> {
  const outfile = `dist/${name}`;
  const built: Metafile[] = [];
  const plugins = [embeddedPackages(COMMON, lazyPackages(COMMON, [entryPoint]), built)];
  const options = { ...COMMON, outfile, plugins, banner: { js: EXECUTABLE_BANNER } };
  built.push(...(await buildInHalves(entryPoint, options, embedded)));
  appendFileSync(outfile, asComment(noticesOf(built)));
  chmodSync(outfile, 0o755);
  return built;
}

/** A package that only `import()` or `require` leads to is a file of its own, which is not read until it is needed. */
function buildShared(): Promise<Metafile | Metafile[]>[] {
  const lazy = lazyPackages(COMMON, Object.values({ ...CACHED, ...LIBRARY }));
  const fileOf = (name: string): string => `lib-${name.replace(/\W+/g, '-')}`;
  const aliases = Object.fromEntries(lazy.map((name) => [name, `./${fileOf(name)}.js`]));
  const withLazyPackages = {
    alias: { ...COMMON.alias, ...aliases },
    external: [...Object.values(aliases), './*-rest.js'],
  };
  const inTwoFiles = (name: string, entryPoint: string, start = '', end = ''): Promise<Metafile[]> => {
    const wrapped = { banner: { js: start }, footer: { js: end } };
    const options = { ...COMMON, ...withLazyPackages, ...wrapped, outfile: `dist/${name}.js`, plugins: [lazyWasm] };
    return buildInHalves(entryPoint, options, (code) => {
      writeFileSync(`dist/${name}-rest.js`, start + code + end);
      return `require('./${name}-rest.js')`;
    });
  };
  return [
    inTwoFiles('driver', CACHED.driver, FUNCTION_START, FUNCTION_END),
    // A thread has to load all its bytecode as it starts, for the reason that cli/optimiser.ts gives.
    bundle({
      ...withLazyPackages,
      entryPoints: [CACHED.thread],
      outfile: 'dist/thread.js',
      banner: { js: FUNCTION_START },
      footer: { js: FUNCTION_END },
      plugins: [lazyWasm],
    }),
    inTwoFiles('index', LIBRARY.index),
    bundle({ ...withLazyPackages, entryPoints: SURVEY_THREAD, outdir: 'dist' }),
    bundle({ entryPoints: lazy.map((name) => ({ in: name, out: fileOf(name) })), outdir: 'dist' }),
    ...LAZY_WASM.map((name) => {
      const contents = `export { default } from './build/${name}.wasm';`;
      return bundle({ stdin: { contents, resolveDir: '.' }, outfile: `dist/${wasmFileOf(name)}.js` });
    }),
  ];
}

void buildAll();
