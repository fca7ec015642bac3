// Tells the kernel what a probe row gives, by the same table of join types that the TypeScript reads.
import { ProgramWriter } from '../../kernel/program-writer.js';
import * as program from '../../kernel/programs.js';
import { EMITS, type Emission } from '../../rules/join-types.js';
import type { Layout } from '../../rules/layout.js';
import type { JoinJob } from '../job.js';

/** Undefined if the program is too large. */
export function writeProgram(
  address: number,
  { type, tables, layout }: JoinJob,
  probe: number,
): Int32Array | undefined {
  const action = (emitted: Emission): number =>
    emitted === 'product' || (emitted === 'leftOnce' && probe === 0) ? program.WRITE : program.SKIP;
  const unmatched = (emitted: Emission): number => (tables[probe].saveUnmatched ? program.HAND_BACK : action(emitted));
  const writer = new ProgramWriter(address, program.WRITE_HEADER_BYTES);
  // A table with no field still has a start, so that it can be pointed at.
  const fieldLists = layout.fieldCounts.map((count) => writer.list(Array(Math.max(count, 1) + 1).fill(0)));
  const pieces = layout.pieces.map(({ sources, filler }) => [
    ...writer.list(sources.map(({ table, field }) => fieldLists[table][0] + 4 * field)),
    ...writer.text(filler),
  ]);
  return writer
    .set(program.TABLE_COUNT, tables.length)
    .set(program.PROBE_TABLE, probe)
    .set(program.ON_MATCHED, action(EMITS[type].matched))
    .set(program.ON_WITH_LEFT, unmatched(EMITS[type].withLeft))
    .set(program.ON_WITHOUT_LEFT, unmatched(EMITS[type].withoutLeft))
    .set(program.OUTPUT_DELIMITER, layout.delimiter.charCodeAt(0))
    .set(program.RESULT_TABLES, writer.list(fieldLists.map((fields) => [...fields, 0])))
    .set(program.PIECES, writer.list(pieces))
    .set(program.WHOLE_FIELDS, writer.list(EMITS[type].matched === 'product' ? wholeFields(layout) : []))
    .finish();
}

function wholeFields({ pieces, fieldCounts }: Layout): number[] {
  const tables = pieces.map(({ sources }) => sources[0].table);
  const isEachOnce = tables.length === fieldCounts.length && new Set(tables).size === tables.length;
  return isEachOnce && fieldCounts.every((count) => count === 1) ? tables : [];
}
