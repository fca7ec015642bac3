const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `timeout`, `npm run` and a closing terminal each send one request as several signals. */
const SAME_REQUEST_MS = 2000;

/** Turns the first signal into an abort, whose reason is its name. A later request ends the process at once. */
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
