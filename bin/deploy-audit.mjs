#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../dist/main.js', import.meta.url);
if (!existsSync(main)) {
  console.error('deploy-audit has not been built. In its checkout, run: npm ci && npm run build');
  process.exit(2);
}
await import(main.href);
