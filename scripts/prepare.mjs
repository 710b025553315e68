// npm runs this before it packs the package, which an install from git also does.
import { ensureBuilt, fail } from './checkout.mjs';

// npm hands --global down to the install that prepares a git dependency, which then wrecks the outer one.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: isGlobal } = process.env;
if (fromGit && isGlobal === 'true') {
  fail('npm cannot build a package from git with --global. Run instead: npm install --global "$(npm pack git+URL)"');
}
if (!ensureBuilt()) process.exit(1);
