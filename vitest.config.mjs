import { defineConfig } from 'vitest/config';

const project = (name, include, exclude, seconds) => ({
  test: { name, include: [include], exclude, testTimeout: seconds * 1000, hookTimeout: seconds * 1000 },
});

export default defineConfig({
  test: {
    projects: [
      project('local', 'test/**/*.test.mjs', ['test/cluster/**', 'test/package/**'], 180),
      project('package', 'test/package/*.test.mjs', [], 600),
      project('cluster', 'test/cluster/*.test.mjs', [], 900),
    ],
  },
});
