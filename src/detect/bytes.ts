// The searches that read every character of an output read it as bytes, which V8 does twice as fast as a string.

/** A character counts by its low byte, which is enough to tell values apart. */
export const lowBytes = (text: string): Buffer => Buffer.from(text, 'latin1');

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Smaller buffers are cheap to make, and larger ones are too rare to keep. */
const SMALLEST_KEPT = 16 * 1024;
const LARGEST_KEPT = 2560 * 1024;
const spareBuffers: Buffer[] = [];

/**
 * Lends `use` a buffer of any content, which it must not keep. The system takes as long to hand over a fresh megabyte
 * as a search takes to read it, so large buffers are used again.
 */
export function withBuffer<T>(length: number, use: (buffer: Buffer) => T): T {
  if (length < SMALLEST_KEPT || length > LARGEST_KEPT) return use(Buffer.allocUnsafe(length));
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(LARGEST_KEPT);
  const result = use(buffer.subarray(0, length));
  spareBuffers.push(buffer);
  return result;
}
