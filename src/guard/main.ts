// What the launcher runs for `serein hook AGENT`. Compiling the guard is half of a call's cost, so V8's bytecode is kept.
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type * as Entry from './entry';

/** Each save adds the functions that the call used, so the first few calls of each kind fill the cache. */
const SAVES = 8;

const [sourcePath, cachePath] = [`${__dirname}/guard.cjs`, `${__dirname}/guard.cache`];
const { size, mtimeMs } = statSync(sourcePath);
// V8 checks its own version, but of the source only its length.
const stamp = `${size} ${mtimeMs}\n`;

function readCache(): { saves: number; cachedData?: Buffer } {
  const stored = statSync(cachePath, { throwIfNoEntry: false })?.isFile() ? readFileSync(cachePath) : undefined;
  if (stored?.toString('latin1', 1, stamp.length + 1) !== stamp) return { saves: 0 };
  return { saves: stored[0] ?? 0, cachedData: stored.subarray(stamp.length + 1) };
}

function saveCache(script: Script, saves: number): void {
  const temporary = `${cachePath}.${process.pid}`;
  try {
    writeFileSync(temporary, Buffer.concat([Buffer.of(saves), Buffer.from(stamp), script.createCachedData()]), {
      mode: 0o600,
    });
    renameSync(temporary, cachePath);
  } catch {
    // A read-only home is only slower.
  }
}

const { saves, cachedData } = readCache();
const script = new Script(`(function (module, require) {${readFileSync(sourcePath, 'utf8')}\n})`, {
  filename: sourcePath,
  cachedData,
});
const loaded = { exports: {} as typeof Entry };
script.runInThisContext()(loaded, require);

const [agent = '', mode] = process.argv.slice(2);
if (mode === '--held') loaded.exports.hold(agent);
else {
  void loaded.exports.answer(agent).then(() => {
    const made = script.cachedDataRejected ? 0 : saves;
    // Serein's own checks leave no trace.
    if (made < SAVES && !process.env.SEREIN_SELF_TEST) saveCache(script, made + 1);
    process.exit();
  });
}
