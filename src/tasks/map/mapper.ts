// mrjoin-map, as the driver starts it: finds its input, and which table each row of it belongs to.
import { JoinError } from '../../base/errors.js';
import { oneBuffer } from '../../formats/blocks.js';
import { INNER } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import { type LocalFile, openFile, openStandardInput } from '../../storage/local/read.js';
import { followsHeaderPart } from '../../storage/names.js';
import { checkInputFormat, checkShuffleSettings } from '../job-checks.js';
import { fail } from '../main.js';
import { withProgress } from '../progress.js';
import { runTask } from '../run-task.js';
import { inputFile, inputName, inputStart, inTask } from '../task.js';
import { decodeSpec, pathInTask, type TaskSpec } from '../task-spec.js';
import { FAILURE_LINE } from '../wire.js';
import { mapByHand } from './map-by-hand.js';
import { type MapInput, mapWork } from './map-work.js';
import { parseMapOptions } from './options.js';

export async function mapperMain(args: string[]): Promise<void> {
  let spec: TaskSpec | undefined;
  try {
    const { values: options, positionals } = parseMapOptions(args);
    spec = options.job === undefined ? undefined : decodeSpec(options.job);
    if (!spec?.buildFile && !spec?.finishes) checkShuffleSettings();
    await (spec ? runTask('map', driverInputs(spec), mapWork(spec), spec) : mapByHand(options, positionals));
  } catch (thrown) {
    const error = await fail('mrjoin-map', thrown, spec);
    if (error.code !== 'CLOSED_PIPE' && !inTask() && !process.stdout.isTTY && !spec?.finishes) {
      process.stdout.on('error', () => {}).write(FAILURE_LINE);
    }
  }
}

async function* driverInputs({ job, files, round, finishes }: TaskSpec): AsyncGenerator<MapInput> {
  const uri = inputFile();
  // Routes are a folder, and their job's only input.
  const isInput = ({ path }: LocalFile) => (round?.number ?? 1) > 1 || pathInTask(path) === pathInTask(uri ?? '');
  const inputs: { file?: LocalFile; tables: number[] }[] =
    uri === undefined && !finishes
      ? files.flatMap((list, table) => list.map((file) => ({ file, tables: [table] })))
      : [{ tables: finishes ? [0] : [...files.keys()].filter((table) => files[table].some(isInput)) }];
  if (inputs.some(({ tables }) => tables.length === 0)) {
    throw new JoinError('BAD_FILE', "this input is none of the job's files", 'Check the -D settings.', { file: uri });
  }
  checkInputFormat(true);
  const names = files.map((list) => new Set(list.map(({ name }) => name)));
  const allocate = oneBuffer();
  for (const { file, tables } of inputs) {
    const [table] = tables;
    const headerless = !finishes && followsHeaderPart((file ?? files[table].find(isInput))?.name ?? '', names[table]);
    const reader = await (file ? openFile(file) : openStandardInput(inputName()));
    const { blocks } = formatOf(finishes ? INNER : job.tables[table].format);
    const part = { allocate, headerless, startsFile: inputStart() === 0 };
    for await (const block of withProgress(blocks(reader, job, part))) yield { block, tables };
  }
}
