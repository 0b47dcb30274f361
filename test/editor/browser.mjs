// Drives the real workbench in Chromium.
import { join } from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { startCodeServer } from '../../scripts/editor.mjs';
import { chromium } from '../../scripts/tools.mjs';

export async function openBrowser(env, options = {}) {
  const browser = await playwright.launch({ executablePath: await chromium(), env, args: ['--disable-quic'] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(40_000);
  return { browser, page };
}

/** Opens the sample project with the packaged extension. `server` and `browser` hold options for each. */
export async function openEditor(shop, { server: serverOptions, browser: browserOptions } = {}) {
  const flags = ['--auth', 'none', ...(serverOptions?.flags ?? [])];
  const server = await startCodeServer({ root: shop.root, env: shop.env, install: true, ...serverOptions, flags });
  let browser;
  const close = () => Promise.all([browser?.close(), server.stop()]);
  try {
    const opened = await openBrowser(shop.env, browserOptions);
    browser = opened.browser;
    await opened.page.goto(`${server.url}?folder=${encodeURIComponent(shop.project)}`);
    return { page: opened.page, ui: workbench(opened.page), close };
  } catch (error) {
    await close();
    throw error;
  }
}

export function workbench(page) {
  const shield = page.locator('[id="serein.serein.serein.shield"]');
  const quickPick = (text) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  const row = (text) => page.locator('.part.sidebar .monaco-list-row', { hasText: text }).first();
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  const palette = async (title) => {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(`>${title}`);
    await quickPick(title).click();
  };
  /** With SCREENSHOTS set to a folder, it saves a picture there. */
  const picture = (name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  return {
    shield,
    row,
    palette,
    press,
    quickPick,
    dialog: page.locator('.monaco-dialog-box'),
    shieldSays: (text) => shield.filter({ hasText: text }).waitFor(),
    // One that was just closed stays for a moment, beside the next with the same text.
    toast: (text) => page.locator('.notification-toast', { hasText: text }).first(),
    input: page.locator('.quick-input-box input'),
    webview: page.frameLocator('iframe.webview').frameLocator('iframe').locator('body'),
    async pressOnRow(text, name) {
      // A row shows its buttons under the pointer, and may move away from it when another row comes or goes.
      const button = row(text).getByRole('button', { name, exact: true });
      for (let triesLeft = 20; ; triesLeft--) {
        await row(text).hover();
        try {
          return await button.waitFor({ timeout: 2000 }).then(() => button.click());
        } catch (error) {
          if (triesLeft === 0) throw error;
        }
      }
    },
    async fromShield(title) {
      await shield.click();
      await page.locator('.quick-input-title', { hasText: 'Serein' }).waitFor();
      await page.locator('.quick-input-box input').fill(title);
      await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
      await page.keyboard.press('Enter');
      // The shield's tooltip would cover the notifications.
      await page.mouse.move(700, 400);
    },
    async tooltip() {
      // The editor drops a tooltip that is about to show when the shield is drawn again.
      const point = async () => {
        await page.mouse.move(700, 200);
        await shield.hover();
        return page.locator('.workbench-hover').innerText({ timeout: 10_000 });
      };
      return point().catch(point);
    },
    clearToasts: () => palette('Notifications: Clear All Notifications'),
    closeEditors: () => palette('View: Close All Editors'),
    inExplorer: (name) => page.locator('.explorer-item').getByText(name, { exact: true }),
    picture,
    /** In CI there is no picture to look at, so the log gets what the screen said. */
    async reportFailure(step) {
      await picture(`failed ${step}`);
      const parts =
        '.notification-toast, .monaco-dialog-box, .quick-input-widget, .part.sidebar, .tabs-container, .statusbar';
      const texts = await page.locator(parts).filter({ visible: true }).allInnerTexts();
      console.error(
        `On screen when "${step}" failed:\n${texts.map((text) => `- ${text.replaceAll('\n', ' | ')}`).join('\n')}`,
      );
    },
  };
}
