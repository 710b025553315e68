// Bundles the command line into dist/ and the pages into .next/. With --cli, the command line alone.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleOptions } from './bundle.mjs';
import { ensureInstalled, fail, recordBuild, root, runTool, sourceHash } from './checkout.mjs';

async function buildCommandLine() {
  const { build } = await import('esbuild');
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  await build(bundleOptions('dist', { dev: false })).catch(() => fail('The command line could not be built.'));
  const commands = execFileSync(process.execPath, [join(root, 'dist', 'list-commands.js')]);
  writeFileSync(join(root, 'dist', 'commands.json'), commands);
}

function buildPages() {
  if (!runTool('next', 'next', ['build'], { NODE_ENV: 'production' })) fail('The pages could not be built.');
  // Turbopack reaches a package that it leaves out of the bundle by a symlink, which `npm pack` drops.
  const links = join(root, '.next', 'node_modules');
  if (existsSync(links) && readdirSync(links).length > 0) {
    fail(
      `Code under app/ imports ${readdirSync(links).join(', ')}, which an installed package would not find. ` +
        'Reach it through the Dashboard object, and import only its types.',
    );
  }
}

ensureInstalled();
const hash = sourceHash();
await buildCommandLine();
if (!process.argv.includes('--cli')) {
  buildPages();
  recordBuild(hash);
}
