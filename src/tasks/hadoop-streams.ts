// Reads the standard input and writes the standard output of a task that the driver started on Hadoop. Both are
// connected to mrjoin's Java adapter in the task's JVM.
import { readSync, writeFileSync } from 'node:fs';
import { asJoinError } from '../base/errors.js';
import { ByteReader, readChunks } from '../storage/byte-reader.js';
import type { ByteRange } from '../storage/file-system.js';
import { failureOf } from '../storage/hadoop/failures.js';
import { encodeField, isAtEnd, readExactly, readField, readLength } from '../storage/hadoop/fields.js';
import type { Origin } from '../storage/source.js';
import { splitName } from './hadoop-env.js';
import type { FileLabel } from './task-spec.js';

/** The description that a mapper gets with each range of a file in its split. */
export interface RangeLabel extends FileLabel {
  /**
   * The split's number, in the order of the files. It differs from the task's number, as Hadoop numbers tasks by the
   * size of their splits.
   */
  split: number;
  start: number;
  length: number;
  /**
   * The size of the whole file. If this is set, the range's bytes are not sent, and the task instead requests those
   * that it needs from anywhere in the file.
   */
  fileSize?: number;
  /**
   * The length of the file's ranges, if it is a text file that was divided without regard to rows. The task then has to
   * find where its rows start.
   */
  step?: number;
}

/**
 * Returns a reader of standard input. It reads synchronously, straight into the caller's buffer, as a task has nothing
 * else to do while it waits.
 */
const standardInput = (): ByteReader =>
  new ByteReader(
    'standard input',
    async (into) => readSync(0, into),
    async () => {},
  );

/**
 * One range of a split. It comes with a reader of its bytes, or else with its whole file, of which any part can be
 * read.
 */
export type GivenRange = { label: RangeLabel } & ({ reader: ByteReader } | { file: AskedFile });

/**
 * Yields the ranges of a mapper's split. Each reader has to be read to its end. See
 * adapter/mrjoin/RangeInputFormat.java.
 */
export async function* readRanges(input = standardInput()): AsyncGenerator<GivenRange> {
  while (!(await isAtEnd(input))) {
    await readField(input);
    const label = JSON.parse(String(await readField(input))) as RangeLabel;
    if (label.fileSize === undefined) {
      const read = recordsOf(input, label.length, label.name);
      yield { label, reader: new ByteReader(splitName(label.name, label.start), read, async () => {}) };
    } else {
      const file = new AskedFile(label.name, label.fileSize, input);
      yield { label, file };
      await file.leave();
    }
  }
}

/** Returns a function that reads `length` bytes of a file out of the records that the adapter sends. */
function recordsOf(input: ByteReader, length: number, file: string): (into: Buffer) => Promise<number> {
  let left = length;
  let leftInRecord = 0;
  return async (into) => {
    if (left === 0) return 0;
    if (leftInRecord === 0) {
      const kind = String(await readField(input));
      if (kind !== 'bytes') throw failureOf(kind, String(await readField(input)), file);
      leftInRecord = await readLength(input);
    }
    const { length } = await readExactly(input, into.subarray(0, leftInRecord));
    leftInRecord -= length;
    left -= length;
    return length;
  };
}

const LARGEST_REQUEST_BYTES = 1 << 23;

/** A file whose bytes the adapter sends as they are asked for. */
class AskedFile implements Origin {
  /**
   * The latest request. All answers arrive on standard input, so each is read completely before the next is requested.
   */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly name: string,
    readonly size: number,
    private readonly input: ByteReader,
  ) {}

  async open(range: ByteRange = { start: 0, end: this.size }): Promise<ByteReader> {
    return readChunks(this.name, this.pieces(range.start, Math.min(range.end, this.size)), async () => {});
  }

  /**
   * Requests a long range in one piece, and returns a reader of it. The reader has to be read to its end before
   * anything else is requested.
   */
  stream({ start, end }: ByteRange): ByteReader {
    if (end > start) send('read', `${start} ${end - start}`);
    return new ByteReader(splitName(this.name, start), recordsOf(this.input, end - start, this.name), async () => {});
  }

  async leave(): Promise<void> {
    await this.turn;
    send('read');
  }

  private async *pieces(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += LARGEST_REQUEST_BYTES) {
      const piece = this.turn.then(() => this.read(at, Math.min(end - at, LARGEST_REQUEST_BYTES)));
      this.turn = piece;
      yield await piece;
    }
  }

  private read(start: number, length: number): Promise<Buffer> {
    send('read', `${start} ${length}`);
    const answer = new ByteReader(this.name, recordsOf(this.input, length, this.name), async () => {});
    return readExactly(answer, Buffer.allocUnsafe(length));
  }
}

/**
 * Sends bytes to the adapter, on the channel `record`, `read`, `fault`, `end` or a file's name. See
 * adapter/mrjoin/ChannelReader.java.
 */
export function send(channel: string, bytes: Uint8Array | string = ''): void {
  const [length, content] = encodeField(bytes);
  try {
    writeFileSync(1, Buffer.concat([...encodeField(channel), length]));
    writeFileSync(1, content);
  } catch (error) {
    throw asJoinError(error, 'standard output');
  }
}
