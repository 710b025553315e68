// `npm run dev -- FLAGS`: serves the demo, or what FLAGS name, and follows edits. Next reloads the pages' React by
// itself. The rules are bundled apart from it, so an edit to one restarts the server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleOptions } from './bundle.mjs';
import { ensureInstalled, root, stopWithParent } from './checkout.mjs';

const OUTDIR = join(root, '.dev');
const flags = process.argv.slice(2);
const namesSource = flags.some((flag) => /^--(clusters|dumps|all-contexts|data)\b/.test(flag));
const args = ['--enable-source-maps', join(OUTDIR, 'main.js'), 'serve', ...(namesSource ? [] : ['--demo']), ...flags];
let server;

async function restart({ errors }) {
  // esbuild has printed the errors, and the last good server goes on.
  if (errors.length > 0) return;
  if (server?.kill('SIGKILL')) {
    console.error('Restarting…');
    await once(server, 'exit');
  }
  server = spawn(process.execPath, args, { cwd: process.env.INIT_CWD, stdio: 'inherit' });
}

stopWithParent();
ensureInstalled();
process.on('exit', () => server?.kill('SIGKILL'));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());

const { context } = await import('esbuild');
rmSync(OUTDIR, { recursive: true, force: true });
const plugins = [{ name: 'restart', setup: (build) => build.onEnd(restart) }];
await (await context({ ...bundleOptions(OUTDIR, { dev: true }), plugins })).watch();
