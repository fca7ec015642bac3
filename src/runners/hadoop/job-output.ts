// Reads the side files of a finished job, which are all that its tasks have written besides the result's rows.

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

  /** Returns a reader of all that the tasks wrote to a channel, such as one table's unmatched rows. */
  read(channel: number): ByteReader {
    return this.files.openAll(this.folder, this.named(channelFile(channel)));
  }

  /** Yields the contents of the file with the given name that each task wrote for the driver. */
  async *sideFiles(name: string): AsyncGenerator<Buffer> {
    const found = this.named(name);
    for (let at = 0; at < found.length; at += READ_AT_ONCE) {
      yield* await Promise.all(found.slice(at, at + READ_AT_ONCE).map((file) => buffer(this.files.chunks(file))));
    }
  }

  /** Returns the folder that holds the part files of one of the job's outputs, if any task has written one. */
  partsOf(channel: number): string | undefined {
    return this.found.find(({ path }) => posix.basename(path) === channelFolder(channel))?.path;
  }

  /** Removes the files that tasks wrote for the driver, so that the job's folder holds only the result. */
  removeSideFiles(): Promise<void> {
    return this.files.remove(`${this.folder}/${SIDE_FOLDER}`);
  }

  /** Returns the file of this name that each task wrote for the driver. */
  named(name: string): HadoopFile[] {
    return this.found.filter(({ path }) => posix.basename(path).startsWith(`${name}-`));
  }
}
