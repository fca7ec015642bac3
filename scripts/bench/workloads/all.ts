// Finds the local benchmark's workloads, so that a new file in this folder needs no entry in a list.
import { readdirSync } from 'node:fs';
import type { Workload } from './workload';

/**
 * Calls every function that a file of this folder exports under a name that ends in `Workloads` or `Workload`.
 * Files whose names start with `hadoop` belong to the cluster's benchmark, and are skipped.
 */
export async function localWorkloads(): Promise<Workload[]> {
  const files = readdirSync(__dirname).filter((file) => !file.startsWith('hadoop') && file !== 'all.ts');
  const workloads: Workload[] = [];
  for (const file of files.sort()) {
    const exported: Record<string, () => Workload | Workload[]> = await import(`./${file}`);
    for (const [name, make] of Object.entries(exported)) {
      if (/Workloads?$/.test(name)) workloads.push(...[make()].flat());
    }
  }
  return workloads;
}
