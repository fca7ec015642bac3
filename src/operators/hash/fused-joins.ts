// Runs those steps of a chain whose right tables are all in memory. Each step's result rows are scanned as the next step's
// probe side at once, on the same thread, so no file lies between them.
import type { Rows } from '../../base/rows.js';
import type { Scanner } from '../../formats/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import { type JoinJob, stepsOf } from '../job.js';
import { type Chunk, NO_CHUNKS, RESULT } from '../outputs.js';
import { scannerOf } from '../table-scanner.js';
import { BuildSweep } from './build-sweep.js';
import type { BuildSide } from './build-table.js';
import { HashJoin } from './hash-join.js';
import type { MatchCounts } from './match-counts.js';

/** A step's hash tables, with one thread's or task's own match counts and kernel. */
export interface BuiltStep {
  side: BuildSide;
  counts: MatchCounts;
  kernel: Kernel;
}

interface Step extends BuiltStep {
  job: JoinJob;
  tally: Tally;
  /**
   * The number of outputs for unmatched rows that the earlier joins of the chain use. This join's are numbered after
   * them.
   */
  channelsBefore: number;
  join?: HashJoin;
  scanner?: Scanner;
  sweep?: BuildSweep;
}

/** Runs a chain's in-memory steps on one thread. A single join runs as a chain of one step. */
export class FusedJoins {
  private readonly steps: Step[];

  constructor(job: JoinJob, built: BuiltStep[], tally: Tally) {
    const tallies = [tally, ...tally.fused];
    let channels = 0;
    this.steps = stepsOf(job).map((own, step) => {
      const channelsBefore = channels;
      channels += own.tables.length;
      return { ...built[step], job: own, tally: tallies[step], channelsBefore };
    });
  }

  /** Joins a batch of the first step's probe side, and passes the result through the later steps. */
  probe(rows: Rows): Iterable<Chunk> {
    return this.probeIn(0, rows);
  }

  /** Yields the result rows that the steps still have in their buffers. */
  *flush(): Generator<Chunk> {
    for (const [number, { join }] of this.steps.entries()) if (join) yield* this.passOn(number, join.flush());
  }

  /**
   * Sweeps some pages of one step's build table. The rows that a sweep writes may match in later steps, so the steps
   * must be swept in order. `counts` has the match counts of every thread.
   */
  *sweep(number: number, table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    const step = this.steps[number];
    step.sweep ??= new BuildSweep(step.job, step.side, step.tally, step.kernel);
    yield* this.passOn(number, step.sweep.sweep(table, pages, counts));
    yield* this.flush();
  }

  /** Sweeps the build tables of every step, for a join in which only this thread has probed. */
  *sweepAll(): Generator<Chunk> {
    for (const [number, { side, counts }] of this.steps.entries()) {
      for (const [table, own] of side.tables.entries()) if (own) yield* this.sweep(number, table, own.pages, [counts]);
    }
  }

  private probeIn(number: number, rows: Rows): Iterable<Chunk> {
    const step = this.steps[number];
    step.join ??= new HashJoin(step.job, step.side, step.tally, step.kernel);
    step.tally.read(step.side.tables.indexOf(null), rows);
    const chunks = step.join.probe(rows, step.counts);
    return chunks === NO_CHUNKS ? chunks : this.passOn(number, chunks);
  }

  private *passOn(number: number, chunks: Iterable<Chunk>): Generator<Chunk> {
    const next: Step | undefined = this.steps[number + 1];
    for (const chunk of chunks) {
      if (chunk.channel !== RESULT) yield { ...chunk, channel: chunk.channel + this.steps[number].channelsBefore };
      else if (!next) yield chunk;
      else {
        next.scanner ??= scannerOf(next.job, 0, next.tally, next.kernel);
        for (const rows of next.scanner.scan(chunk)) yield* this.probeIn(number + 1, rows);
      }
    }
  }
}
