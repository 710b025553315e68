import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { Gap } from '@/lib/core/audit-log/gaps';
import type { FinishTime } from '@/lib/core/audit-log/reading';
import { MODULE_LABEL } from '@/lib/core/catalogue/catalogue';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { stepsAhead } from '@/lib/core/fleet/on-its-way';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import type { Deployed, LiveObjects } from '@/lib/core/live-state/objects';
import type { Seconds } from '@/lib/core/time/time';
import { moduleOfRelease, Ownership, type Tenants } from '@/lib/core/workloads/ownership';
import type { Resource } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';

const RUNNER_MODULE = 'arc-runners';
/** What a deploy did last may reach us after its finish does. */
const AFTER_A_DEPLOY = 30;

/** A finding as a rule sees it now. */
export interface Candidate {
  /** Tells it from others of its kind on the cluster. */
  subject: string;
  finding: LiveFinding;
  /** A deploy or a little time may still explain it. That raises nothing, and ends nothing that was raised. */
  tentative: boolean;
}

export interface WatchedParts {
  now: Seconds;
  cluster: ClusterState;
  history: DeployHistory;
  gaps: () => Gap[];
  finishTimes: readonly FinishTime[];
  /** Empty where GitHub isn't read. */
  jobs: readonly CiJob[];
  tenants: Tenants;
  objects: LiveObjects;
  listings: readonly Listing[];
}

export interface Placed<Object extends Deployed = Deployed> {
  object: Object;
  module: string;
  /** By its label, release or name. Else only its namespace speaks for the module. */
  claimed: boolean;
}

/** One cluster's objects beside its log: all that the rules go by. */
export interface WatchedCluster extends WatchedParts {
  /** The objects that are some module's. */
  placed: Placed[];
}

export const isRunnerModule = (module: string): boolean => module.startsWith(RUNNER_MODULE);

export function watchedClusterOf(parts: WatchedParts): WatchedCluster {
  const { tenants, objects } = parts;
  const ownership = new Ownership(tenants, { workloads: [], runnerSets: [] });
  const place = (object: Deployed): Placed[] => {
    if (object.kind !== 'AutoscalingRunnerSet') {
      const claim = ownership.claimOn(object);
      const module = claim ?? ownership.moduleOf(object);
      return module === null ? [] : [{ object, module, claimed: claim !== null }];
    }
    const claim = object.labels.get(MODULE_LABEL) ?? moduleOfRelease(tenants, object.release ?? '');
    return [{ object, module: claim ?? RUNNER_MODULE, claimed: claim !== null }];
  };
  return { ...parts, placed: [...objects.workloads, ...objects.runnerSets, ...objects.pools].flatMap(place) };
}

/** A runner module that the catalogue doesn't know may own any runner set. */
export function unknownRunnerModules({ tenants }: WatchedCluster): string[] {
  return [...tenants].flatMap(([module, { helm }]) => (isRunnerModule(module) && helm.length === 0 ? [module] : []));
}

/** Nothing of these kinds is hidden from us. A cluster that lacks a kind has no such object. */
export function sawAllOf({ listings }: Pick<WatchedCluster, 'listings'>, resources: readonly Resource[]): boolean {
  return listings.every(
    ({ resource, gap }) => !gap || gap.why === 'not-served' || !resources.some((each) => each === resource),
  );
}

export function isBeingDeployed({ history, now }: WatchedCluster, module: string): boolean {
  const latest = history.latest(module);
  return latest?.status === 'running' || Math.abs(now - (latest?.finishedAt ?? -Infinity)) < AFTER_A_DEPLOY;
}

/** A deploy is at one of these modules, or on its way to one. */
export function isAwaited(watched: WatchedCluster, fits: (module: string) => boolean): boolean {
  const { cluster, history } = watched;
  return (
    cluster.inFlight.some((flight) => stepsAhead(flight, cluster.spec.modules).some(fits)) ||
    history.modules.some((module) => fits(module) && isBeingDeployed(watched, module))
  );
}
