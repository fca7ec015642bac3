import { readFileSync } from 'node:fs';

/**
 * Node's flag that makes each WebAssembly memory reserve only the addresses that it can use, and not 10 GB. Every
 * access is then checked, which costs about a tenth more time. It can only be given as Node starts.
 */
export const SMALL_RESERVATIONS = '--disable-wasm-trap-handler';

export const hasSmallReservations = (): boolean =>
  `${process.execArgv} ${process.env.NODE_OPTIONS}`.includes(SMALL_RESERVATIONS);

/**
 * Returns the bytes of virtual memory that `ulimit -v` allows this process, or Infinity if Linux's /proc does not say.
 */
export function addressLimit(): number {
  try {
    return Number(/^Max address space +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}
