// Suggests a likely key in the error for a join that has none, and in the report of a join that matched nothing. The
// code that ranks keys is loaded only then, so a join that finds partners does not pay for it.
import { JoinError, usageError } from '../base/errors.js';
import type { JoinSpec, Spec } from '../options/spec.js';
import type { Report } from '../rules/report.js';
import type { Source } from '../storage/source.js';
import type { TableInput } from './inputs.js';
import { NoKeyError } from './key-choice.js';
import type { OpenedTable } from './sniffed.js';

/**
 * The first rows of each table, looked up by the table's sources. They are kept because a pipe cannot be read again
 * after the run.
 */
const openedBefore = new WeakMap<Source[], OpenedTable>();

/**
 * Calls `decide`. If that throws because no key is given, the error gets the key that the tables' first rows suggest.
 */
export async function withKeyAdvice<T>(
  inputs: TableInput[],
  opened: OpenedTable[],
  spec: Spec,
  decide: () => T,
): Promise<T> {
  // Advice is given only for joins of two tables, and keeping the first rows of hundreds would take much memory.
  for (const [table, { sources }] of inputs.slice(0, 2).entries())
    if (!openedBefore.has(sources)) openedBefore.set(sources, opened[table]);
  try {
    return decide();
  } catch (error) {
    if (!(error instanceof NoKeyError) || spec.kind !== 'join') throw error;
    const flags = await bestKey(inputs, spec);
    if (flags) throw usageError(error.reason, `The first rows suggest ${flags}\n  ${error.otherwise}`);
    const further =
      inputs.length === 2 ? '\n  The first rows show no key. To look at more of them, run mrjoin suggest.' : '';
    throw usageError(error.reason, error.remedy + further);
  }
}

/** Gives the report of a join's first step a `suggestedKey`, if nothing matched and other columns would. */
export async function adviseIfNothingMatched(report: Report, inputs: TableInput[], spec: JoinSpec): Promise<void> {
  const isInVain = report.tables.every(({ rows, matched }) => rows > 0 && matched === 0);
  // No other key is suggested after a near miss, which shows that the columns are right. Nor is one for an as-of, a
  // range or a fuzzy join, which may simply have found nothing close enough.
  if (!isInVain || !spec.diagnose || spec.ordered || spec.fuzzy || report.nearMisses.length > 0) return;
  const flags = await bestKey(inputs.slice(0, spec.tables.length), spec, true);
  if (flags) report.suggestedKey = flags;
}

async function bestKey(inputs: TableInput[], spec: JoinSpec, isOtherWanted = false): Promise<string | undefined> {
  const opened = inputs.flatMap(({ sources }) => openedBefore.get(sources) ?? []);
  if (inputs.length !== 2 || opened.length !== 2) return undefined;
  const { bestOnFirstRows } = await import('./suggest/suggest-keys.js');
  return bestOnFirstRows(inputs, opened, spec, isOtherWanted).catch((error) => {
    // The rows are sampled only to add a suggested key to a message. An error from sampling is ignored, so that it does
    // not replace that message.
    if (error instanceof JoinError) return undefined;
    throw error;
  });
}
