// Runs the jobs of one run on the cluster. It keeps their folders, ships their files, and reads their tasks' reports.

import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import type { Settings } from '../../options/settings.js';
import type { Tally } from '../../rules/tally.js';
import { clientParent, HadoopClient } from '../../storage/hadoop/client.js';
import { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import {
  ADAPTER_JAR,
  configuredBytes,
  containersSizedByHeap,
  findHadoop,
  findStreamingJar,
  jobsRunInClient,
  mostMaps,
  requireHadoop,
  requireStreamingJar,
  STOCK_HEAP_RATIO,
} from '../../storage/hadoop/installation.js';
import { limitOf } from '../../storage/hadoop/limits.js';
import { REPORTS } from '../../tasks/side-files.js';
import type { TaskReport } from '../../tasks/task-reports.js';
import { encodeSpec, type JobWork, type Reporting, type SurveyWork } from '../../tasks/task-spec.js';
import { bundlePath, showCommand } from '../command.js';
import { BoundaryFinder } from './file-boundaries.js';
import { Shipment } from './job-files.js';
import { JobOutput } from './job-output.js';
import { cachedNodePath, cacheNode, launcherScript, SHIPPED_NODE } from './ship-node.js';
import { encodeSplits, type MapInput, planSplits, type Split, splitBytes, splitsOfFiles } from './splits.js';
import { LAUNCHER_FILE, SPEC_FILE, type StreamingJob, streamingArguments } from './streaming-command.js';
import { submit } from './submit.js';

/**
 * The driver reads the reports of up to this many mappers itself. With more, the reducers add them up, and a map-only
 * job gets one reducer for that purpose.
 */
const MOST_REPORTS_READ = 8;
const USUAL_HEAP_SHARE = 0.4;
/**
 * The share of a container that the JVM's heap gets in a map-only job. It is small because no rows are shuffled, and
 * Node needs the address space for its hash tables.
 */
const MAP_ONLY_HEAP_SHARE = 0.2;
/** A task's JVM needs this much heap beside its sort buffer. */
const LEAST_FREE_HEAP = 128 << 20;
const WITHOUT_TLS = /^(\/|(hdfs|viewfs|webhdfs|file):)/i;

export interface JobOrder<Work = JobWork | SurveyWork> {
  spec: Work & Reporting;
  inputs: MapInput[];
  /** If this is set, files are not divided, and each mapper gets this many whole files. */
  filesEach?: number;
  /** The number of reducers, which is zero if the mappers do all the work. */
  reducers: number;
  /** The files that are shipped to the tasks, by name. */
  shipped?: Record<string, Uint8Array[]>;
}

interface Finished {
  output: JobOutput;
  /** The results of the tasks, or the one into which a reducer has merged them. */
  results: unknown[];
  isMerged: boolean;
}

interface Places {
  work: string;
  local: string;
  node?: string;
}

export class Jobs {
  readonly files: HadoopFiles;
  private count = 0;
  private paths = 0;
  private work?: Promise<string>;
  private node?: Promise<string | undefined>;

  /** Starts Hadoop's client. `outputs` has an entry for each channel, which is set if that output lies on Hadoop. */
  constructor(
    private readonly name: string,
    private readonly settings: Settings,
    private readonly scope: Scope,
    readonly outputs: (HdfsOutput | undefined)[],
  ) {
    this.files = HadoopFiles.of(scope);
    HadoopClient.of(scope).warmUp();
  }

  /**
   * Starts to make the private folder and to upload Node, so that both are ready by the time that a job is submitted.
   */
  prepare(): void {
    requireHadoop();
    requireStreamingJar();
    // If creating the work folder or uploading Node fails, the error is thrown later, when a job waits for it.
    void Promise.allSettled([this.workFolder(), this.nodeToShip()]);
  }

  /** Returns a new path in the run's private folder. */
  async newPath(kind: string): Promise<string> {
    return `${await this.workFolder()}/${kind}-${++this.paths}`;
  }

  /**
   * Returns the run's private folder, and creates it on the first call. It lies beside the first output on Hadoop, or
   * else in the cluster's /tmp.
   */
  private workFolder(): Promise<string> {
    const { files } = this;
    this.work ??=
      this.outputs.find(Boolean)?.workFolder() ??
      files.defaultFolders().then(({ temp }) => files.temporaryFolder(temp));
    return this.work;
  }

  /**
   * Returns the shell command that would run a job, for --explain. It has placeholders for the two temporary folders,
   * whose names are random.
   */
  async describe(order: JobOrder): Promise<string> {
    const splits = planSplits(order.inputs, this.splitBytes(order));
    const { job } = this.jobOf(order, splits, {
      work: `${this.outputs.find(Boolean)?.parent ?? '/tmp/'}_mrjoin-XXXXXX`,
      local: `${clientParent(this.scope)}/mrjoin-XXXXXX`,
      node: await this.findNode(cachedNodePath).catch(() => process.execPath),
    });
    const args = ['jar', findStreamingJar() ?? 'hadoop-streaming.jar', ...streamingArguments(job)];
    return showCommand({ program: findHadoop() ?? 'hadoop', args });
  }

  /**
   * Runs a job, and adds its tasks' tallies to `tally`. If the job failed because a split began or ended inside a row,
   * it is run again with exact boundaries.
   */
  async run(order: JobOrder, phase: string, tally?: Tally): Promise<Finished> {
    const { spec, inputs, filesEach } = order;
    if (filesEach) return this.runOn(splitsOfFiles(inputs, filesEach), order, phase, tally);
    const { maxRowBytes, tuning } = spec.task === 'survey' ? spec.question : spec.job;
    const question = { kind: 'row starts', maxRowBytes, tuning } as const;
    const finder = new BoundaryFinder({
      maxRowBytes,
      files: this.files,
      scope: this.scope,
      mostRead: limitOf('mrjoin.driver.bytes', this.settings.properties),
      survey: (own) => this.survey({ task: 'survey', question, format: own[0].format }, own, 1),
    });
    const bytes = this.splitBytes(order);
    const boundaries = await finder.rowGroupBoundaries(inputs, bytes);
    for (let isExact = false; ; isExact = true) {
      const splits = planSplits(inputs, bytes, boundaries);
      try {
        return await this.runOn(splits, order, phase, tally);
      } catch (error) {
        await finder.throwUnlessWrongBoundary(error, splits);
        if (isExact) throw error;
      }
      for (const [input, exact] of await finder.exactBoundaries(inputs, bytes)) boundaries.set(input, exact);
    }
  }

  /**
   * Runs a survey of one table, and returns its answer. With `filesEach`, each mapper gets that many whole files, in
   * which it can seek.
   */
  async survey<Answer>(spec: SurveyWork, files: MapInput[], filesEach?: number): Promise<Answer> {
    const inputs = filesEach ? files.map(({ label, file }) => ({ label, file })) : files;
    this.prepare();
    const { results } = await this.run({ spec, inputs, filesEach, reducers: 0 }, `finding ${spec.question.kind}`);
    return results[0] as Answer;
  }

  private async runOn(splits: Split[], order: JobOrder, phase: string, tally?: Tally): Promise<Finished> {
    const [work, node] = await Promise.all([this.workFolder(), this.nodeToShip()]);
    const { job, shipment } = this.jobOf(order, splits, { work, node, local: HadoopClient.of(this.scope).folder });
    await shipment.write();
    await submit(requireStreamingJar(), job, phase, this.scope);

    const output = await JobOutput.at(job.output, this.files);
    const results: unknown[] = [];
    let missing = splits.length + job.reducers;
    for await (const json of output.sideFiles(REPORTS)) {
      const report = JSON.parse(String(json)) as TaskReport;
      if (report.tally) tally?.merge(report.tally);
      if (report.result !== undefined) results.push(report.result);
      missing -= report.tasks;
    }
    if (missing === 0) return { output, results, isMerged: job.reducers > 0 };
    throw new JoinError(
      'JOB_FAILED',
      `Hadoop says that the job succeeded, but the output of ${missing} of its tasks is missing`,
      'Check that no setting lets tasks fail, such as mapreduce.map.failures.maxpercent.',
    );
  }

  private jobOf(order: JobOrder, splits: Split[], { work, local, node }: Places) {
    const { properties, nodeArchive } = this.settings;
    const name = `job-${++this.count}`;
    // A survey's answers have to be merged in the order of the files, which only the shuffle gives them.
    const isAddedUp = order.spec.task === 'survey' || splits.length > MOST_REPORTS_READ;
    const reducers = order.reducers || Number(isAddedUp);
    const shipment = new Shipment(`${local}/${name}`);
    const made = {
      [SPEC_FILE]: [Buffer.from(encodeSpec({ ...order.spec, reportReducers: isAddedUp ? reducers : undefined }))],
      [LAUNCHER_FILE]: [Buffer.from(launcherScript(this.settings.node, nodeArchive))],
      ...order.shipped,
    };
    const mayUseTls = !WITHOUT_TLS.test(work) || order.inputs.some(({ file }) => !WITHOUT_TLS.test(file.path));
    const job: StreamingJob = {
      name: this.name,
      adapter: shipment.pathOf(ADAPTER_JAR),
      files: [
        shipment.pathOf(bundlePath('mrjoin-map')),
        ...(reducers > 0 ? [shipment.pathOf(bundlePath('mrjoin-reduce'))] : []),
        ...Object.entries(made).map(([file, parts]) => shipment.pathOfBytes(file, parts)),
        ...(node ? [`${shipment.pathOf(node)}#${SHIPPED_NODE}`] : []),
      ],
      archives: nodeArchive ? [`${shipment.pathOf(nodeArchive)}#${SHIPPED_NODE}`] : [],
      splits: shipment.pathOfBytes('splits', encodeSplits(splits)),
      output: `${work}/${name}`,
      faults: `${work}/${name}-faults`,
      reducers,
      // The connectors of object stores keep large buffers on the heap.
      heapShare: heapShare(properties, order.reducers > 0 || mayUseTls ? USUAL_HEAP_SHARE : MAP_ONLY_HEAP_SHARE),
      mayUseTls,
      properties: { ...properties, ...containersSizedByHeap(properties) },
    };
    return { job, shipment };
  }

  private splitBytes({ inputs }: JobOrder): number {
    const { properties } = this.settings;
    return splitBytes(inputs, properties, mostMaps(properties));
  }

  private nodeToShip(): Promise<string | undefined> {
    this.node ??= this.findNode(cacheNode);
    return this.node;
  }

  private async findNode(inCache: (files: HadoopFiles) => Promise<string | undefined>): Promise<string | undefined> {
    const { node, nodeArchive, properties } = this.settings;
    if ((node ?? nodeArchive) !== undefined) return undefined;
    // A job that Hadoop runs inside the client's JVM cannot take a file from HDFS, so it uses the driver's own Node.
    return (jobsRunInClient(properties) ? undefined : await inCache(this.files)) ?? process.execPath;
  }
}

/** Returns the share of a container that its JVM may take as heap. Hadoop's own default leaves no room for Node. */
function heapShare(properties: Record<string, string>, usual: number): number {
  const needed = configuredBytes('mapreduce.task.io.sort.mb', properties) + LEAST_FREE_HEAP;
  const least = needed / configuredBytes('mapreduce.map.memory.mb', properties);
  return Math.min(STOCK_HEAP_RATIO, Math.max(usual, least));
}
