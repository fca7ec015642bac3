// The standard input and output of a task that the driver started on Hadoop. The adapter is at their other ends.
import { readSync, writeFileSync } from 'node:fs';
import { asJoinError } from '../base/errors.js';
import { ByteReader } from '../storage/byte-reader.js';
import { failureOf } from '../storage/hadoop/failures.js';
import { encodeField, isAtEnd, readExactly, readField, readLength } from '../storage/hadoop/fields.js';
import { splitName } from './task.js';

/** What a task is told of each range of a file that it is given. */
export interface RangeLabel {
  name: string;
  table: number;
  /** Its table's header is in another file. */
  headerless: boolean;
  start: number;
  length: number;
}

/** A task has nothing else to do while it waits, so it reads straight into the caller's buffer. */
export const standardInput = (): ByteReader =>
  new ByteReader(
    'standard input',
    async (into) => readSync(0, into),
    async () => {},
  );

/** Each reader has to be read to its end. See adapter/mrjoin/RangeInputFormat.java. */
export async function* readRanges(input = standardInput()): AsyncGenerator<{ label: RangeLabel; reader: ByteReader }> {
  while (!(await isAtEnd(input))) {
    await readField(input);
    const label = JSON.parse(String(await readField(input))) as RangeLabel;
    let left = label.length;
    let leftInRecord = 0;
    const read = async (into: Buffer): Promise<number> => {
      if (left === 0) return 0;
      if (leftInRecord === 0) {
        const kind = String(await readField(input));
        if (kind !== 'bytes') throw failureOf(kind, String(await readField(input)), label.name);
        leftInRecord = await readLength(input);
      }
      const { length } = await readExactly(input, into.subarray(0, leftInRecord));
      leftInRecord -= length;
      left -= length;
      return length;
    };
    yield { label, reader: new ByteReader(splitName(label.name, label.start), read, async () => {}) };
  }
}

/** The channel is `shuffle`, `record`, `fault`, `end` or a file's name. See adapter/mrjoin/ChannelReader.java. */
export function send(channel: string, bytes: Uint8Array | string = ''): void {
  const [length, content] = encodeField(bytes);
  try {
    writeFileSync(1, Buffer.concat([...encodeField(channel), length]));
    writeFileSync(1, content);
  } catch (error) {
    throw asJoinError(error, 'standard output');
  }
}
