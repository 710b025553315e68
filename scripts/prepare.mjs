// npm runs this before it packs the package, which an install from git also does.
import { ensureBuilt } from './checkout.mjs';

if (!ensureBuilt()) process.exit(1);
