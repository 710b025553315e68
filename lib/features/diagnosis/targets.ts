import { requireCluster } from '@/lib/core/api/query';
import { DEPLOY } from '@/lib/core/audit-log/event';
import { goodBefore } from '@/lib/core/audit-log/progress';
import { isCatalogued } from '@/lib/core/catalogue/catalogue';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import type { PlanSettings, PlanSources } from '@/lib/core/plan/changes';
import { isForeign } from '@/lib/core/plan/workflows';
import { didYouMean } from '@/lib/core/text/alike';
import { listed } from '@/lib/core/text/words';
import { type Target, targetOf } from '@/lib/core/workloads/target';
import type { WorkloadSource } from '@/lib/core/workloads/workload-source';

export interface DiagnosisNeeds extends PlanSources {
  store: FleetStore;
  access: ClusterAccess;
  workloads: WorkloadSource;
  settings: () => PlanSettings & { diagnosis: { helm: boolean; automatic: boolean } };
  /** A key of the operators' own clusters file. */
  valueFor: (clusterId: string, dottedKey: string) => unknown;
}

/** A step on a cluster as it stands now. Throws a RequestError for a cluster or module that nobody knows. */
export function targetFor(needs: DiagnosisNeeds, clusterName: string, module: string): Target {
  const moment = needs.store.moment();
  const { memory, access } = requireCluster(moment, clusterName);
  const cluster = memory.spec;
  const overrides = needs.settings().modules;
  const history = moment.history(cluster.id);
  const known = [...new Set([...(cluster.modules ?? []), ...(history?.modules ?? [])])];
  if (module !== DEPLOY && !known.includes(module) && !isCatalogued(module, overrides)) {
    throw notFound(
      `There is no module named ${module.slice(0, 80)} on ${cluster.id}. It has ${listed(known, 20) || 'none so far'}.${didYouMean(module, known)}`,
    );
  }
  const latest = history?.latest(module);
  return targetOf({
    cluster,
    module,
    context: needs.access.contextOf(cluster),
    overrides,
    valueFor: (key) => needs.valueFor(cluster.id, key),
    attempts: history && latest ? [...history.recorded(module).slice(-2, -1), latest] : [],
    run: latest && history?.run(latest.runId),
    goodBefore: history && latest && goodBefore(history, latest),
    foreign: isForeign(cluster, access),
  });
}

/** Why there can be no look at the target; null when there can. */
export function obstacleTo(needs: DiagnosisNeeds, { cluster, module }: Target): string | null {
  if (module === DEPLOY) return 'No module is known to be at fault or under way, so there are no workloads to look at.';
  const known = needs.store.moment().cluster(cluster.id);
  if (!known || known.retired) return `${cluster.id} is no longer configured, so it isn't contacted.`;
  const { access, reason } = known;
  if (access === 'dump') return `${cluster.id} is read from a dump, which holds the audit log and no workloads.`;
  if (access !== 'unreachable' && needs.workloads.reaches(cluster.id)) return null;
  return `${cluster.id} can't be read. ${reason ?? ''}`.trim();
}
