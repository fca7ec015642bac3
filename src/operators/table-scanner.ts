import type { Rows } from '../base/rows.js';
import { type Block, LineCounter } from '../formats/blocks.js';
import type { Scanner } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import type { Kernel } from '../kernel/kernel.js';
import { multiplies } from '../rules/rounds.js';
import type { Tally } from '../rules/tally.js';
import { withRootsFound } from './edge-roots.js';
import { withEncodingNoted } from './encodings.js';
import { isDiff, isFuzzy, type Job } from './job.js';
import { withNormalisedKeys } from './key-normaliser.js';

/** Returns a scanner whose keys are what the job compares. A format's own scanner gives the key's cells as they are. */
export function scannerOf(job: Job, table: number, tally: Tally, kernel?: Kernel): Scanner {
  const scan = job.tables[table];
  const findings = tally.counts.findings[table];
  const format = formatOf(scan.format);
  // Rows that an earlier stage of the same join has written have their final keys already, so their scanner needs no
  // wrappers.
  if (scan.format.name === 'inner' && !scan.keyCells) return format.scanner(scan, job, findings, kernel);
  const { computing, grouping } = scan;
  if (grouping) {
    const { GroupingScanner } =
      require('./aggregate/grouped-table.js') as typeof import('./aggregate/grouped-table.js');
    const tables = job.tables.with(table, { ...scan, fields: grouping.scanFields, grouping: undefined });
    return new GroupingScanner(scannerOf({ ...job, tables }, table, tally, kernel), grouping, job, tally, kernel);
  }
  const asked = computing ? { ...scan, key: computing.scanKey, fields: computing.scanFields } : scan;
  const scanner = format.scanner(asked, job, findings, kernel);
  const computed = computing
    ? (require('./computing/scanner.js') as typeof import('./computing/scanner.js')).withComputing(scanner, computing, {
        rules: job.rules,
        findings,
        kernel,
        isCarried: scan.keyCells !== undefined,
      })
    : scanner;
  const noted = withEncodingNoted(computed, job, table, findings);
  const rooted = job.rules.findsRoots ? withRootsFound(noted, job.rules, findings) : noted;
  const keyed = withNormalisedKeys(rooted, scan, table, job.rules, kernel);
  if (isFuzzy(job))
    return (require('./fuzzy/check-texts.js') as typeof import('./fuzzy/check-texts.js')).withTextsChecked(
      keyed,
      table,
    );
  if (job.kind === 'self-join' && (job.ancestry.goal === 'components' || multiplies(job.ancestry)))
    return (require('./graph/edge-checks.js') as typeof import('./graph/edge-checks.js')).withEdgesChecked(keyed, job);
  if (!isDiff(job)) return keyed;
  return (require('./diff/loose-keys.js') as typeof import('./diff/loose-keys.js')).withLooseKeys(keyed, job, table);
}

/**
 * Returns a function that scans blocks, and adds the file and the line to any error. It has to be given every block of
 * the table, in order.
 */
export function inOrder(scanner: Scanner): (block: Block) => Generator<Rows> {
  const counter = new LineCounter();
  return function* (block) {
    counter.enter(block);
    try {
      yield* scanner.scan(block);
    } catch (error) {
      throw counter.locate(error);
    }
    counter.leave(scanner.lines);
  };
}
