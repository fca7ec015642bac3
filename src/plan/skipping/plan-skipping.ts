// Prepares a join whose conditions keep some partition folders, files or row groups from being read.
//
// A condition can be type-checked only once its table's columns are known, but reading the schema of every file would
// take as long as a small join does. So the wanted partitions are first guessed from the folders' names. A typed table
// is then sniffed from those partitions and from its first file, which gives the order of its columns. The type-checked
// condition makes the final choice of files. If it wants a file that the guess left out, the join is prepared again.
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { peekHead } from '../../formats/delimited/head.js';
import { rowsStart } from '../../formats/delimited/header.js';
import type { JobTable, JoinJob } from '../../operators/job.js';
import { TableSkipper } from '../../operators/skipping/table-skipper.js';
import type { Settings } from '../../options/settings.js';
import type { ChainSpec } from '../../options/spec.js';
import { newTables } from '../../options/steps.js';
import { followsHeaderPart } from '../../storage/names.js';
import type { Source } from '../../storage/source.js';
import type { TableInput } from '../inputs.js';
import { prepareJoin, withSizesOfResults } from '../prepare-join.js';
import type { Prepared } from '../prepared.js';
import { guessWantedFiles } from './guess.js';
import { wantedGroups } from './row-groups.js';
import { skippedNotes } from './skipped-text.js';
import { withoutCondition, withoutSkipped } from './without-skipped.js';

type Steps = Prepared<JoinJob>[];

/** A table with all its files. `wanted` names the files that, by a first guess, may have rows which pass its filter. */
interface Guessed {
  input: TableInput;
  wanted: Set<string>;
  /** Under --union-by-name, every file may add columns to the table, so all of them have to be sniffed. */
  needsAllParts: boolean;
}

/** One attempt to plan a join after sniffing only the files that its filters were guessed to need. */
interface Attempt {
  steps: Steps;
  /**
   * For each table, the files that its condition may match. An entry is undefined if the table has no condition or
   * nothing to skip.
   */
  pruned: ({ skipper: TableSkipper; wanted: Set<string> } | undefined)[];
  /** Whether every file that is wanted was among those from which the join was prepared. */
  isComplete: boolean;
}

export async function prepareSkipping(
  chain: ChainSpec,
  inputs: TableInput[],
  settings: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<Steps> {
  const attempt = async (narrowed: TableInput[]): Promise<Attempt> =>
    checked(await prepareJoin(chain, narrowed, settings, givesCells, scope), narrowed, inputs);
  const guesses = await guessAll(chain, inputs);
  let planned = await attempt(guesses.map(withDescribed)).catch(async (error) => {
    // The error may come from a folder that the condition rules out, which may be damaged or have other columns. So the
    // join is prepared again without those folders.
    if (!(error instanceof JoinError) || !guesses.some(rulesOutSome)) throw error;
    const again = await attempt(guesses.map(withWantedAlone));
    if (!again.isComplete) throw error;
    return again;
  });
  if (!planned.isComplete) {
    const { pruned } = planned;
    const corrected = guesses.map((guess, table) => ({
      ...guess,
      wanted: pruned[table]?.wanted ?? namesOf(guess.input.sources),
    }));
    planned = await attempt(corrected.map(withDescribed));
  }
  // Sniffing more files can widen a column's type, and so change which files the condition needs. The last attempt
  // therefore sniffs them all.
  if (!planned.isComplete) planned = await attempt(inputs);
  return withSizesOfResults(await prunedSteps(planned, inputs, scope));
}

/** Applies each table's checked condition to all the files that were found for it. */
async function checked(steps: Steps, narrowed: TableInput[], inputs: TableInput[]): Promise<Attempt> {
  const pruned: Attempt['pruned'] = [];
  for (const [table, scan] of steps.flatMap(({ job }, step) => newTables(job.tables, step)).entries()) {
    const skipper = skipperOf(scan);
    const own = skipper && { skipper, wanted: await skipper.wantedFiles(inputs[table]) };
    if (own) await checkHeader(narrowed[table], own.wanted, scan, steps[0].job);
    pruned.push(own);
  }
  const isComplete = narrowed.every(({ described, sources }, table) => {
    const seen = described ?? namesOf(sources);
    return [...(pruned[table]?.wanted ?? namesOf(inputs[table].sources))].every((name) => seen.has(name));
  });
  return { steps, pruned, isComplete };
}

/** Returns the steps without the files that are not wanted, and without the row groups that the footers rule out. */
async function prunedSteps({ steps, pruned }: Attempt, inputs: TableInput[], scope: Scope): Promise<Steps> {
  const done: Steps = [];
  let table = 0;
  for (const [number, step] of steps.entries()) {
    const [tables, scans] = [[...step.tables], [...step.job.tables]];
    for (const place of newTables([...tables.keys()], number)) {
      const [own, allFiles] = [pruned[table], inputs[table].sources];
      table++;
      if (!own) continue;
      const kept = tables[place].sources.filter(({ name }) => own.wanted.has(name));
      const groups = await wantedGroups(own.skipper, { ...tables[place], sources: kept }, step.job, scope);
      [tables[place], scans[place]] = withoutSkipped(tables[place], scans[place], { allFiles, kept, groups });
      if (own.skipper.holdsInAll(kept)) scans[place] = withoutCondition(scans[place]);
    }
    const notes = [...step.notes, ...tables.flatMap(skippedNotes)];
    done.push({ ...step, tables, notes, job: { ...step.job, tables: scans } });
  }
  return done;
}

const namesOf = (sources: Source[]): Set<string> => new Set(sources.map(({ name }) => name));

function guessAll({ steps }: ChainSpec, inputs: TableInput[]): Promise<Guessed[]> {
  const tables = steps.flatMap((step, number) =>
    newTables([...step.tables.entries()], number).map(([place, options]) => ({ step, place, options })),
  );
  const guess = async ({ step, place, options }: (typeof tables)[number], table: number): Promise<Guessed> => {
    const input = inputs[table];
    const conditions = [...step.filters[Math.min(place, 1)], ...step.where];
    const needsAllParts = Boolean(options.unionByName) && !input.logged;
    // A table with a transaction log, as in Delta Lake, needs no guess of its wanted files. The log declares the
    // columns, so the filter can be type-checked, and can pick the files, before any file is opened.
    if (input.logged && conditions.length > 0) return { input, wanted: new Set(), needsAllParts };
    const wanted =
      options.partitions === false ? input.sources : await guessWantedFiles(input, conditions, step.keyValues);
    return { input, wanted: namesOf(wanted), needsAllParts };
  };
  return Promise.all(tables.map(guess));
}

const rulesOutSome = ({ input, wanted }: Guessed): boolean => wanted.size > 0 && wanted.size < input.sources.length;

/** Returns the table with all its files, of which only the first and the wanted ones are sniffed. */
function withDescribed({ input, wanted, needsAllParts }: Guessed): TableInput {
  if (needsAllParts || wanted.size === input.sources.length) return input;
  const first = input.logged ? undefined : input.sources.find(({ storedSize }) => storedSize !== 0);
  return { ...input, described: first ? new Set([first.name, ...wanted]) : wanted };
}

/** Returns the table as if it had no other files than the wanted ones. */
const withWantedAlone = (guess: Guessed): TableInput =>
  rulesOutSome(guess)
    ? { ...guess.input, sources: guess.input.sources.filter(({ name }) => guess.wanted.has(name)) }
    : withDescribed(guess);

function skipperOf({ format, computing }: JobTable): TableSkipper | undefined {
  const hasParts = format.name === 'parquet' || Boolean(format.folder?.partitions.length);
  if (!computing?.where || !hasParts) return undefined;
  const columns = computing.scanFields.slice(0, computing.inputs).map(({ ranges }) => ranges[0][0]);
  return new TableSkipper(format, computing.where, columns);
}

/**
 * Checks the header of the first wanted file of a CSV or TSV table against the table's columns, which were taken from a
 * file that is skipped. It throws the error that the scan would throw if they differ.
 */
async function checkHeader(
  { sources }: TableInput,
  wanted: Set<string>,
  { format }: JobTable,
  { maxRowBytes }: JoinJob,
) {
  const first = sources.find(({ name, storedSize }) => wanted.has(name) && storedSize);
  if (format.name !== 'delimited' || !first || first === sources[0] || followsHeaderPart(first.name, wanted)) return;
  const { dialect } = format;
  const head = await first.peekAt((reader) => peekHead(reader, dialect.skip, maxRowBytes, dialect.comment));
  rowsStart(head, dialect, first.name);
}
