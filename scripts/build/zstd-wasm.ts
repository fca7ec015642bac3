import { readFileSync, writeFileSync } from 'node:fs';

/** The memory section: one memory of 258 pages, and then its largest size in pages. */
const MEMORY = '050701018202';
const [TWO_GB, HALF_A_GB] = ['808002', '80c000'];

/**
 * Takes libzstd's decoder out of its package, whose own calls are asynchronous and drop libzstd's errors. Its memory
 * gets a smaller bound, as YARN counts the addresses that are reserved for it against a task.
 */
export function writeZstdWasm(path: string): void {
  const source = readFileSync('node_modules/zstddec/dist/zstddec-stream.mjs', 'latin1');
  const code = Buffer.from(/const wasm = "([^"]+)"/.exec(source)?.[1] ?? '', 'base64');
  const memory = code.indexOf(MEMORY + TWO_GB, 0, 'hex');
  if (memory < 0) throw new Error('zstddec has changed how it carries its WebAssembly');
  code.write(MEMORY + HALF_A_GB, memory, 'hex');
  writeFileSync(path, code);
}
