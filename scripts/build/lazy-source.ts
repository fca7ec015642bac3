// esbuild splits only ES modules, which start too slowly. So each bundle is cut in two here: what it loads as it starts,
// and the rest, which is read when `import()` or `require` first leads there. Both halves share one copy of each module.
import { relative } from 'node:path';
import { type BuildOptions, build, buildSync, type Plugin } from 'esbuild';
import { importsOf } from './imports';

const VIRTUAL = 'virtual';

/** The modules of WebAssembly that only one format needs. Each is a file of its own. */
export const LAZY_WASM = ['jsonl', 'parquet', 'zstd'];
export const wasmFileOf = (name: string): string => `lib-${name}-wasm`;

/** Writes NAME.js and NAME-rest.js into `options.outdir`. */
export async function buildInTwo(name: string, entryPoint: string, options: BuildOptions): Promise<void> {
  const { inputs, eager } = importsOf(options, [entryPoint]);
  const crossing = (isFromEager: boolean): string[] => {
    const imports = Object.keys(inputs).flatMap((file) =>
      eager.has(file) === isFromEager ? inputs[file].imports : [],
    );
    const others = imports.filter(
      ({ path, external }) => !external && path.endsWith('.ts') && eager.has(path) !== isFromEager,
    );
    return [...new Set(others.map(({ path }) => path))];
  };
  const [lazy, shared] = [crossing(true), crossing(false)];
  const names = exportsOf(shared);
  const lists = shared.map((_, file) => names[file].map((own) => [own, `shared${file}_${own}`]));

  const first = [
    `export * from './${entryPoint}';`,
    `import { link } from '${VIRTUAL}:link';`,
    ...shared.map((path, file) => `import { ${lists[file].map((pair) => pair.join(' as '))} } from './${path}';`),
    `link.shared = () => [${lists.map((list) => `{ ${list.map((pair) => pair.join(': '))} }`)}];`,
  ];
  const loaderOf = (path: string): string =>
    `const { link } = require('${VIRTUAL}:link');
    link.rest ??= require('./${name}-rest.js')(link.shared());
    module.exports = link.rest[${lazy.indexOf(path)}]();`;
  const sharedOf = (path: string): string => {
    const file = shared.indexOf(path);
    return `export const { ${names[file]} } = sharedModules[${file}];`;
  };
  const half = (file: string, contents: string, replaced: Plugin): BuildOptions => ({
    ...options,
    stdin: { contents, resolveDir: '.' },
    outdir: undefined,
    outfile: `${options.outdir}/${file}.js`,
    plugins: [replaced],
  });
  await build({
    ...half(name, first.join('\n'), replacing(lazy, loaderOf)),
    external: [...(options.external ?? []), `./${name}-rest.js`],
  });
  await build({
    ...half(
      `${name}-rest`,
      `module.exports = [${lazy.map((path) => `() => require('./${path}')`)}];`,
      replacing(shared, sharedOf),
    ),
    // V8 takes the parentheses for a sign that the function will run, and so puts it in the saved bytecode.
    banner: { js: 'module.exports = (function (sharedModules, module = {}) {' },
    footer: { js: 'return module.exports;\n});' },
  });
}

function exportsOf(files: string[]): string[][] {
  const { outputs } = buildSync({
    entryPoints: files,
    logLevel: 'error',
    format: 'esm',
    outdir: 'dist',
    write: false,
    metafile: true,
  }).metafile;
  return files.map((file) => Object.values(outputs).find(({ entryPoint }) => entryPoint === file)?.exports ?? []);
}

const replacing = (files: string[], contentsOf: (path: string) => string): Plugin => ({
  name: 'halves',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^${VIRTUAL}:`) }, ({ path }) => ({ path, namespace: VIRTUAL }));
    for (const name of LAZY_WASM) {
      onResolve({ filter: new RegExp(`/${name}\\.wasm$`) }, () => ({
        path: `./${wasmFileOf(name)}.js`,
        external: true,
      }));
    }
    onLoad({ filter: /link/, namespace: VIRTUAL }, () => ({ contents: 'export const link = {};' }));
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const own = relative('.', path);
      return files.includes(own) ? { contents: contentsOf(own), loader: 'js' } : undefined;
    });
  },
});
