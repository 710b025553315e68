import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Where `serve` keeps its files when it is given no `--data`. */
export function defaultDataDir(): string {
  const base = [process.env.XDG_DATA_HOME, process.env.LOCALAPPDATA].find((dir) => dir && isAbsolute(dir));
  return join(base ?? join(homedir(), '.local', 'share'), 'osdc-deploy-audit');
}
