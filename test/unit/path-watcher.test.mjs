import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PathWatcher } from '../../src/vscode/path-watcher';
import { temporaryFolder } from '../support/sandbox.mjs';

function watchSettings() {
  const folder = join(temporaryFolder(), '.claude');
  const [path, onChange] = [join(folder, 'settings.json'), vi.fn()];
  const watcher = new PathWatcher(onChange);
  onTestFinished(() => watcher.dispose());
  const renew = () => watcher.watch([path]);
  renew();
  return { folder, path, onChange, renew };
}

test('a file in a new folder is reported, though the watchers are renewed before its event arrives', async () => {
  const { folder, path, onChange, renew } = watchSettings();
  mkdirSync(folder);
  writeFileSync(path, '{}');
  renew();
  await expect.poll(() => onChange).toHaveBeenCalled();

  onChange.mockClear();
  rmSync(folder, { recursive: true });
  renew();
  await expect.poll(() => onChange).toHaveBeenCalled();
});

test('renewing the watchers reports nothing by itself, and later changes still arrive', async () => {
  const { folder, onChange, renew } = watchSettings();
  renew();
  expect(onChange).not.toHaveBeenCalled();
  mkdirSync(folder);
  await expect.poll(() => onChange).toHaveBeenCalled();
});
