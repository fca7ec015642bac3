// The standard input and output of a task that the driver started on Hadoop. The adapter is at their other ends.
import { readSync, writeFileSync } from 'node:fs';
import { asJoinError } from '../base/errors.js';
import { ByteReader, readChunks } from '../storage/byte-reader.js';
import type { ByteRange } from '../storage/file-system.js';
import { failureOf } from '../storage/hadoop/failures.js';
import { encodeField, isAtEnd, readExactly, readField, readLength } from '../storage/hadoop/fields.js';
import type { Origin } from '../storage/source.js';
import { splitName } from './hadoop-env.js';
import type { FileLabel } from './task-spec.js';

/** What a task is told of each range of a file that it is given. */
export interface RangeLabel extends FileLabel {
  /** The split's number in the order of the files. A task's own number follows the splits' sizes. */
  split: number;
  start: number;
  length: number;
  /** If it is set, the task is sent only what it asks for, from anywhere in the file. */
  fileSize?: number;
  /** Set if the file is text that was cut into ranges of this length, whose rows the task has to find. */
  step?: number;
}

/** A task has nothing else to do while it waits, so it reads straight into the caller's buffer. */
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
 * Gives the ranges of a mapper's split. Each reader has to be read to its end. See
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

/** Reads so many bytes out of the adapter's records. */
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
  /** Answers share one stream, so each is read whole before the next is asked for. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly name: string,
    readonly size: number,
    private readonly input: ByteReader,
  ) {}

  async open(range: ByteRange = { start: 0, end: this.size }): Promise<ByteReader> {
    return readChunks(this.name, this.pieces(range.start, Math.min(range.end, this.size)), async () => {});
  }

  /** Has a long range sent in one stream, which has to be read to its end before anything else is asked for. */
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
