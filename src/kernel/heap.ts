import code from '../../build/kernel.wasm';
import { AREA_BYTES, OVERREAD } from './area.js';

/** The largest size of a heap. The kernel's addresses have 31 bits, and must cover the arena and all threads' areas. */
const LARGEST_HEAP = 2 ** 31 - 2 ** 16;
export const LARGEST_ARENA = LARGEST_HEAP - 9 * AREA_BYTES;

const PAGE_BYTES = 1 << 16;

/**
 * Memory that threads share: an arena for tables, and then a private area for each thread. It can be posted to a
 * thread.
 */
export interface Heap {
  buffer: SharedArrayBuffer;
  arenaBytes: number;
  kernel: { module: WebAssembly.Module; memory: WebAssembly.Memory; areasAt: number; areas: number };
}

let compiled: WebAssembly.Module | undefined;

/** Creates a heap. The system provides its pages only as they are written, so a large size costs nothing by itself. */
export function createHeap(arenaSize: number, kernels: number): Heap {
  const arenaBytes = 64 * Math.ceil(Math.min(arenaSize, LARGEST_ARENA) / 64);
  const areasAt = arenaBytes + OVERREAD;
  const areas = Math.min(kernels, Math.floor((LARGEST_HEAP - areasAt) / AREA_BYTES));
  const pages = Math.ceil((areasAt + areas * AREA_BYTES) / PAGE_BYTES);
  compiled ??= new WebAssembly.Module(Buffer.from(code, 'base64'));
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  return { buffer: memory.buffer, arenaBytes, kernel: { module: compiled, memory, areasAt, areas } };
}
