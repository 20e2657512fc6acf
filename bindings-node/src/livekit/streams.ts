/** A way to stop reading a stream that keeps none of what was read. */

/**
 * Stands in for `stream`, and seems to end when `signal` aborts. Racing each read against one promise
 * for the abort would do that too, but the promise then keeps every result.
 */
export function untilAborted(stream: ReadableStream, signal: AbortSignal): object {
  const endOrThrow = (error: unknown) => {
    if (!signal.aborted) throw error;
    return { done: true };
  };
  return {
    getReader() {
      const reader = stream.getReader();
      const releaseLock = () => reader.releaseLock(); // this rejects a pending read
      if (signal.aborted) releaseLock();
      signal.addEventListener('abort', releaseLock);
      return { read: () => reader.read().catch(endOrThrow), releaseLock };
    },
  };
}
