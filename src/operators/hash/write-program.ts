// Makes the block of settings that tells the kernel which rows of a batch are in the result, and how a result row is
// put together.
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import * as program from '../../kernel/programs.js';
import { EMITS, type Emission } from '../../rules/join-types.js';
import type { Layout } from '../../rules/layout.js';
import type { JoinJob } from '../job.js';
import { closersOf } from '../row-writer.js';

/**
 * The kernel's settings usually have a separate list of the parts that make up a matched result row. A row of more
 * parts than this gets no such list, as it would leave too little room for the other settings.
 */
const MOST_MATCHED_PIECES = 256;

/** The index of the --indicator text for a row that both tables have. */
const BOTH_MARK = 2;

const BOTH_TABLES = [0, 1].map((table) => ({ table, field: 0 }));

/**
 * Builds the block of settings by which the kernel writes a join's rows, or returns undefined if it is too large.
 * `probe` is the table whose rows come in batches. With `writesAll`, all of those rows are written, whatever the join's
 * type.
 */
export function writeProgram(
  address: number,
  { type, tables, layout }: JoinJob,
  probe: number,
  writesAll = false,
): Int32Array | undefined {
  const action = (emitted: Emission): number =>
    writesAll || emitted === 'product' || (emitted === 'leftOnce' && probe === 0) ? program.WRITE : program.SKIP;
  const writer = new ProgramWriter(address, program.WRITE_HEADER_BYTES);
  // A table that contributes no field to the result still gets a list of one field, in which the kernel marks whether
  // the table has a row.
  const fieldLists = layout.fieldCounts.map((count) => writer.list(Array(Math.max(count, 1) + 1).fill(0)));
  const [noField] = writer.list([0, 0]);
  const closers = closersOf(layout);
  const pieces = layout.pieces.map(({ sources, filler, marks }, index) => {
    const fields = (marks ? BOTH_TABLES : sources).map(({ table, field }) => fieldLists[table][0] + 4 * field);
    const [texts] = marks ? writer.list(marks.map((mark) => writer.text(mark))) : [0];
    return [...writer.list(fields.length > 0 ? fields : [noField]), ...writer.text(filler), closers[index], texts];
  });
  const listsMatched =
    tables.length === 2 && action(EMITS[type].matched) === program.WRITE && layout.pieces.length <= MOST_MATCHED_PIECES;
  const matchedPieces = (listsMatched ? layout.pieces : []).map(({ sources: [first], filler, marks }, index) => {
    if (first && !marks) return [fieldLists[first.table][0] + 4 * first.field, closers[index]];
    // A constant in the result row gets its own list of field offsets, as if it were a row of one field.
    const [start, length] = writer.text(marks?.[BOTH_MARK] ?? filler);
    return [writer.list([start, start + length + 1])[0], closers[index]];
  });
  const whole = EMITS[type].matched === 'product' ? wholeRowsOf(layout, closers) : undefined;
  return writer
    .set(program.TABLE_COUNT, tables.length)
    .set(program.PROBE_TABLE, probe)
    .set(program.ON_MATCHED, action(EMITS[type].matched))
    .set(program.ON_WITH_LEFT, action(EMITS[type].withLeft))
    .set(program.ON_WITHOUT_LEFT, action(EMITS[type].withoutLeft))
    .set(program.OUTPUT_DELIMITER, whole?.delimiter ?? 0)
    .set(program.RESULT_TABLES, writer.list(fieldLists.map((fields) => [...fields, 0])))
    .set(program.PIECES, writer.list(pieces))
    .set(program.WHOLE_FIELDS, writer.list(whole?.tables ?? []))
    .set(program.MATCHED_PIECES, writer.list(matchedPieces))
    .finish();
}

/**
 * Checks whether a matched result row is just each table's whole row, once. If so, it returns the tables in that order,
 * and the byte between them. A row of several fields counts as whole if they keep their order and their separators.
 */
function wholeRowsOf({ pieces, fieldCounts }: Layout, closers: number[]) {
  if (pieces.some(({ sources }) => sources.length === 0)) return undefined;
  const sources = pieces.map((piece) => piece.sources[0]);
  const tables = [...new Set(sources.map(({ table }) => table))];
  const whole = tables.flatMap((table) => Array.from({ length: fieldCounts[table] }, (_, field) => ({ table, field })));
  if (tables.length !== fieldCounts.length || whole.length !== pieces.length) return undefined;
  const delimiter = closers[fieldCounts[tables[0]] - 1];
  const isWhole = whole.every(({ table, field }, index) => {
    const next = whole[index + 1];
    const isClosed = !next || closers[index] === (next.table === table ? FIELD_SEPARATOR : delimiter);
    return isClosed && sources[index].table === table && sources[index].field === field;
  });
  return isWhole ? { tables, delimiter } : undefined;
}
