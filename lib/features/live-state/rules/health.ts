import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { groupBy } from '@/lib/core/collections/lists';
import { isArcController } from '@/lib/core/live-state/arc-findings';
import {
  alikeAmong,
  type Health,
  isTroubled,
  judgeModule,
  listening,
  type ModuleContext,
  type ModuleVerdict,
  NO_RUNNER_SET,
  type TroubledPart,
  troubleWords,
} from '@/lib/core/workloads/module-health';
import type { Judged, Trouble } from '@/lib/core/workloads/object-health';
import type { Outages } from '@/lib/core/workloads/outages';
import { Ownership } from '@/lib/core/workloads/ownership';
import { ownKindsOf } from '@/lib/core/workloads/plan';
import { KINDS, type Resource } from '@/lib/core/workloads/resource';
import { POOLS, RUNNERS, WORKLOADS } from './lists';
import {
  type Candidate,
  isAwaited,
  isBeingDeployed,
  isRunnerModule,
  sawAllOf,
  type WatchedCluster,
} from './watched-cluster';

/** The troubles that `just heal-arc` is for. */
const OF_LISTENERS: Trouble[] = ['unregistered', 'no-listener', 'earlier-listener', 'no-listener-pod', 'listener-down'];

function objectsByModule({ objects, placed, tenants }: WatchedCluster): Map<string | null, Judged[]> {
  const { automations, leaving, listeners, listenerPods } = objects;
  const runnerSets = leaving.filter(({ kind }) => kind === 'AutoscalingRunnerSet');
  const ownership = new Ownership(tenants, { workloads: [], runnerSets });
  const others = [...automations, ...leaving].map((object) => ({ object, module: ownership.moduleOf(object) }));
  return new Map(
    [...groupBy([...placed, ...others], ({ module }) => module)].map(([module, group]) => [
      module,
      group.map(({ object }) =>
        object.kind === 'AutoscalingRunnerSet' ? listening(object, listeners, listenerPods) : object,
      ),
    ]),
  );
}

function resourcesOf(module: string, { tenants }: WatchedCluster): Resource[] {
  if (isRunnerModule(module)) return RUNNERS;
  const facts = tenants.get(module);
  return [...(facts?.namespaces.length === 0 ? [] : WORKLOADS), ...(facts?.clusterKinds.length ? POOLS : [])];
}

function contextOf(module: string, watched: WatchedCluster): ModuleContext {
  const { now, cluster, history, objects, tenants } = watched;
  const context = {
    now,
    sawAll: sawAllOf(watched, [...resourcesOf(module, watched), ...ownKindsOf(module, cluster.spec.modules)]),
    hasChart: tenants.get(module)?.helm.length !== 0,
    deploying: isBeingDeployed(watched, module),
  };
  if (!isRunnerModule(module)) return { ...context, deployedAt: null, arc: null };
  const hasSets = [...objects.runnerSets, ...objects.leaving].some(({ kind }) => kind === 'AutoscalingRunnerSet');
  const ends = [module, ARC_CONTROLLER]
    .flatMap((name) => history.latest(name) ?? [])
    .map((each) => each.finishedAt ?? now);
  return {
    ...context,
    deployedAt: Math.max(0, ...ends),
    arc: {
      controller: objects.workloads.find(isArcController),
      deploying: isAwaited(watched, (each) => each === module || each === ARC_CONTROLLER),
      setsAreGone: !hasSets && !!history.good(module),
    },
  };
}

function candidateOf(module: string, { faults, suspects }: ModuleVerdict, watched: WatchedCluster): Candidate {
  const named = faults.length > 0 ? faults : suspects.filter(isTroubled);
  const isDown = ({ outage }: TroubledPart): boolean => outage.state === 'down';
  const isDeaf = ({ outage }: TroubledPart): boolean => OF_LISTENERS.includes(outage.state);
  const troubles = alikeAmong(named.filter((part) => !isDown(part) && !isDeaf(part))).map(troubleWords);
  const deaf = named.find(isDeaf);
  const ownKinds = ownKindsOf(module, watched.cluster.spec.modules).filter((resource) =>
    named.some(({ object }) => object.kind === KINDS[resource]),
  );
  const completed = watched.history.latest(module)?.status === 'completed' && !isBeingDeployed(watched, module);
  // Runner sets and node pools stand in for each other, so the module is out from when the last of them is.
  const since = alikeAmong(named).map((alike) =>
    (isDown(alike[0]) ? Math.min : Math.max)(...alike.map(({ outage }) => outage.since)),
  );
  return {
    subject: module,
    finding: {
      kind: 'unhealthy',
      module,
      workloads: named.filter(isDown).map(({ object }) => `${object.kind}/${object.name}`),
      runners: deaf ? (deaf.object === NO_RUNNER_SET ? 'no-set' : 'no-listener') : null,
      ...(troubles.length > 0 && { troubles }),
      since: since.length > 0 ? Math.min(...since) : null,
      restsOn: [...resourcesOf(module, watched), ...ownKinds],
    },
    tentative: faults.length === 0 || !completed,
  };
}

export interface ModuleHealth {
  module: string;
  health: Health;
  /** While any part of the module is out, or rolling. */
  candidate: Candidate | null;
  /** Something that the module can't do without is out now. */
  isDown: boolean;
}

/** Of each module that the cluster has. It takes one look, and so moves `outages` on. */
export function healthOf(watched: WatchedCluster, outages: Outages): ModuleHealth[] {
  const byModule = objectsByModule(watched);
  const cells = watched.cluster.cells.filter(({ state }) => state !== 'removed');
  const healths = cells.map(({ module }): ModuleHealth => {
    const verdict = judgeModule(module, byModule.get(module) ?? [], contextOf(module, watched), outages);
    const { health, suspects, isDown } = verdict;
    return { module, health, isDown, candidate: suspects.length > 0 ? candidateOf(module, verdict, watched) : null };
  });
  outages.endLook();
  return healths;
}
