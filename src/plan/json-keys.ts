// Finds the columns of a table of JSON Lines on Hadoop that is too large for the driver to read.
import { JoinError } from '../base/errors.js';
import { sum } from '../base/sum.js';
import { LineCounter } from '../formats/blocks.js';
import { nothingSeen } from '../formats/jsonl/seen.js';
import { blocks } from '../formats/jsonl/sniff.js';
import { type Found, Survey } from '../formats/jsonl/survey.js';
import type { TypedTable } from '../formats/typed/table.js';
import type { KeyQuestion, Keys } from '../tasks/surveys/json-keys.js';
import { type Cluster, clusterFor, sampledFiles, scaledUp } from './cluster.js';
import type { TableInput } from './inputs.js';

type InputWithRun = TableInput & Required<Pick<TableInput, 'run'>>;

/**
 * When no Hadoop job may inspect the table, as under --explain, the driver reads only the first few blocks of this many
 * files.
 */
const SAMPLED_FILES = 16;
const SAMPLED_BLOCKS = 8;

export async function sniffLargeJson(input: InputWithRun): Promise<TypedTable> {
  const cluster = clusterFor(input);
  if (!cluster) return sampled(input);
  const survey = new Survey(input.run.sizes, false);
  survey.merge(await surveyed(cluster, input));
  return survey.table(input.types);
}

async function surveyed(cluster: Cluster, { sources, run }: InputWithRun): Promise<Found> {
  const { maxRowBytes, tuning } = run.sizes;
  const ask = async (known?: Found): Promise<Found> => {
    const question: KeyQuestion = { kind: 'JSON keys', maxRowBytes, tuning, known };
    const { found, fault } = await cluster.survey<Keys>(question, sources, { name: 'jsonl', columns: [] });
    if (fault) throw JoinError.from(fault);
    return found;
  };
  const first = await ask();
  if (first.isWhole) return first;
  // The JSON table has more nested keys than a mapper keeps track of, so each mapper chose its own subset. A second
  // Hadoop job is given one list of keys, so that all mappers count the same ones.
  const keys = first.keys.map(({ path }) => ({ path, seen: nothingSeen() }));
  const second = await ask({ rowCount: 0, keys, isWhole: true });
  return { ...second, keys: second.keys.slice(0, keys.length) };
}

async function sampled(input: InputWithRun): Promise<TypedTable> {
  const { sizes } = input.run;
  const [survey, lines] = [new Survey(sizes), new LineCounter()];
  let readBytes = 0;
  for (const source of sampledFiles(input, SAMPLED_FILES)) {
    let left = SAMPLED_BLOCKS;
    for await (const block of blocks(await source.open(), sizes)) {
      lines.enter(block);
      try {
        lines.leave(survey.add(block));
      } catch (error) {
        throw lines.locate(error);
      }
      readBytes += block.bytes.length;
      if (--left === 0) break;
    }
  }
  const table = survey.table(input.types);
  const factor = sum(input.sources.map(({ expectedSize }) => expectedSize)) / (readBytes || 1);
  return scaledUp(table, factor);
}
