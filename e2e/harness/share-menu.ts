import { expect, type Page } from '@playwright/test';

export const shareButton = (page: Page) => page.getByRole('button', { name: 'Share' });
export const told = (page: Page) => page.getByRole('status', { name: 'Sharing' });

/** The page's script has taken over: only then is the printed link added. */
export const hydrated = (page: Page) => expect(page.locator('.printed-link')).toBeAttached();

export async function choose(page: Page, name: string) {
  await hydrated(page);
  await shareButton(page).click();
  await page.getByRole('menuitem', { name }).click();
}

export async function clipboard(page: Page, type: string) {
  const bytes = await page.evaluate(async (wanted) => {
    const blob = await (await navigator.clipboard.read())[0].getType(wanted);
    return new Uint8Array(await blob.arrayBuffer());
  }, type);
  return Buffer.from(bytes);
}
