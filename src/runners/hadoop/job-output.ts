// What a job's tasks have left in its output folder beside their rows.

import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ByteReader } from '../../storage/byte-reader.js';
import type { HadoopFile, HadoopFiles } from '../../storage/hadoop/files.js';
import { channelFile, channelFolder, SIDE_FOLDER } from '../../tasks/side-files.js';

const READ_AT_ONCE = 8;

export class JobOutput {
  private constructor(
    readonly folder: string,
    private readonly found: HadoopFile[],
    private readonly files: HadoopFiles,
  ) {}

  static async at(folder: string, files: HadoopFiles): Promise<JobOutput> {
    return new JobOutput(folder, await files.children(`${folder}/${SIDE_FOLDER}`), files);
  }

  /** The unmatched rows of the table that has this channel. */
  read(channel: number): ByteReader {
    return this.files.openAll(this.folder, this.named(channelFile(channel)));
  }

  /** The bytes of each task's side file of this name. */
  async *sideFiles(name: string): AsyncGenerator<Buffer> {
    const found = this.named(name);
    for (let at = 0; at < found.length; at += READ_AT_ONCE) {
      yield* await Promise.all(found.slice(at, at + READ_AT_ONCE).map((file) => buffer(this.files.chunks(file))));
    }
  }

  /** The folder that holds the part files of this channel, if any task has written one. */
  partsOf(channel: number): string | undefined {
    return this.found.find(({ path }) => posix.basename(path) === channelFolder(channel))?.path;
  }

  /** Leaves only the result. */
  removeSideFiles(): Promise<void> {
    return this.files.remove(`${this.folder}/${SIDE_FOLDER}`);
  }

  /** Each task's side file of this name. */
  named(name: string): HadoopFile[] {
    return this.found.filter(({ path }) => posix.basename(path).startsWith(`${name}-`));
  }
}
