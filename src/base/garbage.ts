/** A buffer of this size is large enough to be worth forcing a garbage collection for. */
export const HUGE_BYTES = 1 << 24;

/**
 * Frees this thread's unused buffers now. V8 gives them back to the system only in a full collection, which may not come
 * before as much memory has been taken again. The inspector can ask for one without `--expose-gc`, a flag that belongs
 * to the whole process and so to the library's host. A session within the process opens no port.
 */
export async function collectGarbage(): Promise<void> {
  try {
    const { Session } = await import('node:inspector/promises');
    const session = new Session();
    session.connect();
    await session.post('HeapProfiler.collectGarbage').finally(() => session.disconnect());
  } catch {
    // Node may be built without the inspector, or forbid it under --permission. V8 then collects in its own time.
  }
}
