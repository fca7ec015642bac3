// The columns of JSON Lines are found by reading every line, which would take too long for a large table. So a sample
// of its lines takes the table's place before it is opened.
import { endingOf } from '../../formats/registry.js';
import type { TableSpec } from '../../options/spec.js';
import { withoutCodec } from '../../storage/codecs.js';
import type { Source } from '../../storage/source.js';
import { expectedSize, findInputs, type TableInput } from '../inputs.js';
import { runOf } from '../open-table.js';
import { BlockSampler } from './sample-blocks.js';

/** The most JSON text that is kept as a sample, in units of `Tuning.blockBytes`. */
const MOST_HELD = 24;

export interface Shortened {
  input: TableInput;
  /** The fraction of the JSON Lines table's lines that are in `input`, the sample that is read in its place. */
  share: number;
  isUnended: boolean;
  isFromStart?: boolean;
}

export async function shortened(input: TableInput, options: TableSpec, random: () => number): Promise<Shortened> {
  const { sizes, scope } = runOf(input);
  const mostBytes = MOST_HELD * sizes.tuning.blockBytes;
  // The types of the library's objects are known only once all of them have been read.
  const isLong = input.format === 'jsonl' && !input.types && expectedSize(input) > mostBytes;
  if (!isLong || !(await hasObjectOnEachLine(input.sources[0]))) return { input, share: 1, isUnended: false };
  const lines = new Map<Source, Buffer[]>();
  let held = 0;
  const format = { name: 'jsonl' as const, columns: [] };
  const sampler = new BlockSampler({ input, format, sizes, scope, random, spent: () => held / mostBytes });
  for await (const { block, source } of sampler.blocks()) {
    lines
      .set(source, lines.get(source) ?? [])
      .get(source)
      ?.push(Buffer.from(block.bytes));
    held += block.bytes.length;
  }
  // Each sampled file keeps its name, as the path may hold the values of partition columns.
  const parts = [...lines].map(([{ name }, own]) => ({
    name: withoutCodec(name),
    bytes: Buffer.concat(own),
    format: format.name,
  }));
  const found = await findInputs(
    parts,
    parts.map(() => options),
    sizes,
    scope,
  );
  const sources = found.flatMap((part) => part.sources);
  return {
    input: { ...input, sources },
    share: sampler.share,
    isUnended: sampler.isUnended,
    isFromStart: sampler.isFromStart,
  };
}

/**
 * Tells whether a file has one JSON object on each line. A `.json` file may instead be one array, which can't be
 * sampled by lines.
 */
async function hasObjectOnEachLine(source: Source): Promise<boolean> {
  if (endingOf(source.name) !== 'json') return true;
  const start = await source.peekAt((reader) => reader.peek(1 << 16));
  return /^\{[^\n]*\}\r?\n\{/.test(start.toString('latin1'));
}
