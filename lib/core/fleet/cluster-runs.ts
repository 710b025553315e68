import type { Run } from '@/lib/core/audit-log/run';
import type { RunIndex } from '@/lib/core/audit-log/run-index';
import { groupBy } from '@/lib/core/collections/lists';
import type { FleetMoment } from './fleet-moment';
import type { KnownCluster } from './known-cluster';

const grouped = new WeakMap<RunIndex, { version: number; byCommit: ClusterRuns['byCommit'] }>();

/** A cluster's runs, also by commit. They are grouped again only when that cluster has a new event. */
export function clusterRuns(moment: FleetMoment, { memory, log }: KnownCluster): ClusterRuns {
  const { id, environment } = memory.spec;
  const index = moment.history(id)?.index ?? log.history.current();
  const { version } = log.history;
  let kept = grouped.get(index);
  if (kept?.version !== version) {
    kept = { version, byCommit: groupBy(index.runs, ({ commit }) => commit) };
    grouped.set(index, kept);
  }
  return { id, environment, index, byCommit: kept.byCommit };
}

export interface ClusterRuns {
  id: string;
  environment: string;
  index: RunIndex;
  /** By their commit as recorded, oldest first. */
  byCommit: ReadonlyMap<string, readonly Run[]>;
}
