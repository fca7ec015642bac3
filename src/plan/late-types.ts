// Plans how to write a typed result whose column types are known only once all its rows have been seen.
//
// The stage that would have written the result writes a temporary relation instead, and records in the tally what kinds
// of cells each column has. An added last stage then writes that relation in the result's format, with the types that
// fit those cells.
import { usageError } from '../base/errors.js';
import type { FormatSpec, TypedSpec } from '../formats/format.js';
import { CELLS } from '../formats/spelling.js';
import type { Column } from '../formats/typed/types.js';
import { withResultIn } from '../operators/job.js';
import type { Pass } from './plan-chain.js';
import type { Plan, Stage, WriteStage } from './stages.js';

export interface LateOptions {
  inferTypes?: boolean;
}

/**
 * Adds the stage that settles the result's column types, if some are known only after the last row. `result` is the
 * format in which the last pass writes.
 */
export function withLateTypes(passes: Pass[], result: FormatSpec, { inferTypes }: LateOptions): Pass[] {
  if (!('columns' in result)) {
    if (inferTypes) throw untypedResultError(result);
    return passes;
  }
  const untyped = result.columns.map(({ type, ...column }) => {
    // Only Parquet has to know a decimal's scale before its first value.
    const late =
      type.kind === 'string'
        ? (type.late ?? (type.former ? true : inferTypes))
        : type.late && result.name === 'parquet';
    return { ...column, type: { ...type, late } };
  });
  if (!untyped.some(({ type }) => type.late)) return passes;

  const typedLate = (plan: Plan): Plan => ({
    ...plan,
    stages: stagesWithLateTypes(plan.stages, result, untyped),
  });
  const { fused, steps } = passes[passes.length - 1];
  const last = steps[steps.length - 1];
  const lastPass = {
    fused: fused && typedLate(fused),
    steps: steps.with(-1, { ...last, plans: last.plans.map(typedLate) }),
  };
  return passes.with(-1, lastPass);
}

const untypedResultError = ({ name }: FormatSpec) =>
  name === 'inner'
    ? usageError(
        '--infer-types is for rows that have types, and these are arrays of strings',
        'Take the rows with objects() or toArray().',
      )
    : usageError(
        '--infer-types is for a result that has types, and CSV and TSV have none',
        'Write Parquet, JSON Lines, JSON or a workbook, as with -o result.parquet or --output-format jsonl.',
      );

function stagesWithLateTypes(stages: Stage[], result: TypedSpec, untyped: Column[]): Stage[] {
  const format = { name: 'inner', untyped } as const;
  const last = stages[stages.length - 1];
  // If the last stage only downloads the result from Hadoop, it is dropped. The added stage, which writes the result
  // with its inferred column types, does the download too.
  const onlyDownloads = last.kind === 'write' && last.inputs[0] === 'rows' && !last.job.finish;
  const joining = onlyDownloads ? stages.slice(0, -1) : stages;
  const writer = joining[joining.length - 1];
  const redirected = { ...writer, job: withResultIn(format, writer.job), output: 'untyped' } as Stage;

  const { runner, memory, threads, job } = last;
  const { maxRowBytes, tuning, rules } = job;
  const write: Stage = {
    kind: 'write',
    step: last.step + ((job.kind === 'join' && job.fused?.length) || 0),
    runner,
    memory,
    threads,
    job: {
      kind: 'join',
      type: 'inner',
      maxRowBytes,
      tuning,
      rules,
      tables: [{ format, key: [], nullMarker: '', fields: [] }],
      layout: { pieces: [], delimiter: CELLS.delimiter, fieldCounts: [] },
      spelling: CELLS,
      outputs: [result],
      diagnose: false,
    },
    inputs: ['untyped'],
    output: 'result',
  };
  return [...joining.with(-1, redirected), write];
}

export const settlesTypes = (stage: Stage): stage is Stage & WriteStage =>
  stage.kind === 'write' && stage.inputs[0] === 'untyped';
