// `npm run bench:hadoop`: mrjoin against a Java job on the cluster in docker/. See docs/performance.md.
import { randomUUID } from 'node:crypto';
import { DataCache } from './data/cache';
import { inScratchFolder, requireMeasuringTools, requireSoundResults, runBenchmark } from './lifecycle';
import { benchmarkCommand, type CommonOptions, parseCount } from './options';
import { describeSetUp, writeSection } from './report/page';
import { figureTable, targetTable } from './report/tables';
import { CLUSTER_SCRIPT, ClusterVenue } from './run/cluster-venue';
import { runContest } from './run/contest';
import { versionOf } from './run/programs';
import { hadoopWorkload } from './workloads/hadoop';

runBenchmark(async (signal) => {
  const options = benchmarkCommand('npm run bench:hadoop --', 'Times mrjoin and a Java join on the running cluster.')
    .option('--reducers <n>', 'reducers for every job that has any', parseCount, 2)
    .parse()
    .opts<CommonOptions & { reducers: number }>();
  requireMeasuringTools();
  const data = new DataCache(options.dataDir, options.scale);
  const remoteFolder = `/tmp/mrjoin-bench-${randomUUID().slice(0, 8)}`;

  const results = await inScratchFolder(options.dataDir, async (folder) => {
    const venue = new ClusterVenue({ folder, remoteFolder, data, signal });
    try {
      return await runContest(hadoopWorkload(remoteFolder, options.reducers), venue, data, options.runs);
    } finally {
      venue.close();
    }
  });

  const tools = [
    `Hadoop ${versionOf(CLUSTER_SCRIPT, ['exec', 'hadoop', 'version'])}`,
    `Java ${versionOf(CLUSTER_SCRIPT, ['exec', 'java', '--version'])}`,
    `Node ${versionOf(CLUSTER_SCRIPT, ['exec', 'node', '--version'])}`,
    `\`--reducers ${options.reducers}\``,
  ];
  const report = [describeSetUp(tools, options.scale), figureTable([results]), targetTable([results])].join('\n\n');
  console.log(`\n${report}`);
  requireSoundResults([results]);
  if (options.write) writeSection('hadoop', report);
});
