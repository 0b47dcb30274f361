// The compiled code that commands keep beside the runtime.
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { hasBytecodeFor } from '../../src/guard/bytecode';
import { warmUpRunCommand } from '../../src/guard/warm-up';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { DIST, IS_WINDOWS, newHome } from '../support/sandbox.mjs';

const secret = token(32);

function homeWithRuntime() {
  const home = newHome({ 'shop/.env': `API_KEY=${secret}\n` });
  const runtime = home.path('.serein/runtime');
  mkdirSync(runtime, { recursive: true });
  for (const name of ['cli.cjs', 'launch.cjs']) copyFileSync(join(DIST, name), join(runtime, name));
  const launch = (...args) => home.run([process.execPath, '--', join(runtime, 'launch.cjs'), ...args]);
  return { ...home, runtime, launch, bundle: join(runtime, 'cli.cjs'), cache: join(runtime, 'cli.cache') };
}

test('a command saves its bytecode once, with no value in it, and wrong usage saves none', () => {
  const { launch, cache } = homeWithRuntime();
  expect([launch(secret).status, existsSync(cache)]).toEqual([2, false]);
  const first = launch('keys').stdout;
  const saved = statSync(cache).mtimeMs;
  expect([first, launch('keys').stdout, statSync(cache).mtimeMs]).toEqual([
    expect.stringMatching(/API_KEY +set/),
    first,
    saved,
  ]);
  expect(leaks(readFileSync(cache, 'latin1'), [secret])).toBe(false);
});

test('bytecode that is cut short, or is of an older bundle, is not used', () => {
  const { launch, write, bundle, cache } = homeWithRuntime();
  launch('log');
  write({ '.serein/runtime/cli.cache': readFileSync(cache).subarray(0, 5000) });
  expect(launch('log').stdout).toMatch(/^Nothing was refused/);
  // Of the same length, which is all that V8 compares.
  write({
    '.serein/runtime/cli.cjs': readFileSync(bundle, 'utf8').replace('Nothing was refused', 'NOTHING was refused'),
  });
  expect(launch('log').stdout).toMatch(/^NOTHING was refused/);
});

test.skipIf(IS_WINDOWS)('a guard has the bytecode of `run` saved, for the sandboxes that cannot', async () => {
  const { machine, runtime, bundle } = homeWithRuntime();
  vi.useFakeTimers();
  warmUpRunCommand(machine, runtime);
  vi.runAllTimers();
  vi.useRealTimers();
  await vi.waitFor(() => expect(hasBytecodeFor(bundle, 'run')).toBe(true), 20_000);
});
