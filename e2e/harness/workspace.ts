import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { startProduct, type Product } from './product';

export interface Workspace {
  /** A path in the test's own folder. */
  path(...names: string[]): string;
  write(name: string, text: string): string;
  /** As `startProduct`; whatever still runs is stopped after the test. */
  serve: typeof startProduct;
}

export const test = base.extend<{ workspace: Workspace }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  workspace: async ({}, provide) => {
    const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-e2e-'));
    const products: Product[] = [];
    await provide({
      path: (...names) => join(dir, ...names),
      write: (name, text) => (writeFileSync(join(dir, name), text), join(dir, name)),
      serve: async (...args) => {
        products.push(await startProduct(...args));
        return products.at(-1);
      },
    });
    await Promise.all(products.map((product) => product.kill()));
    for (const name of readdirSync(dir)) chmodSync(join(dir, name), 0o700);
    rmSync(dir, { recursive: true, force: true });
  },
});

export async function getJson({ url }: Product, path: string) {
  const response = await fetch(`${url}/api/v1/${path}`);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return response.json();
}

/** Every run that matches, through all pages. */
export async function allRuns(product: Product, filter = '') {
  const runs = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await getJson(product, `runs?limit=1000&cursor=${cursor}&${filter}`);
    runs.push(...page.runs);
    cursor = page.next;
  }
  return runs;
}
