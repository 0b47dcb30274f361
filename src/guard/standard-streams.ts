// Blocking reads and writes: setting up Node's own streams would cost more than the rest of a call.
import { readSync, writeSync } from 'node:fs';

/** An agent may hand over a pipe that does not block. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function readInput(): string {
  // Memory that is never written to costs nothing.
  let bytes = Buffer.allocUnsafeSlow(4 * 1024 * 1024);
  for (let length = 0; ; ) {
    if (length === bytes.length) bytes = Buffer.concat([bytes, Buffer.allocUnsafeSlow(length)]);
    const read = whenReady(() => readSync(0, bytes, length, bytes.length - length, null));
    // The decoder drops the byte-order mark that PowerShell starts its pipes with.
    if (read === 0) return new TextDecoder().decode(bytes.subarray(0, length));
    length += read;
  }
}

export function writeOutput(text: string): void {
  // Room for the worst case spares a pass that only measures.
  const bytes = Buffer.allocUnsafeSlow(text.length * 3);
  const length = bytes.write(text);
  for (let at = 0; at < length; ) at += whenReady(() => writeSync(1, bytes, at, length - at));
}
