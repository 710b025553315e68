import { groupBy } from '@/lib/core/collections/lists';
import { isArcController } from '@/lib/core/live-state/arc-findings';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import { CONTROLLER_NAMESPACE, RUNNERS_NAMESPACE } from '@/lib/core/workloads/arc';
import { type Cause, cause, type CauseKind } from '@/lib/core/workloads/diagnosis';
import {
  hasCrashed,
  isTroubled,
  judgeModule,
  listening,
  type ModuleVerdict,
  NO_RUNNER_SET,
  type TroubledPart,
} from '@/lib/core/workloads/module-health';
import { type Trouble, TROUBLES, type WorkloadStatus } from '@/lib/core/workloads/object-health';
import { Outages } from '@/lib/core/workloads/outages';
import { hasRunnerSets } from '@/lib/core/workloads/plan';
import { sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import type { Belongs } from './belongs';

/** Judges one look as the watches judge theirs. */
export function judgeLook(
  workloads: readonly WorkloadStatus[],
  snapshot: WorkloadSnapshot,
  target: Target,
  belongs: Belongs,
): ModuleVerdict {
  const { module, facts, attempt } = target;
  const { pools, cronJobs, scalers, listeners } = snapshot;
  const sets = hasRunnerSets(target) ? snapshot.runnerSets.filter(belongs) : [];
  const pods = snapshot.pods
    .filter(({ namespace }) => namespace === CONTROLLER_NAMESPACE)
    .map((pod) => ({ ...pod, crashed: hasCrashed(pod) }));
  const objects = [
    ...workloads,
    ...[...pools, ...cronJobs, ...scalers].filter(belongs),
    ...sets.map((set) => listening(set, listeners, pods)),
  ];
  const deploying = attempt?.status === 'running';
  const ofListeners = ['autoscalinglisteners.actions.github.com', 'pods'];
  const setsAreGone =
    snapshot.runnerSets.length === 0 &&
    sawAll(snapshot, 'autoscalingrunnersets.actions.github.com', RUNNERS_NAMESPACE) &&
    (attempt?.status === 'completed' || target.goodBefore !== null);
  const arc = hasRunnerSets(target)
    ? { controller: snapshot.workloads.find(isArcController), deploying, setsAreGone }
    : null;
  const context = {
    now: snapshot.takenAt,
    sawAll: !arc || ofListeners.every((resource) => sawAll(snapshot, resource, CONTROLLER_NAMESPACE)),
    hasChart: facts.helm.length > 0,
    deploying,
    deployedAt: deploying ? snapshot.takenAt : (attempt?.finishedAt ?? null),
    arc,
  };
  return judgeModule(module, objects, context, new Outages());
}

interface Telling {
  kind: CauseKind;
  /** It follows the trouble's own words. */
  effect: string;
  advice?: string;
  /** The object's controller says so itself, so a diagnosis needn't wait to see whether it lasts. */
  atOnce?: true;
}

const NO_LISTENER: Telling = { kind: 'listener-down', effect: 'takes no jobs' };

const NO_SETS = cause({
  kind: 'missing',
  object: 'runner sets',
  namespace: RUNNERS_NAMESPACE,
  summary: 'The cluster has no runner set, and so takes no jobs.',
  advice: "ARC's controller deletes runner sets whose chart is of another minor version. Check that the two match.",
});

/** A workload's other troubles, and a listener's pod, are told from their pods. */
const TELLINGS: Partial<Record<Trouble, Telling>> = {
  deleting: {
    kind: 'stuck-deleting',
    effect: "can't be deployed again",
    advice: 'A finalizer holds it. A runner set goes once its running jobs have ended and GitHub has dropped it.',
  },
  'not-ready': { kind: 'node-pool', effect: 'Karpenter makes no nodes there', atOnce: true },
  'nodes-not-joining': { kind: 'node-pool', effect: 'its pods stay pending', atOnce: true },
  outdated: {
    kind: 'runner-outdated',
    effect: 'takes no jobs',
    advice: 'Deploy a newer runner image. ARC does not register a runner set again while it is outdated.',
  },
  unregistered: NO_LISTENER,
  'no-listener': NO_LISTENER,
  'earlier-listener': NO_LISTENER,
  'no-listener-pod': NO_LISTENER,
  'runs-failing': { kind: 'job-failed', effect: "its work isn't done" },
  suspended: { kind: 'paused', effect: "its work isn't done", atOnce: true },
  'not-scaling': { kind: 'not-scaling', effect: "its pods don't follow the load", atOnce: true },
};

function stateOf(
  alike: [TroubledPart, ...TroubledPart[]],
  { parts }: ModuleVerdict,
  message: string,
): Cause | string | null {
  const [{ object, outage }] = alike;
  if (object === NO_RUNNER_SET) return outage.overdue ? NO_SETS : null;
  const telling = TELLINGS[outage.state];
  if (!telling) return null;
  const { kind, effect, advice = null, atOnce } = telling;
  const [one, names] = [alike.length === 1, alike.map((part) => part.object.name)];
  const isSet = object.kind === 'AutoscalingRunnerSet';
  const total = parts.filter((part) => part.object.kind === object.kind).length;
  const subject = isSet ? `${alike.length} of ${counted(total, 'runner set')}` : `${object.kind} ${listed(names, 3)}`;
  const state = `${subject} ${one ? TROUBLES[outage.state] : inPlural(TROUBLES[outage.state])}`;
  if (!outage.overdue && !atOnce) {
    if (outage.state === 'runs-failing') return `The last run of ${listed(names, 3)} failed, and the next may succeed.`;
    return telling === NO_LISTENER ? `${state} yet.` : `${state}.`;
  }
  return cause({
    kind,
    object: `${object.kind}/${object.name}`,
    namespace: object.namespace || null,
    summary: `${state}, ${/^(takes|can't)/.test(effect) ? 'and so' : 'so'} ${one ? effect : inPlural(effect)}.`,
    count: alike.length,
    evidence: [
      ...(isSet ? [`${listed(names, 4)}.`] : []),
      ...(outage.state === 'deleting' ? [`Its deletion began at ${formatUtc(outage.since)}.`] : []),
    ],
    message: message || null,
    advice,
  });
}

const PLURALS = new Map([
  ['is', 'are'],
  ['has', 'have'],
  ['makes', 'make'],
  ['takes', 'take'],
  ['its', 'their'],
]);
const inPlural = (words: string): string => words.replace(/\b[a-z]+\b/g, (word) => PLURALS.get(word) ?? word);

/** The troubles that objects report of themselves; as text, those that are within their time. */
export function partStates(judged: ModuleVerdict, { pools, scalers }: WorkloadSnapshot): (Cause | string | null)[] {
  const messageOf = ({ object }: TroubledPart): string =>
    [...pools, ...scalers].find((each) => each === object)?.message ?? '';
  const keyOf = (part: TroubledPart): string =>
    [part.object.kind, part.state, part.outage.overdue, messageOf(part)].join();
  return [...groupBy(judged.parts.filter(isTroubled), keyOf).values()].map((alike) =>
    stateOf(alike, judged, messageOf(alike[0])),
  );
}
