// Runs mrjoin-map when a user starts it directly, in a pipe or under `hadoop jar`, without mrjoin's driver.

import { isDeepStrictEqual } from 'node:util';
import { JoinError, usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { delimiterName, otherDelimiter } from '../../formats/delimited/delimiter.js';
import { type Dialect, dialectOf } from '../../formats/delimited/dialect.js';
import { fittedBlocks, startRows } from '../../formats/delimited/format.js';
import { checkGrammar } from '../../formats/delimited/grammar-checks.js';
import { peekHead } from '../../formats/delimited/head.js';
import { dataRows, endsRowsWithCr } from '../../formats/delimited/head-rows.js';
import { usualWidth } from '../../formats/delimited/sniff.js';
import { formatNamed } from '../../formats/registry.js';
import type { Job } from '../../operators/job.js';
import { formsOf } from '../../options/forms.js';
import { Tally } from '../../rules/tally.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { findFiles } from '../../storage/local/find-files.js';
import { type LocalFile, openFile, openStandardInput } from '../../storage/local/read.js';
import { streamSink } from '../../storage/sink.js';
import { inputFile, inputName, inputStart, inTask } from '../hadoop-env.js';
import { checkInputFormat } from '../job-checks.js';
import { parseWidths } from '../main.js';
import { bareKernel, runBare } from '../run-bare.js';
import { splitBlocks } from '../split-blocks.js';
import { emptyLine, tableTag } from '../wire.js';
import { jobByHand } from './job-by-hand.js';
import type { MapperBlock } from './line-mapper.js';
import { lineMapper } from './line-mapper.js';
import type { MapOptions } from './options.js';
import { checkWidths, sideOfPath, WAYS_TO_TELL } from './sides.js';
import { inSortedRuns, SORTING_BYTES } from './sorted-runs.js';

/** One input of the mapper and the tables that it holds. It is standard input if it has no `file`. */
interface Input {
  file?: LocalFile;
  tables: number[];
}

interface OpenInput {
  reader: ByteReader;
  dialect: Dialect;
  tables: number[];
}

export async function mapByHand(options: MapOptions, paths: string[]): Promise<void> {
  const byFile = options.left !== undefined || options.right !== undefined;
  const byWidth = options['left-width'] !== undefined || options['right-width'] !== undefined;
  const ways = [byFile, byWidth, options.side !== undefined, options['self-join']].filter(Boolean).length;
  if (ways !== 1) {
    throw usageError(
      ways === 0 ? "a row's side can't be told" : 'the options give more than one way to tell the sides',
      WAYS_TO_TELL,
    );
  }
  if (byFile && paths.length > 0) {
    throw usageError(
      `the side of ${quoted(paths[0])} can't be told`,
      'Put --left or --right before each path, and quote a glob.',
    );
  }
  checkInputFormat(byFile);
  const job = await jobByHand(options);
  const widths = byWidth ? checkWidths(parseWidths(options)) : undefined;
  const inputs = byFile
    ? await inputsByFile([options.left ?? [], options.right ?? []])
    : await inputsAt(paths.length > 0 ? paths : ['-'], byWidth ? [0, 1] : [parseSide(options.side ?? 'left')]);
  // The mapper presorts its lines only in a pipe, as Hadoop's shuffle gains nothing from sorted runs.
  const sortsRuns = !inTask();
  const kernel = bareKernel('mrjoin-map', sortsRuns ? SORTING_BYTES : 0);

  const empty = new Set(job.kind === 'join' ? inputs.flatMap(({ tables }) => tables) : []);
  const opened = openInputs(inputs, job, widths !== undefined);
  // Each input file has its own usual number of cells in a row, and a list of edges has its own separator. Consecutive
  // files that agree in both are read by one mapper task.
  for (let next = await opened.next(); !next.done; ) {
    const { dialect } = next.value;
    async function* alike(): AsyncGenerator<MapperBlock> {
      for (; !next.done && isDeepStrictEqual(next.value.dialect, dialect); next = await opened.next()) {
        yield* blocksOf(next.value, job);
      }
    }
    const tally = new Tally(job);
    const mapper = lineMapper(withDialect(job, dialect, options, widths), tally, kernel);
    await runBare(kernel && sortsRuns ? inSortedRuns(mapper, kernel) : mapper, alike(), tally);
    for (const table of empty) if (tally.counts.sides[table].rows > 0) empty.delete(table);
  }
  const lines = [...empty].map((table) => emptyLine(tableTag(table, job.tables[table].key)));
  await streamSink(process.stdout, 'standard output').write(Buffer.from(lines.join('')));
}

async function* openInputs(inputs: Input[], job: Job, mixesTables: boolean): AsyncGenerator<OpenInput, void> {
  for (const { file, tables } of inputs) {
    const reader = await (file ? openFile(file) : openStandardInput(inputName()));
    yield { reader, tables, dialect: await dialectIn(reader, job, mixesTables) };
  }
}

async function dialectIn(reader: ByteReader, { kind, maxRowBytes }: Job, mixesTables: boolean): Promise<Dialect> {
  const head = await peekHead(reader, 0, maxRowBytes);
  if (formatNamed(reader.name) === 'jsonl') throw notTsv('this is JSON Lines', reader.name);
  const isEdges = kind === 'self-join';
  const dialect = { ...dialectOf(isEdges && !head.includes('\t') ? ' ' : '\t'), edgeHeader: isEdges };
  if (mixesTables) return dialect;
  const withLineEnd = { ...dialect, crEndsRows: endsRowsWithCr(head, dialect) };
  const other = otherDelimiter(head, withLineEnd);
  if (other) throw notTsv(`the rows have ${delimiterName(other)}s, and no tabs, between their cells`, reader.name);
  const rows = dataRows(head, withLineEnd);
  const start = { file: reader.name, head, dialect, rows, empty: false, isOneFile: true };
  checkGrammar(start, { key: [], header: false, skip: 0, literalQuotes: false, edges: false, maxRowBytes }, 0);
  return { ...dialect, usualWidth: usualWidth(rows) };
}

const notTsv = (reason: string, file: string): JoinError =>
  new JoinError('BAD_FILE', reason, 'Use the mrjoin command, as this one reads only TSV.', { file });

/**
 * Returns an error with a remedy that suits mrjoin-map. If the remedy names an option that only the mrjoin command has,
 * it gets the advice to use that command.
 */
export function withOwnRemedy(error: unknown): unknown {
  if (!(error instanceof JoinError) || !/^BAD_/.test(error.code) || error.remedy.includes('mrjoin')) return error;
  const own = formsOf('map', 'command line').map(({ name }) => `--${name}`);
  if (error.remedy.match(/--[a-z-]+/g)?.every((flag) => own.includes(flag)) ?? true) return error;
  return JoinError.from({ ...error.toJSON(), remedy: `Use the mrjoin command. ${error.remedy}` });
}

function withDialect(job: Job, dialect: Dialect, { child, parent }: MapOptions, widths?: number[]): Job {
  const tables = job.tables.map((table, side) => ({
    ...table,
    format: { name: 'delimited' as const, dialect },
    width: dialect.delimiter === ' ' && (child ?? parent) === undefined ? 2 : undefined,
    mixed: widths && { width: widths[side], widths },
  }));
  return { ...job, tables };
}

async function* blocksOf({ reader, dialect, tables }: OpenInput, job: Job): AsyncGenerator<MapperBlock> {
  const cutter = await startRows(reader, dialect, job.maxRowBytes, { startsFile: inputStart() === 0 });
  // A small file has been read whole by now, so it is cut into blocks directly. Setting up streams would cost far more
  // than mapping it.
  const blocks =
    reader.left === undefined ? splitBlocks(reader, cutter, job.maxRowBytes) : fittedBlocks(reader, cutter, job);
  for await (const block of blocks) yield { block, tables };
}

function parseSide(side: string): number {
  const table = ['left', 'right'].indexOf(side.toLowerCase());
  if (table < 0) throw usageError(`unknown side ${quoted(side)}`, 'Give --side left or --side right.');
  return table;
}

async function inputsByFile(patterns: string[][]): Promise<Input[]> {
  if (inTask()) {
    const uri = inputFile();
    if (uri === undefined) throw usageError("the task has no input path, so a row's side can't be told", WAYS_TO_TELL);
    return [{ tables: [sideOfPath(patterns, uri)] }];
  }
  if (patterns.flat().filter((path) => path === '-').length > 1) {
    throw usageError('standard input is given twice', 'Save it to a file first.');
  }
  return [...(await inputsAt(patterns[0], [0])), ...(await inputsAt(patterns[1], [1]))];
}

async function inputsAt(paths: string[], tables: number[]): Promise<Input[]> {
  const found = await Promise.all(paths.map(async (path) => (path === '-' ? [undefined] : findFiles(path))));
  return found.flat().map((file) => ({ file, tables }));
}
