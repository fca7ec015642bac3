// mrjoin-map: finds its input, and which table each row of it belongs to.
import { JoinError, usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { dialectOfFile, withoutPreamble } from '../../formats/delimited/blocks.js';
import type { Dialect } from '../../formats/delimited/dialect.js';
import { peekHead } from '../../formats/delimited/head.js';
import type { Job } from '../../rules/job.js';
import { type ByteReader, readStream } from '../../storage/byte-reader.js';
import { findFiles } from '../../storage/local/find-files.js';
import { type LocalFile, openFile } from '../../storage/local/read.js';
import { checkInputFormat, checkShuffleSettings } from '../job-checks.js';
import { fail, parseWidths } from '../main.js';
import { runTask } from '../run-task.js';
import { splitBlocks } from '../split-blocks.js';
import { inputFile, inputName, inputStart, inTask } from '../task.js';
import { decodeSpec, pathInTask, type TaskSpec } from '../task-spec.js';
import { FAILURE_LINE } from '../wire.js';
import { jobByHand } from './job-by-hand.js';
import { type MapInput, mapWork } from './map-work.js';
import { HELP, type MapOptions, parseMapOptions } from './options.js';
import { sideOfPath, sidesByWidth, WAYS_TO_TELL } from './sides.js';

/** A file, or standard input if there is none. */
interface Input {
  file?: LocalFile;
  tables: number[];
}

export async function mapperMain(args: string[]): Promise<void> {
  let spec: TaskSpec | undefined;
  try {
    const { values: options, positionals } = parseMapOptions(args);
    if (options.help) return void process.stdout.write(HELP);
    spec = options.job === undefined ? undefined : decodeSpec(options.job);
    if (!spec?.heldFile) checkShuffleSettings();
    await (spec ? runForDriver(spec) : runByHand(options, positionals));
  } catch (thrown) {
    const error = await fail('mrjoin-map', thrown, spec);
    if (error.code !== 'CLOSED_PIPE' && !inTask() && !process.stdout.isTTY) {
      process.stdout.on('error', () => {}).write(FAILURE_LINE);
    }
  }
}

async function runForDriver(spec: TaskSpec): Promise<void> {
  const { job, files } = spec;
  const uri = inputFile();
  // After the first round of a self-join, the one input is a folder of routes.
  const isInput = ({ path }: LocalFile) => (spec.round?.number ?? 1) > 1 || pathInTask(path) === pathInTask(uri ?? '');
  const inputs: Input[] =
    uri === undefined
      ? files.flatMap((list, table) => list.map((file) => ({ file, tables: [table] })))
      : [{ tables: [...files.keys()].filter((table) => files[table].some(isInput)) }];
  if (inputs.some(({ tables }) => tables.length === 0)) {
    throw new JoinError('BAD_FILE', "this input is none of the job's files", 'Check the -D settings.', { file: uri });
  }
  checkInputFormat(true);
  const names = files.map((list) => new Set(list.map(({ name }) => name)));

  async function* blocks(): AsyncGenerator<MapInput> {
    for (const { file, tables } of inputs) {
      const { name } = file ?? (files[tables[0]].find(isInput) as LocalFile);
      const dialect = dialectOfFile(name, names[tables[0]], job.tables[tables[0]].dialect);
      yield* blocksOf(await open(file), inputStart() === 0 ? dialect : withoutPreamble(dialect), job, tables);
    }
  }
  await runTask('map', blocks(), mapWork(spec), spec);
}

async function runByHand(options: MapOptions, paths: string[]): Promise<void> {
  const byFile = options.left !== undefined || options.right !== undefined;
  const byWidth = options['left-width'] !== undefined || options['right-width'] !== undefined;
  const ways = [byFile, byWidth, options.side !== undefined, options['self-join']].filter(Boolean).length;
  if (ways !== 1) {
    throw usageError(ways === 0 ? "a row's side can't be told" : 'there are two ways to tell the sides', WAYS_TO_TELL);
  }
  if (byFile && paths.length > 0) {
    throw usageError(
      `the side of ${quoted(paths[0])} can't be told`,
      'Put --left or --right before each path, and quote a glob.',
    );
  }
  checkInputFormat(byFile);
  const job = jobByHand(options);
  const accepts = byWidth ? sidesByWidth(parseWidths(options)) : undefined;
  const inputs = byFile
    ? await inputsByFile([options.left ?? [], options.right ?? []])
    : await inputsAt(paths.length > 0 ? paths : ['-'], byWidth ? [0, 1] : [parseSide(options.side ?? 'left')]);

  // Each edge list has its own separator, so each input is mapped by itself.
  for (const { file, tables } of inputs) {
    const reader = await open(file);
    const own = job.kind === 'join' ? job : await forEdgeList(job, reader, options);
    await runTask('map', blocksOf(reader, own.tables[0].dialect, own, tables), mapWork({ job: own }, accepts));
  }
}

async function* blocksOf(reader: ByteReader, dialect: Dialect, job: Job, tables: number[]): AsyncGenerator<MapInput> {
  for await (const block of splitBlocks(reader, dialect, job.maxRowBytes)) yield { block, tables };
}

async function forEdgeList(job: Job, reader: ByteReader, { child, parent }: MapOptions): Promise<Job> {
  const bySpaces = !(await peekHead(reader, 0, job.maxRowBytes)).includes('\t');
  const dialect = { delimiter: bySpaces ? ' ' : '\t', skip: 0, edgeHeader: inputStart() === 0 };
  const width = bySpaces && (child ?? parent) === undefined ? 2 : undefined;
  return { ...job, tables: [{ ...job.tables[0], dialect, width }] };
}

const open = async (file?: LocalFile): Promise<ByteReader> =>
  file ? openFile(file) : readStream(inputName(), process.stdin);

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
