import type { Scope } from '../../base/scope.js';
import { type ByteReader, readChunks, readStream } from '../byte-reader.js';
import type { ByteRange, FileSystem, StoredFile } from '../file-system.js';
import type { Sink } from '../sink.js';
import { Hdfs, literally, parseListing } from './hdfs.js';
import { visibleFiles } from './hdfs-inputs.js';
import { HdfsOutput } from './hdfs-output.js';

export class HadoopFileSystem implements FileSystem {
  private readonly hdfs: Hdfs;

  constructor(private readonly scope: Scope) {
    this.hdfs = Hdfs.of(scope);
  }

  async list(pattern: string): Promise<StoredFile[]> {
    const entries = parseListing(await this.hdfs.run(['-ls', '-R', pattern], { file: pattern }));
    return visibleFiles(pattern, entries).map(({ uri, size }) => ({ name: uri, path: uri, size }));
  }

  async open({ name, path }: StoredFile, range?: ByteRange): Promise<ByteReader> {
    const bytes = this.hdfs.cat(literally(path), { file: name });
    return range ? readChunks(name, within(bytes, range), async () => void bytes.destroy()) : readStream(name, bytes);
  }

  create<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T> {
    return this.hdfs.put(path, write);
  }

  rename(from: string, to: string): Promise<void> {
    return this.hdfs.rename(literally(from), to);
  }

  async remove(path: string): Promise<void> {
    await this.hdfs.run(['-rm', '-r', '-f', '-skipTrash', literally(path)]);
  }

  checkOutput(path: string, inputs: Promise<string[]>, overwrite: boolean): Promise<HdfsOutput> {
    return HdfsOutput.check(path, inputs, overwrite, this.scope);
  }
}

/** `hadoop fs` cannot seek, so what lies before the range is read and dropped. */
async function* within(chunks: AsyncIterable<Buffer>, { start, end }: ByteRange): AsyncGenerator<Buffer> {
  let position = 0;
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, start - position), end - position);
    position += chunk.length;
    if (position >= end) return;
  }
}
