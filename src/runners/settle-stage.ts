// Gives the last stage of a plan with late types the types that the earlier stages have found.
import type { FormatSpec, TypedSpec } from '../formats/format.js';
import { settleTypes } from '../formats/typed/settle-types.js';
import { RESULT } from '../operators/outputs.js';
import type { Stage, WriteStage } from '../plan/stages.js';
import type { Tally } from '../rules/tally.js';

/**
 * Returns the stage that is to run, and notes for the report. `destination` is the format with which the result's file or
 * the library's caller was set up. Neither has looked at its types yet, so they are filled in there too.
 */
export function settleStage(stage: Stage & WriteStage, tallies: Tally[], destination: FormatSpec) {
  const { job } = stage;
  const [table] = job.tables;
  const result = job.outputs[RESULT] as TypedSpec;
  const untyped = (table.format.name === 'inner' && table.format.untyped) || [];
  const seen = tallies.flatMap(({ counts }) => Object.keys(counts.escapes[RESULT].traits));
  const { columns, respelled, notes } = settleTypes(result.name, untyped, seen);
  for (const [at, column] of (destination as TypedSpec).columns.entries()) column.type = columns[at].type;
  const tables = [{ ...table, format: { name: 'inner', untyped: respelled } as const }];
  return { stage: { ...stage, job: { ...job, tables, outputs: [{ ...result, columns }] } }, notes };
}
