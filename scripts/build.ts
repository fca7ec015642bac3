// Writes dist/: the three executables, the library with its types, and the worker thread and kernel that they share.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { type BuildOptions, buildSync } from 'esbuild';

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

mkdirSync('dist', { recursive: true });
for (const name of ['mrjoin', 'mrjoin-map', 'mrjoin-reduce']) {
  buildSync({ ...COMMON, entryPoints: [`bin/${name}.ts`], outfile: `dist/${name}`, banner: { js: EXECUTABLE_BANNER } });
  chmodSync(`dist/${name}`, 0o755);
}
buildSync({
  ...COMMON,
  entryPoints: { index: 'src/library/index.ts', worker: 'src/run/local/worker.ts' },
  outdir: 'dist',
});
const runTool = (script: string, ...args: string[]) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: 'inherit' });
runTool('typescript/bin/tsc', '-p', 'src/library');
runTool('assemblyscript/bin/asc.js', '--config', 'src/hash/kernel/assembly/asconfig.json');
