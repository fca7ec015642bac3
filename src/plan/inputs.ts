// From what the user named to the sources of each table.

import { fstatSync, type Stats, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { JoinError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import type { RowSizes } from '../formats/delimited/blocks.js';
import type { Input } from '../options/options.js';
import { isHdfs } from '../options/settings.js';
import { sideName } from '../rules/join-types.js';
import { findFiles } from '../storage/find-files.js';
import { fileOrigin, type Origin, Source, streamOrigin } from '../storage/source.js';

export interface TableInput {
  name: string;
  sources: Source[];
}

export async function findInputs(
  inputs: Input[],
  encodings: (string | undefined)[],
  sizes: RowSizes,
  scope: Scope,
): Promise<TableInput[]> {
  const lookUps = new Map<Input, Promise<Found[]>>();
  for (const [index, input] of inputs.entries()) {
    if (!lookUps.has(input)) lookUps.set(input, findOrigins(input, nameOf(input, index), scope));
  }
  const pipes = new Map<unknown, Source>();
  const tables: TableInput[] = [];
  for (const [index, origins] of (await Promise.all(inputs.map((input) => lookUps.get(input)))).entries()) {
    const sources: Source[] = [];
    for (const origin of origins ?? []) {
      const earlier = pipes.get(origin.pipe);
      const source = earlier ?? new Source(origin, sizes, encodings[index]);
      sources.push(source);
      // A pipe that is two tables has to be read twice.
      if (earlier) await earlier.asFile(scope.tempPath, scope.signal);
      else scope.defer(() => source.release());
      if (origin.pipe !== undefined) pipes.set(origin.pipe, source);
    }
    tables.push({ name: nameOf(inputs[index], index), sources });
  }
  return tables;
}

function nameOf(input: Input, index: number): string {
  if (typeof input === 'string') return input === '-' ? 'standard input' : input;
  return 'stream' in input ? input.name : `the ${sideName(index)} stream`;
}

/** `pipe` is the same for all names of something that can be read only once. */
type Found = Origin & { pipe?: unknown };

const identity = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

async function findOrigins(input: Input, name: string, scope: Scope): Promise<Found[]> {
  if (isHdfs(input)) return (await import('../storage/hadoop/hdfs-inputs.js')).findHdfsFiles(input, scope);
  if (input === '-') {
    const stats = fstatSync(0);
    // Node would read it as an empty file.
    if (stats.isDirectory()) throw new JoinError('BAD_FILE', 'this is a folder', 'Give its path.', { file: name });
    return [{ ...streamOrigin(name, process.stdin), pipe: identity(stats) }];
  }
  if (typeof input === 'string') {
    return (await findFiles(input)).map((file) => ({
      ...fileOrigin(file),
      pipe: file.size === undefined ? identity(statSync(file.path)) : undefined,
    }));
  }
  const text = 'stream' in input ? input.stream : input;
  const stream = text instanceof Readable ? text : Readable.from(text);
  // Its error is thrown when it is read.
  stream.on('error', () => {});
  scope.defer(() => stream.destroy());
  return [{ ...streamOrigin(name, stream), pipe: text }];
}

/** The paths that no output may be, hold or lie inside. */
export const protectedPaths = (inputs: Input[], tables: TableInput[]): string[] => [
  ...inputs.flatMap((input) => (typeof input === 'string' ? [input === '-' ? '/dev/stdin' : input] : [])),
  ...tables.flatMap(({ sources }) => sources.map((source) => source.name).filter((name) => !inputs.includes(name))),
];

export const expectedSize = ({ sources }: TableInput): number => sum(sources.map((source) => source.expectedSize));

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

export async function makeRepeatable({ sources }: TableInput, scope: Scope): Promise<void> {
  for (const source of sources) if (!source.repeatable) await source.asFile(scope.tempPath, scope.signal);
}
