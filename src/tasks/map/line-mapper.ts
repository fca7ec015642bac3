// The task of a mapper that a user runs directly. It turns rows into `key TAB tag TAB row` lines, for `sort` and
// mrjoin-reduce.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, SLACK } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import { OUTPUT_LENGTH, WRITE_PROGRAM } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import { CODES, TAG, TAGGING_HEADER_BYTES } from '../../kernel/wire.js';
import { RouteRows } from '../../operators/graph/route-rows.js';
import type { Job, SelfJoinJob } from '../../operators/job.js';
import { RESULT } from '../../operators/outputs.js';
import { inOrder, scannerOf } from '../../operators/table-scanner.js';
import type { Task } from '../../operators/task.js';
import { roundOf } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import { appendNullKey, appendWireKey, BYTE_CODES, tableTag } from '../wire.js';

/** A block of a mapper's input, and the numbers of the tables whose rows it holds. */
export interface MapperBlock {
  block: Block;
  tables: number[];
}

export function lineMapper(job: Job, tally: Tally, kernel?: Kernel): Task<MapperBlock> {
  const out = kernel?.output ?? new ByteBuffer();
  const scanners = job.tables.map((_, table) => inOrder(scannerOf(job, table, tally, kernel)));
  const writers = job.tables.map(({ key }, table) =>
    job.kind === 'join' ? rowWriter(table, key, tally, out, kernel) : routeWriter(job, tally, out),
  );
  return {
    *take({ block, tables }) {
      for (const table of tables) {
        for (const rows of scanners[table](block)) {
          writers[table](rows);
          if (out.length >= job.tuning.chunkBytes) yield { channel: RESULT, bytes: out.take() };
        }
      }
      if (out.length > 0) yield { channel: RESULT, bytes: out.take() };
    },
  };
}

function rowWriter(table: number, key: number[], tally: Tally, out: ByteBuffer, kernel?: Kernel): (rows: Rows) => void {
  const tag = `${tableTag(table, key)}\t`;
  const writer = kernel && new ProgramWriter(kernel.address + WRITE_PROGRAM, TAGGING_HEADER_BYTES);
  const program = writer
    ?.set(TAG, writer.text(tag))
    .set(CODES, writer.list([...BYTE_CODES]))
    .finish();
  return (rows) => {
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    const readsAhead = view.byteLength - SLACK;
    const tagging = program && rows === kernel?.rows ? kernel : undefined;
    if (program) tagging?.words(WRITE_PROGRAM, program.length).set(program);
    tally.read(table, rows);
    for (let row = 0; row < count; row++) {
      // The kernel can write only while the output buffer lies in its memory, and a very long row may have made it grow
      // out of there.
      if (tagging && out.isInGivenMemory) {
        row = tagging.wasm.tagRows(row, count, out.length);
        out.length = tagging.results[OUTPUT_LENGTH / 4];
        if (row === count) return;
      }
      if (keyStarts[row] === NULL_KEY) appendNullKey(out, view, starts[row], ends[row]);
      else appendWireKey(out, view, keyStarts[row], keyEnds[row]);
      out.appendText(tag);
      if (ends[row] > readsAhead) out.appendClosed(view, starts[row], ends[row], LF);
      else out.appendOverread(view, starts[row], ends[row], LF);
    }
  };
}

/**
 * Makes a function that writes a self-join's edges as lines for the reducer. It adds no tag, as the rows of `RouteRows`
 * start with theirs.
 */
function routeWriter({ ancestry }: SelfJoinJob, tally: Tally, out: ByteBuffer): (rows: Rows) => void {
  const routes = new RouteRows(roundOf(ancestry, 1), tally);
  return (rows) => {
    const { count, view, starts, ends, keyStarts, keyEnds } = routes.of(rows);
    for (let row = 0; row < count; row++) {
      appendWireKey(out, view, keyStarts[row], keyEnds[row]);
      out.appendClosed(view, starts[row], ends[row], LF);
    }
  };
}
