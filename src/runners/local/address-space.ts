import { readFileSync } from 'node:fs';
import { addressLimit } from '../../base/address-limit.js';

/**
 * The virtual memory that one thread reserves for its stack, code, heap and buffers, and for a malloc arena. Releases
 * of Node after 20 reserve more for code.
 */
const THREAD_BYTES = (Number.parseInt(process.versions.node, 10) > 20 ? 576 : 224) * 2 ** 20;

/**
 * Returns how many more threads fit under `ulimit -v`. This is checked beforehand, because V8 aborts the process if it
 * cannot start a thread.
 */
export function threadsThatFit(memory: number): number {
  const limit = addressLimit();
  if (limit === Infinity) return limit;
  const usedKib = Number(/^VmSize:\s+(\d+)/m.exec(readFileSync('/proc/self/status', 'latin1'))?.[1]);
  // The stage's WebAssembly heaps are made later, and may reserve twice as much address space as the stage has memory.
  return Math.max(Math.floor((limit - 1024 * usedKib - 2 * memory) / THREAD_BYTES) - 1, 0);
}
