// --right-keep before a shuffle, which forgets the order of a file's rows: they are numbered and sorted here.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ByteBuffer } from '../base/byte-buffer.js';
import { LF, sameBytes } from '../base/bytes.js';
import { NULL_KEY } from '../base/rows.js';
import { oneBuffer } from '../formats/blocks.js';
import { appendKey, innerFormat } from '../formats/inner/format.js';
import type { Keep } from '../operators/job.js';
import { checkingValues, Keeper } from '../operators/keep.js';
import { ORDINAL_DIGITS } from '../operators/row-writer.js';
import { kernelFor, scannerOf } from '../operators/table-scanner.js';
import type { Settings } from '../options/settings.js';
import { tableRows } from '../plan/read-table.js';
import type { KeepStage } from '../plan/stages.js';
import { Tally } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import { type Sink, toTempFile } from '../storage/sink.js';
import { showCommand } from './command.js';
import { placeholderFolder, runPipeline, sortFile } from './local/pipeline.js';
import { readOf, type StageContext, type StageResult } from './runner.js';

/** Of --memory. */
const SORT_SHARE = 0.8;

export const keepCommand = (settings: Settings): string =>
  showCommand(sortFile(join(placeholderFolder(settings), 'numbered-rows'), settings, settings.tempDir, SORT_SHARE));

export async function keepRows(stage: KeepStage, context: StageContext, output: Sink): Promise<StageResult> {
  const { settings, scope } = context;
  const tally = new Tally(stage.job);
  const path = scope.tempPath();
  await toTempFile(path, (sink) => writeNumbered(stage, context, tally, sink));
  scope.progress({ phase: 'sorting', done: 0, unit: 'bytes' });
  let dropped = 0;
  await runPipeline([sortFile(path, settings, scope.tempFolder(), SORT_SHARE)], {}, scope, async (sorted) => {
    dropped = await writeKept(stage, sorted, tally, output);
  });
  await rm(path);
  // The rows that are kept are counted where they are joined.
  tally.read(stage.table, { count: dropped, nullKeys: 0 });
  tally.counts.dropped[stage.table] += dropped;
  return { tally };
}

async function writeNumbered(
  { job, table }: KeepStage,
  context: StageContext,
  tally: Tally,
  sink: Sink,
): Promise<void> {
  const scanner = checkingValues(scannerOf(job, table, tally, kernelFor(true, tally)), job.tables[table]);
  const lines = new ByteBuffer();
  let number = 0;
  for await (const rows of tableRows(readOf(job, table, 'numbering', context), scanner)) {
    for (let row = 0; row < rows.count; row++) {
      appendKey(rows, row, lines);
      lines.appendText(String(number++).padStart(ORDINAL_DIGITS, '0'));
      lines.appendClosed(rows.view, rows.starts[row], rows.ends[row], LF);
    }
    if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
  }
  await sink.write(lines.take());
}

/** Returns how many rows it left out. A null is no key, so its rows all stay. */
async function writeKept({ job, table }: KeepStage, sorted: ByteReader, tally: Tally, output: Sink): Promise<number> {
  const keeper = new Keeper(job.tables[table].keep as Keep);
  const scanner = innerFormat.scanner(job.tables[table], job, tally.counts.findings[table]);
  const [kept, lines] = [new ByteBuffer(), new ByteBuffer()];
  let keyLength = NULL_KEY;
  let dropped = 0;
  for await (const block of innerFormat.blocks(sorted, job, { allocate: oneBuffer() })) {
    for (const rows of scanner.scan(block)) {
      const { view, starts, ends, keyStarts, keyEnds } = rows;
      for (let row = 0; row < rows.count; row++) {
        const length = keyStarts[row] === NULL_KEY ? NULL_KEY : keyEnds[row] - keyStarts[row];
        const isRepeat = length === keyLength && length >= 0 && sameBytes(view, keyStarts[row], kept.view, 0, length);
        if (isRepeat) dropped++;
        else lines.append(kept.view, 0, kept.length);
        keyLength = length;
        if (!keeper.prefers(view, starts[row] + ORDINAL_DIGITS, ends[row], !isRepeat)) continue;
        kept.length = 0;
        appendKey(rows, row, kept);
        kept.appendClosed(view, starts[row] + ORDINAL_DIGITS, ends[row], LF);
      }
    }
    await output.write(lines.take());
  }
  await output.write(kept.take());
  return dropped;
}
