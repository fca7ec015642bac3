// One run's jobs on the cluster: their folders, what is shipped with them, and what comes back.

import { createInterface } from 'node:readline';
import type { Scope } from '../../base/scope.js';
import { isCsv } from '../../formats/delimited/dialect.js';
import { RESULT } from '../../operators/outputs.js';
import type { Settings } from '../../options/settings.js';
import type { Tally } from '../../rules/tally.js';
import { type ByteReader, readStream } from '../../storage/byte-reader.js';
import { Hdfs, parseListing } from '../../storage/hadoop/hdfs.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { channelFile, NOTES, type Notes } from '../../tasks/side-files.js';
import { forEachCounter } from '../../tasks/task.js';
import { encodeSpec, type TaskSpec } from '../../tasks/task-spec.js';
import { bundlePath } from '../command.js';
import { launcherScript, Shipment, shippingFolder } from './job-files.js';
import type { StreamingJob } from './streaming-command.js';
import { submit } from './submit.js';

/** Every job property is also in each task's environment, which is limited. */
const LONGEST_WORD = 16_000;
const FAULTS = 'faults';
const SHARED_TEMP = '/tmp';

export interface JobOrder {
  spec: TaskSpec;
  reducers: number;
  /** Files for the tasks, by name. */
  shipped?: Record<string, Uint8Array[]>;
  /** Its output becomes the result's folder as it is. */
  direct: boolean;
}

export class Jobs {
  private count = 0;
  private work?: Promise<string>;

  constructor(
    private readonly jar: string,
    private readonly name: string,
    private readonly settings: Settings,
    private readonly scope: Scope,
    readonly result?: HdfsOutput,
  ) {}

  /** Beside the result if that is in HDFS, and otherwise in the cluster's /tmp. */
  workFolder(): Promise<string> {
    this.work ??= this.result?.workFolder([FAULTS]) ?? this.sharedWorkFolder();
    return this.work;
  }

  /** The job as it is submitted, given its folders. The shipment has to be written to `local` first. */
  describe({ spec: own, reducers, shipped, direct }: JobOrder, work: string, local: string) {
    const { properties, node, nodeArchive } = this.settings;
    const folder = `${work}/job-${this.count + 1}`;
    const output = this.result?.draftIn(folder) ?? folder;
    const format = own.job.outputs[RESULT];
    const resultAsSideFile = direct && format.name === 'delimited' && isCsv(format.dialect.delimiter);
    const spec = { ...own, resultAsSideFile, folders: { output, faults: `${work}/${FAULTS}` } };
    const word = encodeSpec(spec);
    const shipment = new Shipment(local);
    for (const name of ['mrjoin-map', 'mrjoin-reduce'] as const) shipment.addFile(bundlePath(name));
    for (const [name, parts] of Object.entries(shipped ?? {})) shipment.addBytes(name, parts);
    const jobArgument = word.length > LONGEST_WORD ? `@${shipment.addBytes('mrjoin-job', [Buffer.from(word)])}` : word;
    const launcher =
      (node ?? nodeArchive) && shipment.addBytes('mrjoin-launch', [Buffer.from(launcherScript(node, nodeArchive))]);
    const job: StreamingJob = {
      jar: this.jar,
      name: this.name,
      spec,
      jobArgument,
      files: shipment.files,
      launcher,
      nodeArchive: nodeArchive && shipment.pathOf(nodeArchive),
      output,
      reducers,
      readBack: !direct,
      properties,
    };
    return { job, shipment };
  }

  /** Runs a job, adds its counters and notes to the tally, and returns its output folder. */
  async run(order: JobOrder, phase: string, tally: Tally, onNotes?: (notes: Notes) => void): Promise<string> {
    const { scope } = this;
    const work = await this.workFolder();
    const local = shippingFolder(scope);
    const { job, shipment } = this.describe(order, work, local);
    await shipment.write();
    this.count++;
    const counters = await submit(job, `${work}/${FAULTS}`, phase, scope);
    forEachCounter(tally.counts, (name, value) => value + (counters.get(name) ?? 0));

    if (order.spec.job.diagnose || order.spec.buildFile) {
      const input = Hdfs.of(scope).cat(`${job.output}/${NOTES}-*`, { mayBeMissing: true });
      for await (const line of createInterface({ input })) {
        const notes = JSON.parse(line) as Notes;
        tally.merge({ examples: notes.examples });
        onNotes?.(notes);
      }
    }
    return job.output;
  }

  /** What a job's tasks wrote for a channel: its result, or a table's unmatched rows. */
  read(output: string, channel: number): ByteReader {
    const bytes = Hdfs.of(this.scope).cat(`${output}/${channelFile(channel)}-*`, { mayBeMissing: channel !== RESULT });
    return readStream(output, bytes);
  }

  private async sharedWorkFolder(): Promise<string> {
    const hdfs = Hdfs.of(this.scope);
    const found = parseListing(await hdfs.run(['-ls', '-d', SHARED_TEMP], { mayBeMissing: true }));
    return hdfs.privateFolder(SHARED_TEMP, found.length > 0, [FAULTS]);
  }
}
