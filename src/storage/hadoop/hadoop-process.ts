import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { requireHadoop } from './installation.js';

/** Java reads arguments in the locale's encoding, and the job's progress and counters are in its log. */
const ENVIRONMENT = { LC_ALL: 'C.UTF-8', HADOOP_ROOT_LOGGER: 'INFO,console' };

const MOST_LINES_KEPT = 2000;

/** One run of the hadoop command. */
export class HadoopProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** The last lines of its stderr. */
  readonly log: string[] = [];
  readonly succeeded: Promise<boolean>;

  constructor(args: string[], onLine?: (line: string) => void) {
    // In a group of its own, Ctrl-C does not reach it: a job has to be killed first, and clean-ups have to finish.
    this.child = spawn(requireHadoop(), args, { env: { ...process.env, ...ENVIRONMENT }, detached: true });
    this.child.stdin.on('error', () => {});
    createInterface({ input: this.child.stderr }).on('line', (line) => {
      if (this.log.push(line) > MOST_LINES_KEPT) this.log.shift();
      onLine?.(line);
    });
    this.succeeded = new Promise((resolve) => {
      this.child.on('error', (error) => {
        this.log.push(error.message);
        resolve(false);
      });
      this.child.on('close', (status) => resolve(status === 0));
    });
  }

  /** The line that says what went wrong, without the log's chatter and Java's stack. */
  get complaint(): string {
    const lines = this.log.filter(
      (line) => line.trim() !== '' && !/^\s+(at |\.\.\. )|\b(INFO|WARN|DEBUG)\b|^SLF4J/.test(line),
    );
    return (lines[0] ?? 'it gave no reason').replace(/^[\d/:, -]+ ERROR [\w.]+: /, '');
  }

  async stop(): Promise<void> {
    this.child.kill('SIGTERM');
    this.child.stdout.destroy();
    await this.succeeded;
  }
}
