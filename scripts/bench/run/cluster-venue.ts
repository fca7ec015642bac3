import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import type { Unfinished } from '../results';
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
  /** On this machine, if Spark is to run. */
  sparkHome: string | undefined;
}

/** Runs commands in the cluster's client container, with their inputs on HDFS. */
export class ClusterVenue implements Venue {
  private readonly uploaded = new Set<string>();
  private readonly prepared = new Set<string>();

  constructor(private readonly settings: ClusterSettings) {
    clusterExec(['mkdir', settings.remoteFolder]);
  }

  async admit(contender: Contender): Promise<Unfinished | undefined> {
    const { data, remoteFolder, sparkHome } = this.settings;
    if (contender.peer) {
      if (!sparkHome) return { status: 'not run', reason: 'left out, or not installed by scripts/bench/install-spark' };
      this.copySpark(sparkHome);
    }
    for (const table of contender.inputs) {
      if (this.uploaded.has(table.file)) continue;
      const file = openSync(data.pathOf(table), 'r');
      log(`  copying ${table.file} to HDFS`);
      clusterExec(['hadoop', 'fs', '-put', '-', `${remoteFolder}/${table.file}`], { stdin: file });
      closeSync(file);
      this.uploaded.add(table.file);
    }
    for (const { argv } of contender.prepare ?? []) {
      if (!this.prepared.has(argv.join(' '))) clusterExec(argv);
      this.prepared.add(argv.join(' '));
    }
    return undefined;
  }

  async run({ argv, output }: Contender): Promise<Measurement> {
    const { folder, signal } = this.settings;
    if (output) removeFromHdfs(output.file);
    // The copy of the last output need never reach the disk.
    rmSync(join(folder, 'output'), { force: true });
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
    // All but mrjoin's part-0-header.
    clusterExec(['hadoop', 'fs', '-cat', `${hdfsFolder}/part-{[0-9][0-9],[a-z]}*`], { stdout: file });
    closeSync(file);
    return path;
  }

  close(): void {
    removeFromHdfs(this.settings.remoteFolder);
    clusterExec(['rm', '-rf', this.settings.remoteFolder]);
  }

  private copySpark(home: string): void {
    if (this.uploaded.has(home)) return;
    log('  copying Spark to the client');
    const { folder, remoteFolder } = this.settings;
    const archive = join(folder, 'spark.tar');
    execFileSync('tar', ['-cf', archive, '-C', join(home, '..'), 'pyspark/bin', 'pyspark/jars']);
    const file = openSync(archive, 'r');
    clusterExec(['tar', '-x', '-C', remoteFolder], { stdin: file });
    closeSync(file);
    rmSync(archive);
    this.uploaded.add(home);
  }
}

function removeFromHdfs(path: string): void {
  clusterExec(['hadoop', 'fs', '-rm', '-r', '-f', '-skipTrash', path]);
}

function clusterExec(argv: string[], { stdin, stdout }: { stdin?: number; stdout?: number } = {}): void {
  const { status, stderr, error } = spawnSync(CLUSTER_SCRIPT, ['exec', ...argv], {
    stdio: [stdin ?? 'ignore', stdout ?? 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  if (status !== 0)
    throw new Error(`scripts/cluster exec ${argv.join(' ')} failed:\n${error?.message ?? stderr.trim()}`);
}
