// Estimates what share of a table's rows its condition keeps, so that a table which fits in memory only once it is
// filtered can still be the build side of a broadcast join.
//
// The estimate comes from the first rows of a few files, which can mislead if the table is sorted. It is therefore used
// only to decide whether a broadcast is worth trying. A broadcast that runs out of memory falls back to the next
// strategy.
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import { oneBuffer } from '../../formats/blocks.js';
import type { Job } from '../../operators/job.js';
import { inOrder, scannerOf } from '../../operators/table-scanner.js';
import { Tally } from '../../rules/tally.js';
import { chooseStrategy, mayFit, type PlanSettings } from '../choose-strategy.js';
import type { Prepared, PreparedTable } from '../prepared.js';
import { tableBlocks } from '../read-table.js';

const SAMPLED_FILES = 4;
const SAMPLED_ROWS = 4096;
/**
 * The lowest selectivity that is assumed on Hadoop. There the driver reads a broadcast table by itself, which would be
 * slow for a table many times larger than memory, however few of its rows are kept.
 */
const LEAST_ON_HADOOP = 1 / 20;

/** Returns the steps with an estimate for each filtered table. No row is read if the tables fit as they are. */
export async function withSelectivities(steps: Prepared[], settings: PlanSettings, scope: Scope): Promise<Prepared[]> {
  const choices = steps.map((step) => chooseStrategy(step, settings));
  if (settings.strategy !== 'auto' || mayFit(sum(choices.map(({ need }) => need)), choices[0].memory)) return steps;
  const least = settings.runner === 'hadoop' ? LEAST_ON_HADOOP : 0;
  const estimated: Prepared[] = [];
  for (const step of steps) {
    const tables = [...step.tables];
    for (const [table, input] of step.tables.entries()) {
      if (!step.job.tables[table].computing?.where || !input.sources.every(({ repeatable }) => repeatable)) continue;
      tables[table] = { ...input, selectivity: Math.max(least, await keptShare(step.job, table, input, scope)) };
    }
    estimated.push({ ...step, tables });
  }
  return estimated;
}

async function keptShare(job: Job, table: number, input: PreparedTable, scope: Scope): Promise<number> {
  const tally = new Tally(job);
  const findings = tally.counts.findings[table];
  const scanner = scannerOf(job, table, tally);
  const read = { input, format: job.tables[table].format, sizes: job, scope, phase: 'sampling' };
  const stride = Math.ceil(input.sources.length / SAMPLED_FILES);
  let kept = 0;
  try {
    for (const only of input.sources.filter((_, index) => index % stride === stride >> 1)) {
      const scan = inOrder(scanner);
      const enough = kept + findings.filtered + SAMPLED_ROWS;
      // Sampling stops once enough rows have been seen. A block whose rows are all filtered out yields no batch, so the
      // number of rows is checked after each block as well as after each batch.
      for await (const block of tableBlocks({ ...read, only }, oneBuffer())) {
        for (const { count } of scan(block)) {
          kept += count;
          if (kept + findings.filtered >= enough) break;
        }
        if (kept + findings.filtered >= enough) break;
      }
    }
  } catch (error) {
    // A faulty row only ends the sample. The join itself will read that row and report it.
    if (!(error instanceof JoinError)) throw error;
  }
  return (kept + 1) / (kept + findings.filtered + 1);
}
