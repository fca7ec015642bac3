// mrjoin-map, as the driver starts it: finds its input, and which table each row of it belongs to.
import { JoinError } from '../../base/errors.js';
import { oneBuffer } from '../../formats/blocks.js';
import { type FilePart, INNER } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import { ByteReader } from '../../storage/byte-reader.js';
import { decompressed } from '../../storage/codecs.js';
import { openFile, openStandardInput, openStored } from '../../storage/local/read.js';
import { followsHeaderPart } from '../../storage/names.js';
import { fileOrigin } from '../../storage/source.js';
import { readRanges } from '../hadoop-streams.js';
import { checkGrouping, checkShuffleSettings } from '../job-checks.js';
import { fail } from '../main.js';
import { withProgress } from '../progress.js';
import { isMapOnly, runTask } from '../run-task.js';
import { inputName, inTask } from '../task.js';
import { decodeSpec, type TaskSpec } from '../task-spec.js';
import { FAILURE_LINE } from '../wire.js';
import { mapByHand, withOwnRemedy } from './map-by-hand.js';
import { type MapInput, mapWork } from './map-work.js';
import { parseMapOptions } from './options.js';

export async function mapperMain(args: string[]): Promise<void> {
  let spec: TaskSpec | undefined;
  try {
    const { values: options, positionals } = parseMapOptions(args);
    spec = options.job === undefined ? undefined : decodeSpec(options.job);
    if (spec?.blocks) checkGrouping();
    else if (!isMapOnly(spec)) checkShuffleSettings();
    await (spec ? runTask('map', driverInputs(spec), mapWork(spec), spec) : mapByHand(options, positionals));
  } catch (thrown) {
    const error = await fail('mrjoin-map', spec ? thrown : withOwnRemedy(thrown), spec);
    if (error.code !== 'CLOSED_PIPE' && !inTask() && !process.stdout.isTTY && !spec?.finishes) {
      process.stdout.on('error', () => {}).write(FAILURE_LINE);
    }
  }
}

interface Part extends FilePart {
  table: number;
  split?: number;
  reader: ByteReader;
}

async function* driverInputs(spec: TaskSpec): AsyncGenerator<MapInput> {
  const { job, finishes } = spec;
  const allocate = oneBuffer();
  for await (const { table, split, reader, ...part } of spec.onHadoop ? rangesFromHadoop() : localFiles(spec)) {
    const { blocks } = formatOf(finishes ? INNER : job.tables[table].format);
    for await (const block of withProgress(blocks(reader, job, { ...part, allocate })))
      yield { block, tables: [table], split };
    // A format that seeks has not used it.
    await reader.close();
  }
}

async function* rangesFromHadoop(): AsyncGenerator<Part> {
  for await (const given of readRanges()) {
    const { name, table, headerless, split, start, length } = given.label;
    if ('file' in given) {
      const reader = ByteReader.of(name, Buffer.alloc(0));
      yield { table, split, reader, file: given.file, range: { start, end: start + length } };
      continue;
    }
    const text = await decompressed(given.reader, name);
    if (start === 0) await refuseUtf16(text);
    yield { table, split, reader: text, headerless, startsFile: start === 0 };
  }
}

/** The driver decodes a table that needs it, but looks only at the first file. */
async function refuseUtf16(text: ByteReader): Promise<void> {
  if (!['fffe', 'feff'].includes((await text.peek(2)).toString('hex'))) return;
  throw new JoinError(
    'BAD_FILE',
    "this file is UTF-16, unlike its table's first, and Hadoop's tasks do not decode",
    "Give --encoding with that of the table's other files, so that mrjoin decodes them all on this machine.",
    { file: text.name },
  );
}

async function* localFiles({ files, finishes }: TaskSpec): AsyncGenerator<Part> {
  if (finishes) return yield { table: 0, reader: await openStandardInput(inputName()) };
  for (const [table, list] of files.entries()) {
    const names = new Set(list.map(({ name }) => name));
    for (const file of list)
      yield {
        table,
        reader: await openFile(file),
        file: fileOrigin(file, { open: openStored }),
        headerless: followsHeaderPart(file.name, names),
      };
  }
}
