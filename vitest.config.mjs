import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** As the build does, for the tests that import the source. */
const inlineKernel = {
  name: 'inline-kernel',
  enforce: 'pre',
  load: (path) => (path.endsWith('.wasm') ? `export default '${readFileSync(path, 'base64')}';` : null),
};

const project = (name, include, exclude, seconds, more) => ({
  plugins: [inlineKernel],
  test: { name, include: [include], exclude, testTimeout: seconds * 1000, hookTimeout: seconds * 1000, ...more },
});

export default defineConfig({
  test: {
    // By default one core is left free, which on two doubles the time.
    maxWorkers: availableParallelism(),
    projects: [
      project('local', 'test/**/*.test.mjs', ['test/cluster/**', 'test/package/**'], 180),
      project('package', 'test/package/*.test.mjs', [], 600),
      project('cluster', 'test/cluster/*.test.mjs', [], 900, { fileParallelism: false, maxConcurrency: 2 }),
      project('secure', 'test/cluster/secure/*.test.mjs', [], 900),
    ],
  },
});
