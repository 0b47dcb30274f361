// The masked view of env files, in the packaged extension. The steps run in order.
// With SCREENSHOTS set to a folder, it saves a picture of each.
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { newShop, snapshot } from '../support/sandbox.mjs';
import { openEditor } from './browser.mjs';

const shop = newShop();
const secret = (name) => shop.secrets.find((one) => one.name === name).value;
let [page, ui, close] = [];

const picture = (name) => ui.picture(`masked-${name}`);
const poll = (actual) => expect.poll(actual, { timeout: 30_000 });
const onDisk = (name = '.env') => shop.read(`shop/${name}`);
const userSettings = () => shop.read('../editor/User/settings.json');
const editorOf = (scheme, name) =>
  page.locator(`.editor-instance .monaco-editor[data-uri^="${scheme}:"][data-uri$="/${name}"]`);
const masked = (name = '.env') => editorOf('serein-masked', name);
const real = (name = '.env') => editorOf('vscode-remote', name);
const line = (text) => page.locator('.editor-instance .view-line', { hasText: text });
const lens = (title) => page.locator('.codelens-decoration a', { hasText: title });
const dirtyTab = () => page.locator('.tab.dirty');

async function typeAtEnd(text) {
  await line(/\S/).first().click();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText(text);
  await dirtyTab().waitFor();
}

async function save() {
  await page.keyboard.press('Control+S');
  await dirtyTab().waitFor({ state: 'detached' });
}

/** The values of a key in each of the editor's databases in the browser. */
const storedInBrowser = (key) =>
  page.evaluate(async (wanted) => {
    const resultOf = (request) =>
      new Promise((done) => request.addEventListener('success', () => done(request.result)));
    const values = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await resultOf(indexedDB.open(name));
      if (database.objectStoreNames.contains('ItemTable'))
        values.push(await resultOf(database.transaction('ItemTable').objectStore('ItemTable').get(wanted)));
      database.close();
    }
    return values;
  }, key);

beforeAll(async () => {
  mkdirSync(shop.path('.pi/agent'), { recursive: true });
  cpSync('test/editor/probe', join(shop.root, 'extensions/test.probe-1.0.0'), { recursive: true });
  ({ page, ui, close } = await openEditor(shop, {
    server: { settings: { 'files.autoSave': 'off' } },
    browser: { permissions: ['clipboard-read', 'clipboard-write'] },
  }));
  page.on('dialog', (leaving) => leaving.accept());
});

afterEach(({ task }) => task.result.state === 'fail' && ui.reportFailure(task.name));

afterAll(() => close?.());

const expectOneTab = () => poll(() => page.locator('.tab').allInnerTexts()).toEqual([expect.any(String)]);

test('before consent an env file opens as it always did, and afterwards its tab is masked', async () => {
  await ui.shieldSays('exposed');
  await ui.inExplorer('.env').dblclick();
  await real().waitFor();
  await poll(() => existsSync(shop.path('documents.log')) && leaks(shop.read('documents.log'), shop.secrets)).toBe(
    true,
  );
  expect(userSettings()).not.toContain('editorAssociations');

  shop.serein(['protect', '--yes']);
  await masked().waitFor();
  await poll(userSettings).toContain('serein.masked');
  await expectOneTab();
  await ui.clearToasts();
  shop.write({ 'documents.log': '' });
});

test('env files open masked, with warnings on their lines, and templates open as they are', async () => {
  shop.write({ 'shop/.env.local': `${onDisk('.env.local')}MAPS_API_KEY=\n` });
  await ui.inExplorer('.env.example').click();
  await real('.env.example').waitFor();
  await ui.inExplorer('.env.local').click();
  await line('[serein:JWT_PRIVATE_KEY]').waitFor();
  await lens('Replace').first().waitFor();
  const squiggle = masked('.env.local').locator('.squiggly-info');
  await poll(async () => (await squiggle.boundingBox())?.y - (await line('MAPS_API_KEY').boundingBox()).y).toBe(0);
  await picture('open');
  await ui.inExplorer('.env').dblclick();
  await masked().waitFor();
  await expectOneTab();
});

test('Copy and Replace work with the value in no document', async () => {
  const [before, fresh] = [onDisk(), `${token(12)} #${token(12)}`];
  await lens('Copy').first().click();
  await poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(secret('DATABASE_URL'));
  await lens('Replace').nth(1).click();
  await page.locator('.quick-input-box input[type=password]').fill(fresh);
  await picture('replace');
  await page.keyboard.press('Enter');
  await poll(onDisk).toBe(before.replace(secret('STRIPE_SECRET_KEY'), `'${fresh}'`));
  await line("STRIPE_SECRET_KEY='[serein:STRIPE_SECRET_KEY.2]'").waitFor();
  await dirtyTab().waitFor({ state: 'detached' });
  expect(leaks(shop.read('documents.log'), [...shop.secrets, fresh])).toBe(false);
  expect(shop.serein(['restore', '--list']).stdout).toContain('STRIPE_SECRET_KEY');
});

test('a typed value is saved and then masked, and an outside change shows', async () => {
  const [before, fresh] = [onDisk(), token(32)];
  await typeAtEnd(`MAIL_TOKEN=${fresh}\n`);
  await page.keyboard.press('ArrowLeft');
  await save();
  await line('MAIL_TOKEN=[serein:MAIL_TOKEN]').waitFor();
  await dirtyTab().waitFor({ state: 'detached' });
  expect(onDisk()).toBe(`${before}MAIL_TOKEN=${fresh}\n`);
  // Auto save can come in the middle of a value, so the cursor has to stay where it was.
  await page.keyboard.insertText('More');
  await save();
  await line('MAIL_TOKEN=[serein:MAIL_TOKEN.2]').waitFor();
  await dirtyTab().waitFor({ state: 'detached' });
  expect(onDisk()).toBe(`${before}MAIL_TOKEN=${fresh}More\n`);
  shop.write({ 'shop/.env': onDisk().replace('PORT=3000', 'PORT=4000') });
  await line('PORT=4000').waitFor();
});

test('a broken mask is not saved', async () => {
  const before = onDisk();
  await line('MAIL_TOKEN').click();
  for (const key of ['End', 'Backspace', 'Control+S']) await page.keyboard.press(key);
  await ui.toast('The mask on line 9 is incomplete').waitFor();
  await picture('broken');
  expect(onDisk()).toBe(before);
  await ui.press(ui.toast('incomplete'), 'Revert');
  await line('[serein:MAIL_TOKEN.2]').waitFor();
  await dirtyTab().waitFor({ state: 'detached' });
});

test('unsaved edits survive a restart, a key rotated meanwhile, and a rename of the file', async () => {
  await typeAtEnd('# not saved yet\n');
  const backups = () => Object.values(snapshot(join(shop.root, 'editor/User/Backups'))).join();
  await poll(backups).toContain('not saved yet');
  expect(leaks(backups(), shop.secrets)).toBe(false);
  // The text is backed up on the server within a second. The tabs and Serein's list of masks go to the browser's
  // database only every few seconds, and a page that is left cannot count on a last chance to write them.
  await poll(async () => (await storedInBrowser('serein.serein')).join()).toContain('MAIL_TOKEN.2');
  // What is stored may be from an earlier step, when other tabs were open.
  const storedTabs = async () => (await storedInBrowser('memento/workbench.parts.editor')).join();
  await poll(async () => [...new Set((await storedTabs()).match(/(?<=\/)\.env[\w.]*/g))]).toEqual(['.env']);
  await poll(storedTabs).toMatch(/serein-masked:[^"]*\/\.env\\*"/);
  const { href } = new URL(page.url());
  await page.goto('about:blank');
  const rotated = onDisk().replace(secret('STRIPE_WEBHOOK_SECRET'), token(48));
  shop.write({ 'shop/.env': rotated });
  await page.goto(href);
  await ui.shieldSays('Protected');
  await dirtyTab().click();
  await line('not saved yet').waitFor();
  await expectOneTab();
  await ui.inExplorer('.env').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename...' }).click({ delay: 200 });
  await page.locator('.explorer-item input').fill('.env.development');
  await page.keyboard.press('Enter');
  await masked('.env.development').getByText('not saved yet').click();
  await expectOneTab();
  await save();
  expect([onDisk('.env.development'), existsSync(shop.path('shop/.env'))]).toEqual([
    `${rotated}# not saved yet\n`,
    false,
  ]);
  expect(leaks(shop.read('documents.log'), shop.secrets)).toBe(false);
});

test('one click shows the real file, and one masks it again', async () => {
  await lens('Show the real file').click();
  await line(secret('AUTH_SECRET')).waitFor();
  await picture('real');
  await page.getByRole('button', { name: 'Mask the secrets of this file' }).click();
  await masked('.env.development').waitFor();
  await expectOneTab();
});

test('switched off, it gives the real file and the settings back', async () => {
  shop.write({ '.serein/policy.json': JSON.stringify({ version: 1, maskInEditor: false }) });
  await real('.env.development').waitFor();
  await poll(userSettings).not.toContain('editorAssociations');
});
