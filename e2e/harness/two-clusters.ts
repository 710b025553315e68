import { saveDump } from './dump-text';

const STAGING = [
  { module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T10:00:00Z' },
  { module: 'arc', commit: 'bbbbbbb', at: '2026-08-02T10:00:00Z', user: 'dev-a', branch: 'fix/<b>&x' },
];
export const PROD = [
  { module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T11:00:00Z' },
  { module: 'keda', commit: 'aaaaaaa', at: '2026-08-01T11:30:00Z' },
  { module: 'arc', commit: 'bbbbbbb', at: '2026-08-02T12:00:00Z', status: 'failed' as const },
];

export const TWO_CLUSTERS_NOW = '2026-08-02T14:00:00Z';

/** Saves the dumps of a commit that completes on ci-staging and fails on ci-prod, and gives their folder. */
export function saveTwoClusters(folder: string): string {
  return saveDump(saveDump(folder, 'ci-staging', STAGING), 'ci-prod', PROD);
}
