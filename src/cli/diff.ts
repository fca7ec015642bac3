// Runs `mrjoin diff`. Unlike a join, a diff lays its rows out for a terminal, and can set the exit status.
import { JoinError } from '../base/errors.js';
import type { Job, Report } from '../library/index.js';
import type { DiffRequest } from '../options/options.js';
import { execute } from '../runners/execute.js';

const TABLES_DIFFER = 3;

/**
 * Runs a diff, and sets the exit status under --exit-code. If the rows go to a terminal, `request` is run directly.
 * Otherwise `job`, which was made from the same request, is run.
 */
export async function runDiff(job: Job<unknown>, request: DiffRequest, setsExitCode: boolean): Promise<Report> {
  const setStatus = (differs?: boolean): void => {
    if (setsExitCode && differs) process.exitCode = TABLES_DIFFER;
  };
  try {
    const report = await (isForScreen(request) ? showOnScreen(request) : job.run());
    setStatus(report.diff?.differs);
    return report;
  } catch (error) {
    // If a reader such as `head` leaves early, the diff is unfinished, and the tables are assumed to differ.
    setStatus(error instanceof JoinError && error.code === 'CLOSED_PIPE');
    throw error;
  }
}

function isForScreen({ options }: DiffRequest): boolean {
  const { output, outputFormat, outputDelimiter, outputEscape, bom } = options;
  const namesFormat = (outputFormat ?? outputDelimiter ?? outputEscape ?? bom) !== undefined;
  return output === process.stdout && process.stdout.isTTY && !namesFormat;
}

async function showOnScreen({ options, ...request }: DiffRequest): Promise<Report> {
  const givesRows = options.rows || (options.on ?? options.leftOn ?? options.rightOn) === undefined;
  const screen = new (await import('./diff-screen.js')).DiffScreen(process.stdout, givesRows);
  const report = await execute({ ...request, options: { ...options, output: undefined } }, screen);
  await screen.flush();
  return report;
}
