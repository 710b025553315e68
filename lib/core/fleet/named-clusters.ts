import { isTrial } from './drift';
import type { ClusterState } from './fleet';
import type { FleetMoment } from './fleet-moment';

export interface ClusterFilter {
  environment?: string;
  /** A cluster's id or former name, or else part of an id. */
  cluster?: string;
}

export function clustersLike(clusters: readonly ClusterState[], filter: ClusterFilter): ClusterState[] {
  const text = filter.cluster?.toLowerCase() ?? '';
  const exact = clusters.filter(({ id, spec }) => [id, ...spec.aliases].some((name) => name.toLowerCase() === text));
  const named = exact.length ? exact : clusters.filter(({ id }) => id.toLowerCase().includes(text));
  return named.filter(({ environment }) => !filter.environment || environment === filter.environment);
}

// Each of these says which clusters a question needs to have read. Null is all of them.

/** The named ones, and no others. */
export function namedAlone({ cluster }: ClusterFilter, moment: FleetMoment): string[] | null {
  return cluster ? clustersLike(moment.fleet().clusters, { cluster }).map(({ id }) => id) : null;
}

/** A running deploy's card warns of what failed elsewhere, and a finding's steps may deploy to other clusters too. */
export function orAllForCards(filter: ClusterFilter, moment: FleetMoment, ids: string[] | null): string[] | null {
  const looksAround = ({ inFlight, findings }: ClusterState): boolean =>
    inFlight.some(({ state }) => state === 'running') || findings.some(({ steps }) => steps?.length);
  return clustersLike(moment.fleet().clusters, filter).some(looksAround) ? null : ids;
}

/** Whether a prod deploy had been on staging first is told by staging's logs. */
export function namedWithStaging(filter: ClusterFilter, moment: FleetMoment): string[] | null {
  const named = namedAlone(filter, moment);
  if (!named?.some((id) => moment.spec(id)?.environment === 'prod')) return named;
  return [...named, ...moment.fleet().clusters.flatMap(({ id, environment }) => (environment === 'prod' ? [] : id))];
}

/** A cell is measured against the leftmost cluster that can be, so those are read from the left until one is found. */
export function namedWithBaselines(
  { cluster, module, baseline }: ClusterFilter & { module?: string; baseline?: string },
  moment: FleetMoment,
): string[] | null {
  if (!cluster) return null;
  const { clusters } = moment.fleet(baseline);
  const named = clustersLike(clusters, { cluster });
  const inOrder = [...clusters.filter(({ id }) => id === moment.spec(baseline ?? '')?.id), ...clusters];
  const cells = named.flatMap((one) => one.cells).filter((cell) => cell.good && (!module || cell.module === module));
  const next = cells.flatMap((cell) => {
    const place = inOrder.findIndex(({ id }) => id === cell.baseline);
    const cellOn = (one?: ClusterState): ClusterState['cells'][number] | undefined =>
      one?.cells.find((other) => other.module === cell.module);
    // A cluster that is trying a branch gives way to another of its environment.
    const yields = inOrder[place]?.cells.some((one) => isTrial(one) || one.flags.includes('off-main'));
    const rivals = inOrder.filter(
      (one, n) => n <= place || (yields && one.environment === inOrder[place]?.environment),
    );
    return rivals.find((one) => one.access === 'connecting' && (!one.spec.modules || cellOn(one))) ?? [];
  });
  return [...named, ...next].map(({ id }) => id);
}
