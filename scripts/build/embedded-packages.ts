// The mapper and the reducer are single files, and V8 checks all of a file's code as it starts, even code that never
// runs. It passes over a string many times faster. So the code that only some jobs need is embedded as strings,
// each of which is compiled when it is first required.
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';

/** Returns an expression that compiles a CommonJS module's text, runs it, and gives its exports. */
export const embedded = (code: string): string =>
  `((own) => {
    const run = process.getBuiltinModule('node:vm').compileFunction(${JSON.stringify(code)}, ['module', 'exports', 'require']);
    run(own, own.exports, process.getBuiltinModule);
    return own.exports;
  })({ exports: {} })`;

/** `built` receives what esbuild put into each package's bundle, for the licence notices. */
export function embeddedPackages(options: BuildOptions, names: string[], built: Metafile[]): Plugin {
  const namespace = 'embedded-package';
  return {
    name: namespace,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^[@\w]/ }, ({ path, importer }) =>
        names.includes(path) && !importer.includes('node_modules') ? { path, namespace } : undefined,
      );
      onLoad({ filter: /./, namespace }, async ({ path }) => {
        const { outputFiles, metafile } = await build({
          ...options,
          entryPoints: [path],
          write: false,
          metafile: true,
        });
        built.push(metafile);
        return { contents: `module.exports = ${embedded(outputFiles[0].text)};` };
      });
    },
  };
}
