import { isBuiltin } from 'node:module';
import { type BuildOptions, buildSync } from 'esbuild';

/** Each source file's imports, and the files and packages that an entry point loads as it starts. */
export function importsOf(options: BuildOptions, entryPoints: string[]) {
  const { inputs } = buildSync({
    ...options,
    entryPoints,
    packages: 'external',
    supported: {},
    format: 'esm',
    outdir: 'dist',
    write: false,
    metafile: true,
  }).metafile;
  const eager = new Set(entryPoints);
  for (const file of eager) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === 'import-statement') eager.add(path);
  }
  return { inputs, eager };
}

/** The packages that the source imports, but for those that an entry point loads as it starts. */
export function lazyPackages(options: BuildOptions, entryPoints: string[]): string[] {
  const { inputs, eager } = importsOf(options, entryPoints);
  const imported = Object.values(inputs).flatMap(({ imports }) =>
    imports.filter(({ external }) => external).map(({ path }) => path),
  );
  // esbuild also lists as external its own runtime, and files that are imported for their types alone.
  return [...new Set(imported)].filter((name) => /^[@\w]/.test(name) && !isBuiltin(name) && !eager.has(name));
}
