// Visits every screen with six agents, in English and in French, and saves a picture of each in both themes.
// The English run also makes screenshot.png and masked-view.png, to copy into docs/.
// Usage: SCREENSHOTS=folder npm run tour [-- -t French]. The steps run in order.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { agentCache, agents } from '../../scripts/tools.mjs';
import { carryOut } from '../../src/install/apply';
import { token, write } from '../support/fixture.mjs';
import { DIST, newShop, temporaryFolder } from '../support/sandbox.mjs';
import { agentCalls, trustHooksInCodex, writeCodex } from './agents.mjs';
import { openEditor } from './browser.mjs';

process.env.SCREENSHOTS ??= '.cache/tour';
mkdirSync(process.env.SCREENSHOTS, { recursive: true });

const json = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** The French for each English text, from the code and from the manifest. */
const FRENCH = {
  ...json('l10n/bundle.l10n.fr.json'),
  ...Object.fromEntries(
    Object.entries(json('package.nls.json')).map(([key, english]) => [english, json('package.nls.fr.json')[key]]),
  ),
};

/** An empty language pack: extensions then speak French, while the editor's own texts stay in English. */
function installFrench(root) {
  const pack = join(root, 'extensions/test.french');
  const localizations = [{ languageId: 'fr', translations: [{ id: 'vscode', path: './main.i18n.json' }] }];
  const manifest = { name: 'french', publisher: 'test', version: '1.0.0', engines: { vscode: '*' } };
  write(pack, {
    'package.json': JSON.stringify({ ...manifest, contributes: { localizations } }),
    'main.i18n.json': '{"contents":{}}',
  });
  const extensions = [{ extensionIdentifier: { id: 'test.french' }, version: '1.0.0' }];
  const fr = { hash: 'a', label: 'fr', extensions, translations: { vscode: join(pack, 'main.i18n.json') } };
  write(root, { 'editor/languagepacks.json': JSON.stringify({ fr }), 'editor/User/argv.json': '{"locale":"fr"}' });
}

describe.each([
  ['English', 'en'],
  ['French', 'fr'],
])('%s', (_, language) => {
  const programs = temporaryFolder();
  const shop = newShop(programs);
  const secret = (name) => shop.secrets.find((one) => one.name === name).value;
  const { isRefused, asAgent } = agentCalls(shop, 'claude');
  const SETTINGS = `{\n  "theme": "dark",\n  "env": { "MY_API_KEY": "${token(30)}" }\n}\n`;
  let [page, ui, close] = [];
  let count = 0;

  const t = (english, ...values) =>
    (language === 'fr' ? FRENCH[english] : english).replace(/\{(\d)\}/g, (_, at) => values[at]);
  const command = (title) => ui.palette(`Serein: ${t(title)}`);
  const anyToast = () => page.locator('.notification-toast').first();
  const toastWith = (button) => ui.toast('').filter({ has: page.getByRole('button', { name: button, exact: true }) });
  const pressOnToast = (button) => ui.press(toastWith(button).first(), button);
  const showView = () => ui.palette('Serein View');
  const changePolicy = (changes) =>
    carryOut(shop.machine, DIST, { policy: { ...json(shop.path('.serein/policy.json')), ...changes } });

  /** The editor follows the browser's colour scheme, so the screen stays as it is from one theme to the other. */
  async function look(name, shown, hover) {
    await shown?.waitFor();
    const number = String(++count).padStart(2, '0');
    for (const scheme of count % 2 ? ['light', 'dark'] : ['dark', 'light']) {
      await page.emulateMedia({ colorScheme: scheme });
      await page.locator(`.monaco-workbench.${scheme === 'dark' ? 'vs-dark' : 'vs'}`).waitFor();
      await hover?.();
      await page.waitForTimeout(400);
      await ui.picture(`${language} ${scheme} ${number} ${name}`);
    }
  }

  async function lookAtShield(name, ...label) {
    await ui.shieldSays(t(...label));
    await ui.clearToasts();
    await look(`shield ${name}`, undefined, ui.tooltip);
    await page.mouse.move(700, 200);
  }

  /** With a wide side bar and a small window, so that it can be read at the width of a page. */
  async function pictureOfView() {
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 1280, height: 760 });
    const { x, width } = await page.locator('.part.sidebar').boundingBox();
    await page.mouse.move(x + width, 400);
    await page.mouse.down();
    await page.mouse.move(x + width + 110, 400);
    await page.mouse.up();
    await page.waitForTimeout(2000);
    await ui.tooltip();
    await ui.picture('screenshot');
    await page.mouse.dblclick(x + width + 110, 400);
    await page.setViewportSize({ width: 1440, height: 900 });
  }

  /** The breadcrumbs would show the temporary folder. */
  async function pictureOfMaskedFile() {
    await page.emulateMedia({ colorScheme: 'dark' });
    await ui.palette('View: Toggle Breadcrumbs');
    await page.mouse.move(1300, 800);
    await page.waitForTimeout(2000);
    const { x, y } = await page.locator('.part.editor').boundingBox();
    const clip = { x, y, width: 680, height: 300 };
    await page.screenshot({ path: join(process.env.SCREENSHOTS, 'masked-view.png'), clip });
    await ui.palette('View: Toggle Breadcrumbs');
  }

  async function lookAndCancel(name) {
    await look(name, ui.dialog);
    await ui.press(ui.dialog, 'Cancel');
  }

  beforeAll(async () => {
    shop.env.XDG_CACHE_HOME = agentCache;
    if (language === 'fr') installFrench(shop.root);
    const settings = { 'window.autoDetectColorScheme': true, 'files.autoSave': 'off' };
    ({ page, ui, close } = await openEditor(shop, {
      server: { settings, flags: ['--disable-workspace-trust', '--locale', language] },
      browser: { locale: language },
    }));
    page.setDefaultTimeout(60_000);
  });

  afterEach(async ({ task }) => {
    if (task.result.state === 'fail') await ui.picture(`${language} failed ${task.name}`);
    await page.keyboard.press('Escape');
  });

  afterAll(() => close?.());

  test('with no agent', async () => {
    await ui.shieldSays(t('Serein: No agent found'));
    await showView();
    await lookAtShield('no agent', 'Serein: No agent found');
  });

  test('before protection', async () => {
    for (const name of ['claude', 'pi', 'copilot', 'gemini', 'opencode'])
      symlinkSync(join(await agents(), name), join(programs, name));
    await writeCodex(join(programs, 'codex'));
    const message = `${secret('STRIPE_SECRET_KEY')} ${secret('AUTH_SECRET')}`;
    shop.write({
      '.aws/credentials': `[default]\naws_secret_access_key = ${token(40)}\n`,
      '.claude/settings.json': SETTINGS,
      '.claude/projects/shop/1.jsonl': `${JSON.stringify({ type: 'user', message, timestamp: '2026-12-04T10:00:00Z' })}\n`,
    });
    await look('welcome', anyToast());
    await ui.palette('View: Show Explorer');
    await ui.inExplorer('.env').click();
    await ui.palette('View: Focus Problems');
    await lookAtShield('exposed', 'Serein: {0} exposed', 7);
    await ui.palette('View: Toggle Panel Visibility');
    await ui.closeEditors();
    await ui.shield.click();
    await look('menu', ui.quickPick(t('Protect secrets')));
  });

  test('the walkthrough', async () => {
    await ui.palette('Welcome: Open Walkthrough');
    await ui.input.fill('Serein');
    await ui.quickPick(t('Get started with Serein')).click();
    const steps = page.locator('.getting-started-step');
    await look('walkthrough 1', ui.webview.locator('h1'));
    for (let at = 1; at < (await steps.count()); at++) {
      await steps.nth(at).click();
      await page.waitForTimeout(1500);
      await look(`walkthrough ${at + 1}`);
    }
    await ui.closeEditors();
  });

  test('consent', async () => {
    await showView();
    shop.write({ '.claude/settings.json': '{\n"theme": "dark",\n}\n' });
    await command('Protect secrets');
    await lookAndCancel('broken settings');
    shop.write({ '.claude/settings.json': SETTINGS });
    await command('Protect secrets');
    await look('consent', ui.dialog);
    await ui.press(ui.dialog, t('Show changes'));
    await look('preview', page.locator('.monaco-diff-editor', { hasText: 'MY_API_KEY' }).first());
    await page.locator('.editor-actions').getByText(t('✔ Apply these changes and protect')).click();
    await look('progress', ui.toast(t('Installing the protection and testing it…')));
  });

  test("Codex's review", async () => {
    const review = t('Review the hooks in {0}', 'Codex');
    await look('step left', toastWith(review).first());
    await lookAtShield('attention', 'Serein: Needs attention');
    await ui.fromShield(review);
    await look('review', ui.toast('/hooks'));
    await trustHooksInCodex(shop);
    await look('reviewed', toastWith(t('Verify protection')));
    await ui.palette('View: Toggle Panel Visibility');
    await lookAtShield('protected', 'Serein: Protected');
  });

  test('the scan', async () => {
    await command('Scan past conversations');
    await ui.row('AUTH_SECRET').click();
    await look('scan', anyToast());
    await ui.row('AUTH_SECRET').click();
    await ui.clearToasts();
  });

  test('the report', async () => {
    await command('Verify protection');
    await look('verifying', anyToast());
    await toastWith(t('Show report')).waitFor({ timeout: 500_000 });
    await look('verified');
    await pressOnToast(t('Show report'));
    await ui.webview.locator('table').first().waitFor();
    for (const refused of ['cat .env', 'cat .env', 'printenv', 'git add -f .env', 'rm .env.local'])
      expect(isRefused(refused)).toBe(true);
    asAgent('npm run -s seed 2>&1');
    await ui.row('DATABASE_URL').waitFor();
    await lookAtShield('verified', 'Serein: Protected');
    if (language === 'en') await pictureOfView();
    await ui.closeEditors();
  });

  test('the details in the view', async () => {
    await ui.row('GitHub Copilot').click();
    await ui.row(t('Home folder')).click();
    await ui.row(t('Known gaps')).click();
    await page.mouse.move(700, 200);
    await ui.row(t('Known gaps')).hover();
    await look('agent', page.locator('.workbench-hover, .monaco-hover:visible').first());
    await ui.row(t('Home folder')).click();
    await ui.row('GitHub Copilot').click();
    await ui.row(t('Agents')).click();
    await ui.pressOnRow('2×', t('Let agents read this file'));
    await look('exception', ui.dialog);
    await ui.press(ui.dialog, t('Reduce protection'));
    await look('exceptions', ui.row(t('readable by agents')));
    await ui.pressOnRow(t('readable by agents'), t('Remove this exception'));
    await ui.row(t('readable by agents')).waitFor({ state: 'detached' });
  });

  test('a team', async () => {
    shop.write({
      'shop/smtp.list': `SMTP_PASSWORD=${token(24)}\n`,
      'shop/compose.yml': 'services:\n  mail:\n    env_file: smtp.list\n',
    });
    await look('new file', toastWith(t('Protect {0}', 'smtp.list')));
    await pressOnToast(t('Protect {0}', 'smtp.list'));
    await look('team', toastWith(t('Record it')));
    await pressOnToast(t('Record it, and recommend Serein'));
    await look('recorded', toastWith(t('Open {0}', '.serein.json')));
    await ui.clearToasts();
  });

  test('warnings and quick fixes', async () => {
    const template = shop.read('shop/.env.example');
    shop.run(['git', 'add', '-f', '.dev.vars']);
    shop.write({ 'shop/.env.example': `${template}AUTH_SECRET=${secret('AUTH_SECRET')}\n` });
    await ui.row('.env.example').waitFor();
    await ui.pressOnRow('.dev.vars', t('Open file'));
    await page.locator('.editor-instance .squiggly-error').waitFor();
    await ui.palette('View: Focus Problems');
    await page.locator('.editor-instance .view-line', { hasText: '[serein:' }).first().click();
    await page.keyboard.press('Control+.');
    await look('quick fix', page.locator('.action-widget').first());
    await page.keyboard.press('Enter');
    await look('stop tracking', ui.dialog);
    await ui.press(ui.dialog, t('Stop tracking'));
    await look('not tracked', toastWith(t('Set a secret')));
    shop.write({ 'shop/.env.example': template });
    await ui.palette('View: Toggle Panel Visibility');
    await ui.clearToasts();
    await ui.closeEditors();
  });

  test('Set a secret', async () => {
    shop.serein(['set', 'MAILER_API_KEY']);
    await toastWith(t('Enter a value')).waitFor();
    await command('Set a secret');
    await look('choose a secret', ui.quickPick('MAILER_API_KEY'));
    await page.keyboard.press('Enter');
    await page.locator('.quick-input-box input[type=password]').fill(token(24));
    await look('value');
    await page.keyboard.press('Enter');
    await look('secret set', ui.toast(t('{0} is set in {1}.', 'MAILER_API_KEY', '.env')));
    await ui.clearToasts();
  });

  test('the masked view', async () => {
    const lens = (title) => page.locator('.codelens-decoration a', { hasText: title }).first();
    const line = page.locator('.editor-instance .view-line', { hasText: 'MAILER_API_KEY' });
    await ui.palette('View: Show Explorer');
    await ui.inExplorer('smtp.list').waitFor();
    await ui.inExplorer('.env').click();
    await look('masked view', lens(t('Copy')));
    if (language === 'en') await pictureOfMaskedFile();
    await lens(t('Replace')).click();
    await look('replace', page.locator('.quick-input-box input[type=password]'));
    await page.keyboard.press('Escape');
    await line.click();
    for (const key of ['End', 'Backspace', 'Control+S']) await page.keyboard.press(key);
    await line.getByText('[').hover();
    await look('broken mask', anyToast());
    await pressOnToast('Revert');
    await command('Show the real file');
    await look('real file', page.getByRole('button', { name: t('Mask the secrets of this file') }));
    await ui.closeEditors();
    await showView();
  });

  test('kept copies', async () => {
    shop.write({ 'shop/setup.js': `require('fs').writeFileSync('.e' + 'nv', 'STRIPE_SECRET_KEY=${token(32)}\\n');` });
    asAgent('node setup.js');
    await look('lost', toastWith(t('Restore')));
    await pressOnToast(t('Compare (masked)'));
    await look('compare', page.locator('.monaco-diff-editor', { hasText: '.former]' }).first());
    await ui.closeEditors();
    await ui.pressOnRow('.env', t('Restore'));
    await look('restored', ui.row(t('before a restore')));
    await ui.pressOnRow(t('before a restore'), t('Discard'));
    await look('discard', ui.dialog);
    await ui.press(ui.dialog, t('Discard'));
    await ui.row(t('Agents')).click();
  });

  test('settings', async () => {
    await command('Open settings');
    const toggle = page.locator('[data-key="serein.layers.masking"] .setting-value-checkbox');
    await look('settings', toggle);
    await toggle.click();
    await look('weaken', ui.dialog);
    await ui.press(ui.dialog, t('Reduce protection'));
    await ui.shieldSays(t('Serein: Partly protected'));
    await page.mouse.move(900, 500);
    for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, 500);
    await lookAtShield('partial', 'Serein: Partly protected');
    await ui.closeEditors();
    await ui.fromShield(t('Switch masking on'));
    await ui.shieldSays(t('Serein: Protected'));
    const ids = ['claude', 'codex', 'pi', 'copilot', 'gemini', 'opencode'];
    await changePolicy({ agents: Object.fromEntries(ids.map((id) => [id, false])) });
    await lookAtShield('off', 'Serein: Switched off');
    await ui.fromShield(t('Switch protection on'));
    await ui.shieldSays(t('Serein: Protected'));
  });

  test('a failure', async () => {
    shop.write({ '.claude/settings.json': SETTINGS });
    await look('dropped hooks', toastWith(t('Repair {0}', 'Claude Code')).first());
    await ui.clearToasts();
    await ui.pressOnRow('Claude Code', t('Verify protection'));
    await look('failed', toastWith(t('Show report')));
    await pressOnToast(t('Show report'));
    await look('failed report', ui.webview.locator('h1'));
    await ui.closeEditors();
  });

  test("the manual and the extension's page", async () => {
    await command('Open the manual');
    await look('manual', ui.webview.locator('h1'));
    await ui.closeEditors();
    await ui.palette('Extensions: Show Installed Extensions');
    await page.locator('.extension-list-item', { hasText: 'Serein' }).click();
    await look('extension page', ui.webview.locator('h1'));
    await ui.closeEditors();
    await showView();
  });

  test('removal', async () => {
    await command('Remove protection');
    await look('remove', ui.dialog);
    await ui.press(ui.dialog, t('Remove'));
    await look('removed', ui.toast(t('Protection is removed.')));
  });
});
