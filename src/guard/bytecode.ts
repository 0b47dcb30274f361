// Compiling the bundle is half of a guard's start, which its agent waits for. So V8's bytecode is kept beside it.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { attempt, statOf } from '../platform/files';

/** By then the guard has served its first calls, and their functions are in the bytecode too. */
const SAVE_AFTER_MILLISECONDS = 1200;

function save(path: string, bytes: Buffer): void {
  const temporary = `${path}.${process.pid}`;
  // A read-only or full home is only slower.
  attempt(() => {
    writeFileSync(temporary, bytes, { mode: 0o600 });
    renameSync(temporary, path);
  });
  attempt(() => rmSync(temporary, { force: true }));
}

/** As `require` does for a bundle that needs only Node's own modules. */
export function loadWithBytecode(sourcePath: string): unknown {
  const cachePath = sourcePath.replace(/cjs$/, 'cache');
  const { size, mtimeMs } = statSync(sourcePath);
  // V8 checks its own version, but of the source only its length.
  const stamp = Buffer.from(`${size} ${mtimeMs}\n`);
  const stored = statOf(cachePath)?.isFile() ? attempt(() => readFileSync(cachePath)) : undefined;
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined;

  const source = `(function (module, require) {${readFileSync(sourcePath, 'utf8')}\n})`;
  const script = new Script(source, { filename: sourcePath, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const saveNow = (): void => save(cachePath, Buffer.concat([stamp, script.createCachedData()]));
    setTimeout(saveNow, SAVE_AFTER_MILLISECONDS).unref();
  }
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, require);
  return loaded.exports;
}
