import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { filesToScan, scanHistory } from '../../src/proof/scan';
import { Leaks } from '../../src/vscode/leaks';
import { newShop } from '../support/sandbox.mjs';

/** The editor's storage, with a keychain that answers each read only when the test says so. */
function slowStorage() {
  const state = new Map();
  const answers = [];
  const context = {
    workspaceState: { get: (key, absent) => state.get(key) ?? absent, update: async (...entry) => state.set(...entry) },
    secrets: { get: () => new Promise((answer) => answers.push(answer)), store: async () => {} },
  };
  return { context, answers };
}

test("a check that runs beside a scan does not lose the scan's fingerprints", async () => {
  const shop = newShop();
  const conversation = '.claude/projects/shop/1.jsonl';
  const { value } = shop.secrets.find(({ name }) => name === 'STRIPE_SECRET_KEY');
  shop.write({ [conversation]: `{"type":"user","message":"${value}"}\n` });
  const setting = [shop.machine, DEFAULT_POLICY, [shop.project]];
  const scan = await scanHistory(shop.machine, DEFAULT_POLICY, await filesToScan(...setting));
  const { context, answers } = slowStorage();
  const leaks = new Leaks(context);

  const adding = leaks.add(scan);
  await vi.waitFor(() => expect(answers).toHaveLength(1));
  const checking = leaks.check(...setting);
  answers[0]();
  await adding;
  answers[1]();
  await checking;

  rmSync(shop.path(conversation));
  shop.write({ 'shop/.env': shop.read('shop/.env').replace('STRIPE_SECRET_KEY', 'PAYMENTS_KEY') });
  await leaks.check(...setting);
  expect(leaks.open.map(({ now }) => now.variable)).toEqual(['PAYMENTS_KEY']);
});
