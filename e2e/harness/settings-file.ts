import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';

/** The flag for a clusters file that holds this `dashboard` section alone. */
export function settingsFlag(dashboard: object): string[] {
  const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-settings-'));
  process.setMaxListeners(0).once('exit', () => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'dashboard.yaml'), stringify({ dashboard }));
  return ['--clusters', join(dir, 'dashboard.yaml')];
}
