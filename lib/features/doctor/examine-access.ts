import type { CiSource } from '@/lib/core/ci/job-source';
import type { FleetStore, Warnings } from '@/lib/core/feature/feature';
import type { AccessCheck } from '@/lib/core/fleet/access-check';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { LiveCheck } from '@/lib/core/live-state/source';
import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

export interface DoctorNeeds {
  store: FleetStore;
  access: ClusterAccess;
  ci: CiSource;
  checkLiveState: (cluster: ClusterState) => Promise<LiveCheck | null>;
  warnings: Warnings;
}

export interface Examination {
  cluster: string;
  verdict: 'readable' | 'failed' | 'no-access';
  checks: AccessCheck[];
  liveState: LiveCheck | null;
  /** Findings that cast doubt on what was read. */
  doubts: string[];
}

/** Every cluster of a dashboard that has been read once, whatever its source. */
export function examineAccess({ store, access, checkLiveState }: DoctorNeeds): Promise<Examination[]> {
  return Promise.all(
    store
      .moment()
      .fleet()
      .clusters.map(async (cluster) => {
        const tried = await access.check(cluster.id);
        const checks = tried.length > 0 ? tried : [checkWithoutContact(cluster)];
        const failed = checks.some(({ outcome }) => outcome === 'failed');
        return {
          cluster: cluster.id,
          verdict: failed ? 'failed' : cluster.access === 'no-access' ? 'no-access' : 'readable',
          checks,
          liveState: failed || cluster.access !== 'live' ? null : await checkLiveState(cluster),
          doubts: cluster.findings
            .filter(({ kind }) => kind === 'unreadable-record' || kind === 'wrong-cluster')
            .map(({ message }) => message),
        };
      }),
  );
}

function checkWithoutContact({ access, reason, observedAt, cells }: ClusterState): AccessCheck {
  if (reason !== null) {
    const step = access === 'no-access' ? 'context' : access === 'unauthorized' ? 'credentials' : 'records';
    return { step, outcome: access === 'no-access' ? 'skipped' : 'failed', detail: reason, fix: null };
  }
  const modules = counted(cells.filter(({ latest }) => latest).length, 'module');
  const source = access === 'demo' || observedAt === null ? 'Simulated' : `From a dump of ${formatUtc(observedAt)}`;
  return {
    step: 'records',
    outcome: 'ok',
    detail: `${source}, with deploys of ${modules}. Nothing was contacted.`,
    fix: null,
  };
}
