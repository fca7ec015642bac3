// `npm run bench:hadoop`: mrjoin against Java jobs and Spark SQL on the cluster in docker/. See docs/performance.md.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DataCache } from './data/cache';
import { inScratchFolder, requireMeasuringTools, requireSoundResults, runBenchmark } from './lifecycle';
import { benchmarkCommand, type CommonOptions, parseCount, parseListOf } from './options';
import { describeSetUp, writeSection } from './report/page';
import { figureTable, targetTable } from './report/tables';
import type { WorkloadResults } from './results';
import { CLUSTER_SCRIPT, ClusterVenue } from './run/cluster-venue';
import { runContest } from './run/contest';
import { versionOf } from './run/programs';
import { withBaseline, withoutBaseline } from './workloads/baseline';
import { HADOOP_WORKLOADS, hadoopWorkloads } from './workloads/hadoop';
import { JAVA, SPARK } from './workloads/hadoop-contenders';
import { withPeers } from './workloads/workload';

interface Options extends CommonOptions {
  reducers: number;
  splitMb: number;
  only?: string[];
  peers?: string[];
}

const PEERS = [JAVA, SPARK];

runBenchmark(async (signal) => {
  const options = parseOptions();
  const { reducers, splitMb, dataDir, only, baseline } = options;
  const peers = PEERS.filter(({ id }) => options.peers?.includes(id) ?? true);
  requireMeasuringTools();
  const data = new DataCache(dataDir, options.scale);
  const remoteFolder = `/tmp/mrjoin-bench-${randomUUID().slice(0, 8)}`;
  const spark = peers.includes(SPARK) ? findSpark(dataDir) : undefined;
  const workloads = hadoopWorkloads({ folder: remoteFolder, reducers, splitBytes: splitMb * 2 ** 20 });

  const all: WorkloadResults[] = [];
  await inScratchFolder(dataDir, async (folder) => {
    const venue = new ClusterVenue({ folder, remoteFolder, data, signal, sparkHome: spark?.home });
    try {
      for (const workload of workloads.filter(({ id }) => only?.includes(id) ?? true)) {
        const field = withPeers(baseline ? withBaseline(workload, baseline) : workload, peers);
        all.push(await runContest(field, venue, data, options.runs));
      }
    } finally {
      venue.close();
    }
  });

  const tools = [
    `Hadoop ${versionOf(CLUSTER_SCRIPT, ['exec', 'hadoop', 'version'])}`,
    `Java ${versionOf(CLUSTER_SCRIPT, ['exec', 'java', '--version'])}`,
    `Node ${versionOf(CLUSTER_SCRIPT, ['exec', 'node', '--version'])}`,
    `Spark ${spark?.version ?? 'not run'}`,
    `splits of ${splitMb} MB`,
    `\`--reducers ${reducers}\``,
  ];
  const report = (results: WorkloadResults[]): string =>
    [figureTable(results), describeSetUp(tools, options.scale)].join('\n\n');
  console.log(`\n${report(all)}\n\n${targetTable(all)}`);
  requireSoundResults(all);
  if (options.write) writeSection('hadoop', report(all.map(withoutBaseline)));
});

function parseOptions(): Options {
  const peerIds = [...PEERS.map(({ id }) => id), 'none'];
  const command = benchmarkCommand('npm run bench:hadoop --', 'Times mrjoin, Java and Spark on the running cluster.')
    .option('--reducers <n>', 'reducers for every job that has any', parseCount, 2)
    .option('--split-mb <n>', "the size of every job's splits", parseCount, 256)
    .option('--only <list>', `workloads to run: ${HADOOP_WORKLOADS.join(', ')}`, parseListOf(HADOOP_WORKLOADS))
    .option('--peers <list>', `peers to run: ${peerIds.join(', ')}`, parseListOf(peerIds));
  const options = command.parse().opts<Options>();
  if (options.write && options.only) command.error('error: --write replaces every figure, so it needs every workload');
  return options;
}

/** Where scripts/bench/install-spark puts it. */
function findSpark(dataDir: string): { home: string; version: string | undefined } | undefined {
  const home = join(dataDir, 'spark/pyspark');
  if (!existsSync(home)) return undefined;
  return { home, version: /spark-core_[\d.]+-(\S+)\.jar/.exec(readdirSync(join(home, 'jars')).join(' '))?.[1] };
}
