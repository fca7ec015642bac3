import { execFileSync } from 'node:child_process';
import { differenceOf, digestFile } from '../check/digest';
import { disorderOf } from '../check/order';
import { expectedDigest } from '../check/reference';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import type { Outcome, Unfinished, WorkloadResults } from '../results';
import { type Contender, commandLine, type Workload } from '../workloads/workload';
import type { Measured, Measurement } from './measure';

/** A first run this many times as long as a rival's has lost, and more runs would not change that. */
const HOPELESS_RATIO = 1.35;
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
  outputBytes?: number;
  /** The checksum and the size of the output whose rows were checked last. */
  checked?: string;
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
  const start = performance.now();
  const entries: Entry[] = [];
  for (const contender of workload.contenders)
    entries.push({ contender, runs: [], ending: await venue.admit(contender) });

  for (let round = 0; round < runs * (workload.runsFactor ?? 1); round++) {
    const field = entries.filter((entry) => entry.ending === undefined && !isHopeless(entry, entries));
    // Whoever runs first finds the machine in a slightly different state, so the order alternates.
    for (const entry of round % 2 === 0 ? field : field.reverse()) await runOnce(entry, venue, data);
  }
  log(`  ${workload.id} took ${Math.round((performance.now() - start) / 1000)} s, with its tables and checks`);
  return { workload, results: entries.map((entry) => ({ contender: entry.contender, outcome: outcomeOf(entry) })) };
}

async function runOnce(entry: Entry, venue: Venue, data: DataCache): Promise<void> {
  const { contender } = entry;
  const isFirst = entry.runs.length === 0;
  if (isFirst) log(`  $ ${commandLine(contender)}`);
  const measurement = await venue.run(contender);
  if (measurement.status === 'finished') {
    const { seconds, cpuSeconds } = measurement;
    const cpu = cpuSeconds === undefined ? '' : `, and ${cpuSeconds.toFixed(2)} s of processor time`;
    if (isFirst || seconds > BRIEF_SECONDS) log(`  ${contender.name}: ${seconds.toFixed(2)} s${cpu}`);
    entry.runs.push(measurement);
    // A race can spoil any one run, so each of ours is checked.
    if (isFirst || isOurs(contender)) checkOutput(entry, venue, data);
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
  const path = venue.fetchOutput(file);
  // mrjoin writes the same bytes each time, and reading their rows again would take longer than the run did.
  const checksum = execFileSync('cksum', [path], { encoding: 'utf8' });
  if (checksum === entry.checked) return;
  entry.checked = checksum;
  entry.outputBytes = Number(checksum.split(' ')[1]);
  const actual = digestFile(path, rows.format, { ignoredLeadingCells });
  const reason = differenceOf(actual, expectedDigest(rows, data)) ?? disorderOf(path, rows);
  if (reason !== undefined) entry.ending = { status: 'wrong rows', reason };
  entry.rows = actual.rows - (rows.hasHeader ? 1 : 0);
}

/** A peer has to be the fastest peer to decide a target, and the baseline has to be near mrjoin, which comes first. */
function isHopeless({ contender, runs }: Entry, entries: Entry[]): boolean {
  if (isOurs(contender) || runs.length === 0 || quickest(runs) < BRIEF_SECONDS) return false;
  const rivals = contender.peer ? entries.filter((entry) => entry.contender.peer) : entries.slice(0, 1);
  return rivals.some((rival) => rival.ending === undefined && quickest(runs) > HOPELESS_RATIO * quickest(rival.runs));
}

function isOurs({ peer, baselineBin }: Contender): boolean {
  return peer === undefined && baselineBin === undefined;
}

function quickest(runs: Measured[]): number {
  return Math.min(...runs.map(({ seconds }) => seconds));
}

function outcomeOf({ runs, rows, outputBytes, ending }: Entry): Outcome {
  if (ending) return ending;
  const peaks = runs.flatMap(({ peakMib }) => peakMib ?? []);
  return {
    status: 'finished',
    seconds: median(runs.map(({ seconds }) => seconds)),
    runs: runs.length,
    ...(peaks.length > 0 && { peakMib: Math.max(...peaks) }),
    ...(rows !== undefined && { rows, outputBytes }),
  };
}

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2;
}
