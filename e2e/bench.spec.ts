import { expect, test } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

// Figures are the benchmarks' business. This only keeps them loadable as the harness changes.
test('the benchmarks load, and the docs give the method of each', () => {
  const help = execFileSync('npm', ['run', '--silent', 'bench', '--', '--help'], { encoding: 'utf8' });
  const names = [...help.matchAll(/"([\w-]+)"/g)].map(([, name]) => name);
  const docs = readFileSync('docs/performance.md', 'utf8');
  expect(names).toContain('wide');
  expect(names.filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});
