// Samples two tables and ranks their keys: thoroughly for `mrjoin suggest`, and on the first rows for a message.
import { counted, figure } from '../../base/text.js';
import type { JoinSpec } from '../../options/spec.js';
import { columnsNamed, isName } from '../../rules/columns.js';
import type { SampledColumn } from '../../rules/suggest/key-column.js';
import { type RankedKey, rankKeys, WEAK_SCORE } from '../../rules/suggest/rank-keys.js';
import type { TableInput } from '../inputs.js';
import { runOf } from '../open-table.js';
import type { OpenedTable } from '../sniffed.js';
import { type Guessed, openByGuess, sniffWithoutKey } from './open-tables.js';
import { MOST_COLUMNS, TableSample, withoutLine } from './sample-rows.js';
import { shortened } from './shorten-json.js';
import { flagsFor, type Suggestion, suggestionOf } from './suggestion.js';

export interface SampleReport {
  name: string;
  /** The number of the table's rows that were sampled to suggest a key. */
  rows: number;
  /** Whether only some of the table's rows were looked at. */
  isSampled: boolean;
  /** How many rows the table has. It is an estimate for a sampled table, and absent for a pipe that did not end. */
  allRows?: number;
}

export interface Suggestions {
  /** The keys that fit, best first. The list is empty if none does. */
  keys: Suggestion[];
  left: SampleReport;
  right: SampleReport;
  /** Notes on how the files were read, such as title lines that were skipped. */
  notes: string[];
}

/** Sampling one table may read this many cells for each byte of `Tuning.blockBytes`, which takes about a second. */
const CELLS_PER_BLOCK_BYTE = 6;
/** The approximate bytes of memory that a sample keeps for each cell of its budget. */
const BYTES_PER_CELL = 45;
const SPARE_MEMORY = 80 << 20;

/** Returns a generator whose numbers depend only on its seed, so that a run gives the same answer each time. */
function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

export async function suggestKeys(inputs: TableInput[], spec: JoinSpec, memory: number) {
  const randoms = [seededRandom(1_234_567_891), seededRandom(987_654_321)];
  const tables = [];
  for (const [index, side] of (['left', 'right'] as const).entries()) {
    const options = { ...spec.tables[index], side };
    const short = await shortened(inputs[index], options, randoms[index]);
    const open = await openByGuess(short.input, options).catch((error) => {
      throw short.share < 1 ? withoutLine(error) : error;
    });
    tables.push({ ...short, ...open, side });
  }
  const sniffed = sniffWithoutKey(tables.map(({ opened }) => opened));
  const { blockBytes } = runOf(inputs[0]).sizes.tuning;
  const budget = Math.min(CELLS_PER_BLOCK_BYTE * blockBytes, (memory + SPARE_MEMORY) / 2 / BYTES_PER_CELL);
  const samples: TableSample[] = [];
  for (const [side, { input, share, isUnended, isFromStart }] of tables.entries()) {
    const sample = await new TableSample(input, sniffed[side], spec).readBlocks(budget, randoms[side]);
    sample.draw.share *= share;
    sample.draw.isFromStart ||= isFromStart;
    sample.isUnended ||= isUnended;
    samples.push(sample);
  }
  const guessed = Object.assign({}, ...tables.map(({ guessed, side }) => forSide(guessed, side)));
  const keys = rank(samples).map((key) => suggestionOf(key, samples, guessed));
  const [left, right] = samples.map(reportOn);
  const found: Suggestions = { keys, left, right, notes: samples.flatMap(notesOn) };
  return { found, leftTable: sniffed[0] };
}

/**
 * Returns the command-line options for the best key of two tables that a join has opened, judged by their first rows.
 * With `isOtherWanted`, it returns nothing if that key is a weak fit, or is the key that the join already used.
 */
export async function bestOnFirstRows(
  inputs: TableInput[],
  opened: OpenedTable[],
  spec: JoinSpec,
  isOtherWanted: boolean,
) {
  const samples = sniffWithoutKey(opened).map((sniffed, side) => new TableSample(inputs[side], sniffed, spec));
  for (const sample of samples) await sample.readFirstRows();
  const [best] = rank(samples);
  const isOwnKey = (columns: SampledColumn[], side: number): boolean => {
    const names = samples[side].sniffed.names ?? [];
    const own = opened[side].options.key.flatMap((column) => (isName(column) ? columnsNamed(column, names) : column));
    return columns.length === own.length && columns.every(({ index, part }) => !part && own.includes(index));
  };
  if (!best?.matched || (isOtherWanted && (best.score < WEAK_SCORE || best.columns.every(isOwnKey)))) return undefined;
  return flagsFor(suggestionOf(best, samples).options);
}

function rank(samples: TableSample[]): RankedKey[] {
  const [left, right] = samples.map(({ input }) => input.sources.map(({ origin }) => origin.file?.path ?? '').join(''));
  return rankKeys([samples[0], samples[1]], left !== '' && left === right);
}

const forSide = ({ delimiter, comment }: Guessed, side: 'left' | 'right') => ({
  ...(delimiter && { [`${side}Delimiter`]: delimiter }),
  ...(comment && { [`${side}Comment`]: comment }),
});

function reportOn({ input, rows, draw, isUnended }: TableSample): SampleReport {
  const allRows = isUnended ? undefined : Math.round(rows / draw.share);
  return { name: input.name, rows, isSampled: draw.share < 1, allRows };
}

function notesOn({ input, sniffed, width }: TableSample): string[] {
  const leftOut = `${input.name}: only the first ${figure(MOST_COLUMNS)} of its ${counted(width, 'column')} were tried`;
  return width > MOST_COLUMNS ? [...sniffed.notes, leftOut] : sniffed.notes;
}
