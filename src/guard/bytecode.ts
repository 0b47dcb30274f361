// Compiling a bundle is a third to a half of its start. So V8's bytecode is kept beside it, in a `.cache` file.
// V8 compiles a function at its first call, so the cache is saved after the bundle has done some work.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { attempt, statOf } from '../platform/files';

/** By then a guard has served its first calls. */
const SAVE_AFTER_MILLISECONDS = 1200;

/** The file holds a line with the stamp, a line with the tasks, and the bytecode. */
interface Cache {
  /** The kinds of work, such as commands, whose functions are in the bytecode. */
  readonly tasks: readonly string[];
  readonly bytecode: Buffer;
}

export interface CompiledBundle {
  /** Runs it as `require` would, and gives its exports. It can load only Node's own modules. */
  run(): unknown;
  /** Adds what has been compiled by now to the cache, unless that covers the task already. */
  saveAfter(task: string): void;
}

const cachePathOf = (bundlePath: string): string => bundlePath.replace(/cjs$/, 'cache');

/** Of the source, V8 checks only the length. */
function stampOf(bundlePath: string): string {
  const { size, mtimeMs } = statSync(bundlePath);
  return `${size} ${mtimeMs} ${process.versions.v8}\n`;
}

function readCache(bundlePath: string, stamp = stampOf(bundlePath)): Cache | undefined {
  const path = cachePathOf(bundlePath);
  const bytes = statOf(path)?.isFile() ? attempt(() => readFileSync(path)) : undefined;
  if (bytes?.toString('latin1', 0, stamp.length) !== stamp) return undefined;
  const tasksEnd = bytes.indexOf('\n', stamp.length);
  return { tasks: bytes.toString('utf8', stamp.length, tasksEnd).split(' '), bytecode: bytes.subarray(tasksEnd + 1) };
}

/** A read-only or full home only makes the next start slower. */
function writeCache(path: string, header: string, script: Script): void {
  const temporary = `${path}.${process.pid}`;
  attempt(() => {
    // The header goes first, so that a sandbox refuses it before the bytecode is put together.
    writeFileSync(temporary, header, { mode: 0o600 });
    writeFileSync(temporary, script.createCachedData(), { flag: 'a', flush: true });
    // V8 does not check the bytecode for damage, so it is whole on disk before it gets its name.
    renameSync(temporary, path);
  });
  attempt(() => rmSync(temporary, { force: true }));
}

export const hasBytecodeFor = (bundlePath: string, task: string): boolean =>
  readCache(bundlePath)?.tasks.includes(task) ?? false;

export function compileBundle(bundlePath: string): CompiledBundle {
  const stamp = stampOf(bundlePath);
  const cache = readCache(bundlePath, stamp);
  const code = readFileSync(bundlePath, 'utf8').replace(/^#!.*/, '');
  const script = new Script(`(function (module, require, __dirname) {${code}\n})`, {
    filename: bundlePath,
    cachedData: cache?.bytecode,
  });
  const tasks = cache && !script.cachedDataRejected ? cache.tasks : [];
  return {
    run() {
      const loaded = { exports: {} };
      script.runInThisContext()(loaded, require, dirname(bundlePath));
      return loaded.exports;
    },
    saveAfter(task) {
      if (!tasks.includes(task)) writeCache(cachePathOf(bundlePath), `${stamp}${[...tasks, task].join(' ')}\n`, script);
    },
  };
}

/** Loads the guard's bundle. */
export function loadWithBytecode(bundlePath: string): unknown {
  const bundle = compileBundle(bundlePath);
  setTimeout(() => bundle.saveAfter('serve'), SAVE_AFTER_MILLISECONDS).unref();
  return bundle.run();
}
