// One run's jobs on the cluster: their folders, what is shipped with them, and what comes back.
import { existsSync, mkdtempSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { quote } from 'shlex';
import { failOn, JoinError } from '../../join/errors.js';
import { isCsv } from '../../join/job.js';
import type { Tally } from '../../join/tally.js';
import { channelFile, NOTES, type Notes } from '../../streaming/side-files.js';
import { forEachCounter } from '../../streaming/task.js';
import { encodeSpec, type TaskSpec } from '../../streaming/task-spec.js';
import { type ByteReader, readStream } from '../../table/byte-reader.js';
import { RESULT } from '../../table/outputs.js';
import { bundlePath } from '../command.js';
import type { Scope } from '../scope.js';
import { isHdfs } from '../settings.js';
import { Hdfs, parseListing } from './hdfs.js';
import type { HdfsOutput } from './hdfs-output.js';
import { NODE_FOLDER, type StreamingJob } from './streaming-command.js';
import { submit } from './submit.js';

/** Every job property is also in each task's environment, which is limited. */
const LONGEST_WORD = 16_000;
const LAUNCHER = 'mrjoin-launch';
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
    private readonly scope: Scope,
    readonly result?: HdfsOutput,
  ) {}

  /** Beside the result if that is in HDFS, and otherwise in the cluster's /tmp. */
  workFolder(): Promise<string> {
    this.work ??= this.result?.workFolder([FAULTS]) ?? this.sharedWorkFolder();
    return this.work;
  }

  /** The job as it is submitted, given its folders. `contents` holds what has to be written to `local` first. */
  describe({ spec: own, reducers, shipped, direct }: JobOrder, work: string, local: string) {
    const { properties, node, nodeArchive } = this.scope.settings;
    const folder = `${work}/job-${this.count + 1}`;
    const output = this.result?.draftIn(folder) ?? folder;
    const format = own.job.formats[RESULT];
    const resultAsSideFile = direct && own.job.rules.escaped && format !== null && isCsv(format);
    const spec = { ...own, resultAsSideFile, folders: { output, faults: `${work}/${FAULTS}` } };
    const word = encodeSpec(spec);
    const contents = { ...shipped };
    if (word.length > LONGEST_WORD) contents['mrjoin-job'] = [Buffer.from(word)];
    if (node ?? nodeArchive) contents[LAUNCHER] = [Buffer.from(launcherScript(node, nodeArchive))];
    const job: StreamingJob = {
      jar: this.jar,
      name: this.name,
      spec,
      jobArgument: contents['mrjoin-job'] ? '@mrjoin-job' : word,
      files: [
        bundlePath('mrjoin-map'),
        bundlePath('mrjoin-reduce'),
        ...Object.keys(contents).map((name) => join(local, name)),
      ],
      launcher: contents[LAUNCHER] && LAUNCHER,
      nodeArchive,
      output,
      reducers,
      readBack: !direct,
      properties,
    };
    return { job, contents };
  }

  /** Runs a job, adds its counters and notes to the tally, and returns its output folder. */
  async run(order: JobOrder, phase: string, tally: Tally, onNotes?: (notes: Notes) => void): Promise<string> {
    const { scope } = this;
    const { nodeArchive } = scope.settings;
    if (nodeArchive && !isHdfs(nodeArchive) && !existsSync(nodeArchive)) {
      throw new JoinError('NO_INPUT', 'no such file', 'Give --node-archive a .tar.gz or .zip of Node.', {
        file: nodeArchive,
      });
    }
    const work = await this.workFolder();
    const local = mkdtempSync(scope.tempPath());
    const { job, contents } = this.describe(order, work, local);
    for (const [name, parts] of Object.entries(contents)) {
      await writeFile(join(local, name), parts, { mode: 0o700 }).catch(failOn(local));
    }
    this.count++;
    const counters = await submit(job, `${work}/${FAULTS}`, phase, scope);
    forEachCounter(tally.counts, (name, value) => value + (counters.get(name) ?? 0));

    if (order.spec.job.diagnose || order.spec.heldFile) {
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

/** In an archive, `node` is the path inside it; without that, the usual places are tried. */
export function launcherScript(node?: string, archive?: string): string {
  const places =
    archive === undefined
      ? [quote(node ?? 'node')]
      : node
        ? [quote(`${NODE_FOLDER}/${node}`)]
        : ['bin/node', '*/bin/node', 'node', '*/node'].map((place) => `${NODE_FOLDER}/${place}`);
  return `#!/bin/sh
for node in ${places.join(' ')}; do
  [ ! -d "$node" ] && command -v "$node" > /dev/null && exec "$node" "$@"
done
exit 127
`;
}
