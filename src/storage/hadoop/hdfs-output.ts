import { createWriteStream, mkdtempSync, type WriteStream, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { finished } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { failOn } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import type { Output, Target } from '../file-system.js';
import { HEADER_PART, isGlob, isJobOutput, overlaps, SIDE_PREFIX } from '../names.js';
import { existsError, notJobOutputError, overlapError, refusal } from '../refusals.js';
import { streamSink } from '../sink.js';
import { Hdfs, parseListing, pathOf } from './hdfs.js';

/** Sorts after the part files of the tasks. */
const DRIVER_PART = 'part-z';

/**
 * An output folder in HDFS. It is built in a private folder beside its place, and renamed once it is whole. A job may
 * write the draft; the header, and rows that the driver writes, are added to it as part files of their own.
 */
export class HdfsOutput implements Target, Output {
  private header?: Uint8Array;
  private readonly hdfs: Hdfs;
  private work?: Promise<string>;
  private draft?: string;
  private local?: string;
  private rows?: WriteStream;

  private constructor(
    readonly uri: string,
    private readonly found: { exists: boolean; parentExists: boolean },
    private readonly scope: Scope,
  ) {
    this.hdfs = Hdfs.of(scope);
  }

  static async check(given: string, inputs: Promise<string[]>, overwrite: boolean, scope: Scope): Promise<HdfsOutput> {
    const path = posix.normalize(pathOf(given));
    const root = /^hdfs:(\/\/[^/]*)?/i.exec(given)?.[0] ?? '';
    const uri = root + path;
    if (isGlob(path) || /[\\:,]/.test(path))
      throw refusal(given, "an output's name in HDFS cannot hold a comma or \\ : * ? [ {", 'Choose another name.');
    if (!path.startsWith('/') || path === '/')
      throw refusal(given, 'this names no folder', 'Write it as hdfs:///folder/name.');
    const hdfs = Hdfs.of(scope);
    const listing = hdfs.run(['-ls', '-d', uri, root + posix.dirname(path)], { mayBeMissing: true });
    const [entries, inputPaths] = await Promise.all([listing.then(parseListing), inputs]);

    // Two names may well be one name node, so the host is left out of the comparison.
    const holds = (input: string): boolean =>
      overlaps(path, posix.normalize(pathOf(input))) || (isGlob(input) && picomatch.isMatch(path, pathOf(input)));
    const clash = inputPaths.filter((input) => /^\w+:\//.test(input)).find(holds);
    if (clash) throw overlapError(given, clash);
    const existing = entries.find((entry) => pathOf(entry.uri) === path);
    if (existing && !overwrite) throw existsError(given);
    if (existing?.isFolder) {
      const names = parseListing(await hdfs.run(['-ls', uri])).map((entry) => posix.basename(entry.uri));
      if (!isJobOutput(names)) throw notJobOutputError(given);
    }
    return new HdfsOutput(uri, { exists: existing !== undefined, parentExists: entries.length > 0 }, scope);
  }

  get place(): string {
    return this.uri;
  }

  async open(header: Uint8Array | undefined): Promise<Output> {
    this.header = header;
    return this;
  }

  get parent(): string {
    return this.uri.replace(/[^/]*$/, '');
  }

  /** The private folder. It is on the output's own file system, as a rename needs. */
  workFolder(inside: string[] = []): Promise<string> {
    this.work ??= this.hdfs.privateFolder(this.parent, this.found.parentExists, inside);
    return this.work;
  }

  /** A draft has the output's own name. */
  draftIn(folder: string): string {
    return `${folder}/${posix.basename(this.uri)}`;
  }

  /** Takes a job's output folder as the draft. */
  adopt(folder: string): void {
    this.draft = folder;
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (bytes.length === 0) return;
    if (!this.rows) {
      this.rows = createWriteStream(this.localPath(DRIVER_PART), { mode: 0o600 });
      this.scope.defer(() => this.rows?.destroy());
    }
    await streamSink(this.rows, this.localPath(DRIVER_PART)).write(bytes);
  }

  async close(): Promise<void> {
    const names: string[] = [];
    const add = (name: string, bytes: Uint8Array | string): void => {
      writeFileSync(this.localPath(name), bytes, { mode: 0o600 });
      names.push(name);
    };
    if (this.rows) await finished(this.rows.end()).catch(failOn(this.localPath(DRIVER_PART)));
    if (this.rows) names.push(DRIVER_PART);
    if (this.header) add(HEADER_PART, this.header);
    if (this.draft === undefined) {
      if (!this.rows) add(DRIVER_PART, '');
      add('_SUCCESS', '');
      this.draft = this.draftIn(`${await this.workFolder()}/driver`);
      await this.hdfs.run(['-mkdir', '-p', this.draft]);
    }
    if (names.length > 0)
      await this.hdfs.run(['-put', ...names.map((name) => pathToFileURL(this.localPath(name)).href), this.draft]);
  }

  async commit(): Promise<void> {
    const { hdfs, uri } = this;
    const replaced = `${await this.workFolder()}/replaced`;
    if (this.found.exists) await hdfs.rename(uri, replaced);
    try {
      // Given the parent, `-mv` fails if the name was taken meanwhile; given the name, it would move the draft inside.
      await hdfs.rename(this.draft as string, this.parent);
    } catch (error) {
      if (this.found.exists) await hdfs.rename(replaced, uri);
      throw error;
    }
    hdfs.removeAtEnd(`${uri}/${SIDE_PREFIX}*`);
  }

  private localPath(name: string): string {
    this.local ??= mkdtempSync(this.scope.tempPath());
    return `${this.local}/${name}`;
  }
}
