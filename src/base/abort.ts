const waiting = new WeakMap<AbortSignal, Set<() => void>>();

function tellAll({ target }: Event): void {
  for (const listener of waiting.get(target as AbortSignal) ?? []) listener();
}

/**
 * Listens for an abort, and returns a function that stops listening. All jobs on one signal share one event listener,
 * because Node warns of a leak at the eleventh.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const listeners = waiting.get(signal) ?? new Set();
  waiting.set(signal, listeners.add(listener));
  signal.addEventListener('abort', tellAll);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener('abort', tellAll);
  };
}
