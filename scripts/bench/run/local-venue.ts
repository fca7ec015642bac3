import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { DataCache } from '../data/cache';
import type { Unfinished } from '../results';
import type { Contender } from '../workloads/workload';
import type { Venue } from './contest';
import { type Measurement, measure, type Surroundings } from './measure';
import { isOnPath } from './programs';

interface LocalSettings {
  /** An empty folder on the same file system as the tables. */
  folder: string;
  data: DataCache;
  /** The folder of mrjoin's executables. */
  bin: string;
  signal: AbortSignal;
}

/** Runs commands in a folder that holds their inputs and nothing else. */
export class LocalVenue implements Venue {
  private readonly inputs = new Set<string>();

  constructor(private readonly settings: LocalSettings) {
    this.clear();
  }

  async admit(contender: Contender): Promise<Unfinished | undefined> {
    const missing = contender.peer?.programs.find((program) => !isOnPath(program));
    if (missing !== undefined) return { status: 'not run', reason: `${missing} is not on PATH` };

    for (const table of contender.inputs) {
      if (this.inputs.has(table.file)) continue;
      execFileSync('cp', ['--recursive', '--link', this.settings.data.pathOf(table), this.settings.folder]);
      this.inputs.add(table.file);
    }
    for (const command of contender.prepare ?? []) {
      const preparation = await measure(command, this.surroundingsOf(contender));
      if (preparation.status === 'failed') return preparation;
      if (command.stdout !== undefined) this.inputs.add(command.stdout);
    }
    return undefined;
  }

  run(contender: Contender): Promise<Measurement> {
    const { folder } = this.settings;
    this.clear();
    // No run pays for writing back another's pages, or for being the first to read an input from disk.
    execFileSync('sync', ['--file-system', folder]);
    const files = contender.inputs.map((table) => table.file);
    execFileSync('find', [...files, '-type', 'f', '-exec', 'cat', '{}', '+'], { cwd: folder, stdio: 'ignore' });
    return measure(contender, this.surroundingsOf(contender));
  }

  fetchOutput(file: string): string {
    return join(this.settings.folder, file);
  }

  private surroundingsOf(contender: Contender): Surroundings {
    const { folder, bin, signal } = this.settings;
    // The rest of the environment is left out: NODE_EXTRA_CA_CERTS, for one, slows every start of Node.
    const env = {
      PATH: [contender.baselineBin ?? bin, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: folder,
      TMPDIR: join(folder, 'tmp'),
      LC_ALL: 'C',
    };
    return { cwd: folder, env, signal };
  }

  private clear(): void {
    const { folder } = this.settings;
    for (const name of readdirSync(folder)) {
      if (!this.inputs.has(name)) rmSync(join(folder, name), { recursive: true });
    }
    mkdirSync(join(folder, 'tmp'));
  }
}
