import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Output, Target } from '../file-system.js';
import { HEADER_PART, isGlob, isJobOutput, overlaps } from '../names.js';
import { existsError, notJobOutputError, overlapError, refusal } from '../refusals.js';
import type { ClosableSink } from '../sink.js';
import type { HadoopFiles } from './files.js';
import { pathOf, rootOf } from './paths.js';

/** The name of the part file that the driver writes. It sorts after the part files of the tasks. */
export const DRIVER_PART = 'part-z';

/**
 * Returns a name that is the same for paths that may lie in one store. `hdfs`, `webhdfs` and `viewfs` may all lead to
 * the same files, whatever their hosts, but two buckets never do.
 */
const storeOf = (uri: string): string => (/^(s?webhdfs|hdfs|viewfs):/i.test(uri) ? 'hdfs' : rootOf(uri));

/**
 * An output folder on one of Hadoop's file systems. It is built as a draft in a private folder beside its destination,
 * and renamed once it is complete. A job's output may serve as the draft. The header, and any rows that the driver
 * writes, get part files of their own.
 */
export class HdfsOutput implements Target, Output {
  private header?: Uint8Array;
  private ownPart = DRIVER_PART;
  private work?: Promise<string>;
  private adopted?: string;
  private hasParts = false;
  private rows?: Promise<ClosableSink>;

  private constructor(
    readonly place: string,
    private readonly replaces: boolean,
    private readonly files: HadoopFiles,
  ) {}

  static async check(given: string, inputs: Promise<string[]>, overwrite: boolean, files: HadoopFiles) {
    const path = posix.normalize(pathOf(given));
    const uri = rootOf(given) + path;
    if (isGlob(path) || /[\\:,]/.test(path))
      throw refusal(given, "an output's name on Hadoop cannot hold a comma or \\ : * ? [ {", 'Choose another name.');
    if (!path.startsWith('/') || path === '/')
      throw refusal(given, "the output's path does not name a folder", 'Write it as hdfs:///folder/name.');
    const [existing, inputPaths] = await Promise.all([files.stat(uri), inputs]);

    const holds = (input: string): boolean =>
      overlaps(path, posix.normalize(pathOf(input))) || (isGlob(input) && picomatch.isMatch(path, pathOf(input)));
    const clash = inputPaths.find((input) => storeOf(input) === storeOf(uri) && holds(input));
    if (clash) throw overlapError(given, clash);
    if (existing && !overwrite) throw existsError(given);
    if (existing?.isFolder && !isJobOutput((await files.children(uri)).map(({ name }) => posix.basename(name))))
      throw notJobOutputError(given);
    return new HdfsOutput(uri, existing !== undefined, files);
  }

  async open(header: Uint8Array | undefined, _overwrite: boolean, partEnding = ''): Promise<Output> {
    this.header = header;
    this.ownPart = DRIVER_PART + partEnding;
    return this;
  }

  get parent(): string {
    return this.place.replace(/[^/]*$/, '');
  }

  /**
   * Returns the private folder in which the output is built. It lies on the same file system, so that a rename can
   * commit it.
   */
  workFolder(): Promise<string> {
    this.work ??= this.files.temporaryFolder(this.parent);
    return this.work;
  }

  /** Makes a job's output folder the draft of this output. That folder must lie in this output's private folder. */
  adopt(folder: string): void {
    this.adopted = folder;
  }

  /** Moves finished part files that tasks have written into the draft. */
  async takeParts(folder: string): Promise<void> {
    await this.files.moveParts(folder, await this.draft());
    this.hasParts = true;
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (bytes.length === 0) return;
    this.rows ??= this.workFolder().then((work) => this.files.sink(`${work}/${this.ownPart}`));
    await (await this.rows).write(bytes);
  }

  async close(): Promise<void> {
    const draft = await this.draft();
    const add = (name: string, bytes: Uint8Array = new Uint8Array(0)) =>
      this.files.create(`${draft}/${name}`, (sink) => sink.write(bytes));
    if (!this.adopted) await add('_SUCCESS');
    if (this.header) await add(HEADER_PART, this.header);
    if (this.rows) {
      await (await this.rows).close();
      await this.files.rename(`${await this.work}/${this.ownPart}`, `${draft}/${this.ownPart}`);
    } else if (!this.adopted && !this.hasParts) {
      await add(this.ownPart);
    }
  }

  async commit(): Promise<void> {
    if (this.replaces) await this.files.replace(await this.draft(), this.place, `${await this.work}/replaced`);
    else await this.files.rename(await this.draft(), this.place);
  }

  async rollBack(): Promise<void> {
    if (this.replaces) await this.files.replace(`${await this.work}/replaced`, this.place, await this.draft());
    else await this.files.rename(this.place, await this.draft());
  }

  private async draft(): Promise<string> {
    return this.adopted ?? `${await this.workFolder()}/draft`;
  }
}
