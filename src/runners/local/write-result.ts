import { join } from 'node:path';
import { bufferOf } from '../../base/bytes.js';
import { oneBuffer } from '../../formats/blocks.js';
import { INNER } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import { keyDropper } from '../../formats/inner/format.js';
import type { Job } from '../../operators/job.js';
import { isOrdered } from '../../operators/ordered/ordering.js';
import { resultWriter } from '../../operators/outputs.js';
import type { Settings } from '../../options/settings.js';
import type { WriteStage } from '../../plan/stages.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { type Sink, toTempFile } from '../../storage/sink.js';
import { showCommand } from '../command.js';
import { relationOf, type StageContext, type StageResult } from '../runner.js';
import { placeholderFolder, runPipeline, sortFile } from './pipeline.js';

/** Of --memory. */
const SORT_SHARE = 0.5;

export const writeCommands = ({ sorts, input }: WriteStage, settings: Settings): string[] =>
  sorts
    ? [showCommand(sortFile(join(placeholderFolder(settings), input), settings, settings.tempDir, SORT_SHARE))]
    : [];

export async function writeResult({ job, input, sorts }: WriteStage, context: StageContext): Promise<StageResult> {
  const { sinks, settings, scope } = context;
  const relation = relationOf(input, context);
  const write = (lines: ByteReader) => rewrite(lines, resultWriter(job), sinks[0], job);
  if (!sorts) return write(await relation.open()).then(() => ({}));

  // `sort` needs a file on this machine, and one without the routes' keys, which would be sorted by.
  const isReady = input === 'rows' && settings.runner === 'local';
  const path = isReady ? relation.file.path : scope.tempPath();
  // An ordered join's lines are led by the very text that they are to be sorted by.
  const copy = isOrdered(job) ? (lines: Buffer) => lines : keyDropper();
  if (!isReady) await toTempFile(path, async (sink) => rewrite(await relation.open(), copy, sink, job));
  scope.progress({ phase: 'sorting', done: 0, unit: 'bytes' });
  await runPipeline([sortFile(path, settings, scope.tempFolder(), SORT_SHARE)], {}, scope, write);
  return {};
}

async function rewrite(lines: ByteReader, change: (lines: Buffer) => Buffer, sink: Sink, job: Job): Promise<void> {
  for await (const { bytes } of formatOf(INNER).blocks(lines, job, { allocate: oneBuffer() })) {
    if (bytes.length > 0) await sink.write(change(bufferOf(bytes)));
  }
}
