/**
 * The memory of binary messages. A new 96 kB buffer costs a page fault for each 4 kB, which is more
 * than making the message does, so the process keeps one that has been sent for the next.
 */
const own = new WeakSet<ArrayBufferLike>();
let spare: ArrayBufferLike | undefined;

/** Room for a message, at the start of memory that nothing else uses. */
export function takeBuffer(size: number): Buffer {
  let memory = spare;
  spare = undefined;
  if (memory === undefined || memory.byteLength < size) {
    memory = new ArrayBuffer(size);
    own.add(memory);
  }
  return Buffer.from(memory, 0, size);
}

export function isFromTakeBuffer(data: Buffer): boolean {
  return own.has(data.buffer) && data.byteOffset === 0;
}

/** Nobody may read `data` after this. */
export function giveBack(data: Buffer): void {
  spare = data.buffer;
}
