import { isSeen } from '@/lib/core/catalogue/cluster';
import { faultNotice } from '@/lib/core/ci/job-source';
import { attentionCards } from '@/lib/core/display/attention-cards';
import type { Warnings } from '@/lib/core/feature/feature';
import type { Problem } from '@/lib/core/fleet/acknowledged';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { type GridFilter, narrowed } from './grid';

interface CheckNeeds {
  repository: Repository;
  warnings: Warnings;
}

/** An acknowledgement folds a card away, but its problem still stands. */
function unacknowledged(cluster: ClusterState): ClusterState {
  const open = <One extends Problem>(problem: One): One => ({ ...problem, acknowledged: undefined });
  const { failures, inFlight, findings } = cluster;
  return { ...cluster, failures: failures.map(open), inFlight: inFlight.map(open), findings: findings.map(open) };
}

/** The sources that are turned on and can't be read, but for the clusters' audit logs, which have cards. */
function unreadSources(clusters: ClusterState[], moment: FleetMoment, { repository, warnings }: CheckNeeds): string[] {
  const { status } = moment.ci;
  const liveState = clusters.flatMap(({ id }) => {
    const why = moment.liveSummary(id)?.notChecked;
    return why
      ? `The live state of ${id} can't be read. ${why} To do without it, set dashboard.liveState to false.`
      : [];
  });
  return [
    !clusters.some((cluster) => isSeen(cluster, moment)) && 'No cluster can be read.',
    warnings.get('dumps'),
    repository.status.state === 'broken' && repository.status.note,
    status.state !== 'off' && status.state !== 'live' && `GitHub can't be read. ${faultNotice(status) ?? ''}`,
    ...liveState,
  ].flatMap((sentence) => sentence || []);
}

/** Why `status --check` fails, a sentence for each cause. With `strict`, a degraded cell is one too. */
export function checkFailures(
  moment: FleetMoment,
  needs: CheckNeeds,
  strict = false,
  filter: GridFilter = {},
): string[] {
  const { clusters } = narrowed(moment.fleet(), filter);
  const cards = attentionCards(clusters.map(unacknowledged), moment, needs.repository);
  const degraded = clusters.flatMap(({ cells }) =>
    cells.filter(({ health, module }) => strict && health === 'degraded' && module === (filter.module ?? module)),
  );
  return [
    ...cards.filter(({ kind }) => kind !== 'running' && kind !== 'waiting').map(({ title }) => `${title}.`),
    ...unreadSources(clusters, moment, needs),
    ...degraded.map(({ cluster, module }) => `${module} is degraded on ${cluster}.`),
  ];
}
