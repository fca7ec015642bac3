// Times entries one after another, and checks that each run succeeded and wrote about the rows that it should.
import { join } from 'node:path';
import { split } from 'shlex';
import { DataCache } from '../data/cache';
import { scaled } from '../data/tables';
import { inScratchFolder } from '../lifecycle';
import { log } from '../log';
import { LocalVenue } from '../run/local-venue';
import type { Measured } from '../run/measure';
import { isOnPath } from '../run/programs';
import { type Command, pipeline } from '../workloads/workload';
import { countRows } from './count-rows';
import type { Entry } from './entry';
import { peerCommand, peerName } from './peer';
import { MATCHED, ORDER_COUNT } from './rows';
import { isTable, tableNamed } from './tables';
import type { Variant } from './variants';

/** An entry that costs more than this many times the plain join needs a reason. */
export const MOST_COST = 2;
/** The plain join is timed again after so many entries, as a shared machine's speed drifts. */
const ENTRIES_FOR_A_BASE = 25;
const PLAIN_RUNS = 2;
/** A header, and the brackets of a JSON list, count as rows. */
const SPARE_ROWS = 10;

export interface SweepSettings {
  variant: Variant;
  scale: number;
  runs: number;
  dataDir: string;
  bin: string;
  signal: AbortSignal;
}

export interface Times {
  seconds: number;
  cpuSeconds: number;
}

export interface Timing {
  entry: Entry;
  ours: Times;
  plain: Times;
  peer?: Times & { name: string };
}

export const costOf = ({ ours, plain }: Timing, figure: keyof Times): number => ours[figure] / plain[figure];

/** Gives a timing for each entry that ran soundly, and a line for each that did not. */
export async function sweep([plain, ...entries]: Entry[], settings: SweepSettings) {
  const [timings, faults]: [Timing[], string[]] = [[], []];
  for (const size of new Set(entries.map((entry) => entry.size ?? 1))) {
    const timer = new Timer(settings, size);
    let base: Times | undefined;
    for (const [at, entry] of entries.filter((entry) => (entry.size ?? 1) === size).entries()) {
      if (base === undefined || at % ENTRIES_FOR_A_BASE === 0) base = await timer.plain(plain);
      try {
        const timing: Timing = { entry, ours: await timer.ours(entry, settings.runs), plain: base };
        if (costOf(timing, 'cpuSeconds') > MOST_COST) timing.peer = await timer.peer(entry);
        const peer = timing.peer ? `; ${timing.peer.name}: ${describe(timing.peer)}` : '';
        log(`${costOf(timing, 'cpuSeconds').toFixed(1).padStart(5)}  ${entry.label}: ${describe(timing.ours)}${peer}`);
        timings.push(timing);
      } catch (error) {
        settings.signal.throwIfAborted();
        faults.push(`${entry.label}: ${(error as Error).message}`);
        log(`FAULT  ${faults.at(-1)}`);
      }
    }
  }
  return { timings, faults };
}

const describe = ({ seconds, cpuSeconds }: Times): string =>
  `${seconds.toFixed(2)} s, and ${cpuSeconds.toFixed(2)} s of processor time`;

/** Runs commands on the tables of one size. */
class Timer {
  private plainRows?: number;
  private readonly orders: number;
  private readonly data: DataCache;

  constructor(
    private readonly settings: SweepSettings,
    size: number,
  ) {
    const { variant, dataDir } = settings;
    const scale = settings.scale * variant.size * size;
    this.orders = scaled(ORDER_COUNT, scale);
    this.data = new DataCache(join(dataDir, `sweep-${variant.shape.name}`), scale);
  }

  async plain(entry: Entry): Promise<Times> {
    const timed = await this.ours(entry, Math.max(PLAIN_RUNS, this.settings.runs));
    this.plainRows = timed.rows;
    log(`${entry.label}, on ${this.orders} orders: ${describe(timed)}`);
    return timed;
  }

  ours(entry: Entry, runs: number): Promise<Times & { rows: number }> {
    return this.quickest({ argv: pipeline(entry.command), timesItself: this.settings.variant.inLibrary }, entry, runs);
  }

  async peer(entry: Entry): Promise<Timing['peer']> {
    if (entry.peer === undefined) return undefined;
    const command = peerCommand(entry.peer, filesOf(entry), entry.output);
    if (!['duckdb', command.argv[0]].every(isOnPath)) return undefined;
    return { ...(await this.quickest(command, entry, this.settings.runs)), name: peerName(entry.peer) };
  }

  /** Other work on the machine only ever adds time, so the quickest run is the truest. */
  private quickest(command: Command, entry: Entry, runs: number): Promise<Times & { rows: number }> {
    const { data, settings } = this;
    const inputs = filesOf(entry).map((file) => tableNamed(file, settings.variant.shape, data));
    const contender = { ...command, name: entry.label, inputs };
    return inScratchFolder(settings.dataDir, async (folder) => {
      const venue = new LocalVenue({ ...settings, folder, data });
      await venue.admit(contender);
      const measured: Measured[] = [];
      let rows = 0;
      while (measured.length < runs) {
        const measurement = await venue.run(contender);
        if (measurement.status !== 'finished') throw new Error(measurement.reason);
        measured.push(measurement);
        rows = countRows(venue.fetchOutput(entry.output));
        this.checkRows(entry, rows);
      }
      const least = (figure: keyof Times): number => Math.min(...measured.map((run) => run[figure] ?? Number.NaN));
      return { seconds: least('seconds'), cpuSeconds: least('cpuSeconds'), rows };
    });
  }

  private checkRows({ rows: share }: Entry, rows: number): void {
    const exact = share === undefined ? this.plainRows : undefined;
    const expected = exact ?? Math.round((share ?? MATCHED) * this.orders);
    const allowed = SPARE_ROWS + (exact === undefined ? 0.15 * expected : 0);
    if (Math.abs(rows - expected) > allowed) throw new Error(`${rows} rows where about ${expected} were expected`);
  }
}

const filesOf = ({ command }: Entry): string[] => split(command).filter(isTable);
