// From what the user named to the sources of each table.
import { Readable } from 'node:stream';
import { sideName } from '../join/join-types.js';
import { findFiles } from '../table/find-files.js';
import { fileOrigin, type Origin, Source, streamOrigin } from '../table/source.js';
import type { Input } from './options.js';
import type { Scope } from './scope.js';
import { isHdfs } from './settings.js';

export interface TableInput {
  name: string;
  sources: Source[];
}

export async function findInputs(
  inputs: Input[],
  encodings: (string | undefined)[],
  scope: Scope,
): Promise<TableInput[]> {
  const origins = await findOrigins([...new Set(inputs)], scope);
  const tables: TableInput[] = [];
  for (const [index, input] of inputs.entries()) {
    const name = nameOf(input, index);
    const first = inputs.indexOf(input);
    const own = origins.get(input) as Origin[];
    const sources = own.map((origin, part) =>
      first < index && origin.size === undefined ? tables[first].sources[part] : new Source(origin, encodings[index]),
    );
    scope.defer(() => sources.map((source) => source.release()));
    // A pipe that is two tables has to be read twice.
    for (const source of first < index ? sources : [])
      if (!source.repeatable) await source.asFile(scope.tempPath, scope.signal);
    tables.push({ name, sources });
  }
  return tables;
}

function nameOf(input: Input, index: number): string {
  if (typeof input === 'string') return input === '-' ? 'standard input' : input;
  return 'stream' in input ? input.name : `the ${sideName(index)} stream`;
}

async function findOrigins(inputs: Input[], scope: Scope): Promise<Map<Input, Origin[]>> {
  const find = async (input: Input, index: number): Promise<Origin[]> => {
    if (isHdfs(input)) return (await import('./hadoop/hdfs-inputs.js')).findHdfsFiles(input, scope);
    if (input === '-') return [streamOrigin(nameOf(input, index), process.stdin)];
    if (typeof input === 'string') return (await findFiles(input)).map(fileOrigin);
    const text = 'stream' in input ? input.stream : input;
    const stream = text instanceof Readable ? text : Readable.from(text);
    // Its error is thrown when it is read.
    stream.on('error', () => {});
    scope.defer(() => stream.destroy());
    return [streamOrigin(nameOf(input, index), stream)];
  };
  return new Map(await Promise.all(inputs.map(async (input, index) => [input, await find(input, index)] as const)));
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
