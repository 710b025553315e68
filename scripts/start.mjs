// `npm start -- FLAGS`: installs and builds when needed, then is `deploy-audit serve FLAGS`.
import { ensureBuilt, ensureInstalled, stopWithParent } from './checkout.mjs';

stopWithParent();
ensureInstalled();
if (!ensureBuilt()) process.exit(1);

// npm runs scripts in the checkout, but a relative path in a flag means where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../bin/deploy-audit.mjs');
