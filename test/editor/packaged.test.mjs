// The packaged extension, as a new user meets it. The steps run in order, in Restricted Mode.
// With SCREENSHOTS set to a folder, it saves a picture of each.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { agents } from '../../scripts/tools.mjs';
import { carryOut } from '../../src/install/apply';
import { token } from '../support/fixture.mjs';
import { DIST, newShop, temporaryFolder } from '../support/sandbox.mjs';
import { agentCalls, trustHooksInCodex, writeCodex } from './agents.mjs';
import { openEditor } from './browser.mjs';

const programs = temporaryFolder();
const shop = newShop(programs);
const secretNamed = (variable) => shop.secrets.find(({ name }) => name === variable).value;
const stripeKey = secretNamed('STRIPE_SECRET_KEY');
const ownKey = token(30);
const SETTINGS = `{\n\t"theme": "dark",\n\t"env": { "MY_API_KEY": "${ownKey}" }\n}\n`;
let [page, ui, close] = [];

const poll = (actual) => expect.poll(actual, { timeout: 30_000 });
const { isRefused, asAgent, userSpeaks } = agentCalls(shop, 'claude');
const widthOf = (picture) => picture.first().evaluate((image) => image.naturalWidth);
const policy = () => JSON.parse(shop.read('.serein/policy.json'));

async function discardWhatWasReplaced() {
  await ui.pressOnRow('before a restore', 'Discard');
  await ui.press(ui.dialog, 'Discard');
  await ui.row('Kept copies').waitFor({ state: 'detached' });
}

const changePolicy = (changes) => carryOut(shop.machine, DIST, { policy: { ...policy(), ...changes } });

beforeAll(async () => {
  await writeCodex(join(programs, 'codex.later'));
  symlinkSync(join(await agents(), 'claude'), join(programs, 'claude'));
  mkdirSync(shop.path('.pi/agent'), { recursive: true });
  shop.write({
    '.aws/credentials': `[default]\naws_secret_access_key = ${token(40)}\n`,
    '.claude/settings.json': SETTINGS,
    '.claude/projects/shop/1.jsonl': `{"type":"user","message":"${stripeKey} ${secretNamed('AUTH_SECRET')}","timestamp":"2026-03-04T10:00:00.000Z"}\n`,
  });
  const settings = { 'workbench.colorTheme': 'Light 2026' };
  ({ page, ui, close } = await openEditor(shop, { server: { settings } }));
});

let failedStep;
beforeEach(({ skip }) => skip(failedStep !== undefined, `It builds on "${failedStep}", which failed.`));
afterEach(async ({ task }) => {
  if (task.result.state !== 'fail') return;
  failedStep = task.name;
  await ui.reportFailure(task.name);
});

afterAll(() => close?.());

test('it shows what is exposed: shield, notification, badge and Problems', async () => {
  await ui.shieldSays('7 exposed');
  await page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
  await ui.toast('AI agents can read').waitFor();
  expect(await page.locator('.notification-toast').count()).toBe(1);
  const file = page.locator('.explorer-item[aria-label*="prod.env"][aria-label*="exposed to Claude Code and Pi"]');
  const colour = await file.evaluate((item) => getComputedStyle(item).color);
  const [red, green] = colour.match(/\d+/g).map(Number);
  expect(red).toBeGreaterThan(2 * green);
  await ui.palette('View: Focus Problems');
  await page.locator('.markers-panel', { hasText: 'This env file is exposed' }).waitFor();
  await ui.picture('exposed');
  await ui.palette('View: Toggle Panel Visibility');
  await ui.palette('Focus on Serein View');
  await page.locator('.welcome-view-content', { hasText: 'without seeing them' }).waitFor();
  await ui.picture('welcome');
});

test('a broken settings file is told before consent', async () => {
  shop.write({ '.claude/settings.json': '{\n"theme": "dark",\n}\n' });
  await ui.palette('Serein: Protect secrets');
  expect(await ui.dialog.innerText()).toMatch(/settings\.json needs mending first: line \d/);
  await ui.press(ui.dialog, 'Cancel');
  expect(existsSync(shop.path('.serein'))).toBe(false);
  shop.write({ '.claude/settings.json': SETTINGS });
});

test('it says what each change does, and shows the changes under a button that stays', async () => {
  await ui.palette('Serein: Protect secrets');
  expect(await ui.dialog.innerText()).toMatch(
    /Deny rules keep[^\n]*\n→ ~\/\.claude\/settings\.json.*your home folder/s,
  );
  await ui.picture('consent');
  await ui.press(ui.dialog, 'Show changes');
  await page.locator('.monaco-diff-editor', { hasText: 'MY_API_KEY' }).first().waitFor();
  expect(await page.content()).not.toContain(ownKey);
  await ui.closeEditors();
  await ui.press(ui.dialog, 'Show changes');
  await page.locator('.monaco-diff-editor', { hasText: 'MY_API_KEY' }).first().waitFor();
  await ui.toast('Nothing is written until').waitFor();
  await ui.picture('changes');
  expect([shop.read('.claude/settings.json'), existsSync(shop.path('.serein'))]).toEqual([SETTINGS, false]);
  await page.locator('.editor-actions').getByText('Apply these changes and protect').click();
  await ui.shieldSays('Protected');
  await ui.toast('Nothing is written until').waitFor({ state: 'detached' });
  expect([isRefused('cat .env'), isRefused('cat .env')]).toEqual([true, true]);
});

test('it offers the scan once, and lists the key to rotate', async () => {
  await ui.press(ui.toast('Protection is installed'), 'Scan past conversations');
  await ui.toast(/Past conversations hold .*STRIPE_SECRET_KEY/).waitFor();
  expect(await ui.row('STRIPE_SECRET_KEY').innerText()).toContain('sent by Claude Code on 2026-03-04');
});

test('a leaked key stays listed through a rename and a deleted conversation, until its value is gone', async () => {
  const env = shop.read('shop/.env');
  rmSync(shop.path('.claude/projects/shop/1.jsonl'));
  shop.write({ 'shop/.env': env.replace('STRIPE_SECRET_KEY', 'PAYMENTS_KEY') });
  await ui.row('PAYMENTS_KEY').waitFor();
  shop.write({ 'shop/.env': env.replace(stripeKey, token(32)) });
  await ui.row(/PAYMENTS_KEY|STRIPE_SECRET_KEY/).waitFor({ state: 'detached' });
  shop.write({ 'shop/.env': env });
  await ui.row('STRIPE_SECRET_KEY').waitFor();
});

test('a leaked key of no known provider comes with advice and its line, and can be dismissed', async () => {
  await ui.row('AUTH_SECRET').click();
  await ui.row('Get a new value from the service that issued it').waitFor();
  const line =
    shop
      .read('shop/.env')
      .split('\n')
      .findIndex((text) => text.startsWith('AUTH_SECRET')) + 1;
  await ui.row('Put the new one in .env').click({ position: { x: 80, y: 10 } });
  await page.locator('.statusbar', { hasText: `Ln ${line}, Col 1` }).waitFor();
  await ui.picture('rotate');
  await ui.closeEditors();
  await ui.pressOnRow('AUTH_SECRET', 'Dismiss');
  await ui.row('AUTH_SECRET').waitFor({ state: 'detached' });
});

test('it proves the protection with the real agent, in a report with no raw tags', async () => {
  await ui.clearToasts();
  await ui.palette('Serein: Verify protection');
  await ui.press(ui.toast('No secret reached the model through Claude Code'), 'Show report');
  await ui.webview.locator('table').waitFor();
  const report = await ui.webview.innerText();
  expect(report).toMatch(
    /^No secret reached the model.*fails with a database password.*masked.*\[serein:DATABASE_URL\]/s,
  );
  expect(report).not.toMatch(/tool_use_error|PreToolUse/);
  await ui.picture('report');
  await ui.closeEditors();
});

test('the tooltip is a glance, and the view tells activity in sentences', async () => {
  asAgent('npm run -s seed 2>&1');
  await ui.row('Hid DATABASE_URL from Claude Code').waitFor();
  await ui.row('2× Stopped Claude Code from printing .env').waitFor();
  expect(await ui.row('Home folder').innerText()).toMatch(/values masked · \d files/);
  const lines = (await ui.tooltip()).split('\n').map((line) => line.trim());
  expect(lines.filter(Boolean)).toEqual([
    'Serein: Protected',
    'Claude Code: protected, and verified',
    'Pi: protected',
    expect.stringMatching(/^Verify protection.*Show details$/),
  ]);
  await ui.picture('view');
  expect(await page.content()).not.toContain(stripeKey);
});

test('an exception takes one confirmation, shows, and is removed by itself', async () => {
  const elsewhere = shop.path('other/.env');
  await changePolicy({ readableFiles: [elsewhere] });
  await ui.row('~/other/.env').waitFor();
  await ui.shieldSays('Serein: Protected');
  await ui.pressOnRow('from printing .env', 'Let agents read this file');
  expect(await ui.dialog.innerText()).toContain('Agents will be able to read .env, and its values');
  await ui.picture('exception');
  await ui.press(ui.dialog, 'Reduce protection');
  await ui.row('readable, by your exception').waitFor();
  expect([isRefused('cat .env'), isRefused('cat .env.local')]).toEqual([false, true]);
  await ui.pressOnRow('~/other/.env', 'Remove this exception');
  await poll(() => policy().readableFiles).toEqual([join(shop.project, '.env')]);
  await ui.row('~/other/.env').waitFor({ state: 'detached' });
  await ui.pressOnRow('readable, by your exception', 'Protect this file');
  await poll(() => policy().readableFiles).toEqual([]);
  expect(isRefused('cat .env')).toBe(true);
});

test('an env file with an odd name is covered from the notification, and recorded for the team', async () => {
  shop.write({
    'shop/[a](b).list': `TOKEN=${token(24)}\n`,
    'shop/compose.yml': 'services:\n  a:\n    env_file: "[a](b).list"\n',
    'shop/.vscode/extensions.json': '{\n\t// Ours\n\t"recommendations": ["a.b"]\n}\n',
  });
  await ui.shieldSays('1 exposed');
  const toast = ui.toast('AI agents can read');
  expect(await toast.locator('.notification-list-item-message a').count()).toBe(0);
  await toast.getByRole('button', { name: /^Protect/ }).click();
  await ui.shieldSays('Protected');
  await ui.press(ui.toast('for your whole team'), 'Record it, and recommend Serein');
  await ui.toast('It is recorded').waitFor();
  expect(shop.read('shop/.vscode/extensions.json')).toMatch(/\/\/ Ours.*"a\.b",\s*"serein\.serein"/s);
  await changePolicy({ protectedFiles: [] });
  expect(isRefused("cat '[a](b).list'")).toBe(true);
});

test('an entry that an agent leaves empty is filled in through a password box', async () => {
  const [value, other] = [token(28), token(28)];
  await ui.clearToasts();
  expect(shop.serein(['set', 'MAILER_API_KEY']).status).toBe(0);
  await ui.press(ui.toast('MAILER_API_KEY needs a value'), 'Enter a value');
  await page.locator('.quick-input-box input[type=password]').fill(` ${value} `);
  await ui.picture('set-secret');
  await page.keyboard.press('Enter');
  await ui.toast('MAILER_API_KEY is set in .env').waitFor();
  expect(shop.read('shop/.env')).toContain(`\nMAILER_API_KEY=${value}\n`);

  await ui.palette('Serein: Set a secret');
  await ui.quickPick('Add a new secret').click();
  await page.getByPlaceholder('RESEND_API_KEY').fill('SEARCH_API_KEY');
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-box input[type=password]').fill(other);
  await page.keyboard.press('Enter');
  await poll(() => shop.read('shop/.env')).toContain(`\nSEARCH_API_KEY=${other}\n`);
});

test('a secret that is replaced from the palette can be brought back', async () => {
  const before = shop.read('shop/.env');
  await ui.palette('Serein: Set a secret');
  await ui.quickPick('Add a new secret').waitFor();
  await ui.input.fill('SEARCH_API_KEY');
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: 'SEARCH_API_KEY' }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-box input[type=password]').fill(token(28));
  await page.keyboard.press('Enter');
  await poll(() => shop.read('shop/.env')).not.toBe(before);
  await ui.pressOnRow('before SEARCH_API_KEY changed', 'Restore');
  await poll(() => shop.read('shop/.env')).toBe(before);
  await discardWhatWasReplaced();
  await ui.clearToasts();
});

test('a file that lost secrets is compared masked and restored, and what that replaced is discarded', async () => {
  userSpeaks();
  const [before, replacement] = [readFileSync(shop.path('shop/.env')), token(32)];
  shop.write({ 'shop/setup.js': `require('fs').writeFileSync('.e' + 'nv', 'STRIPE_SECRET_KEY=${replacement}\\n');` });
  asAgent('node setup.js');
  await ui.press(ui.toast(/\.env lost .* while Claude Code was working/), 'Compare (masked)');
  await page.locator('.monaco-diff-editor', { hasText: '[serein:STRIPE_SECRET_KEY.former]' }).first().waitFor();
  await page.locator('.activitybar .action-label[aria-label*="Kept copies"]').waitFor();
  await ui.picture('compare');
  const shown = await page.locator('.part.editor').innerText();
  for (const value of [replacement, ...shop.secrets.map(({ random }) => random)]) expect(shown).not.toContain(value);
  expect(shop.serein(['status']).stdout).toMatch(/Kept copies.*\n.*\.env lost/);
  await ui.closeEditors();
  await ui.pressOnRow(/^\.envlost/, 'Restore');
  await ui.toast('.env is restored').waitFor();
  expect(readFileSync(shop.path('shop/.env'))).toEqual(before);
  await discardWhatWasReplaced();
});

// The second is also what the editor sees where it looks while the guard is still keeping one call's copies.
test.each([
  ['in one call', [['.dev.vars', '.envrc', 'prod.env']]],
  ['while the notification of others shows', [['.dev.vars', '.envrc'], ['prod.env']]],
])('files that are lost %s share a notification, and come back together', async (_, calls) => {
  await ui.clearToasts();
  const names = calls.flat();
  const contents = () => names.map((name) => existsSync(shop.path(`shop/${name}`)) && shop.read(`shop/${name}`));
  const before = contents();
  let toast = page.locator('.notification-toast', { hasText: 'lost secrets while an agent was working' });
  for (const lost of calls) {
    shop.write({ 'shop/setup.js': `for (const name of ${JSON.stringify(lost)}) require('fs').rmSync(name);` });
    asAgent('node setup.js');
    for (const name of lost) toast = toast.filter({ hasText: name });
    await toast.first().waitFor();
  }
  await ui.picture('several losses');
  await ui.press(toast.first(), 'Restore all');
  await ui.toast('are restored').waitFor();
  expect(contents()).toEqual(before);
  await ui.row('Kept copies').waitFor({ state: 'detached' });
});

async function restoreFromShield() {
  await ui.clearToasts();
  await ui.fromShield('Restore lost files');
  await ui.picture('restore from the shield');
  await ui.press(ui.dialog, 'Restore');
}

test.each([
  ['the first notification', () => ui.press(ui.toast('.env lost STRIPE_SECRET_KEY'), 'Restore')],
  ['the shield', restoreFromShield],
])('two losses of one file are settled by one restore, from %s', async (_, restore) => {
  await ui.clearToasts();
  const before = shop.read('shop/.env');
  for (const name of ['STRIPE_SECRET_KEY', 'AUTH_SECRET']) {
    const rest = shop.read('shop/.env').replace(new RegExp(`^.*${name}=.*\n`, 'm'), '');
    shop.write({
      'next.txt': `${rest}LOG_LEVEL=debug\n`,
      'shop/setup.js': "require('fs').copyFileSync('../next.txt', '.e' + 'nv');",
    });
    asAgent('node setup.js');
    await ui.row(`lost ${name}`).waitFor();
  }
  await restore();
  await ui.toast('.env is restored. That undid later changes to LOG_LEVEL').waitFor();
  await ui.row('its values came back').waitFor();
  await ui.picture('restored');
  expect(shop.read('shop/.env')).toBe(before);
  await ui.pressOnRow('its values came back', 'Discard');
  await ui.press(ui.dialog, 'Discard');
  await ui.row('its values came back').waitFor({ state: 'detached' });
  await discardWhatWasReplaced();
});

test('a tracked secret file is taken out of git, with advice to rotate', async () => {
  shop.run(['git', 'add', '-f', '.dev.vars']);
  await ui.pressOnRow('tracked by git', 'Stop tracking it in git');
  await ui.press(ui.dialog, 'Stop tracking');
  await ui.toast('so rotate them').waitFor();
  expect([shop.run(['git', 'ls-files', '.dev.vars']).stdout, existsSync(shop.path('shop/.dev.vars'))]).toEqual([
    '',
    true,
  ]);
  await ui.clearToasts();
});

test('the settings open on their tab, and a cancelled toggle goes back at once', async () => {
  await ui.fromShield('Open settings');
  const toggle = page.locator('.setting-item-contents[data-key="serein.layers.denyRules"] .setting-value-checkbox');
  await toggle.click();
  expect(await ui.dialog.innerText()).toContain('Nothing will guard your env files if an agent skips its hooks');
  await ui.press(ui.dialog, 'Cancel');
  await poll(() => toggle.getAttribute('aria-checked')).toBe('true');
  expect(policy().layers.denyRules).toBe(true);
  await toggle.click();
  await ui.press(ui.dialog, 'Reduce protection');
  await poll(() => shop.read('.claude/settings.json')).not.toContain('Read(');
  await ui.picture('settings');
  await ui.closeEditors();
});

test('the shield says what is switched off, and offers to switch it on', async () => {
  await ui.shieldSays('Partly protected');
  expect(await ui.tooltip()).toContain('Switched off: Deny rules.');
  await page.locator('.workbench-hover').getByText('Switch deny rules on').click();
  await ui.shieldSays('Serein: Protected');
  expect(shop.read('.claude/settings.json')).toContain('Read(');

  await changePolicy({ agents: { claude: false, pi: false } });
  await ui.shieldSays('Switched off');
  await ui.row('exposed to Claude Code, Pi').waitFor();
  await ui.picture('off');
  await ui.fromShield('Switch protection on');
  await ui.shieldSays('Serein: Protected');
});

test("with Claude Code's sandbox on, the shield offers to switch the deny rules off", async () => {
  shop.write({ 'shop/.claude/settings.local.json': '{ "sandbox": { "enabled": true } }' });
  await ui.shieldSays('Needs attention');
  await ui.picture('sandbox');
  await ui.fromShield('Switch deny rules off');
  await ui.press(ui.dialog, 'Reduce protection');
  await ui.shieldSays('Partly protected');
  expect(shop.read('.claude/settings.json')).not.toContain('Read(');

  shop.write({ 'shop/.claude/settings.local.json': '{}' });
  await ui.fromShield('Switch deny rules on');
  await ui.shieldSays('Serein: Protected');
});

test('the walkthrough has four steps, and ends with the manual, which opens from the package with its picture', async () => {
  await ui.palette('Welcome: Open Walkthrough');
  await ui.input.fill('Serein');
  await ui.quickPick('Get started with Serein').click();
  await poll(() => page.locator('.getting-started-step').count()).toBe(4);
  await ui.webview.locator('h1').waitFor();
  await ui.picture('walkthrough');
  await page.locator('.getting-started-step').last().click();
  await poll(() => widthOf(page.locator('.getting-started-media img'))).toBeGreaterThan(0);
  await page.locator('.getting-started-step').getByText('Open the manual').click();
  await page.locator('.tab', { hasText: 'getting-started.md' }).waitFor();
  await poll(() =>
    widthOf(page.frameLocator('iframe.webview:visible').frameLocator('iframe').locator('img')),
  ).toBeGreaterThan(0);
  await ui.closeEditors();
});

test("the extension's page has no broken picture or dead link, and points to the manual", async () => {
  await ui.palette('Extensions: Show Installed Extensions');
  await page.locator('.extension-list-item', { hasText: 'Serein' }).click();
  await ui.webview.getByText('Serein: Open the manual').first().waitFor();
  expect(await ui.webview.locator('img:not([src]), a:not([href])').count()).toBe(0);
  await ui.closeEditors();
  await ui.palette('Focus on Serein View');
});

test('dropped hooks are told each time, and repaired', async () => {
  for (const repair of [(toast) => ui.press(toast, 'Repair Claude Code'), () => ui.fromShield('Repair Claude Code')]) {
    await ui.clearToasts();
    shop.write({ '.claude/settings.json': SETTINGS });
    await ui.shieldSays('Needs attention');
    const toast = ui.toast('are missing or changed');
    await toast.waitFor();
    await repair(toast);
    await ui.press(ui.dialog, 'Protect');
    await ui.toast('Protection is installed').waitFor();
    await ui.shieldSays('Serein: Protected');
  }
});

test("the steps of Codex's review stay until it is done, and a loss of trust is told", async () => {
  symlinkSync('codex.later', join(programs, 'codex'));
  // Newer editors ask for trust before they start a terminal.
  await page.addLocatorHandler(page.getByRole('button', { name: 'Trust Folder & Continue' }), (button) =>
    button.click(),
  );
  await ui.palette('Serein: Protect secrets');
  await ui.press(ui.dialog, 'Protect');
  await ui.press(ui.toast('with a step left'), 'Review the hooks in Codex');
  const steps = ui.toast('In the Codex terminal');
  await steps.waitFor();
  await ui.picture('review');
  await trustHooksInCodex(shop);
  await ui.toast('Codex now trusts').waitFor();
  await steps.waitFor({ state: 'detached' });
  rmSync(shop.path('.codex/config.toml'));
  await ui.toast("Codex skips Serein's hooks").waitFor();
  await ui.palette('View: Toggle Panel Visibility');
});

test('a removal that meets a broken file says so first, and is finished once the file is mended', async () => {
  const installed = shop.read('.claude/settings.json');
  shop.write({ '.claude/settings.json': `${installed},` });
  await ui.palette('Serein: Remove protection');
  expect(await ui.dialog.innerText()).toContain('settings.json needs mending first');
  await ui.press(ui.dialog, 'Go on without it');
  await ui.press(ui.dialog, 'Remove');
  await ui.row('removal not finished').waitFor();
  expect(shop.serein(['status']).stdout).toContain("Serein's entries are still in");
  shop.write({ '.claude/settings.json': installed });
  await ui.shieldSays('exposed');
  expect(shop.read('.claude/settings.json')).toBe(SETTINGS);
  expect(['.serein', 'AGENTS.md'].filter((name) => existsSync(shop.path(name)))).toEqual([]);
});
