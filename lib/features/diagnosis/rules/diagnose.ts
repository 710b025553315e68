import { compareText } from '@/lib/core/collections/lists';
import { counted } from '@/lib/core/text/words';
import { type Cause, CAUSE_KINDS, type Diagnosis } from '@/lib/core/workloads/diagnosis';
import { dependsOnHarbor, hasRunnerSets } from '@/lib/core/workloads/plan';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { HARBOR_NAMESPACE, type Target } from '@/lib/core/workloads/target';
import { belongsTo } from './belongs';
import { commandsForCauses } from './commands';
import { notCheckedIn } from './coverage';
import { departuresIn } from './departures';
import { findingsIn } from './findings';
import { harborCause, isHarborMissing } from './harbor';
import { releasesOf, releaseState } from './helm';
import { inventoryOf } from './inventory';
import { partStates } from './judge-look';
import { baseNodeCauses } from './nodes';
import { surroundingsOf } from './pod-causes';
import { lackOfProof, missingCause } from './presence';
import { controllerCause, withListenerAdvice } from './runner-sets';
import { SEE_CI_LOGS, verdictOn } from './verdict';
import { isNotAwaited } from './waits';

const MOST_CAUSES = 20;
const MOST_NEARBY = 5;

function ranked(causes: Cause[], target: Target): Cause[] {
  const ignored = ({ object }: Cause): boolean => isNotAwaited(target, object);
  // What the deploy doesn't wait for may well be broken, but it can't be why the deploy failed.
  const failed = target.attempt?.status === 'failed';
  const rank = (found: Cause): number =>
    CAUSE_KINDS.indexOf(found.kind) + (failed && ignored(found) ? CAUSE_KINDS.length : 0);
  return causes
    .map((found) =>
      ignored(found) ? { ...found, evidence: [...found.evidence, "The deploy doesn't wait for it."] } : found,
    )
    .sort((a, b) => rank(a) - rank(b) || b.count - a.count || compareText(a.object, b.object));
}

/** The answer when there was no look, or it showed nothing at all. */
export function unseen({ cluster, module, attempt }: Target, notChecked: string[]): Diagnosis {
  return {
    cluster: cluster.id,
    module,
    takenAt: null,
    verdict: 'unknown',
    headline: `The workloads of ${module} couldn't be checked.`,
    advice: attempt?.status === 'completed' ? null : SEE_CI_LOGS,
    ...{ causes: [], nearby: [], underWay: [], warnings: [], noise: [], checked: [], inventory: [], commands: [] },
    notChecked,
  };
}

export function diagnose(snapshot: WorkloadSnapshot, target: Target): Diagnosis {
  const notChecked = notCheckedIn(snapshot, target);
  if (snapshot.listings.every(({ gap }) => gap && gap.why !== 'cut-short')) return unseen(target, notChecked);

  const around = surroundingsOf(snapshot, target);
  const belongs = belongsTo(target, snapshot);
  const own = findingsIn(snapshot, target, around, belongs);
  const others = findingsIn(
    snapshot,
    target,
    around,
    (each) => target.facts.namespaces.includes(each.namespace) && !belongs(each),
  );
  const releases = releasesOf(snapshot, target);
  const needsHarbor = dependsOnHarbor(target, snapshot);
  if (needsHarbor && isHarborMissing(snapshot))
    notChecked.push(`Harbor: none of its workloads is in ${HARBOR_NAMESPACE}.`);

  const states = [
    needsHarbor ? harborCause(snapshot, target, around) : null,
    ...releases.map((revision) => releaseState(revision, snapshot, target)),
    missingCause(releases, snapshot, target),
    hasRunnerSets(target) ? controllerCause(snapshot) : null,
    ...own.causes,
    ...baseNodeCauses(snapshot, target),
    ...partStates(own.judged, snapshot),
    ...departuresIn(own, snapshot, target),
  ];
  const all = ranked(
    states.flatMap((each) => (typeof each === 'object' && each ? [withListenerAdvice(each, target)] : [])),
    target,
  );
  if (all.length > MOST_CAUSES) notChecked.push(`${counted(all.length - MOST_CAUSES, 'less likely cause')}: left out.`);
  const causes = all.slice(0, MOST_CAUSES);
  const underWay = [...states.filter((state) => typeof state === 'string'), ...own.underWay];
  const unjudged = own.pools.filter(({ ready }) => ready === null).length;
  if (unjudged > 0)
    underWay.push(
      `Karpenter hasn't reported on ${counted(unjudged, 'node pool or class', 'node pools or classes')} yet.`,
    );

  const counts = [
    [own.workloads.length, 'workload'],
    [own.pods.length, 'pod'],
    [own.jobs.length, 'job'],
    [own.cronJobs.length, 'CronJob'],
    [releases.length, 'helm release'],
    [own.runnerSets.length, 'runner set'],
    [own.pools.length, 'Karpenter object'],
  ] as const;
  const checked = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return {
    cluster: target.cluster.id,
    module: target.module,
    takenAt: snapshot.takenAt,
    ...verdictOn(snapshot, target, {
      causes,
      underWay,
      judged: own.judged,
      unproven: lackOfProof(own, snapshot, target),
    }),
    causes,
    nearby: ranked(others.causes, target).slice(0, MOST_NEARBY),
    underWay: underWay.slice(0, MOST_CAUSES),
    warnings: own.warnings,
    noise: own.noise,
    checked: snapshot.nodes.length > 0 ? [...checked, counted(snapshot.nodes.length, 'node')] : checked,
    inventory: inventoryOf(own, releases),
    notChecked,
    commands: commandsForCauses(target, causes),
  };
}
