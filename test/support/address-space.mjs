// Releases of Node differ in how many addresses they map, and in whether WebAssembly makes do with few.
import { bash } from './shell.mjs';

/** A `ulimit -v` that leaves an idle Node so many megabytes, and whether a kernel can be had under it. */
export async function addressLimit(spareMegabytes) {
  const idle = await bash(`node -p '/VmSize:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status"))[1]'`);
  const ulimit = `ulimit -v ${Number(idle.stdout) + 1000 * spareMegabytes}`;
  const tried = await bash(`${ulimit}; node -e 'new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })'`);
  return { ulimit, hasKernel: tried.status === 0 };
}
