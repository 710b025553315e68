import { renameSync, writeFileSync } from 'node:fs';
import { stringify } from 'yaml';

export interface Context {
  name: string;
  cluster: Record<string, unknown>;
  user: Record<string, unknown>;
}

export function writeKubeconfig(path: string, contexts: Context[]): string {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: contexts.map(({ name, cluster }) => ({ name, cluster })),
    users: contexts.map(({ name, user }) => ({ name, user })),
    contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  writeFileSync(`${path}.new`, stringify(config, { aliasDuplicateObjects: false, lineWidth: 0 }), { mode: 0o600 });
  renameSync(`${path}.new`, path);
  return path;
}
