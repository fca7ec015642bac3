import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import type { Contender } from '../workloads/workload';
import type { Venue } from './contest';
import { type Measurement, measure } from './measure';
import { REPOSITORY } from './programs';

export const CLUSTER_SCRIPT = join(REPOSITORY, 'scripts/cluster');

interface ClusterSettings {
  /** An empty folder on this machine. */
  folder: string;
  /** The folder, on HDFS and in the client's container alike, that this run owns. */
  remoteFolder: string;
  data: DataCache;
  signal: AbortSignal;
}

/** Runs commands in the cluster's client container, with their inputs on HDFS. */
export class ClusterVenue implements Venue {
  private readonly uploaded = new Set<string>();

  constructor(private readonly settings: ClusterSettings) {
    clusterExec(['mkdir', settings.remoteFolder]);
  }

  async admit(contender: Contender): Promise<undefined> {
    const { data, remoteFolder } = this.settings;
    for (const table of contender.inputs) {
      if (this.uploaded.has(table.file)) continue;
      const file = openSync(data.pathOf(table), 'r');
      log(`  copying ${table.file} to HDFS`);
      clusterExec(['hadoop', 'fs', '-put', '-', `${remoteFolder}/${table.file}`], { stdin: file });
      closeSync(file);
      this.uploaded.add(table.file);
    }
    for (const { argv } of contender.prepare ?? []) clusterExec(argv);
    return undefined;
  }

  async run({ argv, output }: Contender): Promise<Measurement> {
    const { folder, signal } = this.settings;
    if (output) removeFromHdfs(output.file);
    spawnSync('sync');
    const measurement = await measure(
      { argv: [CLUSTER_SCRIPT, 'exec', ...argv] },
      { cwd: folder, env: process.env, signal },
    );
    // The memory seen from here is only that of Docker's client.
    return measurement.status === 'finished' ? { status: 'finished', seconds: measurement.seconds } : measurement;
  }

  fetchOutput(hdfsFolder: string): string {
    const path = join(this.settings.folder, 'output');
    const file = openSync(path, 'w');
    clusterExec(['hadoop', 'fs', '-cat', `${hdfsFolder}/[^_.]*`], { stdout: file });
    closeSync(file);
    return path;
  }

  close(): void {
    removeFromHdfs(this.settings.remoteFolder);
    clusterExec(['rm', '-rf', this.settings.remoteFolder]);
  }
}

function removeFromHdfs(path: string): void {
  clusterExec(['hadoop', 'fs', '-rm', '-r', '-f', '-skipTrash', path]);
}

function clusterExec(argv: string[], { stdin, stdout }: { stdin?: number; stdout?: number } = {}): void {
  const { status, stderr, error } = spawnSync(CLUSTER_SCRIPT, ['exec', ...argv], {
    stdio: [stdin ?? 'ignore', stdout ?? 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0)
    throw new Error(`scripts/cluster exec ${argv.join(' ')} failed:\n${error?.message ?? stderr.trim()}`);
}
