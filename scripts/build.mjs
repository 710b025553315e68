// Bundles the command line into dist/ and the pages into .next/. With --cli, the command line alone.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ensureInstalled, fail, filesUnder, recordBuild, root, runTool, sourceHash } from './checkout.mjs';

async function buildCommandLine() {
  const { build } = await import('esbuild');
  const entries = ['lib/cli/main.ts', ...filesUnder('lib').filter((file) => file.endsWith('.worker.ts'))];
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  // dist/ stays flat, so that code in any chunk finds a worker or the package from `import.meta.url`.
  await build({
    absWorkingDir: root,
    entryPoints: entries.map((file) => ({ in: file, out: basename(file, '.ts') })),
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    logLevel: 'warning',
  }).catch(() => fail('The command line could not be built.'));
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
