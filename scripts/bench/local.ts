// `npm run bench`: mrjoin against its peers on this machine. See docs/performance.md.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DataCache } from './data/cache';
import { inScratchFolder, requireMeasuringTools, requireSoundResults, runBenchmark } from './lifecycle';
import { benchmarkCommand, type CommonOptions, parseListOf, parsePath, parsePositive } from './options';
import { PEERS } from './peers';
import { drawChart } from './report/chart';
import { describeSetUp, writeChart, writeSection } from './report/page';
import { resultTables } from './report/tables';
import type { WorkloadResults } from './results';
import { runContest } from './run/contest';
import { LocalVenue } from './run/local-venue';
import { isOnPath, REPOSITORY, versionOf } from './run/programs';
import { driverWorkloads } from './workloads/driver';
import { streamingWorkloads } from './workloads/streaming';
import type { Peer, Workload } from './workloads/workload';

interface Options extends CommonOptions {
  only?: string[];
  peers?: string[];
  timeLimit: number;
  bin: string;
}

const WORKLOADS = [...driverWorkloads(), ...streamingWorkloads()];

runBenchmark(async (signal) => {
  const options = parseOptions();
  requireMeasuringTools();
  if (!existsSync(join(options.bin, 'mrjoin'))) throw new Error(`${options.bin} has no mrjoin. Run npm run build.`);
  const peers = PEERS.filter(({ id }) => options.peers?.includes(id) ?? true);
  const data = new DataCache(options.dataDir, options.scale);

  const all: WorkloadResults[] = [];
  for (const workload of WORKLOADS.filter(({ id }) => options.only?.includes(id) ?? true)) {
    const results = await inScratchFolder(options.dataDir, (folder) => {
      const venue = new LocalVenue({ ...options, folder, data, signal });
      return runContest(withPeers(workload, peers), venue, data, options.runs);
    });
    all.push(results);
  }

  const setUp = describeSetUp([`Node ${process.versions.node}`, ...peers.map(describePeer)], options.scale);
  const tables = resultTables(all);
  console.log(`\n${setUp}\n\n${tables}`);
  requireSoundResults(all);
  if (options.write) writeSection('local', [setUp, writeChart(drawChart(all)), tables].join('\n\n'));
});

function parseOptions(): Options {
  const workloadIds = WORKLOADS.map(({ id }) => id);
  const peerIds = [...PEERS.map(({ id }) => id), 'none'];
  const command = benchmarkCommand('npm run bench --', 'Times mrjoin and its peers, and checks their rows.')
    .option('--only <list>', `workloads to run: ${workloadIds.join(', ')}`, parseListOf(workloadIds))
    .option('--peers <list>', `peers to run: ${peerIds.join(', ')}`, parseListOf(peerIds))
    .option('--time-limit <seconds>', 'stop Miller and qsv after this long', parsePositive, 15)
    .option('--bin <path>', "the folder of mrjoin's executables", parsePath, join(REPOSITORY, 'dist'));
  const options = command.parse().opts<Options>();
  if (options.write && options.only) command.error('error: --write replaces every figure, so it needs every workload');
  return options;
}

function withPeers(workload: Workload, peers: Peer[]): Workload {
  return { ...workload, contenders: workload.contenders.filter(({ peer }) => !peer || peers.includes(peer)) };
}

function describePeer({ name, programs, versionArguments }: Peer): string {
  return `${name} ${programs.every(isOnPath) ? versionOf(programs[0], versionArguments) : 'not run (not on PATH)'}`;
}
