// The packaged extension, as a new user meets it. The steps run in order, in Restricted Mode.
// With SCREENSHOTS set to a folder, it saves a picture of each.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startCodeServer } from '../../scripts/editor.mjs';
import { agents } from '../../scripts/tools.mjs';
import { token } from '../support/fixture.mjs';
import { newShop, snapshot, temporaryFolder } from '../support/sandbox.mjs';
import { openBrowser, workbench } from './browser.mjs';

const programs = temporaryFolder();
const shop = newShop(programs);
const stripeKey = shop.secrets.find(({ name }) => name === 'STRIPE_SECRET_KEY').value;
const ownKey = token(30);
const SETTINGS = `{\n\t"theme": "dark",\n\t"env": { "MY_API_KEY": "${ownKey}" }\n}\n`;
let [server, browser, page, ui] = [];

const picture = (name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const poll = (actual) => expect.poll(actual, { timeout: 30_000 });
const policy = () => JSON.parse(shop.read('.serein/policy.json'));

function callHook(payload) {
  const input = JSON.stringify({ cwd: shop.project, ...payload });
  return shop.run([shop.path('.serein/bin/serein'), 'hook', 'claude'], { input }).stdout;
}

beforeAll(async () => {
  symlinkSync(join(await agents(), 'claude'), join(programs, 'claude'));
  mkdirSync(shop.path('.pi/agent'), { recursive: true });
  shop.write({
    '.claude/settings.json': SETTINGS,
    '.claude/projects/shop/1.jsonl': `{"type":"user","message":"${stripeKey}","timestamp":"2026-03-04T10:00:00.000Z"}\n`,
  });
  const settings = { 'workbench.colorTheme': 'Default Dark Modern' };
  server = await startCodeServer({
    root: shop.root,
    env: shop.env,
    settings,
    install: true,
    flags: ['--auth', 'none'],
  });
  ({ browser, page } = await openBrowser(shop.env));
  ui = workbench(page);
  await page.goto(`${server.url}?folder=${shop.project}`);
});

afterEach(({ task }) => task.result.state === 'fail' && picture(`failed ${task.name}`));

afterAll(async () => {
  await browser?.close();
  await server?.stop();
});

test('it shows what is exposed: shield, notification, badge and Problems', async () => {
  await ui.shieldSays('7 exposed');
  await page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
  expect(await page.locator('.notification-toast').count()).toBe(1);
  await ui.toast('AI agents can read').waitFor();
  await page.locator('.explorer-item[aria-label*="prod.env"][aria-label*="exposed to Claude Code and Pi"]').waitFor();
  await ui.palette('View: Focus Problems');
  await page.locator('.markers-panel', { hasText: 'This env file is exposed' }).waitFor();
  await picture('exposed');
  await ui.palette('View: Toggle Panel Visibility');
  await ui.palette('Focus on Serein View');
  await page.locator('.welcome-view-content', { hasText: 'without seeing them' }).waitFor();
  await picture('welcome');
});

test('it lists and shows its changes, and writes nothing before consent', async () => {
  await ui.palette('Serein: Protect secrets');
  expect(await ui.dialog.innerText()).toContain('~/.claude/settings.json (edit)');
  await picture('consent');
  await ui.press(ui.dialog, 'Show changes');
  await page.locator('.monaco-diff-editor', { hasText: 'MY_API_KEY' }).first().waitFor();
  await picture('changes');
  expect(await page.content()).not.toContain(ownKey);
  expect([shop.read('.claude/settings.json'), existsSync(shop.path('.serein'))]).toEqual([SETTINGS, false]);
  await ui.toast('Protect your secrets from').waitFor();
  await ui.palette('View: Close All Editors');
  await ui.press(ui.dialog, 'Protect');
  await ui.shieldSays('Protected');
  expect(callHook({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'cat .env' } })).toContain(
    '"deny"',
  );
});

test('it offers the scan once, and lists the key to rotate until it changes', async () => {
  await ui.press(ui.toast('Protection is installed'), 'Scan past conversations');
  await ui.toast('Past conversations hold STRIPE_SECRET_KEY').waitFor();
  expect(await ui.row('STRIPE_SECRET_KEY').innerText()).toContain('sent by Claude Code on 2026-03-04');
});

test('it proves the protection with the real agent', async () => {
  await ui.palette('Notifications: Clear All Notifications');
  await ui.palette('Serein: Verify protection');
  const result = ui.toast(/Claude Code.*(proven|failed)|error/);
  const summary = await result.innerText();
  await ui.press(result, 'Show report');
  await page.locator('.part.panel', { hasText: /Failing.script:.masked/ }).waitFor();
  expect(summary).toContain('No secret reached the model');
});

test('the tooltip and the view show agents, layers and activity, in every theme', async () => {
  callHook({
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: {},
    tool_response: { stdout: shop.secrets[0].value },
  });
  await ui.row('DATABASE_URL').waitFor();
  await ui.palette('View: Toggle Maximized Panel');
  for (const [name, theme] of Object.entries({
    vs: 'Light Modern',
    'hc-black': 'Dark High Contrast',
    'vs-dark': 'Dark Modern',
  })) {
    await ui.palette('Preferences: Color Theme');
    await ui.quickPick('Light Modern').waitFor();
    await page.locator('.quick-input-box input').fill(theme);
    await ui.quickPick(theme).click();
    await page.locator(`.monaco-workbench.${name}`).waitFor();
    await page.mouse.move(700, 200);
    await ui.shield.hover();
    const tooltip = await page.locator('.workbench-hover').innerText();
    expect(tooltip).toMatch(
      /Deny rules.*Masking.*Claude Code.*Pi.*configured · proven with 2\.1\.358 on .* · last seen working/s,
    );
    await picture(`view-${name}`);
  }
  expect(await page.content()).not.toContain(stripeKey);
  await ui.palette('View: Toggle Maximized Panel');
  await ui.palette('View: Toggle Panel Visibility');
  shop.write({ 'shop/.env': shop.read('shop/.env').replace(stripeKey, token(32)) });
  await ui.row('STRIPE_SECRET_KEY').waitFor({ state: 'detached' });
});

test('a refusal is one click and one confirmation from an exception', async () => {
  const row = ui.row('refused (cat, print-file)');
  await row.hover();
  await row.getByRole('button', { name: 'Let agents read this file' }).click();
  expect(await ui.dialog.innerText()).toContain('The deny rule of Claude Code goes by name, so it will still apply');
  await picture('exception');
  await ui.press(ui.dialog, 'Reduce protection');
  await poll(() => policy().readableFiles).toEqual([join(shop.project, '.env')]);
});

test('a new env file with an odd name is warned of, and covered from the notification', async () => {
  shop.write({
    'shop/[a](b).list': `TOKEN=${token(24)}\n`,
    'shop/compose.yml': 'services:\n  a:\n    env_file: "[a](b).list"\n',
  });
  await ui.shieldSays('1 exposed');
  const toast = ui.toast('AI agents can read');
  expect(await toast.locator('.notification-list-item-message a').count()).toBe(0);
  await toast.getByRole('button', { name: /^Protect/ }).click();
  await ui.shieldSays('Protected');
});

test('a toggle that weakens takes a confirmation, and works without a reload', async () => {
  await ui.palette('Serein: Open settings');
  await page.locator('.settings-tabs-widget').getByText('Remote').click();
  const toggle = page.locator('.setting-item-contents[data-key="serein.layers.denyRules"] .setting-value-checkbox');
  await toggle.click();
  await ui.press(ui.dialog, 'Cancel');
  await poll(() => shop.read('../editor/Machine/settings.json')).not.toContain('denyRules');
  // The Settings editor redraws a setting only once the focus leaves it.
  await page.locator('.settings-editor .search-container').click();
  await poll(() => toggle.getAttribute('aria-checked')).toBe('true');
  expect(policy().layers.denyRules).toBe(true);
  await toggle.click();
  await ui.press(ui.dialog, 'Reduce protection');
  await poll(() => shop.read('.claude/settings.json')).not.toContain('Read(');
  await picture('settings');
  await toggle.click();
  await poll(() => shop.read('.claude/settings.json')).toContain('Read(');
  await ui.palette('View: Close All Editors');
});

test('the walkthrough has three steps', async () => {
  await ui.palette('Welcome: Open Walkthrough');
  await page.locator('.quick-input-box input').fill('Serein');
  await ui.quickPick('Get started with Serein').click();
  await poll(() => page.locator('.getting-started-step').count()).toBe(3);
  await page.frameLocator('iframe.webview').frameLocator('iframe').locator('h1').waitFor();
  await picture('walkthrough');
  await ui.palette('View: Close All Editors');
});

test('a click on the shield offers repair', async () => {
  shop.write({ '.claude/settings.json': SETTINGS });
  await ui.shieldSays('Needs attention');
  await ui.shield.click();
  await ui.quickPick('Repair Claude Code').waitFor();
  await picture('repair');
  await ui.quickPick('Repair Claude Code').click();
  await ui.press(ui.dialog, 'Protect');
  await ui.shieldSays('Protected');
});

test('removal gives the files back', async () => {
  await ui.palette('Serein: Remove protection');
  await ui.press(ui.dialog, 'Remove');
  await ui.shieldSays('exposed');
  expect(shop.read('.claude/settings.json')).toBe(SETTINGS);
  expect(Object.keys(snapshot(shop.path('.serein')))).toEqual(['policy.json']);
  expect(existsSync(shop.path('AGENTS.md'))).toBe(false);
});
