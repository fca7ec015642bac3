import { differenceOf, digestFile } from '../check/digest';
import { expectedDigest } from '../check/reference';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import type { Outcome, Unfinished, WorkloadResults } from '../results';
import { type Contender, commandLine, type Workload } from '../workloads/workload';
import type { Measured, Measurement } from './measure';

/** A peer that is this many times slower than another can't decide a target, so one run of it is enough. */
const HOPELESS_RATIO = 1.75;
const BRIEF_SECONDS = 1;

/** Where contenders run: this machine or the cluster. */
export interface Venue {
  /** Gets the inputs ready, or says why the contender can't run. */
  admit(contender: Contender): Promise<Unfinished | undefined>;
  /** Runs it once, with nothing left over from the run before. */
  run(contender: Contender): Promise<Measurement>;
  /** The last run's output, as a file on this machine. */
  fetchOutput(file: string): string;
}

interface Entry {
  contender: Contender;
  runs: Measured[];
  rows?: number;
  /** Why it takes no further part. */
  ending: Outcome | undefined;
}

/** Runs the contenders in turn, round after round, so that a busy spell on the machine falls on all of them. */
export async function runContest(
  workload: Workload,
  venue: Venue,
  data: DataCache,
  runs: number,
): Promise<WorkloadResults> {
  log(`${workload.id}: ${workload.title}`);
  const entries: Entry[] = [];
  for (const contender of workload.contenders)
    entries.push({ contender, runs: [], ending: await venue.admit(contender) });

  for (let round = 0; round < runs * (workload.runsFactor ?? 1); round++) {
    const field = entries.filter((entry) => entry.ending === undefined && !isHopeless(entry, entries));
    // Whoever runs first finds the machine in a slightly different state, so the order alternates.
    for (const entry of round % 2 === 0 ? field : field.reverse()) await runOnce(entry, venue, data);
  }
  return { workload, results: entries.map((entry) => ({ contender: entry.contender, outcome: outcomeOf(entry) })) };
}

async function runOnce(entry: Entry, venue: Venue, data: DataCache): Promise<void> {
  const { contender } = entry;
  const isFirst = entry.runs.length === 0;
  if (isFirst) log(`  $ ${commandLine(contender)}`);
  const measurement = await venue.run(contender);
  if (measurement.status === 'finished') {
    if (isFirst || measurement.seconds > BRIEF_SECONDS) log(`  ${contender.name}: ${measurement.seconds.toFixed(2)} s`);
    entry.runs.push(measurement);
    // A race can spoil any one run, so each of ours is checked.
    if (isFirst || contender.peer === undefined) checkOutput(entry, venue, data);
  } else {
    entry.ending = measurement;
  }
  const { ending } = entry;
  if (ending) log(`  ${contender.name}: ${ending.status}${'reason' in ending ? `: ${ending.reason}` : ''}`);
}

function checkOutput(entry: Entry, venue: Venue, data: DataCache): void {
  const { output } = entry.contender;
  if (output === undefined) return;
  const { file, rows, ignoredLeadingCells } = output;
  const actual = digestFile(venue.fetchOutput(file), rows.format, { ignoredLeadingCells });
  const reason = differenceOf(actual, expectedDigest(rows, data));
  if (reason !== undefined) entry.ending = { status: 'wrong rows', reason };
  entry.rows = actual.rows - (rows.hasHeader ? 1 : 0);
}

function isHopeless({ contender, runs: [first] }: Entry, entries: Entry[]): boolean {
  if (contender.peer === undefined || first === undefined || first.seconds < BRIEF_SECONDS) return false;
  // Only a peer with a memory setting is sure to count toward a target.
  const rivals = entries.filter((rival) => rival.contender.peer?.takesMemoryLimit && rival.ending === undefined);
  return rivals.some(({ runs: [best] }) => best !== undefined && first.seconds > HOPELESS_RATIO * best.seconds);
}

function outcomeOf({ runs, rows, ending }: Entry): Outcome {
  if (ending) return ending;
  const peaks = runs.flatMap(({ peakMib }) => peakMib ?? []);
  return {
    status: 'finished',
    seconds: median(runs.map(({ seconds }) => seconds)),
    runs: runs.length,
    ...(peaks.length > 0 && { peakMib: Math.max(...peaks) }),
    ...(rows !== undefined && { rows }),
  };
}

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2;
}
