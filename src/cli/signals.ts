const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Signals within this time count as one request to stop, as `timeout`, `npm run` and a closing terminal each send
 * several.
 */
const SAME_REQUEST_MS = 2000;

/**
 * Turns the first signal into an abort, with the signal's name as the reason. A later request to stop ends the process
 * at once.
 */
export function abortOnSignal(): { signal: AbortSignal; release(): void } {
  const stop = new AbortController();
  let firstAt = 0;
  const release = (): void => {
    for (const name of SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    if (!stop.signal.aborted) {
      firstAt = Date.now();
      stop.abort(name);
    } else if (Date.now() - firstAt > SAME_REQUEST_MS) {
      release();
      process.kill(process.pid, name);
    }
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  return { signal: stop.signal, release };
}
