// The mrjoin command: a thin caller of the library that owns the terminal, the signals and the exit status.
import { asJoinError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { TooFewMatchesError } from '../library/index.js';
import { Job, NAMES_FLAGS } from '../library/job.js';
import type { DiffRequest } from '../options/options.js';
import { streamSink } from '../storage/sink.js';
import { paint } from './colour.js';
import { type Invocation, parseCommandLine } from './commands.js';
import { optimiseOnlyHotLoops } from './optimiser.js';
import { ProgressBar } from './progress-bar.js';
import { reportText } from './report-text.js';
import { abortOnSignal } from './signals.js';
import { isOnScreen, tell } from './stderr.js';

/** Node resets ignored signals as it starts, so `nohup` has no effect, and mrjoin cannot tell that it was used. */
const HANGUP_HINT =
  '  To keep a job running after its terminal closes, start it as `setsid mrjoin …` or `mrjoin … & disown`; nohup is not enough.\n';

export async function cliMain(args: string[]): Promise<void> {
  const { signal, release } = abortOnSignal();
  try {
    const [command, ...rest] = args[0] === 'help' && args.length > 1 ? [args[1], '--help', ...args.slice(2)] : args;
    if (command === 'completion') await (await import('./completion/index.js')).completion(rest);
    else if (command === 'suggest') await (await import('./suggest.js')).suggestCommand(rest, signal);
    else await run(parseCommandLine(command === undefined ? [] : [command, ...rest]), signal);
    release();
  } catch (thrown) {
    release();
    if (signal.aborted) {
      const hint = signal.reason === 'SIGHUP' ? HANGUP_HINT : '';
      tell(`mrjoin: interrupted by ${signal.reason}; unfinished and temporary files were removed\n${hint}`);
      // Ending by the same signal, and not with an exit status, tells a calling script to stop too.
      process.kill(process.pid, signal.reason);
    } else {
      const error = asJoinError(thrown);
      // The error for a closed pipe has status 0, which must not replace a status that --exit-code has set.
      process.exitCode = error.exitStatus || process.exitCode;
      if (error.exitStatus !== 0) tell(`${paint('red', 'mrjoin:')} ${printable(error.message)}\n`);
    }
  }
}

async function run({ command, inputs, options, explain, exitCode }: Invocation, signal: AbortSignal): Promise<void> {
  // There is no progress bar if the rows go to the terminal, because the bar would be drawn over them.
  const hasScreen = isOnScreen() && !(options.output === undefined && process.stdout.isTTY);
  const bar = hasScreen && !options.quiet ? new ProgressBar(process.stderr) : undefined;
  const own = { ...options, output: options.output ?? process.stdout, signal, onProgress: bar?.update };
  const job = Object.assign(new Job({ kind: command, inputs, options: own }), { [NAMES_FLAGS]: true });
  if (explain)
    return streamSink(process.stdout, 'standard output').write(
      Buffer.from(await job.explain().finally(() => bar?.close())),
    );
  optimiseOnlyHotLoops();
  const running =
    command === 'diff'
      ? (await import('./diff.js')).runDiff(job, { kind: command, inputs, options: own } as DiffRequest, exitCode)
      : job.run();
  const outcome = await running
    .finally(() => bar?.close())
    .catch((error) => (error instanceof TooFewMatchesError ? error : Promise.reject(error)));
  const hasFailed = outcome instanceof TooFewMatchesError;
  if (!options.quiet) tell(reportText(hasFailed ? outcome.report : outcome));
  if (hasFailed) throw outcome;
}
