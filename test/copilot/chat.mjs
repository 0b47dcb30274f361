// Drives Copilot's chat in the real editor, on its default engine, against the scripted model and with no login.
import { expect, vi } from 'vitest';
import { startCodeServer } from '../../scripts/editor.mjs';
import { npmCodeServer } from '../../scripts/tools.mjs';
import { startModel } from '../../src/proof/model';
import { openBrowser, workbench } from '../editor/browser.mjs';
import { write } from '../support/fixture.mjs';
import { sentText } from '../support/oracle.mjs';

const MOST_TURNS = 200;
const PATIENCE = { timeout: 90_000, interval: 250 };
const SETTINGS = {
  'chat.disableAIFeatures': false,
  'chat.agentHost.allowSignedOutWhenUsable': true,
  'chat.agentHost.byokModels.enabled': true,
  // Side requests, such as one for a title, then go to the scripted model too.
  'chat.byokUtilityModelDefault': 'mainAgent',
  'workbench.enableExperiments': false,
  'terminal.integrated.gpuAcceleration': 'off',
};

function modelList(url) {
  const limits = { maxInputTokens: 200_000, maxOutputTokens: 8000 };
  const model = { id: 'm', name: 'Scripted', url: `${url}/v1/chat/completions`, toolCalling: true, ...limits };
  return JSON.stringify([{ name: 'Scripted', vendor: 'customendpoint', apiType: 'chat-completions', models: [model] }]);
}

/** `onStop` is given each thing to undo, so that a start that fails half-way leaves nothing running. */
export async function startCopilot(shop, { withSerein, onStop }) {
  const calls = [];
  const model = await startModel(Array(MOST_TURNS).fill(() => calls.shift()));
  onStop(model.close);
  write(shop.root, { 'editor/User/chatLanguageModels.json': modelList(model.url) });
  const server = await startCodeServer({
    root: shop.root,
    command: await npmCodeServer(),
    // The scripted model is no proxy, so whatever Copilot tries to fetch from outside fails on loopback.
    env: { ...shop.env, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' },
    settings: SETTINGS,
    flags: ['--auth', 'none', '--disable-workspace-trust'],
    install: withSerein,
  });
  onStop(server.stop);
  const { browser, page } = await openBrowser(shop.env);
  onStop(() => browser.close());
  page.setDefaultTimeout(PATIENCE.timeout);
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (outside) => outside.abort(),
  );
  const ui = workbench(page);
  const panel = page.locator('.part.auxiliarybar');
  const input = panel.locator('.interactive-input-editor .monaco-editor').last();
  const settingLine = page.locator('.editor-instance .view-line', { hasText: '=' }).first();

  /** The palette does not list a command that arrives while it is open, so it is opened until the command is there. */
  async function run(title) {
    const choose = async () => {
      await page.keyboard.press('Escape');
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(`>${title}`, { timeout: 5000 });
      await ui.quickPick(title).click({ timeout: 5000 });
    };
    await vi.waitFor(choose, PATIENCE);
  }

  await page.goto(`${server.url}?folder=${shop.project}`);
  await page.locator('.explorer-item').first().waitFor();
  await run('Chat: Focus on Chat View');
  await input.waitFor();
  // This activates Copilot Chat, which then lists the model.
  await run('Manage Language Models');
  await panel.locator('.chat-input-toolbars', { hasText: 'Scripted' }).waitFor();

  /** A chat that is still loading drops what is typed, so this is tried until the message shows. */
  async function send(message) {
    const shown = panel.locator('.interactive-request', { hasText: message.slice(0, 12) });
    if (await shown.count()) return;
    await input.click();
    await page.keyboard.press('Control+A');
    await page.keyboard.insertText(message);
    await page.keyboard.press('Enter');
    await shown.waitFor({ timeout: 20_000 });
  }

  async function approveAndSeeIfDone() {
    const allow = panel.locator('.monaco-button:visible', { hasText: /^Allow/ }).first();
    // The button can go between the look and the click.
    if (await allow.count()) await allow.click({ timeout: 2000 }).catch(() => {});
    return calls.length === 0 && panel.locator('.chat-most-recent-response:not(.chat-response-loading)').isVisible();
  }

  return {
    page,
    panel,
    /** Closes the editors and starts a chat. Gives a function that tells what has reached the model since. */
    async newChat() {
      await run('View: Close All Editors');
      const message = panel.locator('.interactive-request').first();
      // In an empty chat, nothing would tell when the new one has come, and it would wipe what is typed meanwhile.
      if (await message.isVisible()) await panel.getByRole('button', { name: 'New Chat (Ctrl+N)' }).click();
      await message.waitFor({ state: 'hidden' });
      calls.length = 0;
      const earlier = model.requests.length;
      return (isCounted = () => true) => sentText(model.requests.slice(earlier).filter(isCounted));
    },
    /** Sends a message, to which the model answers with these tool calls. It approves each, as a trusting user would. */
    async say(message, ...toolCalls) {
      calls.push(...toolCalls);
      await vi.waitFor(() => send(message), PATIENCE);
      await expect.poll(approveAndSeeIfDone, PATIENCE).toBe(true);
    },
    async chooseMode(mode) {
      await run(`Chat: Open Chat (${mode})`);
      await panel.locator('.chat-input-toolbars', { hasText: mode }).waitFor();
    },
    async openFromExplorer(name) {
      await ui.inExplorer(name).dblclick();
      await settingLine.waitFor();
      await expect.poll(() => page.locator('.part.editor .tab').count(), PATIENCE).toBe(1);
    },
    async attachFromExplorer(name) {
      await ui.inExplorer(name).click({ button: 'right' });
      await page.getByRole('menuitem', { name: 'Add File to Chat' }).click({ delay: 200 });
      await panel.locator('.chat-attached-context-attachment', { hasText: name }).waitFor();
    },
    async selectAll() {
      const select = async () => {
        await settingLine.click();
        await page.keyboard.press('Control+A');
        await panel.locator('.chat-attached-context-attachment', { hasText: ':1-' }).waitFor({ timeout: 5000 });
      };
      // Copilot misses a selection that is made just as the file opens.
      await vi.waitFor(select, PATIENCE);
    },
    async sayInline(message) {
      const earlier = model.requests.length;
      await settingLine.click();
      await page.keyboard.press('Control+I');
      await page.locator('.inline-chat .interactive-input-editor .monaco-editor').click();
      await page.keyboard.insertText(message);
      await page.keyboard.press('Enter');
      await expect.poll(() => sentText(model.requests.slice(earlier)), PATIENCE).toContain(message);
    },
  };
}
