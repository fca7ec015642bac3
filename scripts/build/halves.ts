// Cuts a bundle in two, so that a small job does not pay for the code that it never runs.
//
// The first half has the modules that the program loads as it starts. The second has the rest, and is read when `import()`
// or `require` first leads there. It is one function, which takes the first half's exports, so no module is loaded twice.
// esbuild can split bundles by itself, but only as ES modules, and Node takes longer to load those than to run a small join.
import { relative } from 'node:path';
import { type BuildOptions, build, buildSync, type Metafile, type Plugin } from 'esbuild';
import { importsOf } from './imports';

/** Two modules exist only in the first half. The link is an object, and the set-up gives it the means to load the rest. */
const [LINK, SET_UP] = ['halves:link', 'halves:set-up'];

/**
 * Writes the first half to `options.outfile`. `placeRest` is given the second half as the text of a CommonJS module. It
 * stores that text, and returns the expression that loads it.
 */
export async function buildInHalves(
  entryPoint: string,
  options: BuildOptions,
  placeRest: (code: string) => string,
): Promise<Metafile[]> {
  const { lazy, shared } = crossingModules(entryPoint, options);
  const names = exportsOf(shared);
  const half = (lines: string[], plugin: Plugin) => ({
    ...options,
    stdin: { contents: lines.join('\n'), resolveDir: '.' },
    plugins: [plugin, ...(options.plugins ?? [])],
    metafile: true as const,
  });

  const fromFirstHalf = (file: number): string => `export const { ${names[file]} } = sharedModules[${file}];`;
  const rest = await build({
    ...half(
      [`module.exports = [${lazy.map((path) => `() => require('./${path}')`)}];`],
      replacing(shared, fromFirstHalf),
    ),
    write: false,
    // V8 takes the parentheses for a sign that the function will run, and so puts it in the saved bytecode.
    banner: { js: 'module.exports = (function (sharedModules, module = {}) {' },
    footer: { js: 'return module.exports;\n});' },
  });

  const renamed = (file: number, between: string) =>
    names[file].map((name) => `${name}${between}shared${file}_${name}`);
  const setUp = [
    `import { link } from '${LINK}';`,
    ...shared.map((path, file) => `import { ${renamed(file, ' as ')} } from './${path}';`),
    `const shared = () => [${shared.map((_, file) => `{ ${renamed(file, ': ')} }`)}];`,
    `link.load = () => ${placeRest(rest.outputFiles[0].text)}(shared());`,
  ];
  const fromRest = (file: number): string =>
    `const { link } = require('${LINK}');
    link.rest ??= link.load();
    module.exports = link.rest[${file}]();`;
  const entry = [`import '${SET_UP}';`, `export * from './${entryPoint}';`];
  const own = { [LINK]: 'export const link = {};', [SET_UP]: setUp.join('\n') };
  const first = await build(half(entry, replacing(lazy, fromRest, own)));
  return [first.metafile, rest.metafile];
}

/** Returns the modules of the second half that the first one loads, and those of the first half that the second imports. */
function crossingModules(entryPoint: string, options: BuildOptions) {
  const { inputs, eager } = importsOf({ ...options, outfile: undefined, plugins: [] }, [entryPoint]);
  const importedFrom = (isEager: boolean): string[] => {
    const imports = Object.keys(inputs).flatMap((file) => (eager.has(file) === isEager ? inputs[file].imports : []));
    const paths = imports.filter(({ external }) => !external).map(({ path }) => path);
    return [...new Set(paths)].filter((path) => path.endsWith('.ts') && eager.has(path) !== isEager);
  };
  return { lazy: importedFrom(true), shared: importedFrom(false) };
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

/** Makes a plugin that bundles other text in place of each of these files, and adds its `own` modules. */
const replacing = (
  files: string[],
  contentsOf: (file: number) => string,
  own: Record<string, string> = {},
): Plugin => ({
  name: 'halves',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^halves:/ }, ({ path }) => ({ path, namespace: 'halves' }));
    onLoad({ filter: /./, namespace: 'halves' }, ({ path }) => ({ contents: own[path], resolveDir: '.' }));
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = files.indexOf(relative('.', path));
      return file < 0 ? undefined : { contents: contentsOf(file), loader: 'js' };
    });
  },
});
