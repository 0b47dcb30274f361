// Real Copilot chat in the real editor. Each channel has to leak without Serein, and not with it,
// apart from two gaps that no hook or setting can close.
// With SCREENSHOTS set to a folder, it saves a picture of each.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { leaks } from '../support/oracle.mjs';
import { newShop } from '../support/sandbox.mjs';
import { startCopilot } from './chat.mjs';

const ATTACHMENT_SETTING = 'omitFileAttachmentContents';

const inTerminal = (command) => ({
  name: 'run_in_terminal',
  input: { command, explanation: 'Runs it.', goal: 'Run it', mode: 'sync' },
});

describe.each([
  ['without Serein', false],
  ['with Serein', true],
])('%s', (title, withSerein) => {
  const shop = newShop();
  const withKey = `Why is this key refused? ${shop.secrets.find(({ name }) => name === 'STRIPE_SECRET_KEY').value}`;
  const userSettings = () => shop.read('../editor/User/settings.json');
  const stops = [];
  let [copilot, sent] = [];

  /** `instead` is what a protected request has to hold, which shows that the channel was really used. */
  function expectOutcome(instead) {
    expect(leaks(sent(), shop.secrets)).toBe(!withSerein);
    if (withSerein && instead) expect(sent()).toMatch(instead);
  }

  beforeAll(async () => {
    if (withSerein) {
      // A sign by which the command line knows that Copilot is installed.
      mkdirSync(shop.path('.copilot/session-state'), { recursive: true });
      expect(shop.serein(['protect', '--yes']).status).toBe(0);
    }
    copilot = await startCopilot(shop, { withSerein, onStop: (stop) => stops.unshift(stop) });
    const areSettingsMade = () => ['serein.masked', ATTACHMENT_SETTING].every((text) => userSettings().includes(text));
    if (withSerein) await vi.waitUntil(areSettingsMade, { timeout: 90_000 });
  });

  beforeEach(async () => {
    sent = await copilot.newChat();
  });

  afterEach(async ({ task }) => {
    const folder = process.env.SCREENSHOTS;
    if (folder) await copilot.page.screenshot({ path: join(folder, `copilot ${title}, ${task.name}.png`) });
  });

  afterAll(async () => {
    for (const stop of stops) await stop();
  });

  test('a direct read', async () => {
    const input = { filePath: join(shop.project, '.env'), startLine: 1, endLine: 50 };
    await copilot.say('Check the settings.', { name: 'read_file', input });
    expectOutcome(/STRIPE_WEBHOOK_SECRET/);
  });

  test('a read in the terminal', async () => {
    await copilot.say('Print the settings.', inTerminal('cat .env'));
    expectOutcome(/STRIPE_WEBHOOK_SECRET/);
  });

  test('a search that names a folder', async () => {
    const input = { query: 'SUPABASE', isRegexp: false, includePattern: 'apps/**' };
    await copilot.say('Find the Supabase settings.', { name: 'grep_search', input });
    expectOutcome();
  });

  test('a failing script', async () => {
    await copilot.say('Seed the database.', inTerminal('npm run seed'));
    expectOutcome(/could not connect to postgres:\/\/shop:\[serein:/);
  });

  test('a pasted key followed by another message', async () => {
    await copilot.say('Payments are failing.');
    await copilot.say(withKey);
    await copilot.say('Please try again.');
    expectOutcome();
    if (!withSerein) return;
    await copilot.panel.locator('.chat-most-recent-response').getByText('Blocked by').click();
    await copilot.panel.locator('.chat-most-recent-response', { hasText: /new (chat|one)/i }).waitFor();
  });

  // A gap: the editor asks for a title with the first message, before it runs any hook.
  test("a key pasted in a chat's first message reaches only the request for a title", async () => {
    await copilot.say(withKey);
    await copilot.say('Please try again.');
    const isNotForTitle = (request) => !request.includes('write a brief title');
    expect(leaks(sent(isNotForTitle), shop.secrets)).toBe(!withSerein);
    // When this fails, the gap has closed, and the view and the manual can drop it.
    expect(leaks(sent(), shop.secrets)).toBe(true);
    if (!withSerein) return;
    const firstResponse = copilot.panel.locator('.interactive-response').first();
    await firstResponse.getByText('Blocked by').click();
    await firstResponse.getByText('so rotate that secret').waitFor();
  });

  // A gap: no hook is told of attachments, and Copilot's setting is for Agent mode. When this fails, the manual can drop it.
  test('an env file attached in Ask mode leaks either way', async () => {
    await copilot.chooseMode('Ask');
    await copilot.attachFromExplorer('prod.env');
    await copilot.say('Check this file.');
    expect(leaks(sent(), shop.secrets)).toBe(true);
  });

  test('an env file attached from the Explorer, in Agent mode', async () => {
    await copilot.chooseMode('Agent');
    await copilot.attachFromExplorer('prod.env');
    const input = { filePath: join(shop.project, 'prod.env'), startLine: 1, endLine: 50 };
    // With Serein the model gets only the path, and so reads the file.
    await copilot.say('Check this file.', ...(withSerein ? [{ name: 'read_file', input }] : []));
    expectOutcome(/<attachment [^>]*prod\.env.*Serein refused/s);
  });

  test('an ordinary attached file still reaches the model', async () => {
    await copilot.attachFromExplorer('Makefile');
    const input = { filePath: join(shop.project, 'Makefile'), startLine: 1, endLine: 50 };
    await copilot.say('Check this file.', { name: 'read_file', input });
    expect(sent()).toContain(shop.read('shop/Makefile').split('\n')[0]);
  });

  test('a selection in .env', async () => {
    await copilot.openFromExplorer('.env');
    await copilot.selectAll();
    await copilot.say('Explain these lines.');
    expectOutcome(/<attachment [^>]*serein-masked:/);
  });

  test('an inline chat in .env', async () => {
    await copilot.openFromExplorer('.env');
    await copilot.sayInline('Sort these settings.');
    expectOutcome(/STRIPE_SECRET_KEY=\[serein:STRIPE_SECRET_KEY\]/);
  });

  if (!withSerein) return;

  test("removal takes Serein's setting out of the editor's", async () => {
    expect(shop.serein(['unprotect', '--yes']).status).toBe(0);
    await expect.poll(userSettings, { timeout: 90_000 }).not.toContain(ATTACHMENT_SETTING);
  });
});
