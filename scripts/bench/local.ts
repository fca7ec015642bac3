// `npm run bench`: mrjoin against its peers on this machine. See docs/performance.md.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DataCache } from './data/cache';
import { inScratchFolder, requireMeasuringTools, requireSoundResults, runBenchmark } from './lifecycle';
import { type BuildOption, benchmarkCommand, binOption, type CommonOptions, parseListOf } from './options';
import { ENGINES, PEERS } from './peers';
import { describeSetUp, writeSection } from './report/page';
import { saveFigures } from './report/saved-figures';
import { gridTable, summaryTable, targetTable } from './report/tables';
import type { WorkloadResults } from './results';
import { runContest } from './run/contest';
import { LocalVenue } from './run/local-venue';
import { isOnPath, versionOf } from './run/programs';
import { localWorkloads } from './workloads/all';
import { BASELINE, withBaseline, withoutBaseline } from './workloads/baseline';
import { type Peer, withPeers } from './workloads/workload';

interface Options extends CommonOptions, BuildOption {
  only?: string[];
  peers?: string[];
}

runBenchmark(async (signal) => {
  const workloads = await localWorkloads();
  const options = parseOptions(workloads.map(({ id }) => id));
  requireMeasuringTools();
  const { bin, baseline } = options;
  if (!existsSync(join(bin, 'mrjoin'))) throw new Error(`${bin} has no mrjoin. Run npm run build.`);
  const peers = PEERS.filter(({ id }) => options.peers?.includes(id) ?? true);
  const data = new DataCache(options.dataDir, options.scale);

  const all: WorkloadResults[] = [];
  for (const workload of workloads.filter(({ id }) => options.only?.includes(id) ?? true)) {
    const field = withPeers(baseline ? withBaseline(workload, baseline) : workload, peers);
    const results = await inScratchFolder(options.dataDir, (folder) => {
      const venue = new LocalVenue({ ...options, folder, data, signal });
      return runContest(field, venue, data, options.runs);
    });
    all.push(results);
  }

  const tools = [`Node ${process.versions.node}`, ...peers.map(describePeer)];
  const setUp = describeSetUp(tools, options.scale);
  const grid = gridTable(all, [...ENGINES.map(({ name }) => name), BASELINE]);
  console.log(['', summaryTable(all.map(withoutBaseline)), setUp, grid, targetTable(all)].join('\n\n'));
  requireSoundResults(all);
  if (!options.write) return;
  const saved = saveFigures(all.map(withoutBaseline), setUp, workloads);
  writeSection('local', [summaryTable(saved.all), ...saved.setUps].join('\n\n'));
});

function parseOptions(workloadIds: string[]): Options {
  const peerIds = [...PEERS.map(({ id }) => id), 'none'];
  const command = benchmarkCommand('npm run bench --', 'Times mrjoin and its peers, and checks their rows.')
    .option('--only <list>', `workloads to run: ${workloadIds.join(', ')}`, parseListOf(workloadIds))
    .option('--peers <list>', `peers to run: ${peerIds.join(', ')}`, parseListOf(peerIds))
    .addOption(binOption());
  return command.parse().opts<Options>();
}

function describePeer({ name, programs, versionArguments }: Peer): string {
  return `${name} ${programs.every(isOnPath) ? versionOf(programs[0], versionArguments) : 'not run (not on PATH)'}`;
}
