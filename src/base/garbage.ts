/** Buffers of this size are worth a collection of their own. */
export const HUGE_BYTES = 1 << 24;

/** Buffers go back to the system only in a full collection, which may not come before as much is taken again. */
export async function collectGarbage(): Promise<void> {
  const [{ setFlagsFromString }, { runInNewContext }] = await Promise.all([import('node:v8'), import('node:vm')]);
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  collect();
  // Buffers are freed in the background, and only the next collection waits for that.
  collect();
  setFlagsFromString('--no-expose-gc');
}
