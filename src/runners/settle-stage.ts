// Some of a result's column types are inferred only once all its rows have been seen. This module fills those types
// into the plan's last stage, which writes the result.
import type { FormatSpec, TypedSpec } from '../formats/format.js';
import { settleTypes } from '../formats/typed/settle-types.js';
import { RESULT } from '../operators/outputs.js';
import type { Stage, WriteStage } from '../plan/stages.js';
import type { Tally } from '../rules/tally.js';

/**
 * Settles the result's column types from what the join has seen, and returns the stage that writes the result, with
 * notes for the report. It also fills the types into `destination`, the format with which the result's file or the
 * library's receiver was opened, as neither has used them yet.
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
