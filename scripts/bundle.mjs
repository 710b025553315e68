import { basename } from 'node:path';
import { filesUnder, root } from './checkout.mjs';

/** esbuild's options for the command line and its workers. `outdir` must lie directly in the checkout. */
export function bundleOptions(outdir, { dev }) {
  const entries = [
    'lib/cli/main.ts',
    'lib/cli/list-commands.ts',
    ...filesUnder('lib').filter((file) => file.endsWith('.worker.ts')),
  ];
  return {
    absWorkingDir: root,
    // The output stays flat, so that code in any chunk finds a worker or the package from `import.meta.url`.
    entryPoints: entries.map((file) => ({ in: file, out: basename(file, '.ts') })),
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    // The build decides this, so that no variable can turn a released server into a development one.
    define: { 'process.env.IS_DEV_BUILD': JSON.stringify(dev ? '1' : '') },
    sourcemap: dev,
    logLevel: 'warning',
  };
}
