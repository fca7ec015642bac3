import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runSql } from '../check/sql';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import type { Unfinished } from '../results';
import { BASELINE } from '../workloads/baseline';
import { SPARK } from '../workloads/hadoop-contenders';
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
    if (contender.peer === SPARK) {
      if (!sparkHome) return { status: 'not run', reason: 'not installed by scripts/bench/install-spark' };
      this.copyToClient(sparkHome, ['bin', 'jars'], 'pyspark');
    }
    if (contender.baselineBin) this.copyToClient(contender.baselineBin, ['.'], BASELINE);
    for (const table of contender.inputs) {
      if (this.uploaded.has(table.file)) continue;
      const file = openSync(data.pathOf(table), 'r');
      log(`  copying ${table.file} to HDFS`);
      clusterExec(['hadoop', 'fs', '-put', '-', `${remoteFolder}/${table.file}`], { stdin: file });
      closeSync(file);
      this.uploaded.add(table.file);
    }
    for (const command of contender.prepare ?? []) {
      const argv = this.withOwnPath(contender, command.argv);
      if (!this.prepared.has(argv.join(' '))) clusterExec(argv);
      this.prepared.add(argv.join(' '));
    }
    return undefined;
  }

  async run(contender: Contender): Promise<Measurement> {
    const { argv, output } = contender;
    const { folder, signal } = this.settings;
    if (output) removeFromHdfs(output.file);
    // The copy of the last output need never reach the disk.
    rmSync(join(folder, 'output'), { force: true });
    spawnSync('sync');
    const measurement = await measure(
      { argv: [CLUSTER_SCRIPT, 'exec', ...this.withOwnPath(contender, argv)] },
      { cwd: folder, env: process.env, signal },
    );
    // The memory seen from here is only that of Docker's client.
    return measurement.status === 'finished' ? { status: 'finished', seconds: measurement.seconds } : measurement;
  }

  fetchOutput(hdfsFolder: string): string {
    const path = join(this.settings.folder, 'output');
    const parquetParts = `${hdfsFolder}/*.parquet`;
    if (spawnSync(CLUSTER_SCRIPT, ['exec', 'hadoop', 'fs', '-ls', parquetParts]).status === 0) {
      return this.fetchParts(parquetParts, path);
    }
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

  /** Parquet files can't be put end to end, so DuckDB makes one file of them. */
  private fetchParts(parts: string, path: string): string {
    const folder = `${path}-parts`;
    mkdirSync(folder);
    const pack = 'cd "$(mktemp -d)" && hadoop fs -get "$0" . && tar -c . && rm -r "$PWD"';
    const script = '"$0" exec sh -c "$1" "$2" | tar -x -C "$3"';
    execFileSync('bash', ['-o', 'pipefail', '-c', script, CLUSTER_SCRIPT, pack, parts, folder]);
    runSql(`COPY (FROM '${folder}/*.parquet') TO '${path}' (FORMAT parquet)`);
    rmSync(folder, { recursive: true });
    return path;
  }

  /** Makes the baseline's commands find its own mrjoin. */
  private withOwnPath({ baselineBin }: Contender, argv: string[]): string[] {
    if (baselineBin === undefined) return argv;
    return ['sh', '-c', 'PATH="$0:$PATH" exec "$@"', `${this.settings.remoteFolder}/${BASELINE}`, ...argv];
  }

  /** Copies these entries of a folder on this machine into the client's folder `name`, once. */
  private copyToClient(source: string, entries: string[], name: string): void {
    if (this.uploaded.has(source)) return;
    log(`  copying ${source} to the client`);
    const { folder, remoteFolder } = this.settings;
    const archive = join(folder, `${name}.tar`);
    execFileSync('tar', ['-cf', archive, '-C', source, ...entries]);
    const file = openSync(archive, 'r');
    clusterExec(['mkdir', `${remoteFolder}/${name}`]);
    clusterExec(['tar', '-x', '-C', `${remoteFolder}/${name}`], { stdin: file });
    closeSync(file);
    rmSync(archive);
    this.uploaded.add(source);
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
