// The mrjoin command: a thin caller of the library that owns the terminal, the signals and the exit status.
import { CommanderError } from 'commander';
import { asJoinError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { type JoinOptions, join, type SelfJoinOptions, selfJoin } from '../library/index.js';
import { streamSink } from '../storage/sink.js';
import { paint } from './colour.js';
import { type Invocation, parseCommandLine } from './commands.js';
import { ProgressBar } from './progress-bar.js';
import { reportText } from './report-text.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function cliMain(args: string[]): Promise<void> {
  const stop = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void => {
    // A second signal ends the process at once.
    for (const name of SIGNALS) process.off(name, onSignal);
    stop.abort(signal);
  };
  for (const name of SIGNALS) process.on(name, onSignal);

  try {
    await run(parseCommandLine(args), stop.signal);
  } catch (thrown) {
    if (stop.signal.aborted) {
      tell(`mrjoin: interrupted by ${stop.signal.reason}; unfinished and temporary files were removed\n`);
      // Dying of the signal tells a calling script to stop too.
      process.kill(process.pid, stop.signal.reason);
    } else if (thrown instanceof CommanderError) {
      process.exitCode = thrown.exitCode === 0 ? 0 : 2;
    } else {
      const error = asJoinError(thrown);
      process.exitCode = error.exitStatus;
      if (error.exitStatus !== 0) tell(`${paint('red', 'mrjoin:')} ${printable(error.message)}\n`);
    }
  }
  for (const name of SIGNALS) process.off(name, onSignal);
}

async function run({ command, inputs, options, explain }: Invocation, signal: AbortSignal): Promise<void> {
  // A bar would be drawn over rows that go to the same terminal.
  const hasScreen =
    process.stderr.isTTY && process.env.TERM !== 'dumb' && !(options.output === undefined && process.stdout.isTTY);
  const bar = hasScreen && !options.quiet ? new ProgressBar(process.stderr) : undefined;
  const own = { ...options, output: options.output ?? process.stdout, signal, onProgress: bar?.update };
  const job = command === 'join' ? join(inputs, own as JoinOptions) : selfJoin(inputs[0], own as SelfJoinOptions);
  if (explain)
    return streamSink(process.stdout, 'standard output').write(
      Buffer.from(await job.explain().finally(() => bar?.close())),
    );
  const report = await job.run().finally(() => bar?.close());
  if (!options.quiet) tell(reportText(report, command));
}

function tell(text: string): void {
  process.stderr.on('error', () => {}).write(text);
}
