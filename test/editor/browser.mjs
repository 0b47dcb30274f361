// Drives the real workbench in Chromium.
import { chromium as playwright } from 'playwright-core';
import { chromium } from '../../scripts/tools.mjs';

export async function openBrowser(env, options = {}) {
  const browser = await playwright.launch({ executablePath: await chromium(), env, args: ['--disable-quic'] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(40_000);
  return { browser, page };
}

export function workbench(page) {
  const shield = page.locator('[id="serein.serein.serein.shield"]');
  const quickPick = (text) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  const row = (text) => page.locator('.part.sidebar .monaco-list-row', { hasText: text }).first();
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  return {
    shield,
    row,
    press,
    quickPick,
    dialog: page.locator('.monaco-dialog-box'),
    shieldSays: (text) => shield.filter({ hasText: text }).waitFor(),
    toast: (text) => page.locator('.notification-toast', { hasText: text }),
    input: page.locator('.quick-input-box input'),
    webview: page.frameLocator('iframe.webview').frameLocator('iframe').locator('body'),
    async pressOnRow(text, name) {
      // A row shows its buttons under the pointer, and may move away from it when another row comes or goes.
      const button = row(text).getByRole('button', { name, exact: true });
      do await row(text).hover();
      while (
        !(await button.waitFor({ timeout: 2000 }).then(
          () => true,
          () => false,
        ))
      );
      await button.click();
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
      await page.mouse.move(700, 200);
      await shield.hover();
      return page.locator('.workbench-hover').innerText();
    },
    async palette(title) {
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(`>${title}`);
      await quickPick(title).click();
    },
  };
}
