// The mapper and the reducer are single files, and V8 checks all of a file's code as it starts, even code that never
// runs. It passes over a string many times faster. So each package that only some jobs need is embedded as a string,
// and is compiled when it is first required.
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';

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
        const code = JSON.stringify(outputFiles[0].text);
        const load = `process.getBuiltinModule('node:vm').compileFunction(${code}, ['module', 'exports', 'require'])`;
        return { contents: `${load}(module, exports, process.getBuiltinModule);` };
      });
    },
  };
}
