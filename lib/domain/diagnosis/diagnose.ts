import { compareText } from '@/lib/domain/event';
import { counted } from '@/lib/domain/words';
import { commandsForCauses } from './commands';
import { notCheckedIn } from './coverage';
import { CAUSE_KINDS, type Cause, type Diagnosis } from './diagnosis';
import { findingsIn } from './findings';
import { dependsOnHarbor, harborCause, isHarborMissing } from './harbor';
import { releaseState, releasesOf } from './helm';
import { inventoryOf } from './inventory';
import type { Look } from './look';
import { baseNodeCauses, poolCauses } from './nodes';
import { ownership } from './ownership';
import { surroundingsOf } from './pod-causes';
import { HARBOR_NAMESPACE, type Target } from './target';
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

export function diagnose(look: Look, target: Target): Diagnosis {
  const notChecked = notCheckedIn(look, target);
  if (look.listings.every(({ gap }) => gap && gap.why !== 'cut-short')) return unseen(target, notChecked);

  const around = surroundingsOf(look, target);
  const belongs = ownership(target, look);
  const own = findingsIn(look, target, around, belongs);
  const others = findingsIn(
    look,
    target,
    around,
    (each) => target.facts.namespaces.includes(each.namespace) && !belongs(each),
  );
  const releases = releasesOf(look, target);
  const releaseStates = releases.map((revision) => releaseState(revision, look, target));
  const needsHarbor = dependsOnHarbor(target, look);
  if (needsHarbor && isHarborMissing(look)) notChecked.push(`Harbor: none of its workloads is in ${HARBOR_NAMESPACE}.`);

  const found = [needsHarbor ? harborCause(look, target, around) : null, ...releaseStates, ...own.causes];
  const all = ranked(
    [
      ...found.flatMap((each) => (typeof each === 'object' && each ? [each] : [])),
      ...baseNodeCauses(look, target),
      ...poolCauses(look),
    ],
    target,
  );
  if (all.length > MOST_CAUSES) notChecked.push(`${counted(all.length - MOST_CAUSES, 'less likely cause')}: left out.`);
  const causes = all.slice(0, MOST_CAUSES);
  const underWay = [...releaseStates.filter((state) => typeof state === 'string'), ...own.underWay];
  const unjudged = look.pools.filter(({ ready }) => ready === null).length;
  if (unjudged > 0)
    underWay.push(
      `Karpenter hasn't reported on ${counted(unjudged, 'node pool or class', 'node pools or classes')} yet.`,
    );

  const counts = [
    [own.workloads.length, 'workload'],
    [own.pods.length, 'pod'],
    [own.jobs.length, 'job'],
    [releases.length, 'helm release'],
    [look.pools.length, 'Karpenter object'],
  ] as const;
  const checked = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return {
    cluster: target.cluster.id,
    module: target.module,
    takenAt: look.takenAt,
    ...verdictOn(look, target, { causes, underWay, found: checked.length > 0 }),
    causes,
    nearby: ranked(others.causes, target).slice(0, MOST_NEARBY),
    underWay: underWay.slice(0, MOST_CAUSES),
    warnings: own.warnings,
    noise: own.noise,
    checked: look.nodes.length > 0 ? [...checked, counted(look.nodes.length, 'node')] : checked,
    inventory: inventoryOf(own, releases, look.pools),
    notChecked,
    commands: commandsForCauses(target, causes),
  };
}
