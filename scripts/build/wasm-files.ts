import type { Plugin } from 'esbuild';

/** The modules of WebAssembly that only one format needs. Each is a file of its own, which other jobs never read. */
export const LAZY_WASM = ['jsonl', 'parquet', 'traits', 'xlsx', 'zstd'];

export const wasmFileOf = (name: string): string => `lib-${name}-wasm`;

/** Makes a bundle load those modules from their files. */
export const lazyWasm: Plugin = {
  name: 'lazy-wasm',
  setup({ onResolve }) {
    for (const name of LAZY_WASM) {
      onResolve({ filter: new RegExp(`/${name}\\.wasm$`) }, () => ({
        path: `./${wasmFileOf(name)}.js`,
        external: true,
      }));
    }
  },
};
